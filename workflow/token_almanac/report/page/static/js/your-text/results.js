// What is known of one text. Asking for something that isn't known yet starts the work on it.

export const SHOWN = 1500; // pieces
const RENDERINGS = JSON.stringify(["renderings"]);

export class Results {
  #known = new Map();
  asked = new Set();

  constructor(text) {
    this.text = text;
    this.characters = text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);
  }

  #get(...request) {
    const key = JSON.stringify(request);
    this.asked.add(key);
    return this.#known.get(key);
  }

  /** {tokens, valid, preserved, pieces} or {why}, of the text or one of its renderings. Undefined until known. */
  count(tokenizer, format = null) {
    return this.#get("count", tokenizer, format);
  }

  /** As formats.js gives them. Undefined until known. */
  renderings() {
    return this.#get("renderings");
  }

  /** Whether something that was asked for isn't known yet. */
  lacks() {
    return [...this.asked].some((key) => !this.#known.has(key));
  }

  /** Find the first of these that isn't known. False if there is none. */
  async findOne(keys, counter) {
    const key = [...keys].find((each) => !this.#known.has(each));
    if (!key) return false;
    const [kind, tokenizer, format] = JSON.parse(key);
    if (kind === "renderings" || (format && !this.#known.has(RENDERINGS))) {
      this.#known.set(RENDERINGS, await counter.renderings(this.text));
      return true;
    }
    const text = format ? this.#known.get(RENDERINGS).forms?.[format]?.text : this.text;
    this.#known.set(key, text === undefined ? {} : await counter.measure(tokenizer, text, SHOWN));
    return true;
  }
}
