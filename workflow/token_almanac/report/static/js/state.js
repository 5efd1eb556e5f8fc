// The reader's choices. They live in the URL fragment, as #anchor?key=value&key=value.

let anchor = "";
let chosen = new URLSearchParams();
let watching = null;
const defaults = new Map();
const listeners = [];
const controls = (key) => [...document.querySelectorAll(`[data-key="${key}"]`)];

function valueOf(control) {
  if (control.tagName !== "FIELDSET") return control.value;
  return [...control.querySelectorAll(":checked")].map((box) => box.value).join(",");
}

function current(key) {
  const [control] = controls(key);
  const value = chosen.get(key);
  const offered = !control?.options || [...control.options].some((option) => option.value === value);
  return value !== null && offered ? value : defaults.get(key) ?? "";
}

function show(key) {
  const value = current(key);
  for (const control of controls(key)) {
    if (control.tagName === "FIELDSET") {
      for (const box of control.elements) box.checked = value.split(",").includes(box.value);
    } else if (control !== document.activeElement || control.type !== "number") {
      if (control.value !== value) control.value = value;
    }
  }
}

export function get(key) {
  watching?.add(key);
  return current(key);
}

export const list = (key) => [...controls(key)[0].elements]
  .map((box) => box.value).filter((name) => get(key).split(",").includes(name));

/** Set what a control holds until the reader changes it. */
export function suggest(key, value) {
  defaults.set(key, String(value ?? ""));
  show(key);
}

/** Fill a menu with [value, label] pairs, and return the reader's choice among them. */
export function offer(key, options, preferred = []) {
  const values = options.map(([value]) => String(value));
  for (const menu of controls(key)) {
    if (menu.dataset.offered !== JSON.stringify(options)) {
      menu.dataset.offered = JSON.stringify(options);
      menu.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
    }
  }
  suggest(key, preferred.map(String).find((value) => values.includes(value)) ?? values[0]);
  return get(key);
}

/** Run `draw`, and return its result with the keys that it read. */
export function watch(draw) {
  watching = new Set();
  return [draw(), watching];
}

export const onChange = (listener) => listeners.push(listener);
export const forget = (...keys) => keys.forEach((key) => chosen.delete(key));
const fragment = () => `#${anchor}${chosen.size ? `?${chosen}` : ""}`;

export function goToAnchor() {
  const target = anchor && document.getElementById(anchor);
  if (!target) return;
  const fold = target.closest("details");
  if (fold) fold.open = true;
  target.scrollIntoView();
  target.tabIndex = -1;
  target.style.outline = "none";
  target.focus({ preventScroll: true });
}

function readFragment() {
  const [name, query] = location.hash.slice(1).split("?");
  anchor = name;
  chosen = new URLSearchParams(query);
  for (const key of defaults.keys()) show(key);
}

export function start() {
  for (const control of document.querySelectorAll("[data-key]")) {
    if (!defaults.has(control.dataset.key)) defaults.set(control.dataset.key, valueOf(control));
  }
  readFragment();
  document.addEventListener("input", ({ target }) => {
    const control = target.closest("[data-key]");
    const { key } = control.dataset;
    const top = control.getBoundingClientRect().top;
    chosen.set(key, valueOf(control));
    anchor = control.closest("figure").id;
    show(key);
    for (const listener of listeners) listener(key);
    history.replaceState(null, "", fragment());
    scrollBy(0, control.getBoundingClientRect().top - top); // a figure above may have changed height
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link) return;
    event.preventDefault();
    anchor = link.hash.slice(1);
    history.pushState(null, "", fragment());
    goToAnchor();
  });
  addEventListener("hashchange", () => {
    readFragment();
    for (const listener of listeners) listener(null);
    goToAnchor();
  });
}
