// The page's one state. It is read from the address, and every change is written there first.

import { changed, format, parse } from "almanac/address";
import { upgrade } from "almanac/old-links";

let state = { anchor: "", choices: new Map() };
let listener = () => {};
let typingIn = null;

export const current = () => state;
export const addressOf = (anchor, changes = {}) =>
  format({ anchor, choices: changed(state.choices, changes) });

/** Keep the reader's place with this step of the history, for Back. */
const keepPlace = () => history.replaceState({ top: globalThis.scrollY }, "");

function write(next, push) {
  if (push) keepPlace();
  state = next;
  history[push ? "pushState" : "replaceState"](null, "", format(state));
}

/** Change choices at a figure. Each change is a step for Back; a run of keystrokes in one field is one. */
export function choose(anchor, changes, field = null) {
  write({ anchor, choices: changed(state.choices, changes) }, field === null || field !== typingIn);
  typingIn = field;
  listener({ arrived: false });
}

/** Note where the reader is, without a step for Back. */
export function moveTo(anchor) {
  write({ ...state, anchor }, false);
  listener({ arrived: false });
}

/** Note a change that is already on screen, such as an opened fold, without a step for Back. */
export function record(changes) {
  write({ ...state, choices: changed(state.choices, changes) }, false);
  listener({ drawn: true });
}

function read(top) {
  const given = parse(location.hash);
  state = upgrade(given);
  if (format(state) !== format(given)) write(state, false);
  typingIn = null;
  listener({ arrived: true, top });
}

/**
 * `onChange({arrived, top, drawn})` is called at once and on every change. `arrived` is for a link,
 * Back or Forward, and `top` is how far the reader had scrolled if they were here before.
 */
export function start(onChange) {
  listener = onChange;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => read(history.state?.top));
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (link) keepPlace();
    if (link?.hash === location.hash) read(); // no hashchange comes
  });
  read();
}
