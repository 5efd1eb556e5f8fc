// The run's tables, which the page carries as gzipped CSV.

export const settings = JSON.parse(document.getElementById("settings").textContent);
const texts = new Map();
const parsed = new Map();

export async function unpack() {
  const packed = [...document.querySelectorAll("script[data-table]")];
  await Promise.all(packed.map(async (script) => {
    const binary = atob(script.textContent);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    texts.set(script.dataset.table, await new Response(stream).text());
  }));
}

export const csv = (name) => texts.get(name);

function reader(column) {
  const type = settings.types[column];
  if (type === "bool") return (cell) => (cell === "" ? null : cell === "true");
  if (type) return (cell) => (cell === "" ? null : Number(cell));
  // An apostrophe keeps a spreadsheet from running the cell; it is not part of the text.
  return (cell) => (/^'+[=+\-@\t\r]/.test(cell) ? cell.slice(1) : cell);
}

function parse(text) {
  const columns = text.slice(0, text.indexOf("\n")).split(",");
  const readers = columns.map(reader);
  const cell = /"((?:[^"]|"")*)"[,\n]|([^,\n]*)[,\n]/y;
  const table = [];
  cell.lastIndex = text.indexOf("\n") + 1;
  while (cell.lastIndex < text.length) {
    const row = {};
    columns.forEach((column, at) => {
      const [, quoted, bare] = cell.exec(text);
      row[column] = readers[at](bare ?? quoted.replaceAll('""', '"'));
    });
    table.push(row);
  }
  return table;
}

/** The rows of a table that have the given values. */
export function rows(name, wanted = {}) {
  if (!parsed.has(name)) parsed.set(name, texts.has(name) ? parse(texts.get(name)) : []);
  const tests = Object.entries(wanted);
  return parsed.get(name).filter((row) => tests.every(([key, value]) => row[key] === value));
}

export function groups(table, column) {
  const found = new Map();
  for (const row of table) {
    if (!found.has(row[column])) found.set(row[column], []);
    found.get(row[column]).push(row);
  }
  return found;
}

export const distinct = (table, column) => [...groups(table, column).keys()];
export const sorted = (items, key) => [...items].sort((a, b) => key(a) - key(b));
export const style = (tokenizer) => new Map(settings.styles).get(tokenizer);

export const isValid = (row) => row.valid && row.reference_valid !== false;
export const isRanked = (row) => isValid(row) && row.preserves_text !== false;

/** Why a cell can't be taken at face value, or an empty string. */
export function caveat(row) {
  if (!row.valid) return "✕ invalid: over 1% unknown tokens";
  if (row.reference_valid === false) return "✕ invalid: the reference has over 1% unknown tokens";
  if (row.preserves_text === false) return "† text not preserved";
  return row.estimate ? "≈ estimate" : "";
}
