// The box that takes the reader's text: typed, pasted, chosen as a file or dropped.

import { MAX_BYTES, clean, readFile, tooLarge } from "almanac/your-text/input";

const DEBOUNCE_MS = 60;
const MAX_EDITABLE_CHARS = 200_000; // a browser takes seconds to lay out a much longer text

/** Return {text}, or a refusal if the text is too large. */
function checked(text) {
  const isTooLarge = text.length > MAX_BYTES || new TextEncoder().encode(text).length > MAX_BYTES;
  return isTooLarge ? tooLarge("The text") : { text: clean(text) };
}

/**
 * Listen to the box inside `root`, and report to three callbacks:
 * - `onTyping()` on each key press;
 * - `onText({text, source, hidden})` for each new text. `hidden` means too long for the box;
 * - `onRefusal({refusal, options})` for a text that can't be counted here.
 */
export function watchField(root, { onTyping, onText, onRefusal }) {
  const box = root.querySelector("textarea");
  const fileInput = root.querySelector("input[type=file]");
  const clearButton = root.querySelector("button");
  let timer;
  let version = 0; // rises with each input, so that a slow file can't replace a later text

  function replaceText(input, source) {
    if (input.refusal) return onRefusal(input);
    clearTimeout(timer);
    version += 1;
    const { text = "" } = input;
    const hidden = text.length > MAX_EDITABLE_CHARS;
    box.value = hidden ? "" : text;
    return onText({ text, source, hidden });
  }

  function readBox() {
    const input = checked(box.value);
    onText({ text: input.text ?? "" });
    if (input.refusal) onRefusal(input);
  }

  async function openFiles(files) {
    if (files.length > 1) {
      const refusal = "Drop one file at a time. The command counts many files, or a folder.";
      onRefusal({ refusal, options: "" });
      return;
    }
    const started = ++version;
    const input = await readFile(files[0]);
    if (started === version) replaceText(input, files[0].name);
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    version += 1;
    onTyping();
    timer = setTimeout(readBox, DEBOUNCE_MS);
  });
  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text/plain");
    if (pasted.length <= MAX_EDITABLE_CHARS) return;
    event.preventDefault();
    const whole =
      box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd);
    replaceText(checked(whole), "The pasted text");
  });
  fileInput.addEventListener("change", () => {
    if (fileInput.files.length) openFiles([...fileInput.files]);
    fileInput.value = ""; // so that the same file can be chosen again
  });
  clearButton.addEventListener("click", () => {
    replaceText({});
    box.focus();
  });
  // Listen on the whole window, since a file dropped beside the box would replace the page.
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => {
      const { types, files } = event.dataTransfer;
      if (!types.includes("Files") || root.closest("[hidden]")) return;
      event.preventDefault();
      if (type === "drop" && files.length) openFiles([...files]);
    });
  }
  if (box.value) readBox(); // it was typed while the page was loading
}
