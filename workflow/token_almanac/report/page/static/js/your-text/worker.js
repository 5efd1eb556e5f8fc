// Answers counter.js, one request at a time, away from the page's thread.

const vocabularies = new Map();
let modules, engine;

const requests = {
  async start(addresses, files) {
    modules = Object.assign(
      {},
      ...(await Promise.all(addresses.map((address) => import(address)))),
    );
    engine = await modules.loadEngine(files);
  },
  async load(name, file) {
    vocabularies.set(name, await modules.loadVocabulary(engine, file));
  },
  measure: (name, text, shown) => vocabularies.get(name).measure(text, shown),
  renderings: (text) => modules.renderings(text, engine.toon, modules),
};

addEventListener("message", async ({ data: [request, ...given], ports: [port] }) => {
  try {
    port.postMessage({ result: await requests[request](...given) });
  } catch (error) {
    port.postMessage({
      failure: error.message ?? String(error),
      crashed: error instanceof WebAssembly.RuntimeError,
    });
  }
});
