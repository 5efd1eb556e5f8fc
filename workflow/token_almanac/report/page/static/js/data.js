// The run's settings and tables, which the page carries gzipped.

import { parse } from "almanac/csv";

export const settings = {};
const files = new Map();
const indexes = new Map();

/** Take in [name, text] pairs: settings.json, and NAME.csv for each table. */
export function load(pairs) {
  for (const [name, text] of pairs) files.set(name, text);
  indexes.clear();
  Object.assign(settings, JSON.parse(files.get("settings.json")));
}

export async function unpack() {
  load(
    await Promise.all(
      [...document.querySelectorAll("script[data-file]")].map(async (script) => {
        const binary = atob(script.textContent);
        const bytes = new Uint8Array(binary.length);
        for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
        const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
        return [script.dataset.file, await new Response(stream).text()];
      }),
    ),
  );
}

export const file = (name) => files.get(name);

/** The items by the value of a column or of a function, in the order first met. */
export function groups(items, by) {
  const found = new Map();
  for (const item of items) {
    const key = typeof by === "function" ? by(item) : item[by];
    if (!found.has(key)) found.set(key, []);
    found.get(key).push(item);
  }
  return found;
}

function remembered(key, make) {
  if (!indexes.has(key)) indexes.set(key, make());
  return indexes.get(key);
}

function whole(name) {
  const types = { ...settings.types };
  for (const column of settings.textIn?.[name] ?? []) delete types[column];
  const table = files.has(`${name}.csv`) ? parse(files.get(`${name}.csv`), types) : [];
  for (const [column, values] of Object.entries(settings.added[name] ?? {}))
    table.forEach((row, at) => {
      row[column] = values[at];
    });
  return table;
}

/** The rows of a table that have the given values. A table that the run lacks is empty. */
export function rows(name, wanted = {}) {
  const columns = Object.keys(wanted);
  const keyOf = (row) => columns.map((column) => row[column]).join("\0");
  const index = remembered(`${name} by ${columns}`, () =>
    groups(
      remembered(name, () => whole(name)),
      keyOf,
    ),
  );
  return [...(index.get(keyOf(wanted)) ?? [])];
}

export const distinct = (table, column) => [...groups(table, column).keys()];
export const sorted = (items, key) => [...items].sort((a, b) => key(a) - key(b) || 0);
export const least = (items, key) => sorted(items, key)[0];
export const most = (items, key) => least(items, (item) => -key(item));
