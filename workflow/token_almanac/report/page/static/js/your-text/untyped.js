// Write CSV, TSV, Markdown and XML exactly as `almanac formats` does, and judge what each loses.
// These formats store every value as text.
//
// This file imports nothing, because a worker has no import map. Its input is parsed by json.js:
// an object is a Map, and true, false, null or a number is {text}.

const MAX_CELLS = 1_000_000;
const EXACT = { fidelity: "exact", note: "" };
const UNTYPED = { fidelity: "untyped", note: "every value comes back as text" };
const lossy = (note) => ({ fidelity: "lossy", note });

const isNested = (value) => value instanceof Map || Array.isArray(value);
const isNull = (value) => value.text === "null";
const asText = (value) => value.text ?? value;

/** Return {columns} for a list of objects, in the order first seen, or else why it is no table. */
export function columnsOf(records) {
  if (!Array.isArray(records) || !records.every((record) => record instanceof Map))
    return { note: "it holds only a list of objects" };
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (!columns.length) return { note: "the data has no keys to make columns of" };
  return columns.length * records.length > MAX_CELLS ? { untried: true } : { columns };
}

/** Flatten a value to [dotted path, text] pairs: {"a": {"b": 1}} gives ["a.b", "1"]. */
function leaves(path, value) {
  if (!isNested(value)) return [[path, isNull(value) ? "" : asText(value)]];
  const inner = [...value.entries()].flatMap(([key, item]) => leaves(`${path}.${key}`, item));
  return inner.length ? inner : [[path, Array.isArray(value) ? "[]" : "{}"]];
}

/** Tell apart the three values that are written as an empty cell. Return null for any other. */
function kindOfEmpty(cell) {
  if (cell === undefined) return "absent";
  if (isNull(cell)) return "null";
  return cell === "" ? "empty string" : null;
}

function cellFidelity(records, columns) {
  if (records.some((record) => [...record.values()].some(isNested)))
    return lossy("nesting is flattened to dotted keys");
  const cells = columns.map((column) => records.map((record) => record.get(column)));
  if (cells.some((column) => new Set(column.map(kindOfEmpty).filter(Boolean)).size > 1))
    return lossy('an empty cell stands for two of null, "" and an absent key');
  return cells.flat().every((cell) => typeof cell === "string") ? EXACT : UNTYPED;
}

/** Return {grid, fidelity, note}. The grid is a header and a row for each record, or lone object. */
function gridOf(value) {
  const records = value instanceof Map ? [value] : value;
  if (!records.every((record) => record instanceof Map)) return columnsOf(records);
  const flattened = records.map((record) =>
    [...record].flatMap(([key, item]) => leaves(key, item)),
  );
  const flat = flattened.map((pairs) => new Map(pairs));
  if (flat.some((record, index) => record.size < flattened[index].length))
    return { note: "two values would flatten to one dotted key" };
  const { columns, ...whyNot } = columnsOf(flat);
  if (!columns) return whyNot;
  const verdict = cellFidelity(records, columns);
  const isLoneObject = records !== value && verdict.fidelity !== "lossy";
  return {
    grid: [columns, ...flat.map((record) => columns.map((column) => record.get(column) ?? ""))],
    ...(isLoneObject ? lossy("an object comes back as a list of one") : verdict),
  };
}

/** Write CSV or TSV. A row of one empty cell is quoted, so that it isn't a blank line. */
function delimited(grid, delimiter) {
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

/** Return the forms of the three table formats. */
export function tableForms(value) {
  const { grid, ...verdict } = gridOf(value);
  if (!grid) return { csv: verdict, tsv: verdict, markdown: verdict };
  const changesValues =
    verdict.fidelity !== "lossy" && grid.flat().some((c) => /^[ \t]|[ \t]$|\r/.test(c));
  return {
    csv: { text: delimited(grid, ","), ...verdict },
    tsv: { text: delimited(grid, "\t"), ...verdict },
    markdown: {
      text: markdown(grid),
      ...(changesValues ? lossy("some values change, as by trimmed spaces or line ends") : verdict),
    },
  };
}

// A key that can be an element's name. Any other is written as <field name="...">.
const XML_NAME = /^(?!(?:item|field)$|[xX][mM][lL])[A-Za-z_][\w.-]*$/;
const XML_FORBIDDEN = /[^\t\n\r\x20-\ufffd\u{10000}-\u{10ffff}]/u;
const TEXT_ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };
const ATTRIBUTE_ENTITIES = { ...TEXT_ENTITIES, '"': "&quot;", "\n": "&#10;", "\t": "&#09;" };

export function xmlForm(root) {
  let losesTypes = false;
  const escaped = (text, entities) =>
    text.replace(/[&<>"\r\n\t]/g, (sign) => entities[sign] ?? sign);
  const field = ([key, item]) =>
    XML_NAME.test(key)
      ? write(key, item)
      : write("field", item, ` name="${escaped(key, ATTRIBUTE_ENTITIES)}"`);
  function write(tag, value, attributes = "") {
    let inside = "";
    if (Array.isArray(value))
      inside = value.map((item) => write(value === root ? "record" : "item", item)).join("");
    else if (value instanceof Map) inside = [...value].map(field).join("");
    else if (isNull(value)) attributes += ' nil="true"';
    else {
      losesTypes ||= typeof value !== "string";
      inside = escaped(asText(value), TEXT_ENTITIES);
    }
    if (isNested(value) && !inside)
      attributes += ` empty="${Array.isArray(value) ? "list" : "object"}"`;
    return inside ? `<${tag}${attributes}>${inside}</${tag}>` : `<${tag}${attributes}/>`;
  }
  const text = write(Array.isArray(root) ? "records" : "record", root);
  if (XML_FORBIDDEN.test(text)) return { note: "XML 1.0 can't hold control characters" };
  return { text, ...(losesTypes ? UNTYPED : EXACT) };
}
