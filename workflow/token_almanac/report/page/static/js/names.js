// What things are called: a reader's words, with our id second.

import { settings } from "almanac/data";

const about = (list, id) => settings[list].find((each) => each.id === id);

/** "GPT-5", and "GPT-5 (o200k_base)". */
export const tokenizerTitle = (id) => about("tokenizers", id)?.title ?? id;
export const tokenizerName = (id) => about("tokenizers", id)?.label ?? id;

export const everyCorpus = () => settings.corpora.map(({ id }) => id);
/** The typical figures are chosen as a corpus is, where a figure has them. */
export const isTypical = (id) => id !== undefined && id === settings.typical?.id;
export const corpusOf = (id) => (isTypical(id) ? settings.typical : about("corpora", id));
/** "legal prose (udhr)". */
export const corpusName = (id) => corpusOf(id)?.label ?? id;

/** Whom to credit for some entries of a section of the config, such as "records". */
export const creditOf = (section, ...names) =>
  [...new Set(names.flat().map((name) => settings.credits?.[section]?.[name]))]
    .filter(Boolean)
    .join("; ");

export const modelOf = (id) => about("models", id);
/** A model's tokenizer, or else its stand-in; empty if it has neither. */
export const tokenizerOf = (model) => model.tokenizer || model.stand_in || "";
/** What must be said wherever a model is counted on a stand-in. */
export const guessNote = (model, standIn = model.stand_in) =>
  model.tokenizer || !standIn
    ? ""
    : `A guess: ${tokenizerName(standIn)} stands in for the tokenizer of ${model.label}.`;
export const spoken = (id) => (Object.hasOwn(settings.spoken, id) ? settings.spoken[id] : id);

export function style(tokenizer) {
  const { colour, symbol } = about("tokenizers", tokenizer) ?? {
    colour: "#7b8794",
    symbol: "circle",
  };
  return { colour, symbol };
}
