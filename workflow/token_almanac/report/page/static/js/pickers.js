// The controls for choosing the reader's languages and models.

import { groups, settings } from "almanac/data";
import { modelOf, style, tokenizerName, tokenizerOf } from "almanac/names";
import { suggest, termsOf } from "almanac/search";
import { joinList } from "almanac/state";
import { element, listed } from "almanac/text";

const SUGGESTIONS = 30;
let pickers = 0;

function button(attributes, text, onClick) {
  const node = element("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", onClick);
  return node;
}

/** Make a search box with suggestions. A picked language goes before the reader's others. */
export function languagePicker(set) {
  const id = `languages-${++pickers}`;
  const input = element("input", {
    type: "search",
    role: "combobox",
    autocomplete: "off",
    placeholder: "A name or tag: Tamil, pt-BR",
    "data-key": "lang",
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  });
  const list = element("ul", {
    id,
    role: "listbox",
    "aria-label": "Languages",
    hidden: "hidden",
    tabindex: "-1",
  });
  const message = element("small", { class: "problem", role: "status" });
  const chips = element("div", { class: "chips" });
  let [chosen, offered, active] = [[], [], -1]; // `active` is -1 while no suggestion is marked
  const setLanguages = (languages) =>
    set(languages.length ? joinList([...new Set(languages.map((language) => language.id))]) : null);
  const terms = () => termsOf(settings.languages, input.value);

  function show(languages) {
    offered = languages;
    list.hidden = !offered.length;
    list.replaceChildren(
      ...offered.map(({ label, script }, index) =>
        element(
          "li",
          { id: `${id}-${index}`, role: "option", "aria-selected": String(index === active) },
          label,
          " ",
          !label.includes(script) && element("small", {}, script),
        ),
      ),
    );
    input.setAttribute("aria-expanded", offered.length > 0);
    input.setAttribute("aria-activedescendant", offered[active] ? `${id}-${active}` : "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function suggestForInput() {
    const last = terms().at(-1);
    active = last ? 0 : -1; // Enter in an empty box must choose nothing
    show(
      (last
        ? suggest(settings.languages, last)
        : settings.languages.filter(({ parent }) => !parent)
      ).slice(0, SUGGESTIONS),
    );
    message.textContent = offered.length ? "" : `This run has no language “${last}”.`;
  }

  /** Accept a suggestion for the last typed term, and the best match for each earlier one. */
  function pick(last) {
    const typed = terms();
    const found = [...typed.slice(0, -1).map((term) => suggest(settings.languages, term)[0]), last];
    const unknown = typed.filter((_, index) => !found[index]);
    input.value = unknown.join(", ");
    message.textContent = unknown.length
      ? `This run has no language ${listed(unknown.map((term) => `“${term}”`))}.`
      : "";
    show([]);
    if (found.some(Boolean)) setLanguages([...found.filter(Boolean), ...chosen]);
  }

  input.addEventListener("input", suggestForInput);
  input.addEventListener("click", suggestForInput);
  // The box must not name one language while the answer is about another.
  input.addEventListener("blur", () => {
    if (input.value.trim() && offered.length && document.hasFocus()) pick(offered[active]);
    else show([]);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !offered.length) suggestForInput();
    else if (step) {
      active = (Math.max(active, step > 0 ? -1 : 0) + step + offered.length) % offered.length;
      show(offered);
    } else if (event.key === "Enter" && (offered[active] || input.value.trim()))
      pick(offered[active] ?? suggest(settings.languages, terms().at(-1) ?? "")[0]);
    else if (event.key === "Tab" && input.value.trim() && offered.length) pick(offered[active]);
    else if (["Escape", "Enter"].includes(event.key) && offered.length) {
      input.value = "";
      show([]);
    } else return;
    if (event.key !== "Tab") event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  list.addEventListener("click", ({ target }) => {
    if (!target.closest("li")) return;
    pick(offered[[...list.children].indexOf(target.closest("li"))]);
    input.blur(); // a phone's keyboard would hide the answer
  });

  const chip = (language, index) => {
    const then = (languages) => () => {
      setLanguages(languages);
      (chips.querySelector("button") ?? input).focus({ preventScroll: true });
    };
    return element(
      "span",
      { class: "chip" },
      button(
        { "aria-pressed": String(!index), title: "Show this one first" },
        language.label,
        then([language, ...chosen]),
      ),
      chosen.length > 0 &&
        button(
          { "aria-label": `Remove ${language.label}` },
          "×",
          then(chosen.filter((each) => each !== language)),
        ),
    );
  };
  return {
    root: element(
      "div",
      { class: "picker" },
      element(
        "div",
        { class: "combo" },
        element("label", {}, element("span", {}, "Your language"), input),
        list,
        message,
      ),
      chips,
    ),
    update(control) {
      chosen = control.own;
      chips.replaceChildren(...control.value.map(chip));
    },
  };
}

/** Make a collapsed list of checkboxes: the models by maker, and then the tokenizers. */
export function modelPicker(set) {
  let chosen = [];
  const checkbox = (model) =>
    element(
      "label",
      { style: `--colour: ${style(tokenizerOf(model)).colour}` },
      element("input", { type: "checkbox", value: model.id, autocomplete: "off" }),
      model.priced ? model.label : tokenizerName(model.tokenizer),
      !model.tokenizer &&
        element("small", {}, model.stand_in ? " (a guess)" : " (can't be counted)"),
    );
  const fieldsets = [
    ...groups(settings.models, (model) =>
      model.priced ? model.maker : "Tokenizers, with no price",
    ),
  ].map(([maker, models]) =>
    element("fieldset", {}, element("legend", {}, maker), ...models.map(checkbox)),
  );
  const summary = element("summary");
  const actions = element(
    "p",
    {},
    button({}, "Clear", () => set("")),
    " ",
    button({}, "Reset", () => set(null)),
  );
  const root = element(
    "details",
    { class: "models", "data-key": "models" },
    summary,
    actions,
    ...fieldsets,
  );
  root.addEventListener("change", ({ target }) =>
    set(
      joinList(
        target.checked ? [...chosen, target.value] : chosen.filter((id) => id !== target.value),
      ),
    ),
  );
  return {
    root,
    update({ value }) {
      chosen = value.map(({ id }) => id);
      summary.replaceChildren(
        "Choose models ",
        element("small", {}, chosen.map((id) => modelOf(id).label).join(", ") || "none"),
      );
      for (const input of root.querySelectorAll("input"))
        input.checked = chosen.includes(input.value);
    },
  };
}
