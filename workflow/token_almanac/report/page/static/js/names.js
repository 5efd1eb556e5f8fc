// Look up the run's tokenizers, models, corpora and languages, and their display names.

import { settings } from "almanac/data";
import { identify } from "almanac/search";
import { listed } from "almanac/text";

const lookUp = (list, id) => settings[list].find((each) => each.id === id);

/** Return a short name, such as "GPT-5". `tokenizerName` gives "GPT-5 (o200k_base)". */
export const tokenizerTitle = (id) => lookUp("tokenizers", id)?.title ?? id;
export const tokenizerName = (id) => lookUp("tokenizers", id)?.label ?? id;

export const everyCorpus = () => settings.corpora.map(({ id }) => id);

/** Check whether a corpus id means the typical figures, which are offered as one more corpus. */
export const isTypical = (id) => id !== undefined && id === settings.typical?.id;
export const corpusOf = (id) => (isTypical(id) ? settings.typical : lookUp("corpora", id));

/** Return a corpus's full name, such as "legal prose (udhr)". */
export const corpusName = (id) => corpusOf(id)?.label ?? id;

/** Join the credits of some entries in a section of the config, such as "records". */
export const creditOf = (section, ...names) =>
  [...new Set(names.flat().map((name) => settings.credits?.[section]?.[name]))]
    .filter(Boolean)
    .join("; ");

export const modelOf = (id) => lookUp("models", id);

/** Return a model's tokenizer, or else its fallback tokenizer, or else "". */
export const tokenizerOf = (model) => model.tokenizer || model.stand_in || "";

/** Return the warning for a model that is counted on a fallback tokenizer, or "". */
export const guessNote = (model, fallback = model.stand_in) =>
  model.tokenizer || !fallback
    ? ""
    : `A guess: the tokenizer of ${model.label} is unknown, so this counts with ${tokenizerName(fallback)}.`;

const configLine = (tokenizer) => `tokenizers: {${tokenizer}: true}`;

/** Say why a model has no count, with the line of config that gives it one. Otherwise return "". */
export function missingNote(model) {
  if (tokenizerOf(model)) return "";
  const reason = `This run can't count for ${model.label}`;
  return model.missing_tokenizer
    ? `${reason}. To count it, add this to the config and run again: ${configLine(model.missing_tokenizer)}`
    : `${reason}: it doesn't have its tokenizer.`;
}

/** Say that a model's maker has a newer tokenizer than the model's, or return "". */
export function successorNote({ label, maker, successor }) {
  if (!successor) return "";
  const note = `The counts for ${label} don't hold for the newest models from ${maker}, which use another tokenizer, ${tokenizerName(successor)}.`;
  return lookUp("tokenizers", successor)
    ? note
    : `${note} To measure that in a run of your own, add this to its config: ${configLine(successor)}`;
}

/** Return the display name of a format or a kind of content: `jsonl` gives "JSON Lines". */
export const spoken = (id) =>
  Object.hasOwn(settings.displayNames, id) ? settings.displayNames[id] : id;

/** Return a tokenizer's colour and symbol, which are the same in every figure. */
export function style(tokenizer) {
  const { colour, symbol } = lookUp("tokenizers", tokenizer) ?? {
    colour: "#7b8794",
    symbol: "circle",
  };
  return { colour, symbol };
}

const languageById = (id) => settings.languages.find((language) => language.id === id);
const labelIn = (language, corpus) =>
  language && Object.hasOwn(language.texts, corpus) ? language.texts[corpus] : undefined;

/** Return a text's language, or its variant if it is listed as one. */
export const languageOf = (corpus, code) =>
  settings.languages.findLast((language) => labelIn(language, corpus) === code);
export const textName = (corpus, code) => languageOf(corpus, code)?.label ?? code;

/**
 * Describe a *text*, which is one corpus's version of a language.
 *
 * `code` is its value in the tables' `language` column, `label` its display name, and `id` its
 * language's id, which is the same in every corpus (see languages/index.py).
 */
export const textOf = (corpus, code) => ({
  code,
  label: textName(corpus, code),
  id: languageOf(corpus, code)?.id,
});
export const referenceOf = (corpus) => textOf(corpus, corpusOf(corpus).reference);

/** List all the texts of a corpus. */
export function textsOf(corpus) {
  const present = settings.languages.filter((language) => labelIn(language, corpus) !== undefined);
  return [
    ...new Map(
      present.map(({ texts, label, id }) => [texts[corpus], { code: texts[corpus], label, id }]),
    ).values(),
  ];
}

/** Return {text, note}: a corpus's text of a language, and a note if it has a near one or none. */
export function textFor(corpus, language) {
  const code = labelIn(language, corpus);
  if (code !== undefined) return { text: textOf(corpus, code) };
  const elsewhere = Object.keys(language.texts)
    .filter((each) => !isTypical(each))
    .map(corpusName);
  const pointer = elsewhere.length ? ` This run has it in ${listed(elsewhere)}.` : "";
  const parentCode = labelIn(languageById(language.parent), corpus);
  if (parentCode !== undefined)
    return {
      text: textOf(corpus, parentCode),
      note: isTypical(corpus)
        ? `${language.label} has no typical figure of its own, so that of ${textName(corpus, parentCode)} is shown.${pointer}`
        : `There is no separate ${language.label} in ${corpusName(corpus)}, so ${textName(corpus, parentCode)} is shown.`,
    };
  if (isTypical(corpus)) return { note: `${language.label} has no typical figure.${pointer}` };
  const reason = Object.hasOwn(language.excluded, corpus)
    ? `was left out of ${corpusName(corpus)}: ${language.excluded[corpus]}`
    : `has no translation in ${corpusName(corpus)}`;
  return { note: `${language.label} ${reason}.${pointer}` };
}

/** Find the language that a term in the URL means: its id, or any of its names and tags. */
export const languageNamed = (term) => languageById(term) ?? identify(settings.languages, term);

export const defaultLanguage = () => languageById(settings.defaultLanguage);
