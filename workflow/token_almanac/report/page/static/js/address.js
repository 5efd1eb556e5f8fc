// A state is {anchor, choices}, and is written in the address as #anchor?key=value&key=value.

export function parse(hash) {
  const [, anchor, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  return {
    anchor: new URLSearchParams(`a=${anchor.replace(/[&+]/g, encodeURIComponent)}`).get("a"),
    choices: new Map(new URLSearchParams(query)),
  };
}

export function format({ anchor, choices }) {
  // Commas and colons are legal here, and keep an address readable. A last one would fall off in a chat.
  const query = String(new URLSearchParams([...choices])).replace(
    /%(2C|3A)(?!$)/g,
    decodeURIComponent,
  );
  return `#${encodeURIComponent(anchor)}${query && `?${query}`}`;
}

/** The choices after some changes, of which null forgets a key. */
export function changed(choices, changes) {
  const made = new Map(choices);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) made.delete(key);
    else made.set(key, String(value));
  }
  return made;
}

/**
 * The link's choices that `outcome(choices)` depends on, with each of the reader's own that leaves it
 * as the link has it. So following a link changes only what it must.
 */
export function merged(own, linked, outcome) {
  const wanted = outcome(linked);
  let kept = linked;
  const unchosen = [...linked.keys()].filter((key) => !own.has(key)).map((key) => [key, null]);
  for (const [key, value] of [...own, ...unchosen]) {
    const tried = changed(kept, { [key]: value });
    if (outcome(tried) === wanted) kept = tried;
  }
  return kept;
}

// A list is one value, and its items may hold commas.
export const joinList = (items) =>
  items.map((item) => item.replace(/[%,]/g, encodeURIComponent)).join(",");
export const splitList = (value) =>
  value
    .split(",")
    .filter(Boolean)
    .map((item) => item.replace(/%2[5C]/g, decodeURIComponent));
