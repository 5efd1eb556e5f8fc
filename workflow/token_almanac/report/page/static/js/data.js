// Read the settings and tables that payload.py embeds in the page, and write CSV downloads.

/** A cell that a spreadsheet would run as a formula. In a CSV it gets a leading apostrophe. */
const FORMULA = /^(?![+-][\d.]+%?$)'*[=+\-@\t\r]/;

function cellParser(type) {
  if (type === "bool") return (cell) => (cell === "" ? null : cell === "true");
  if (type) return (cell) => (cell === "" ? null : Number(cell));
  return (cell) => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);
}

/** Parse one of the run's tables into objects. `types` lists the columns that are not text. */
export function parseCsv(text, types = {}) {
  const columns = text.slice(0, text.indexOf("\n")).split(",");
  const readers = columns.map((column) => cellParser(types[column]));
  const cell = /"([^"]*(?:""[^"]*)*)"[,\n]|([^,\n]*)[,\n]/y;
  const table = [];
  cell.lastIndex = text.indexOf("\n") + 1;
  while (cell.lastIndex < text.length) {
    const row = {};
    columns.forEach((column, index) => {
      const [, quoted, bare] = cell.exec(text);
      row[column] = readers[index](bare ?? quoted.replaceAll('""', '"'));
    });
    table.push(row);
  }
  return table;
}

function formatCell(value) {
  if (typeof value === "number")
    return Number.isFinite(value) ? String(Number(value.toPrecision(15))) : "";
  const plain = Array.isArray(value) ? value.join("; ") : String(value ?? "");
  const text = FORMULA.test(plain) ? `'${plain}` : plain;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Write objects as CSV, with a column for every key that any of them has. */
export function writeCsv(table) {
  const columns = [...new Set(table.flatMap(Object.keys))];
  return [columns, ...table.map((row) => columns.map((column) => row[column]))]
    .map((cells) => `${cells.map(formatCell).join(",")}\n`)
    .join("");
}

export const settings = {};
const files = new Map();
const indexes = new Map();

/** Load [name, text] pairs: settings.json, and NAME.csv for each table. */
export function load(pairs) {
  for (const [name, text] of pairs) files.set(name, text);
  indexes.clear();
  Object.assign(settings, JSON.parse(files.get("settings.json")));
}

/** Decompress and load the files that are embedded in the page's <script> elements. */
export async function unpack() {
  load(
    await Promise.all(
      [...document.querySelectorAll("script[data-file]")].map(async (script) => {
        const binary = atob(script.textContent);
        const bytes = new Uint8Array(binary.length);
        for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
        const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
        return [script.dataset.file, await new Response(stream).text()];
      }),
    ),
  );
}

export const file = (name) => files.get(name);

/** Group items into a Map, by a column or a function, in order of first appearance. */
export function groups(items, by) {
  const result = new Map();
  for (const item of items) {
    const key = typeof by === "function" ? by(item) : item[by];
    if (!result.has(key)) result.set(key, []);
    result.get(key).push(item);
  }
  return result;
}

function cached(key, make) {
  if (!indexes.has(key)) indexes.set(key, make());
  return indexes.get(key);
}

/** Parse a table, and add the columns that Python computed for it, such as `rank`. */
function readTable(name) {
  const types = { ...settings.types };
  for (const column of settings.textIn?.[name] ?? []) delete types[column];
  const table = files.has(`${name}.csv`) ? parseCsv(files.get(`${name}.csv`), types) : [];
  for (const [column, values] of Object.entries(settings.added[name] ?? {}))
    table.forEach((row, index) => {
      row[column] = values[index];
    });
  return table;
}

/** Return a table's rows that have the `wanted` values. A table that the run lacks is empty. */
export function rows(name, wanted = {}) {
  const columns = Object.keys(wanted);
  const keyOf = (row) => columns.map((column) => row[column]).join("\0");
  const index = cached(`${name} by ${columns}`, () =>
    groups(
      cached(name, () => readTable(name)),
      keyOf,
    ),
  );
  return [...(index.get(keyOf(wanted)) ?? [])];
}

export const distinct = (table, column) => [...groups(table, column).keys()];

/** Return a copy, sorted by a numeric key. Ties keep their order, and false sorts before true. */
export const sorted = (items, key) => [...items].sort((a, b) => key(a) - key(b) || 0);
export const least = (items, key) => sorted(items, key)[0];
export const most = (items, key) => least(items, (item) => -key(item));

// The `rank` column comes from ranking.py, so that the figures agree with the findings and the card.

/** Return the rows that rank first. There are several in a tie, and none if none may be ranked. */
export const winners = (table) => table.filter((row) => row.rank === 1);
/** Return a row's rank as a sort key, which puts missing and unranked rows last. */
export const rankOf = (row) => row?.rank ?? Infinity;
