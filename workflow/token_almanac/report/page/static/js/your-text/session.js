// Keep the counts in step with the reader's text, and decide when the figures are rendered.
//
// A figure asks `Results` for a count and gets undefined if that isn't known yet. `Session` then
// computes what was asked for, one request at a time, and renders the figures again.

const SHOWN_PIECES = 1500; // how much of a text is shown in colour
const RENDER_DELAY_MS = 300; // how long the previous text's figures may stay up, dimmed
const RENDERINGS = JSON.stringify(["renderings"]);

/** Everything that has been computed for one text, and everything that was asked for. */
export class Results {
  #known = new Map();
  asked = new Set();

  constructor(text) {
    this.text = text;
    // Count code points, as Python does: a surrogate pair is one character.
    this.characters = text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);
  }

  #get(...request) {
    const key = JSON.stringify(request);
    this.asked.add(key);
    return this.#known.get(key);
  }

  /** Return {tokens, valid, preserved, pieces} or {why}, for the text or for it in a format. */
  count(tokenizer, format = null) {
    return this.#get("count", tokenizer, format);
  }

  /** Return the text's JSON in each format, as `renderings` in formats.js does. */
  renderings() {
    return this.#get("renderings");
  }

  hasPending() {
    return [...this.asked].some((key) => !this.#known.has(key));
  }

  /** Compute the first of these requests that isn't known. Return false if all are known. */
  async computeNext(keys, counter) {
    const key = keys.find((each) => !this.#known.has(each));
    if (!key) return false;
    const [kind, tokenizer, format] = JSON.parse(key);
    if (kind === "renderings" || (format && !this.#known.has(RENDERINGS))) {
      this.#known.set(RENDERINGS, await counter.renderings(this.text));
      return true;
    }
    const text = format ? this.#known.get(RENDERINGS).forms?.[format]?.text : this.text;
    const count = text === undefined ? {} : await counter.measure(tokenizer, text, SHOWN_PIECES);
    this.#known.set(key, count);
    return true;
  }
}

export class Session {
  results = new Results("");
  #expected = []; // the previous text's requests, which the figures are likely to make again
  #working = false;
  #timer;

  /** `openCounter()` promises a Counter. `render()` renders the figures, which ask for results. */
  constructor(openCounter, render) {
    this.openCounter = openCounter;
    this.render = render;
  }

  setText(text) {
    if (!text) this.#expected = [];
    else if (this.results.asked.size) this.#expected = [...this.results.asked];
    this.results = new Results(text);
    this.#renderSoon();
    return this.work();
  }

  #renderSoon() {
    this.#timer ??= setTimeout(() => this.#renderNow(), RENDER_DELAY_MS);
  }

  #renderNow() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.render();
  }

  /** Compute all that is asked for. A newer text takes over once the current request ends. */
  async work() {
    if (this.#working) return;
    this.#working = true;
    const counter = await this.openCounter();
    for (;;) {
      const { results } = this;
      const computed = await results.computeNext([...this.#expected, ...results.asked], counter);
      if (computed) {
        this.#renderSoon();
      } else if (this.#timer !== undefined) {
        this.#renderNow(); // the figures may ask for more
      } else if (results === this.results && !results.hasPending()) {
        break;
      }
    }
    this.#working = false;
  }
}
