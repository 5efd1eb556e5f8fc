// The files beside the runs. They are scripts, since a page opened from disk may load nothing else.

export const addressOf = (name) => `../vocabularies/${encodeURIComponent(name)}`;

// What the file holds, or null if it is missing or damaged.
export function loadFile(name) {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), {
      src: addressOf(name),
      receive: resolve,
    });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(null);
    };
    document.head.append(script);
  });
}
