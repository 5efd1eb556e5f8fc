// What several sections ask of languages.csv, and of typical.csv in the same shape.

import { least, rows, settings } from "almanac/data";
import { textOf, textsOf } from "almanac/languages";
import { isValid, marked } from "almanac/marks";
import { MILLION } from "almanac/money";
import { corpusOf, isTypical, tokenizerName, tokenizerTitle } from "almanac/names";
import { filter } from "almanac/search";

/** A typical figure as the count of a text that is a million words long in the reference. */
function typicalCount(tag, tokenizer) {
  const tokens = (of, on) =>
    rows("typical", { tag: of, tokenizer: on })[0]?.tokens_per_million_words;
  const [row] = rows("typical", { tag, tokenizer });
  const shared = { corpus: settings.typical.id, language: tag, reference_words: MILLION };
  if (!row)
    return everyTokenizer().includes(tokenizer)
      ? { ...shared, tokenizer, valid: false, ranked: false }
      : undefined;
  return {
    ...row,
    ...shared,
    valid: true,
    tokens: row.tokens_per_million_words,
    reference_tokens: tokens(row.reference, tokenizer),
    baseline_tokens: tokens(row.reference, settings.baseline),
  };
}

/** A text's count. If the text is odd, `odd` is its row of odd_texts.csv. */
export function countOf(corpus, language, tokenizer) {
  if (isTypical(corpus)) return typicalCount(language, tokenizer);
  const cell = { corpus, language, tokenizer };
  const [row] = rows("languages", cell);
  return row && { ...row, odd: rows("odd_texts", cell)[0] };
}

export const validCounts = (corpus, tokenizer) =>
  rows("languages", { corpus, tokenizer }).filter(isValid);
export const everyTokenizer = () => settings.tokenizers.map(({ id }) => id);
/** A text's counts on every tokenizer. */
export const countsOf = (corpus, language) =>
  everyTokenizer()
    .map((tokenizer) => countOf(corpus, language, tokenizer))
    .filter(Boolean);

/** A table's head for a tokenizer's column. */
export const headOf = (id) => ({
  text: tokenizerTitle(id),
  note: tokenizerTitle(id) === id ? "" : id,
});

/** The rows with the fewest tokens for a text, among those that may be ranked: several if they tie. */
export function fewest(corpus, language) {
  const contenders = countsOf(corpus, language).filter(
    (row) => row.ranked && row.ratio_to_baseline,
  );
  const best = least(contenders, (row) => row.tokens / row.baseline_tokens);
  return contenders.filter((row) => row.tokens === best.tokens);
}

export const fewestNamed = (corpus, language) =>
  fewest(corpus, language)
    .map((row) => marked(tokenizerTitle(row.tokenizer), row))
    .join(", ");

/** The tokenizer that a finding's link put first, if one did. The reader's models are left as they were. */
export function askLead(view) {
  if (!view.get("lead")) return undefined;
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  return view.menu("lead", "Heading on", [["", "Your first model"], ...options]) || undefined;
}

/** Likewise the language that a finding's link points out. */
function askAbout(view) {
  const about = settings.languages.find(({ id }) => id === view.get("about"));
  if (!about) return [];
  view.menu("about", "Heading about", [
    ["", "Your language"],
    [about.id, about.label],
  ]);
  return [about];
}

/**
 * The corpus and the texts of a figure of many languages, and the text that its heading is about, if
 * any. A figure that findings lead to says that it is `linked`.
 */
export function chosenTexts(view, { linked = false, corpus: fixed } = {}) {
  const query = view.get("q")?.trim();
  const languages = view.languages();
  const corpus = fixed ?? view.corpus(undefined, { typical: true });
  const mine = query ? [] : view.texts(corpus, [...(linked ? askAbout(view) : []), ...languages]);
  const set = query
    ? ""
    : view.menu("texts", "Beside yours", [
        ["common", "Widely spoken languages"],
        ["all", "Every language"],
        ["mine", "No others"],
      ]);
  view.search("q", "Or only these", "Tamil, ja, Cyrillic");
  const { found, named, unknown } = filter(settings.languages, query ?? "");
  for (const term of unknown) view.warn(`This run has no language or script “${term}”.`);
  // A script or part of a name finds many languages, and this corpus need not have them all.
  // A variant that was not named needs no warning where its language is shown.
  const present = found.filter((language) => Object.hasOwn(language.texts, corpus));
  const sought = found.filter(
    (language) => present.includes(language) || !present.some(({ id }) => id === language.parent),
  );
  const others = query
    ? view.texts(corpus, sought.length - present.length > 5 ? present : sought)
    : {
        all: textsOf(corpus),
        common: corpusOf(corpus).starts.map((code) => textOf(corpus, code)),
        mine: [],
      }[set];
  const texts = [...new Map([...others, ...mine].map((text) => [text.code, text])).values()];
  const asked = query ? view.texts(corpus, named) : mine;
  const own = asked.map(({ code }) => texts.find((text) => text.code === code)).filter(Boolean);
  return {
    corpus,
    texts,
    mine: own,
    subject: own.slice(0, 1).find(({ code }) => code !== corpusOf(corpus).reference),
  };
}
