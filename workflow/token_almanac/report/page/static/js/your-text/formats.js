// Write JSON in each format. Those written here are exactly as `almanac formats` writes them. This
// file imports nothing, because a worker has no import map.
//
// Its input is parsed by json.js: an object is a Map, and true, false, null or a number is {text}.

const NULL = { text: "null" };
const isLiteral = (value) => value.text !== undefined;

/** Serialize as JSON. An `indent` of "" gives compact JSON. */
function toJson(value, indent, margin = indent && "\n") {
  if (isLiteral(value)) return value.text;
  if (typeof value === "string") return JSON.stringify(value);
  const inner = margin + indent;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const items = Array.isArray(value)
    ? value.map((item) => toJson(item, indent, inner))
    : [...value].map(
        ([key, item]) => `${JSON.stringify(key)}:${indent && " "}${toJson(item, indent, inner)}`,
      );
  return items.length ? open + inner + items.join(`,${inner}`) + margin + close : open + close;
}

/** Spell a number in TOON's canonical way, with every digit kept: "1.50e2" becomes "150". */
function toonLiteral(text) {
  const parts = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!parts || /^-?[1-9]\d*$/.test(text)) return text;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const significant = (whole + fraction).replace(/^0+/, "");
  const digits = significant.replace(/0+$/, "");
  if (!digits) return "0";
  // The exponent in scientific notation, with one digit before the point.
  const power = Number(exponent) - fraction.length + significant.length - 1;
  // Python's library chooses the notation after rounding to 28 digits.
  const roundedPower = /^9{28}[5-9]/.test(digits) ? power + 1 : power;
  const withPointAfter = (count) =>
    digits.slice(0, count).padEnd(count, "0") +
    (digits.length > count ? `.${digits.slice(count)}` : "");
  if (roundedPower < -6 || roundedPower >= 21)
    return `${sign}${withPointAfter(1)}e${power < 0 ? "" : "+"}${power}`;
  return sign + (power < 0 ? `0.${"0".repeat(-power - 1)}${digits}` : withPointAfter(power + 1));
}

function toToon(value, compact, toon) {
  // JavaScript moves all-digit keys to the front of an object. A temporary prefix that the data
  // doesn't contain keeps them in place, and TOON quotes such a key with or without it.
  let prefix;
  do prefix = `\ue000${Math.random()}\ue001`;
  while (compact.includes(prefix));
  const plain = (item) => {
    if (isLiteral(item)) return toon.rawString(toonLiteral(item.text));
    if (typeof item === "string") return item;
    if (Array.isArray(item)) return item.map(plain);
    return Object.fromEntries(
      [...item].map(([key, inner]) => [/^\d+$/.test(key) ? prefix + key : key, plain(inner)]),
    );
  };
  return toon.encode(plain(value)).replaceAll(prefix, "");
}

/** Write records as {"columns": [...], "rows": [[...], ...]}. */
function columnar(value, { columns, ...whyNot }) {
  if (!columns) return whyNot;
  const rows = value.map((record) => columns.map((key) => record.get(key) ?? NULL));
  const text = toJson(new Map(Object.entries({ columns, rows })), "");
  return value.every((record) => record.size === columns.length)
    ? exact(text)
    : { text, fidelity: "lossy", note: "absent keys come back as null" };
}

const exact = (text) => ({ text, fidelity: "exact" });
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const isRecords = (item) => Array.isArray(item) && item.length > 1 && item[0] instanceof Map;

/** Write every format, in the command's order, which breaks ties. */
function formsOf(
  value,
  { toon, yaml, toml },
  { columnsOf, tableForms, xmlForm, yamlForm, tomlForm },
) {
  const compact = toJson(value, "");
  return {
    json_indented: exact(toJson(value, "  ")),
    json_compact: exact(compact),
    json_escaped: exact(compact.replace(/[^ -~]/g, escaped)),
    jsonl: Array.isArray(value)
      ? exact(value.map((item) => toJson(item, "")).join("\n"))
      : { note: "it holds only a list" },
    json_columnar: columnar(value, columnsOf(value)),
    yaml: yamlForm(value, yaml),
    toml: tomlForm(value, toml),
    xml: xmlForm(value),
    ...tableForms(value),
    toon: exact(toToon(value, compact, toon)),
  };
}

/**
 * Return {forms, inner}, or {why, offset} if the text is refused.
 *
 * Each form is {text, fidelity, note}, or {note} if the format can't hold the data, or {untried}.
 * If the JSON is an object with a list of records in it, `inner` is that list's length. `libraries`
 * come from engine.js, and `modules` has the exports of the worker's other files.
 */
export function renderings(text, libraries, modules) {
  try {
    const value = modules.readJson(text);
    return {
      forms: { given: exact(text), ...formsOf(value, libraries, modules) },
      inner: value instanceof Map ? [...value.values()].find(isRecords)?.length : undefined,
    };
  } catch (error) {
    if (error instanceof modules.Refused) return { why: error.message, offset: error.offset };
    throw error;
  }
}
