// Parse the reader's JSON or JSON Lines. This file imports nothing, as a worker has no import map.
//
// JSON.parse would round numbers, move keys such as "2" to the front and drop a repeated key, and
// not every browser says where an error is. Here an object becomes a Map, and true, false, null or
// a number becomes {text}, which keeps its spelling.

const MAX_DEPTH = 64;
const MAX_DIGITS = 1000;
const MAX_EXPONENT = 999_000;
const SPACE = /[ \t\r\n]*/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** A text that `almanac formats` would refuse too. `offset` is where the problem is. */
export class Refused extends Error {
  constructor(message, offset) {
    super(message);
    this.offset = offset;
  }
}

class Parser {
  offset = 0;

  constructor(text) {
    this.text = text;
  }

  /** Move past a pattern and return what it matched, or undefined. */
  match(pattern) {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  /** Move past any spaces, and then past a character if it is next. */
  accept(character) {
    this.match(SPACE);
    const isNext = this.text[this.offset] === character;
    if (isNext) this.offset++;
    return isNext;
  }

  fail(expected) {
    throw new Refused(`it is not valid JSON. Expected ${expected}`, this.offset);
  }

  value(depth = 0) {
    if (depth > MAX_DEPTH)
      throw new Refused(`nesting passes the limit of ${MAX_DEPTH} levels`, this.offset);
    if (this.accept("[")) return this.list(depth);
    if (this.accept("{")) return this.object(depth);
    return this.accept('"') ? this.string() : this.literal();
  }

  list(depth) {
    const list = [];
    if (this.accept("]")) return list;
    do list.push(this.value(depth + 1));
    while (this.accept(","));
    if (!this.accept("]")) this.fail("a comma or ]");
    return list;
  }

  object(depth) {
    const object = new Map();
    if (this.accept("}")) return object;
    do {
      if (!this.accept('"')) this.fail("a key in double quotes");
      const start = this.offset - 1;
      const key = this.string();
      if (object.has(key)) throw new Refused("one object has the same key twice", start);
      if (!this.accept(":")) this.fail("a colon");
      object.set(key, this.value(depth + 1));
    } while (this.accept(","));
    if (!this.accept("}")) this.fail("a comma or }");
    return object;
  }

  /** Read a string, whose opening quote has been accepted. */
  string() {
    const start = this.offset - 1;
    do this.match(PLAIN_CHARACTERS);
    while (this.match(ESCAPE));
    const next = this.text[this.offset];
    if (next !== '"')
      this.fail(next === "\\" ? "an escape such as \\n or \\\\" : "a closing quote");
    const string = JSON.parse(this.text.slice(start, ++this.offset));
    if (/\p{Cs}/u.test(string)) throw new Refused("a string holds half of a surrogate pair", start);
    return string;
  }

  literal() {
    const start = this.offset;
    const text = this.match(LITERAL) ?? this.fail("a value");
    if (text.length > MAX_DIGITS)
      throw new Refused(`a number is over the limit of ${MAX_DIGITS} digits`, start);
    if (/[1-9].*e[+-]?(\d+)$/i.exec(text)?.[1] > MAX_EXPONENT)
      throw new Refused("a number's exponent is too large", start);
    return { text };
  }
}

/** Parse one JSON value, or else JSON Lines as a list. Throw Refused if the text is neither. */
export function readJson(text) {
  const parser = new Parser(text);
  const values = [];
  parser.match(SPACE);
  do {
    const start = parser.offset;
    values.push(parser.value());
    const isOneLine = !text.slice(start, parser.offset).includes("\n");
    const endsLine = parser.match(SPACE).includes("\n");
    const isLast = parser.offset === text.length;
    if (!isOneLine && values.length > 1)
      throw new Refused("it is not valid JSON Lines. Expected one value on each line", start);
    if (!isLast && !(isOneLine && endsLine)) parser.fail("the end of the text");
  } while (parser.offset < text.length);
  return values.length > 1 ? values : values[0];
}
