// Shows the controls that a figure asked for. An element outlives a redraw, so focus stays in it.
//
// A kind of control is `make(set)`, which gives {root, update(control)}. `set(value, typing)` changes its choice.

import { groups } from "almanac/data";
import { languagePicker, modelPicker } from "almanac/pickers";
import { element } from "almanac/text";

function labelled(input, update, ...after) {
  const caption = element("span");
  input.autocomplete = "off"; // a value that the browser restores is not the address's
  return {
    root: element("label", {}, caption, input, ...after),
    update(control) {
      caption.textContent = control.label;
      input.dataset.key = control.key;
      update(control);
    },
  };
}

function menu(set) {
  const select = element("select");
  let offered;
  select.addEventListener("change", () => set(select.value));
  return labelled(select, ({ options, value }) => {
    if (offered !== JSON.stringify(options)) {
      offered = JSON.stringify(options);
      select.replaceChildren(
        ...[...groups(options, 2)].flatMap(([label, own]) => {
          const items = own.map(([each, text]) => new Option(text, each));
          return label ? [element("optgroup", { label }, ...items)] : items;
        }),
      );
    }
    select.value = value;
  });
}

const field = (attributes) => (set) => {
  const input = element("input", attributes);
  const message = element("small", { class: "problem" });
  input.addEventListener("input", () => set(input.value, true));
  return labelled(
    input,
    ({ value, problem = "", hint = "" }) => {
      if (input.value !== value) input.value = value;
      input.placeholder = hint;
      input.setAttribute("aria-invalid", Boolean(problem));
      message.textContent = problem;
    },
    message,
  );
};

function toggle(set) {
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", () => set(box.checked ? "1" : null));
  const made = labelled(box, ({ value }) => {
    box.checked = value;
  });
  made.root.className = "toggle";
  return made;
}

function slider(set) {
  const range = element("input", { type: "range", min: "0" });
  range.addEventListener("input", () => set(range.value, true));
  const step = (text, by) => {
    const button = element("button", { type: "button" }, text);
    button.addEventListener("click", () =>
      set(Math.max(0, Math.min(Number(range.value) + by, Number(range.max)))),
    );
    return button;
  };
  const { root, update } = labelled(range, ({ max, value }) =>
    Object.assign(range, { max, value }),
  );
  return {
    root: element("div", { class: "slider" }, step("Previous", -1), root, step("Next", 1)),
    update,
  };
}

const KINDS = {
  menu,
  toggle,
  slider,
  amount: field({ type: "text", inputmode: "decimal", class: "amount" }),
  search: field({ type: "search" }),
  languages: languagePicker,
  models: modelPicker,
};

/** Make these the children, and leave alone those that are in place. */
export function arrange(parent, children) {
  for (const child of [...parent.childNodes]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, at) =>
      parent.childNodes[at] === child || parent.insertBefore(child, parent.childNodes[at] ?? null),
  );
}

/** A function that shows controls in `parent`. `choose(changes, field)` is told of the reader's changes. */
export function controlsIn(parent, choose) {
  const made = new Map();
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);
  const rootOf = (control) => {
    const { kind, key } = control;
    const widget = once(`${kind} ${key}`, () =>
      KINDS[kind]((value, typing) => choose({ ...widget.also, [key]: value }, typing ? key : null)),
    );
    widget.also = control.also;
    widget.update(control);
    return widget.root;
  };
  return (controls) =>
    arrange(
      parent,
      [...groups(controls, "group")].flatMap(([title, own]) => {
        if (!title) return own.map(rootOf);
        const set = once(`group ${title}`, () =>
          element("fieldset", { class: "group" }, element("legend", {}, title)),
        );
        arrange(set, [set.firstChild, ...own.map(rootOf)]);
        return [set];
      }),
    );
}
