// Load files from the vocabularies/ folder beside the runs. They are scripts, because a page that
// is opened from disk can load no other kind of file.

export const urlOf = (name) => `../vocabularies/${encodeURIComponent(name)}`;

/** Return a promise of the value that the script passes to `receive`, or of null on failure. */
export function loadFile(name) {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), {
      src: urlOf(name),
      receive: resolve,
    });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(null);
    };
    document.head.append(script);
  });
}
