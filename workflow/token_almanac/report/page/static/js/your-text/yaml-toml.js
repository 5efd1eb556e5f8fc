// Write YAML with js-yaml and TOML with smol-toml. Both formats can spell the same data in many
// ways, so the text may differ from that of `almanac formats`. The values are the same.
//
// This file imports nothing, because a worker has no import map. Its input is parsed by json.js.

const TOML_ROOT_KEY = "records"; // a document must be a table, so any other value goes under this
const TOML_LARGEST_INTEGER = 2n ** 63n - 1n;
// What a multi-line literal string of TOML can't hold.
const TOML_NEEDS_ESCAPES = /[\u0000-\u0008\u000b-\u001f\u007f]|'''|'$/;

/** Convert Maps to plain objects, and each string or literal with `convert`. */
function toPlain(value, convert) {
  if (Array.isArray(value)) return value.map((item) => toPlain(item, convert));
  if (!(value instanceof Map)) return convert(value);
  return Object.fromEntries([...value].map(([key, item]) => [key, toPlain(item, convert)]));
}

/** A literal for js-yaml to write as it is, so that a number keeps every digit. */
class YamlLiteral {
  constructor(text) {
    this.text = text;
  }
}

/** Text for smol-toml to write as it is. It has no option for that, but does so with a date. */
class TomlText extends Date {
  constructor(text) {
    super(0);
    this.text = text;
  }

  toISOString() {
    return this.text;
  }
}

/** Spell a number for YAML 1.1 too, which wants a point and a sign: "1e5" becomes "1.0e+5". */
function yamlLiteral(text) {
  const [, whole, fraction = ".0", sign, power] =
    /^(-?\d+)(\.\d+)?e([+-]?)(\d+)$/i.exec(text) ?? [];
  return power ? `${whole}${fraction}e${sign || "+"}${power}` : text;
}

export function yamlForm(value, { dump, Type, DEFAULT_SCHEMA }) {
  const verbatim = new Type("!verbatim", {
    kind: "scalar",
    resolve: () => false,
    instanceOf: YamlLiteral,
    represent: (item) => yamlLiteral(item.text),
  });
  let endsInLineBreak = false;
  const plain = toPlain(value, (item) => {
    if (typeof item !== "string") return new YamlLiteral(item.text);
    endsInLineBreak ||= item.endsWith("\n");
    return item;
  });
  const schema = DEFAULT_SCHEMA.extend({ implicit: [verbatim] });
  const text = dump(plain, { schema, lineWidth: -1, noArrayIndent: true, noRefs: true });
  // No format ends in a line break, unless that may belong to the last string.
  return { text: endsInLineBreak ? text : text.slice(0, -1), fidelity: "exact" };
}

/** Return whether a value, or any value inside it, passes `test(value, isInList)`. */
function holds(value, test, isInList = false) {
  if (!(value instanceof Map) && !Array.isArray(value)) return test(value, isInList);
  return [...value.values()].some((item) => holds(item, test, Array.isArray(value)));
}

const isNull = ({ text }) => text === "null";
const isHuge = ({ text = "" }) =>
  /^-?\d+$/.test(text) &&
  (BigInt(text) > TOML_LARGEST_INTEGER || BigInt(text) < -TOML_LARGEST_INTEGER - 1n);

function withoutNulls(value) {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!(value instanceof Map)) return value;
  const kept = [...value].filter(([, item]) => !isNull(item));
  return new Map(kept.map(([key, item]) => [key, withoutNulls(item)]));
}

function tomlScalar(item) {
  if (typeof item !== "string") return new TomlText(item.text);
  // The library would escape each line break and quote, which takes more tokens.
  const isBlock = item.includes("\n") && !TOML_NEEDS_ESCAPES.test(item);
  return isBlock ? new TomlText(`'''\n${item}'''`) : item;
}

export function tomlForm(value, { stringify }) {
  if (holds(value, (item, isInList) => isInList && isNull(item)))
    return { note: "it has no null, and one that is not under a key can't be left out" };
  if (holds(value, isHuge)) return { note: "its integers have at most 64 bits" };
  const kept = withoutNulls(value);
  // An object whose only key is the root key is wrapped too, or it would be mistaken for a list.
  const isTable = kept instanceof Map && !(kept.size === 1 && kept.has(TOML_ROOT_KEY));
  const table = isTable ? kept : new Map([[TOML_ROOT_KEY, kept]]);
  const text = stringify(toPlain(table, tomlScalar)).replace(/\n$/, "");
  return holds(value, isNull)
    ? { text, fidelity: "lossy", note: "keys with a null are left out" }
    : { text, fidelity: "exact" };
}
