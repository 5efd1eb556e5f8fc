// The web worker behind counter.js. It counts off the main thread, so that typing stays smooth.

const vocabularies = new Map();
let modules; // the exports of the files that counter.js lists, in one object
let engine;

const handlers = {
  async start(urls, files) {
    const imported = await Promise.all(urls.map((url) => import(url)));
    modules = Object.assign({}, ...imported);
    engine = await modules.loadEngine(files);
  },
  async load(name, file) {
    vocabularies.set(name, await modules.loadVocabulary(engine, file));
  },
  measure: (name, text, maxPieces) => vocabularies.get(name).measure(text, maxPieces),
  renderings: (text) => modules.renderings(text, engine, modules),
};

addEventListener("message", async ({ data: [request, ...args], ports: [port] }) => {
  try {
    port.postMessage({ result: await handlers[request](...args) });
  } catch (error) {
    port.postMessage({
      failure: error.message ?? String(error),
      crashed: error instanceof WebAssembly.RuntimeError,
    });
  }
});
