// The page's state, which lives in the URL's fragment: #anchor?key=value&key=value.
//
// A state is {anchor, choices}: the id of a figure or section, and a Map of the reader's choices.
// Every change is written to the URL first, so a link, a reload and Back all restore the same view.
//
// Figures share the reader's choices. A finding's link must not change those, so it sets *local*
// choices, which hold in one figure alone: `corpus@migration=udhr`.

const UNSET = "*"; // as a local choice's value: use the default, whatever the reader chose
const splitKey = (key) => key.match(/^(.*)@([^@]*)$/)?.slice(1) ?? [key];

/** Parse a URL's fragment, "#anchor?key=value", into a state. */
export function parseUrl(hash) {
  const [, anchor, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  return {
    anchor: new URLSearchParams(`a=${anchor.replace(/[&+]/g, encodeURIComponent)}`).get("a"),
    choices: new Map(new URLSearchParams(query)),
  };
}

/** Write a state as a URL's fragment. */
export function formatUrl({ anchor, choices }) {
  // Unescape , : and @, for a readable URL. Not a final one, which a chat app would drop.
  const query = String(new URLSearchParams([...choices])).replace(
    /%(2C|3A|40)(?!$)/g,
    decodeURIComponent,
  );
  return `#${encodeURIComponent(anchor)}${query && `?${query}`}`;
}

/** Return a copy of the choices with some changes. A change to null removes the key. */
export function withChanges(choices, changes) {
  const result = new Map(choices);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) result.delete(key);
    else result.set(key, String(value));
  }
  return result;
}

/**
 * Merge the reader's choices into a link's, so that following it changes as little as possible.
 *
 * A choice of the reader's is kept if `outcome(choices)` stays what the link's choices give.
 */
export function mergeChoices(readers, linked, outcome) {
  const wanted = outcome(linked);
  let kept = linked;
  const removals = [...linked.keys()].filter((key) => !readers.has(key)).map((key) => [key, null]);
  for (const [key, value] of [...readers, ...removals]) {
    const candidate = withChanges(kept, { [key]: value });
    if (outcome(candidate) === wanted) kept = candidate;
  }
  return kept;
}

/** List the [key, value] of a figure's local choices. */
export function localChoices(figure, choices) {
  return [...choices].flatMap(([name, value]) => {
    const [key, owner] = splitKey(name);
    return owner === figure ? [[key, value === UNSET ? null : value]] : [];
  });
}

/** Return the choices that hold in a figure: the reader's, overridden by its local ones. */
export const choicesFor = (figure, choices) =>
  withChanges(choices, Object.fromEntries(localChoices(figure, choices)));

/** Return the reader's choices, without any figure's local ones. */
export const sharedChoices = (choices) =>
  new Map([...choices].filter(([name]) => !splitKey(name)[1]));

/** Add to the reader's choices the local ones that give a figure the `wanted` choices. */
export function withLocalChoices(readers, figure, wanted) {
  const result = new Map(readers);
  for (const key of new Set([...wanted.keys(), ...readers.keys()]))
    if (wanted.get(key) !== readers.get(key))
      result.set(`${key}@${figure}`, wanted.get(key) ?? UNSET);
  return result;
}

/** Apply changes that the reader made. Each one also replaces the local choices of its key. */
function withReadersChanges(choices, changes) {
  const isReplaced = ([key, owner]) => owner && Object.hasOwn(changes, key);
  const kept = [...choices].filter(([name]) => !isReplaced(splitKey(name)));
  return withChanges(kept, changes);
}

/** Join a list into one value. Commas inside its items are escaped. */
export const joinList = (items) =>
  items.map((item) => item.replace(/[%,]/g, encodeURIComponent)).join(",");
export const splitList = (value) =>
  value
    .split(",")
    .filter(Boolean)
    .map((item) => item.replace(/%2[5C]/g, decodeURIComponent));

let state = { anchor: "", choices: new Map() };
let listener = () => {};
let typingIn = null;

export const currentState = () => state;

/** Return the fragment that opens an anchor with the current choices and some changes. */
export const urlFor = (anchor, changes = {}) =>
  formatUrl({ anchor, choices: withReadersChanges(state.choices, changes) });

/** Save the scroll position in the current history entry, for Back to restore. */
const saveScroll = () => history.replaceState({ top: globalThis.scrollY }, "");

function writeUrl(next, push) {
  if (push) saveScroll();
  state = next;
  history[push ? "pushState" : "replaceState"](null, "", formatUrl(state));
}

/** Change choices at a figure, as a new history entry. Typing in one `field` makes only one. */
export function choose(anchor, changes, field = null) {
  writeUrl(
    { anchor, choices: withReadersChanges(state.choices, changes) },
    field === null || field !== typingIn,
  );
  typingIn = field;
  listener({ arrived: false });
}

/** Record which figure the reader is at, without a new history entry. */
export function moveTo(anchor) {
  writeUrl({ ...state, anchor }, false);
  listener({ arrived: false });
}

/** Record a change that is already on screen, such as an opened <details>, without re-rendering. */
export function recordChanges(changes) {
  state = { ...state, choices: withChanges(state.choices, changes) };
  history.replaceState(history.state, "", formatUrl(state));
  listener({ drawn: true });
}

function readUrl(top) {
  state = parseUrl(location.hash);
  typingIn = null;
  listener({ arrived: true, top });
}

/**
 * Call `onChange({arrived, top, drawn})` now, and after every change.
 *
 * `arrived` is set for a link, Back or Forward. `top` is the scroll position to restore, if any.
 * `drawn` means that the change is already on screen.
 */
export function start(onChange) {
  listener = onChange;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => readUrl(history.state?.top));
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (link) saveScroll();
    if (link?.hash === location.hash) readUrl(); // this fires no hashchange event
  });
  readUrl();
}
