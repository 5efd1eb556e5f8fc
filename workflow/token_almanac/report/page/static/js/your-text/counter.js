// Count tokens in a web worker (worker.js). The engine and each vocabulary load on first use.

import { loadFile } from "almanac/your-text/files";
import { jsonIn, jsonStart } from "almanac/your-text/input";

const WORKER_FILES = ["worker", "engine", "json", "formats", "untyped", "yaml-toml"];

/** Say where an offset is in a text, counting characters and from 1, as an editor does. */
function placeOf(text, offset) {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${[...lines.at(-1)].length + 1}`;
}

export class Counter {
  #worker;
  #whyAbsent;
  #loaded = new Set();

  /**
   * `listing` is what report/browser/folder.py wrote for the run, or null if that is missing.
   * `whyAbsent(name)` gives the reason for a tokenizer that it doesn't list.
   */
  constructor(listing, whyAbsent) {
    this.#whyAbsent = whyAbsent;
    this.listing = listing;
  }

  /** Call one of the worker's handlers, and return a promise of its result. */
  #call(...request) {
    return new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        if (data.crashed) this.#stop(); // its memory can't be trusted now
        if ("failure" in data) reject(new Error(`the page's engine failed (${data.failure})`));
        else resolve(data.result);
      };
      this.#worker.onerror = () =>
        reject(new Error("this browser or host doesn't let the page's engine start"));
      this.#worker.postMessage(request, [port2]);
    });
  }

  #stop() {
    this.#worker.terminate();
    this.#loaded.clear();
  }

  /** Load a file and pass it to `use`, once. A file that failed is tried again next time. */
  async #loadOnce({ file }, use) {
    if (!this.#loaded.has(file)) {
      const content = await loadFile(file);
      if (!content) throw new Error(`vocabularies/${file} could not be loaded`);
      await use(content);
      this.#loaded.add(file);
    }
  }

  #start() {
    return this.#loadOnce(this.listing.engine, (files) => {
      const [worker, ...modules] = WORKER_FILES.map((name) =>
        import.meta.resolve(`almanac/your-text/${name}`),
      );
      this.#worker?.terminate();
      // A page opened from disk may start only a classic worker from a blob.
      const source = new Blob([`importScripts(${JSON.stringify(worker)});`], {
        type: "text/javascript",
      });
      this.#worker = new Worker(URL.createObjectURL(source));
      return this.#call("start", modules, files);
    });
  }

  // Await each of the calls below before making the next. On failure they return {why}.

  /** Return {tokens, valid, preserved, pieces}, with the first `maxPieces` pieces. */
  async measure(name, text, maxPieces = 0) {
    const listed = this.listing?.tokenizers[name] ?? { why: this.#whyAbsent(name) };
    if (!listed.file) return listed;
    try {
      await this.#start();
      await this.#loadOnce(listed, (file) => this.#call("load", name, file));
      return await this.#call("measure", name, text, maxPieces);
    } catch (error) {
      return { why: error.message };
    }
  }

  /** Write the text's JSON in each format. Return {} if it holds no JSON. */
  async renderings(text) {
    const json = jsonIn(text);
    if (!json) return {};
    if (!this.listing?.engine)
      return { why: "the script that counts tokens is missing from this copy of the report" };
    try {
      await this.#start();
      const { why, offset, ...written } = await this.#call("renderings", json);
      if (why) return { why: `${why}, at ${placeOf(text, jsonStart(text) + offset)}` };
      return { ...written, fenced: json !== text };
    } catch (error) {
      return { why: error.message };
    }
  }
}
