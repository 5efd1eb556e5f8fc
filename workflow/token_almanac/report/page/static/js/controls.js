// Render the controls that a figure asked for.
//
// Elements are reused between renders, so that they keep the focus. Each kind of control is a
// function `make(set)` that returns {root, update(control)}. It calls `set(value, typing)` when the
// reader changes it.

import { groups } from "almanac/data";
import { languagePicker, modelPicker } from "almanac/pickers";
import { joinList } from "almanac/state";
import { element } from "almanac/text";

/** Wrap an input in a label, and return it as a control. */
function labelled(input, update, ...after) {
  const caption = element("span");
  input.autocomplete = "off"; // the value must come from the URL, not from the browser's memory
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

/** Make a collapsed list of checkboxes. The last one that is ticked can't be unticked. */
function several(set) {
  const summary = element("summary");
  const root = element("details", { class: "models" });
  let [chosen, offered] = [[], ""];
  const checkbox = ([value, text]) =>
    element("label", {}, element("input", { type: "checkbox", value, autocomplete: "off" }), text);
  root.addEventListener("change", ({ target: { checked, value } }) =>
    set(joinList(checked ? [...chosen, value] : chosen.filter((each) => each !== value))),
  );
  return {
    root,
    update({ key, label, options, value, said }) {
      chosen = value;
      root.dataset.key = key;
      if (offered !== JSON.stringify(options)) {
        offered = JSON.stringify(options);
        const fieldsets = [...groups(options, 2)].map(([heading, own]) =>
          element("fieldset", {}, element("legend", {}, heading ?? label), ...own.map(checkbox)),
        );
        root.replaceChildren(summary, ...fieldsets);
      }
      summary.replaceChildren(`${label} `, element("small", {}, said));
      for (const input of root.querySelectorAll("input")) {
        input.checked = chosen.includes(input.value);
        input.disabled = input.checked && chosen.length === 1;
      }
    },
  };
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
  const control = labelled(box, ({ value }) => {
    box.checked = value;
  });
  control.root.className = "toggle";
  return control;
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
  several,
  toggle,
  slider,
  amount: field({ type: "text", inputmode: "decimal", class: "amount" }),
  search: field({ type: "search" }),
  languages: languagePicker,
  models: modelPicker,
};

/** Set an element's children, without moving those that are already in place. */
export function arrange(parent, children) {
  for (const child of [...parent.childNodes]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, index) =>
      parent.childNodes[index] === child ||
      parent.insertBefore(child, parent.childNodes[index] ?? null),
  );
}

/**
 * Return a function that renders a list of controls in `parent`.
 *
 * It calls `choose(changes, field)` when the reader changes one. `field` is set while they type.
 */
export function controlsIn(parent, choose) {
  const cache = new Map();
  const cached = (key, make) => cache.get(key) ?? cache.set(key, make()).get(key);
  const rootOf = (control) => {
    const { kind, key } = control;
    const widget = cached(`${kind} ${key}`, () =>
      KINDS[kind]((value, typing) => choose({ ...widget.also, [key]: value }, typing ? key : null)),
    );
    widget.also = control.also;
    widget.update(control);
    return widget.root;
  };
  return (controls) =>
    arrange(
      parent,
      [...groups(controls, "group")].flatMap(([title, members]) => {
        if (!title) return members.map(rootOf);
        const set = cached(`group ${title}`, () =>
          element("fieldset", { class: "group" }, element("legend", {}, title)),
        );
        arrange(set, [set.firstChild, ...members.map(rootOf)]);
        return [set];
      }),
    );
}
