// Write JSON in each format, exactly as `almanac formats` does. This file imports nothing, because
// a worker has no import map.
//
// It has its own parser, since JSON.parse would round numbers, move keys such as "2" to the front,
// and drop a repeated key. Here an object becomes a Map, and a number keeps its spelling.

const MAX_DEPTH = 64;
const MAX_DIGITS = 1000;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]"]+/g;

/** Valid JSON that the command would refuse too. */
class Refused extends Error {}

/** true, false, null or a number, spelled as in the input. */
class Literal {
  constructor(text) {
    if (text.length > MAX_DIGITS)
      throw new Refused(`a number is over the limit of ${MAX_DIGITS} digits`);
    this.text = text;
  }
}

function parse(text) {
  JSON.parse(text); // throws on bad syntax, so the code below needn't check it
  const tokens = text.match(TOKEN).reverse();
  const next = (depth) => {
    if (depth > MAX_DEPTH) throw new Refused(`nesting passes the limit of ${MAX_DEPTH} levels`);
    const token = tokens.pop();
    if (token === "[") {
      const list = [];
      while (tokens.at(-1) !== "]") list.push(next(depth + 1));
      tokens.pop();
      return list;
    }
    if (token === "{") {
      const object = new Map();
      while (tokens.at(-1) !== "}") {
        const key = next(depth + 1);
        if (object.has(key)) throw new Refused("one object has the same key twice");
        object.set(key, next(depth + 1));
      }
      tokens.pop();
      return object;
    }
    if (token[0] !== '"') return new Literal(token);
    const string = JSON.parse(token);
    if (/\p{Cs}/u.test(string)) throw new Refused("a string holds half of a surrogate pair");
    return string;
  };
  return next(0);
}

/** Serialize as JSON. An `indent` of "" gives compact JSON. */
function toJson(value, indent, margin = indent && "\n") {
  if (value instanceof Literal) return value.text;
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
  if (Math.abs(exponent) > 999_000) throw new Refused("a number's exponent is too large");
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
    if (item instanceof Literal) return toon.rawString(toonLiteral(item.text));
    if (typeof item === "string") return item;
    if (Array.isArray(item)) return item.map(plain);
    return Object.fromEntries(
      [...item].map(([key, inner]) => [/^\d+$/.test(key) ? prefix + key : key, plain(inner)]),
    );
  };
  return toon.encode(plain(value)).replaceAll(prefix, "");
}

/** Parse JSON, or else JSON Lines. */
function read(text) {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return text
      .split("\n")
      .filter((line) => line.trim())
      .map(parse);
  }
}

/** Write records as {"columns": [...], "rows": [[...], ...]}. */
function columnar(value, { columns, ...whyNot }) {
  if (!columns) return whyNot;
  const rows = value.map((record) => columns.map((key) => record.get(key) ?? new Literal("null")));
  const text = toJson(new Map(Object.entries({ columns, rows })), "");
  return value.every((record) => record.size === columns.length)
    ? exact(text)
    : { text, fidelity: "lossy", note: "absent keys come back as null" };
}

const exact = (text) => ({ text, fidelity: "exact" });
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const isRecords = (item) => Array.isArray(item) && item.length > 1 && item[0] instanceof Map;

/**
 * Write every format, in the command's order, which breaks ties. YAML and TOML are not tried: they
 * can be spelled in many ways, and no JavaScript library spells them as the command does.
 */
function formsOf(value, toon, { columnsOf, tableForms, xmlForm }) {
  const compact = toJson(value, "");
  return {
    json_indented: exact(toJson(value, "  ")),
    json_compact: exact(compact),
    json_escaped: exact(compact.replace(/[^ -~]/g, escaped)),
    jsonl: Array.isArray(value)
      ? exact(value.map((item) => toJson(item, "")).join("\n"))
      : { note: "it holds only a list" },
    json_columnar: columnar(value, columnsOf(value)),
    yaml: { untried: true },
    toml: { untried: true },
    xml: xmlForm(value),
    ...tableForms(value),
    toon: exact(toToon(value, compact, toon)),
  };
}

/**
 * Return {forms, inner}, or {why} if the text is refused. `untyped` is the module untyped.js.
 *
 * Each form is {text, fidelity, note}, or {note} if the format can't hold the data, or {untried}.
 * If the JSON is an object with a list of records in it, `inner` is that list's length.
 */
export function renderings(text, toon, untyped) {
  try {
    const value = read(text);
    return {
      forms: { given: exact(text), ...formsOf(value, toon, untyped) },
      inner: value instanceof Map ? [...value.values()].find(isRecords)?.length : undefined,
    };
  } catch (error) {
    if (error instanceof Refused) return { why: error.message };
    if (error instanceof SyntaxError) return { why: "it is not valid JSON" };
    throw error;
  }
}
