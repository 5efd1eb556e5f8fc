// JSON as `almanac formats` writes it. It imports nothing: a worker has no import map.
// JSON.parse alone would round numbers, put keys such as "2" first, and drop a repeated key.

const MAX_DEPTH = 64;
const MAX_DIGITS = 1000;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]"]+/g;

class Refused extends Error {}

// true, false, null or a number, as it was typed.
class Literal {
  constructor(text) {
    if (text.length > MAX_DIGITS)
      throw new Refused(`a number is over the limit of ${MAX_DIGITS} digits`);
    this.text = text;
  }
}

function parse(text) {
  JSON.parse(text); // so that what follows may trust the grammar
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

function write(value, step, margin = step && "\n") {
  if (value instanceof Literal) return value.text;
  if (typeof value === "string") return JSON.stringify(value);
  const inner = margin + step;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const items = Array.isArray(value)
    ? value.map((item) => write(item, step, inner))
    : [...value].map(
        ([key, item]) => `${JSON.stringify(key)}:${step && " "}${write(item, step, inner)}`,
      );
  return items.length ? open + inner + items.join(`,${inner}`) + margin + close : open + close;
}

// TOON's one spelling of a number, with every digit kept. Whole numbers stay as they are.
function toonLiteral(text) {
  const parts = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!parts || /^-?[1-9]\d*$/.test(text)) return text;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const significant = (whole + fraction).replace(/^0+/, "");
  const digits = significant.replace(/0+$/, "");
  if (!digits) return "0";
  if (Math.abs(exponent) > 999_000) throw new Refused("a number's exponent is too large");
  const power = Number(exponent) - fraction.length + significant.length - 1;
  // Python's library chooses the notation after rounding to 28 digits.
  const size = /^9{28}[5-9]/.test(digits) ? power + 1 : power;
  const pointed = (at) =>
    digits.slice(0, at).padEnd(at, "0") + (digits.length > at ? `.${digits.slice(at)}` : "");
  if (size < -6 || size >= 21) return `${sign}${pointed(1)}e${power < 0 ? "" : "+"}${power}`;
  return sign + (power < 0 ? `0.${"0".repeat(-power - 1)}${digits}` : pointed(power + 1));
}

function asToon(value, compact, toon) {
  // A mark keeps a key of digits in its place in an object. TOON quotes it either way.
  let mark;
  do mark = `\ue000${Math.random()}\ue001`;
  while (compact.includes(mark));
  const plain = (item) => {
    if (item instanceof Literal) return toon.rawString(toonLiteral(item.text));
    if (typeof item === "string") return item;
    if (Array.isArray(item)) return item.map(plain);
    return Object.fromEntries(
      [...item].map(([key, inner]) => [/^\d+$/.test(key) ? mark + key : key, plain(inner)]),
    );
  };
  return toon.encode(plain(value)).replaceAll(mark, "");
}

function read(text) {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return text
      .split("\n")
      .filter((line) => line.trim())
      .map(parse); // JSON Lines
  }
}

function columnar(value, { columns, ...without }) {
  if (!columns) return without;
  const rows = value.map((record) => columns.map((key) => record.get(key) ?? new Literal("null")));
  const text = write(new Map(Object.entries({ columns, rows })), "");
  return value.every((record) => record.size === columns.length)
    ? exact(text)
    : { text, fidelity: "lossy", note: "absent keys come back as null" };
}

const exact = (text) => ({ text, fidelity: "exact" });
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const isRecords = (item) => Array.isArray(item) && item.length > 1 && item[0] instanceof Map;

// In the command's order, which settles a tie. YAML and TOML have many spellings, and no library
// here writes the command's.
function formsOf(value, toon, { columnsOf, tableForms, xmlForm }) {
  const compact = write(value, "");
  return {
    json_indented: exact(write(value, "  ")),
    json_compact: exact(compact),
    json_escaped: exact(compact.replace(/[^ -~]/g, escaped)),
    jsonl: Array.isArray(value)
      ? exact(value.map((item) => write(item, "")).join("\n"))
      : { note: "it holds only a list" },
    json_columnar: columnar(value, columnsOf(value)),
    yaml: { untried: true },
    toml: { untried: true },
    xml: xmlForm(value),
    ...tableForms(value),
    toon: exact(asToon(value, compact, toon)),
  };
}

// {forms, inner} or else {why}. A form is {text, fidelity, note}, or {note} if the format can't hold
// the data, or {untried}. `inner` is the length of a list of records under a key.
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
