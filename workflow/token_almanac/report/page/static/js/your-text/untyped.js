// CSV, TSV, Markdown and XML as `almanac formats` writes them, with their fidelity. They hold every
// value as text. It imports nothing: formats.js gives it a value, in which an object is a Map, and
// true, false, null or a number is {text}.

const MAX_CELLS = 1_000_000;
const EXACT = { fidelity: "exact", note: "" };
const UNTYPED = { fidelity: "untyped", note: "every value comes back as text" };
const lossy = (note) => ({ fidelity: "lossy", note });

const isNested = (value) => value instanceof Map || Array.isArray(value);
const isNull = (value) => value.text === "null";
const asText = (value) => value.text ?? value;

/** {columns} of a list of objects, in the order first seen, or else why there is no table. */
export function columnsOf(records) {
  if (!Array.isArray(records) || !records.every((record) => record instanceof Map))
    return { note: "it holds only a list of objects" };
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (!columns.length) return { note: "the data has no keys to make columns of" };
  return columns.length * records.length > MAX_CELLS ? { untried: true } : { columns };
}

function leaves(path, value) {
  if (!isNested(value)) return [[path, isNull(value) ? "" : asText(value)]];
  const inner = [...value.entries()].flatMap(([key, item]) => leaves(`${path}.${key}`, item));
  return inner.length ? inner : [[path, Array.isArray(value) ? "[]" : "{}"]];
}

function cellFidelity(records, columns) {
  if (records.some((record) => [...record.values()].some(isNested)))
    return lossy("nesting is flattened to dotted keys");
  const cells = columns.map((column) => records.map((record) => record.get(column)));
  const emptyAs = (cell) => (cell === undefined ? "absent" : isNull(cell) ? "null" : cell === "");
  if (cells.some((column) => new Set(column.map(emptyAs).filter(Boolean)).size > 1))
    return lossy('an empty cell stands for two of null, "" and an absent key');
  return cells.flat().every((cell) => typeof cell === "string") ? EXACT : UNTYPED;
}

/** {grid, fidelity, note}: the header, then a row for each record. A lone object is one record. */
function gridOf(value) {
  const records = value instanceof Map ? [value] : value;
  if (!records.every((record) => record instanceof Map)) return columnsOf(records);
  const found = records.map((record) => [...record].flatMap(([key, item]) => leaves(key, item)));
  const flat = found.map((pairs) => new Map(pairs));
  if (flat.some((record, at) => record.size < found[at].length))
    return { note: "two values would flatten to one dotted key" };
  const { columns, ...without } = columnsOf(flat);
  if (!columns) return without;
  const kept = cellFidelity(records, columns);
  const alone = records !== value && kept.fidelity !== "lossy";
  return {
    grid: [columns, ...flat.map((record) => columns.map((column) => record.get(column) ?? ""))],
    ...(alone ? lossy("an object comes back as a list of one") : kept),
  };
}

function separated(grid, delimiter) {
  const quoted = (cell) =>
    /["\r\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return grid.map((cells) => cells.map(quoted).join(delimiter) || '""').join("\n");
}

function markdown([header, ...rows]) {
  const escaped = (cell) => cell.replace(/[\\|]|<br>/g, "\\$&").replace(/\r\n?|\n/g, "<br>");
  return [header, header.map(() => "-"), ...rows]
    .map((cells) => `|${cells.map(escaped).join("|")}|`)
    .join("\n");
}

export function tableForms(value) {
  const { grid, ...kept } = gridOf(value);
  if (!grid) return { csv: kept, tsv: kept, markdown: kept };
  const trimmed = kept.fidelity !== "lossy" && grid.flat().some((c) => /^[ \t]|[ \t]$|\r/.test(c));
  return {
    csv: { text: separated(grid, ","), ...kept },
    tsv: { text: separated(grid, "\t"), ...kept },
    markdown: {
      text: markdown(grid),
      ...(trimmed ? lossy("some values change, as by trimmed spaces or line ends") : kept),
    },
  };
}

const XML_NAME = /^(?!(?:item|field)$|[xX][mM][lL])[A-Za-z_][\w.-]*$/;
const XML_FORBIDDEN = /[^\t\n\r\x20-\ufffd\u{10000}-\u{10ffff}]/u;
const IN_TEXT = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };
const IN_NAME = { ...IN_TEXT, '"': "&quot;", "\n": "&#10;", "\t": "&#09;" };

export function xmlForm(root) {
  let typed = false;
  const escaped = (text, signs) => text.replace(/[&<>"\r\n\t]/g, (sign) => signs[sign] ?? sign);
  const field = ([key, item]) =>
    XML_NAME.test(key)
      ? write(key, item)
      : write("field", item, ` name="${escaped(key, IN_NAME)}"`);
  function write(tag, value, attributes = "") {
    let inside = "";
    if (Array.isArray(value))
      inside = value.map((item) => write(value === root ? "record" : "item", item)).join("");
    else if (value instanceof Map) inside = [...value].map(field).join("");
    else if (isNull(value)) attributes += ' nil="true"';
    else {
      typed ||= typeof value !== "string";
      inside = escaped(asText(value), IN_TEXT);
    }
    if (isNested(value) && !inside)
      attributes += ` empty="${Array.isArray(value) ? "list" : "object"}"`;
    return inside ? `<${tag}${attributes}>${inside}</${tag}>` : `<${tag}${attributes}/>`;
  }
  const text = write(Array.isArray(root) ? "records" : "record", root);
  if (XML_FORBIDDEN.test(text)) return { note: "XML 1.0 can't hold control characters" };
  return { text, ...(typed ? UNTYPED : EXACT) };
}
