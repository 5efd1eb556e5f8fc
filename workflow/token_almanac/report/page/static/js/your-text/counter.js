// Counts in a worker. The engine and each vocabulary are loaded when they are first asked for.

import { loadFile } from "almanac/your-text/files";
import { jsonIn } from "almanac/your-text/input";

export class Counter {
  #worker;
  #absent;
  #loaded = new Set();

  // `listing` is what report/browser/folder.py wrote for the run, or null if that is missing.
  // `absent(name)` then says why a tokenizer can't be counted on.
  constructor(listing, absent) {
    this.#absent = absent;
    this.listing = listing;
  }

  #ask(...request) {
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

  // Hand a file to the worker, once. One that failed is tried again when it is next needed.
  async #need({ file }, use) {
    if (!this.#loaded.has(file)) {
      const content = await loadFile(file);
      if (!content) throw new Error(`vocabularies/${file} could not be loaded`);
      await use(content);
      this.#loaded.add(file);
    }
  }

  #start() {
    return this.#need(this.listing.engine, (files) => {
      const [worker, ...modules] = ["worker", "engine", "formats", "untyped"].map((name) =>
        import.meta.resolve(`almanac/your-text/${name}`),
      );
      this.#worker?.terminate();
      // A page opened from disk may start only a classic worker from a blob.
      const source = new Blob([`importScripts(${JSON.stringify(worker)});`], {
        type: "text/javascript",
      });
      this.#worker = new Worker(URL.createObjectURL(source));
      return this.#ask("start", modules, files);
    });
  }

  // Await each of these before the next. They answer {why} where they have no result.

  async measure(name, text, shown = 0) {
    const listed = this.listing?.tokenizers[name] ?? { why: this.#absent(name) };
    if (!listed.file) return listed;
    try {
      await this.#start();
      await this.#need(listed, (file) => this.#ask("load", name, file));
      return await this.#ask("measure", name, text, shown);
    } catch (error) {
      return { why: error.message };
    }
  }

  async renderings(text) {
    const json = jsonIn(text);
    if (!json) return {};
    if (!this.listing?.engine) return { why: "the page's engine is not beside this page" };
    try {
      await this.#start();
      return { ...(await this.#ask("renderings", json)), fenced: json !== text };
    } catch (error) {
      return { why: error.message };
    }
  }
}
