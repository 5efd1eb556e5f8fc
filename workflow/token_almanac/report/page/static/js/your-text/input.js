// The reader's text, as `almanac count` would read it.

export const MAX_BYTES = 1_000_000;
const START = 8192; // the bytes that tell a binary file
export const tooLarge = (what) => ({
  refusal: `${what} is over this page's limit of ${MAX_BYTES / 1e6} MB.`,
  options: "",
});

const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");
export const clean = (typed) => withLineFeeds(typed.replace(/^\ufeff/, ""));

const FENCED = /^ *(`{3,}|~{3,})[\w ]*\n(\s*[{[][^]*?)\n *\1/m;

/** The text if it starts as JSON does, or else the first block in a Markdown fence that does. */
export const jsonIn = (text) => (/^\s*[{[]/.test(text) ? text : FENCED.exec(text)?.[2]);

// A byte order mark outranks the encoding that is named here, and is dropped.
function textOf(blob) {
  const reader = new FileReader();
  return new Promise((resolve) => {
    reader.onloadend = () => resolve(reader.result);
    reader.readAsText(blob, "utf-8");
  });
}

function notText(start, { name, type }) {
  if (start.startsWith("%PDF-")) return `${name} is a PDF. Copy its text, and paste that here.`;
  // The cut may have split the last character.
  if (!start.includes("\0") || !start.slice(0, -1).includes("\ufffd")) return "";
  return type.startsWith("image/")
    ? `${name} is a picture, and only text is counted here.`
    : `${name} is not plain text. Paste its text here, or save it as UTF-8.`;
}

// {text}, or {refusal, options}. The options are those with which the command counts it, if it can.
export async function readFile(file) {
  const start = await textOf(file.slice(0, START));
  if (start === null)
    return { refusal: `${file.name} can't be read here. It may be a folder.`, options: "" };
  if (notText(start, file)) return { refusal: notText(start, file) };
  if (file.size > MAX_BYTES) return tooLarge(file.name);
  const text = await textOf(file);
  if (text.includes("\ufffd")) {
    const refusal = `${file.name} has a byte that is not UTF-8, or the sign for one (\ufffd). Paste its text, or name its encoding, such as cp1252.`;
    return { refusal, options: " --encoding NAME" };
  }
  return { text: withLineFeeds(text) };
}
