// The `view` that a figure's `draw` function receives, through which it reads the reader's choices.
//
// Asking for a choice, as in `view.menu(...)`, both returns its value and adds its control to the
// figure. So the controls, the figure and the choices listed in a download can't disagree.

import { groups, settings } from "almanac/data";
import {
  corpusName,
  defaultLanguage,
  everyCorpus,
  guessNote,
  isTypical,
  languageNamed,
  missingNote,
  modelOf,
  textFor,
  tokenizerName,
  tokenizerOf,
} from "almanac/names";
import { splitList, withChanges } from "almanac/state";

const LARGEST_AMOUNT = 1e12;

const THOUSANDS = /^[1-9]\d{0,2}([, '’]\d{2,3})*[, '’]\d{3}(\.\d*)?$/;
const DOTTED_THOUSANDS = /^[1-9]\d{0,2}(\.\d{3})+$/;

/**
 * Parse a typed amount, with or without thousands separators. Return NaN if invalid or negative.
 *
 * In a `whole` number a dot can only separate thousands, so "300.000" is 300,000.
 */
export function readAmount(text, whole = false) {
  let plain = text.normalize("NFKC").trim();
  if (THOUSANDS.test(plain)) plain = plain.replace(/[, '’]/g, "");
  else if (whole && DOTTED_THOUSANDS.test(plain)) plain = plain.replaceAll(".", "");
  const value = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return value <= LARGEST_AMOUNT && (!whole || Number.isInteger(value)) ? value : NaN;
}

export class View {
  controls = [];
  warnings = [];
  corpora = []; // the corpora to credit
  exporting = false; // whether the figure is for a file, where no reader or control is present
  #choices;
  #offeredCorpora = everyCorpus();
  #group = "";
  #below = false;

  /** `canvas` is {width, narrow, paper, ink, ...}, which the charts read from the view. */
  constructor(choices, canvas = {}) {
    this.#choices = choices;
    Object.assign(this, canvas);
  }

  /** Read a choice without adding a control for it. */
  get(key) {
    return this.#choices.get(key);
  }

  warn(text) {
    if (text && !this.warnings.includes(text)) this.warnings.push(text);
  }

  /** Return a row's label, with a pointer on the page if the row is the reader's own choice. */
  pointAt(label, isMine) {
    return isMine && !this.exporting ? `▸ ${label}` : label;
  }

  /** Put the controls that follow under a heading. */
  group(title) {
    this.#group = title;
  }

  /** Put the controls that follow below the figure. */
  below() {
    this.#group = "";
    this.#below = true;
  }

  #show(control) {
    if (!this.controls.some(({ key }) => key === control.key))
      this.controls.push({ group: this.#group, below: this.#below, ...control });
  }

  /**
   * Ask for one of some options, each a value or [value, label, heading].
   *
   * The default is the first available of `preferred`. When the reader changes the menu, the
   * changes in `also` are made too.
   */
  menu(key, label, given, preferred, { also } = {}) {
    const options = given.map((option) =>
      (Array.isArray(option) ? option : [option, option]).map(String),
    );
    const find = (value) => options.find(([each]) => each === String(value));
    const asked = this.get(key);
    const chosen =
      (asked !== undefined && find(asked)) ||
      [preferred].flat().map(find).find(Boolean) ||
      options[0];
    if (!chosen) return undefined;
    if (asked !== undefined && asked !== chosen[0])
      this.warn(`${label}: “${asked}” is not available here, so this is ${chosen[1]}.`);
    this.#show({ kind: "menu", key, label, options, value: chosen[0], said: chosen[1], also });
    return chosen[0];
  }

  /** Ask for one or more options, each [value, label, heading]. The default is `preferred`. */
  several(key, label, options, preferred) {
    const find = (value) => options.find(([each]) => each === value);
    const asked = splitList(this.get(key) ?? "");
    for (const value of asked)
      if (!find(value)) this.warn(`${label}: “${value}” is not available here.`);
    const chosen = [asked, preferred, [options[0][0]]]
      .map((values) => [...new Set(values)].map(find).filter(Boolean))
      .find((found) => found.length);
    const value = chosen.map(([each]) => each);
    const said = chosen.map(([, text]) => text).join(", ");
    this.#show({ kind: "several", key, label, options, value, said });
    return value;
  }

  /** Ask for a number of zero or more, or get NaN. An `optional` one may be left empty. */
  amount(key, label, preset, { whole = false, optional = false, also } = {}) {
    const value = this.get(key) ?? String(preset ?? "");
    const read = readAmount(value, whole);
    const problem =
      Number.isNaN(read) && !(optional && !value.trim())
        ? `Give a ${whole ? "whole number" : "number, such as 0.25,"} from 0 to a trillion.`
        : "";
    this.#show({ kind: "amount", key, label, value, said: value, problem, also });
    return read;
  }

  search(key, label, hint) {
    const value = this.get(key) ?? "";
    this.#show({ kind: "search", key, label, hint, value, said: value });
    return value;
  }

  toggle(key, label) {
    const value = this.get(key) === "1";
    this.#show({ kind: "toggle", key, label, value, said: value ? "yes" : "" });
    return value;
  }

  slider(key, label, max, preset = 0) {
    const value = Math.max(0, Math.min(Math.round(Number(this.get(key) ?? preset)) || 0, max));
    this.#show({ kind: "slider", key, label, max, value, said: String(value) });
    return value;
  }

  // The choices below are shared by all sections.

  /** Ask for a corpus. With `typical`, the typical figures are offered as one. */
  corpus(among = everyCorpus(), { typical = false } = {}) {
    this.#offeredCorpora = among;
    const options = among.map((id) => [id, corpusName(id)]);
    const { id, pooled } = settings.typical ?? {};
    if (typical && id) options.unshift([id, `Typical of ${pooled.length} corpora`]);
    else if (isTypical(this.get("corpus")))
      this.#choices = withChanges(this.#choices, { corpus: null });
    const chosen = this.menu("corpus", "Corpus", options, typical && settings.defaultCorpus, {
      also: { coverage: null },
    });
    this.corpora = isTypical(chosen) ? pooled : [chosen];
    return chosen;
  }

  /** Ask for the reader's languages, the latest first. The URL may give any name or tag. */
  languages() {
    const terms = splitList(this.get("lang") ?? "");
    const found = terms.map(languageNamed);
    terms.forEach(
      (term, index) => found[index] || this.warn(`This run has no language “${term}”.`),
    );
    const chosen = [...new Set(found.filter(Boolean))];
    const value = terms.length ? chosen : [defaultLanguage()];
    this.#show({
      kind: "languages",
      key: "lang",
      label: "Language",
      value,
      own: chosen,
      also: { q: null, about: null },
      said: value.map(({ label }) => label).join(", "),
    });
    return value;
  }

  /** Return a corpus's texts of some languages, and warn about each that it lacks. */
  texts(corpus, languages = this.languages()) {
    // A warning says which other corpora have the language, and must name none that the menu lacks.
    const isOffered = ([id]) => id === corpus || this.#offeredCorpora.includes(id);
    const found = languages.map((language) => {
      const texts = Object.fromEntries(Object.entries(language.texts).filter(isOffered));
      return textFor(corpus, { ...language, texts });
    });
    for (const { note } of found) this.warn(note);
    return [
      ...new Map(found.filter(({ text }) => text).map(({ text }) => [text.code, text])).values(),
    ];
  }

  #models() {
    const ids =
      this.get("models") === undefined ? settings.defaultModels : splitList(this.get("models"));
    return {
      found: [...new Set(ids)].map(modelOf).filter(Boolean),
      unknown: ids.filter((id) => !modelOf(id)),
    };
  }

  /** Return the reader's models, without adding their control. */
  chosenModels() {
    return this.#models().found;
  }

  models() {
    const { found, unknown } = this.#models();
    for (const id of unknown) this.warn(`This run has no model “${id}”.`);
    this.#show({
      kind: "models",
      key: "models",
      label: "Models",
      value: found,
      said: found.map(({ label }) => label).join(", "),
      also: { on: null, lead: null, model: null }, // these choose among the models
    });
    return found;
  }

  /** Ask for the reader's models and return their tokenizers. Warn about each fallback. */
  tokenizers() {
    const models = this.models();
    for (const model of models) this.warn(guessNote(model) || missingNote(model));
    return [...new Set(models.map(tokenizerOf).filter(Boolean))];
  }

  /** Ask for one tokenizer. The default is that of the reader's first model. */
  tokenizer(among = settings.tokenizers.map(({ id }) => id)) {
    const first = this.chosenModels().find((model) => among.includes(tokenizerOf(model)));
    if (first && this.get("on") === undefined) this.warn(guessNote(first));
    return this.menu(
      "on",
      "Counted on",
      among.map((id) => [id, tokenizerName(id)]),
      [first && tokenizerOf(first), settings.baseline],
    );
  }
}

/** Call a figure's `draw`, and add to its result the controls and warnings that it asked for. */
export function compute(draw, choices, canvas) {
  const view = new View(choices, canvas);
  const result = draw(view);
  const descriptions = [
    ...groups(
      view.controls.filter((control) => control.said),
      "group",
    ),
  ].flatMap(([group, controls]) =>
    group
      ? `${group}: ${controls.map((control) => `${control.label.toLowerCase()} ${control.said}`).join("; ")}`
      : controls.map((control) => `${control.label}: ${control.said}`),
  );
  return {
    showing: "",
    legend: "",
    corpora: view.corpora,
    ...result,
    controls: view.controls,
    choices: descriptions,
    warnings: [...view.warnings, ...(result.warnings ?? [])].filter(Boolean),
  };
}
