// The controls for the reader's languages and models.

import { joinList } from "almanac/address";
import { groups, settings } from "almanac/data";
import { modelOf, style, tokenizerName, tokenizerOf } from "almanac/names";
import { suggest, termsOf } from "almanac/search";
import { element, listed } from "almanac/text";

const SUGGESTIONS = 30;
let pickers = 0;

function button(attributes, text, act) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", act);
  return made;
}

/** A search box with suggestions. What is picked goes first, before the reader's other languages. */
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
  let [own, offered, active] = [[], [], 0];
  const keep = (languages) =>
    set(languages.length ? joinList([...new Set(languages.map((language) => language.id))]) : null);
  const terms = () => termsOf(settings.languages, input.value);

  function show(languages) {
    offered = languages;
    list.hidden = !offered.length;
    list.replaceChildren(
      ...offered.map(({ label, script }, at) =>
        element(
          "li",
          { id: `${id}-${at}`, role: "option", "aria-selected": String(at === active) },
          label,
          " ",
          !label.includes(script) && element("small", {}, script),
        ),
      ),
    );
    input.setAttribute("aria-expanded", offered.length > 0);
    input.setAttribute("aria-activedescendant", offered.length ? `${id}-${active}` : "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function offer() {
    const last = terms().at(-1);
    active = 0;
    show(
      (last
        ? suggest(settings.languages, last)
        : settings.languages.filter(({ parent }) => !parent)
      ).slice(0, SUGGESTIONS),
    );
    message.textContent = offered.length ? "" : `This run has no language “${last}”.`;
  }

  /** Take the suggestion for the last term, and the likeliest for each before it. */
  function pick(last) {
    const typed = terms();
    const found = [...typed.slice(0, -1).map((term) => suggest(settings.languages, term)[0]), last];
    const unknown = typed.filter((_, at) => !found[at]);
    input.value = unknown.join(", ");
    message.textContent = unknown.length
      ? `This run has no language ${listed(unknown.map((term) => `“${term}”`))}.`
      : "";
    show([]);
    if (found.some(Boolean)) keep([...found.filter(Boolean), ...own]);
  }

  input.addEventListener("input", offer);
  input.addEventListener("click", offer);
  // The box must not name one language while the answer is about another.
  input.addEventListener("blur", () => {
    if (input.value.trim() && offered.length && document.hasFocus()) pick(offered[active]);
    else show([]);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !offered.length) offer();
    else if (step) {
      active = (active + step + offered.length) % offered.length;
      show(offered);
    } else if (event.key === "Enter" && (offered.length || input.value))
      pick(offered[active] ?? suggest(settings.languages, terms().at(-1) ?? "")[0]);
    else if (event.key === "Tab" && input.value.trim() && offered.length) pick(offered[active]);
    else if (event.key === "Escape" && offered.length) {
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

  const chip = (language, at) => {
    const then = (languages) => () => {
      keep(languages);
      (chips.querySelector("button") ?? input).focus({ preventScroll: true });
    };
    return element(
      "span",
      { class: "chip" },
      button(
        { "aria-pressed": String(!at), title: "Show this one first" },
        language.label,
        then([language, ...own]),
      ),
      own.length > 0 &&
        button(
          { "aria-label": `Remove ${language.label}` },
          "×",
          then(own.filter((each) => each !== language)),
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
      own = control.own;
      chips.replaceChildren(...control.value.map(chip));
    },
  };
}

/** Every model by its maker, and every tokenizer, under a line that names the chosen ones. */
export function modelPicker(set) {
  let chosen = [];
  const box = (model) =>
    element(
      "label",
      { style: `--colour: ${style(tokenizerOf(model)).colour}` },
      element("input", { type: "checkbox", value: model.id, autocomplete: "off" }),
      model.priced ? model.label : tokenizerName(model.tokenizer),
      !model.tokenizer &&
        element("small", {}, model.stand_in ? " (a guess)" : " (can't be counted)"),
    );
  const sets = [
    ...groups(settings.models, (model) =>
      model.priced ? model.maker : "Tokenizers, with no price",
    ),
  ].map(([maker, models]) =>
    element("fieldset", {}, element("legend", {}, maker), ...models.map(box)),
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
    ...sets,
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
