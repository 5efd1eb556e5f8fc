// What several sections ask of languages.csv.

import { least, rows, settings } from "almanac/data";
import { textOf, textsOf } from "almanac/languages";
import { isValid, marked } from "almanac/marks";
import { corpusOf, tokenizerTitle } from "almanac/names";
import { filter } from "almanac/search";

export const countOf = (corpus, language, tokenizer) =>
  rows("languages", { corpus, language, tokenizer })[0];
export const validCounts = (corpus, tokenizer) =>
  rows("languages", { corpus, tokenizer }).filter(isValid);
export const everyTokenizer = () => settings.tokenizers.map(({ id }) => id);

/** A table's head for a tokenizer's column. */
export const headOf = (id) => ({
  text: tokenizerTitle(id),
  note: tokenizerTitle(id) === id ? "" : id,
});

/** The rows with the fewest tokens for a text, among those that may be ranked: several if they tie. */
export function fewest(corpus, language) {
  const contenders = rows("languages", { corpus, language }).filter(
    (row) => row.ranked && row.ratio_to_baseline,
  );
  const best = least(contenders, (row) => row.tokens / row.baseline_tokens);
  return contenders.filter((row) => row.tokens === best.tokens);
}

export const fewestNamed = (corpus, language) =>
  fewest(corpus, language)
    .map((row) => marked(tokenizerTitle(row.tokenizer), row))
    .join(", ");

/** The corpus and the texts of a figure of many languages, and the text that its heading is about, if any. */
export function chosenTexts(view) {
  const query = view.get("q")?.trim();
  const languages = view.languages();
  const corpus = view.corpus();
  const mine = query ? [] : view.texts(corpus, languages);
  const set = query
    ? ""
    : view.menu("texts", "Beside yours", [
        ["common", "Widely spoken languages"],
        ["all", "Every language"],
        ["mine", "No others"],
      ]);
  view.search("q", "Or only these", "Tamil, ja, Cyrillic");
  const { found, unknown } = filter(settings.languages, query ?? "");
  for (const term of unknown) view.warn(`This run has no language or script “${term}”.`);
  // A script or part of a name finds many languages, and this corpus need not have them all.
  const present = found.filter((language) => Object.hasOwn(language.texts, corpus));
  const others = query
    ? view.texts(corpus, found.length - present.length > 5 ? present : found)
    : {
        all: textsOf(corpus),
        common: corpusOf(corpus).starts.map((code) => textOf(corpus, code)),
        mine: [],
      }[set];
  const texts = [...new Map([...others, ...mine].map((text) => [text.code, text])).values()];
  return {
    corpus,
    texts,
    mine,
    subject: mine.slice(0, 1).find(({ code }) => code !== corpusOf(corpus).reference),
  };
}
