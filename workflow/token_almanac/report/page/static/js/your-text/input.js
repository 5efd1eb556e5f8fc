// Read the reader's text or file the way that `almanac count` would.

export const MAX_BYTES = 1_000_000;
const SNIFF_BYTES = 8192; // enough to recognise a binary file
const STARTS_AS_JSON = /^\s*[{[]/;
const FENCED = /^ *(`{3,}|~{3,})[\w ]*\n(\s*[{[][^]*?)\n *\1/dm;

export const tooLarge = (what) => ({
  refusal: `${what} is over this page's limit of ${MAX_BYTES / 1e6} MB.`,
  options: "",
});

const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");

/** Remove a byte order mark, and turn CRLF and CR into LF. */
export const clean = (typed) => withLineFeeds(typed.replace(/^\ufeff/, ""));

/** Return the text if it starts like JSON, or else the first Markdown code block that does. */
export const jsonIn = (text) => (STARTS_AS_JSON.test(text) ? text : FENCED.exec(text)?.[2]);
/** Return the offset of what `jsonIn` found. */
export const jsonStart = (text) =>
  STARTS_AS_JSON.test(text) ? 0 : FENCED.exec(text).indices[2][0];

/** Decode as UTF-8, unless a byte order mark says otherwise. Resolve to null on failure. */
function decode(blob) {
  const reader = new FileReader();
  return new Promise((resolve) => {
    reader.onloadend = () => resolve(reader.result);
    reader.readAsText(blob, "utf-8");
  });
}

/** Say why a file is not text, judging by its start. Return "" if it is text. */
function whyNotText(start, { name, type }) {
  if (start.startsWith("%PDF-")) return `${name} is a PDF. Copy its text, and paste that here.`;
  // Ignore the last character, which the slice may have split.
  if (!start.includes("\0") || !start.slice(0, -1).includes("\ufffd")) return "";
  return type.startsWith("image/")
    ? `${name} is a picture, and only text is counted here.`
    : `${name} is not plain text. Paste its text here, or save it as UTF-8.`;
}

/**
 * Return {text}, or {refusal, options}. `options` holds the flags with which `almanac count` can
 * count the file, and is undefined if the command can't either.
 */
export async function readFile(file) {
  const start = await decode(file.slice(0, SNIFF_BYTES));
  if (start === null)
    return { refusal: `${file.name} can't be read here. It may be a folder.`, options: "" };
  const reason = whyNotText(start, file);
  if (reason) return { refusal: reason };
  if (file.size > MAX_BYTES) return tooLarge(file.name);
  const text = await decode(file);
  if (text.includes("\ufffd")) {
    const refusal = `${file.name} has a byte that is not UTF-8, or the sign for one (\ufffd). Paste its text, or name its encoding, such as cp1252.`;
    return { refusal, options: " --encoding NAME" };
  }
  return { text: withLineFeeds(text) };
}
