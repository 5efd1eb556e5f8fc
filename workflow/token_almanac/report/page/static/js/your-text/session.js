// Keeps the results in step with the text, one request at a time, and says when to draw.

import { Results } from "almanac/your-text/results";

const PATIENCE = 300; // ms for which the last text's figures may stand in, dimmed, for this one's

export class Session {
  results = new Results("");
  #expected = [];
  #working = false;
  #timer;

  /** `counter()` promises a Counter. `show()` draws, and so asks the results for what it needs. */
  constructor(counter, show) {
    this.counter = counter;
    this.show = show;
  }

  setText(text) {
    // The figures will want of this text what they wanted of the last.
    if (this.results.asked.size) this.#expected = [...this.results.asked];
    this.results = new Results(text);
    if (!text) this.#expected = [];
    return this.work(true);
  }

  #draw() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.show();
  }

  /** Find all that is asked for. A newer text takes over after the request that is under way. */
  async work(changed = false) {
    if (changed) this.#timer ??= setTimeout(() => this.#draw(), PATIENCE);
    if (this.#working) return;
    this.#working = true;
    const counter = await this.counter();
    for (;;) {
      const { results } = this;
      const found = await results.findOne([...this.#expected, ...results.asked], counter);
      if (found) this.#timer ??= setTimeout(() => this.#draw(), PATIENCE);
      else if (this.#timer !== undefined)
        this.#draw(); // which may ask for more
      else if (results === this.results && !results.lacks()) break;
    }
    this.#working = false;
  }
}
