// The box that takes the reader's text: typed, pasted, chosen or dropped.

import { MAX_BYTES, clean, readFile, tooLarge } from "almanac/your-text/input";

const PAUSE = 60; // ms without typing
const EDITABLE = 200_000; // characters: a browser takes seconds to lay out a much longer text

const isTooLarge = (text) =>
  text.length > MAX_BYTES || new TextEncoder().encode(text).length > MAX_BYTES;

/**
 * `stale()` is told of each key, and `changed({text, source, hidden})` of each text.
 * `refused({refusal, options})` is told of one that can't be taken, which leaves the last in place.
 */
export function watchField(root, { stale, changed, refused }) {
  const [box, chooser, clear] = ["textarea", "input[type=file]", "button"].map((part) =>
    root.querySelector(part),
  );
  let timer;
  let turn = 0;

  function take(given, source) {
    if (given.refusal) return refused(given);
    clearTimeout(timer);
    turn += 1;
    const { text = "" } = given;
    box.value = text.length > EDITABLE ? "" : text;
    return changed({ text, source, hidden: text.length > EDITABLE });
  }

  const checked = (text) => (isTooLarge(text) ? tooLarge("The text") : { text: clean(text) });

  function readBox() {
    const { text = "", ...why } = checked(box.value);
    changed({ text });
    if (why.refusal) refused(why);
  }

  async function open(files) {
    if (files.length > 1)
      return take({
        refusal: "Drop one file at a time. The command counts many files, or a folder.",
        options: "",
      });
    const mine = ++turn;
    const read = await readFile(files[0]);
    return mine === turn && take(read, files[0].name);
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    turn += 1;
    stale();
    timer = setTimeout(readBox, PAUSE);
  });
  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text/plain");
    if (pasted.length <= EDITABLE) return;
    event.preventDefault();
    const given = checked(
      box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd),
    );
    take(given, "The pasted text");
  });
  chooser.addEventListener("change", () => {
    if (chooser.files.length) open([...chooser.files]);
    chooser.value = "";
  });
  clear.addEventListener("click", () => {
    take({});
    box.focus();
  });
  // A file that misses the box would replace the page.
  for (const name of ["dragover", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files") || root.closest("[hidden]")) return;
      event.preventDefault();
      if (name === "drop" && event.dataTransfer.files.length) open([...event.dataTransfer.files]);
    });
  }
  if (box.value) readBox(); // typed while the page was loading
}
