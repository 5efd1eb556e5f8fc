// Look up a language's token counts, and ask the reader which languages a figure shows.
//
// A *count* is a row of languages.csv. The typical figures are offered as one more corpus, so a row
// of typical.csv is returned in the same shape.

import { rows, settings, winners } from "almanac/data";
import { isValid, marked } from "almanac/marks";
import { MILLION } from "almanac/money";
import { corpusOf, isTypical, textOf, textsOf, tokenizerName, tokenizerTitle } from "almanac/names";
import { filter } from "almanac/search";

/** Return a typical figure as the count of a text whose reference is a million words long. */
function typicalCount(tag, tokenizer) {
  const [row] = rows("typical", { tag, tokenizer });
  const shared = { corpus: settings.typical.id, language: tag, reference_words: MILLION };
  if (!row)
    return everyTokenizer().includes(tokenizer)
      ? { ...shared, tokenizer, valid: false, ranked: false }
      : undefined;
  return { ...row, ...shared, valid: true, tokens: row.tokens_per_million_words };
}

/** Check whether the run's typical tokens are on one scale for all tokenizers. */
export const hasCommonScale = () => rows("typical", { baseline_tokens: null }).length === 0;

/** Ask for a corpus, or the typical figures. */
export function askCorpus(view) {
  const corpus = view.corpus(undefined, { typical: true });
  if (isTypical(corpus) && !hasCommonScale())
    view.warn(
      "This run's typical tokens, dollars and rankings follow an earlier rule, and can disagree with its own texts. Its premiums and its single corpora are not affected.",
    );
  return corpus;
}

/** Return a text's count on a tokenizer. For an outlier, `odd` is its row of odd_texts.csv. */
export function countOf(corpus, language, tokenizer) {
  if (isTypical(corpus)) return typicalCount(language, tokenizer);
  const key = { corpus, language, tokenizer };
  const [row] = rows("languages", key);
  return row && { ...row, odd: rows("odd_texts", key)[0] };
}

/** Return the counts that a corpus's summaries are of. */
export const validCounts = (corpus, tokenizer) =>
  rows("languages", { corpus, tokenizer }).filter((row) => isValid(row) && !row.trained_on);
export const everyTokenizer = () => settings.tokenizers.map(({ id }) => id);

/** Return a text's counts on every tokenizer. */
export const countsOf = (corpus, language) =>
  everyTokenizer()
    .map((tokenizer) => countOf(corpus, language, tokenizer))
    .filter(Boolean);

/** Return the header cell of a tokenizer's column or row. */
export const tokenizerHeader = (id) => ({
  text: tokenizerTitle(id),
  note: tokenizerTitle(id) === id ? "" : id,
});

/** Return the counts with the fewest tokens for a text. There are several in a tie. */
export const fewest = (corpus, language) => winners(countsOf(corpus, language));

/** Name the tokenizers with the fewest tokens for a text. */
export const fewestNames = (corpus, language) =>
  fewest(corpus, language)
    .map((row) => marked(tokenizerTitle(row.tokenizer), { ...row, few_corpora: false }))
    .join(", ");

/** Return the tokenizer that a finding's link is about, if any. The reader's models are kept. */
export function askLead(view) {
  if (!view.get("lead")) return undefined;
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  return (
    view.menu("lead", "Model in the heading", [["", "Your first model"], ...options]) || undefined
  );
}

/** Return what a link asks the heading to be about: a language, "all" those shown, or undefined. */
export function askAbout(view) {
  const language = settings.languages.find(({ id }) => id === view.get("about"));
  if (!language && view.get("about") !== "all") return undefined;
  view.menu("about", "Language in the heading", [
    ["", "Your language"],
    ["all", "All that are shown"],
    ...(language ? [[language.id, language.label]] : []),
  ]);
  return language ?? "all";
}

/**
 * Ask which corpus and languages a figure shows, and return {corpus, texts, mine, subject}.
 *
 * `mine` are the reader's own among the texts, and `subject` is the one for the heading, if any.
 * Pass `linked` if findings link to the figure, and `corpus` to fix the corpus.
 */
export function chosenTexts(view, { linked = false, corpus: fixed } = {}) {
  const query = view.get("q")?.trim();
  const languages = view.languages();
  const corpus = fixed ?? askCorpus(view);
  const about = linked && !query ? askAbout(view) : undefined;
  const readers = query ? [] : view.texts(corpus, about?.id ? [about, ...languages] : languages);
  const set = query
    ? ""
    : view.menu("texts", "Also show", [
        ["common", "Widely spoken languages"],
        ["all", "Every language"],
        ["mine", "No others"],
      ]);
  view.search("q", "Or show only", "Tamil, ja, Cyrillic");
  const { found, named, unknown } = filter(settings.languages, query ?? "");
  for (const term of unknown) view.warn(`This run has no language or script “${term}”.`);
  // A search may match many languages that this corpus lacks. Warn only if they are few, and
  // not about a variant whose language is shown.
  const present = found.filter((language) => Object.hasOwn(language.texts, corpus));
  const sought = found.filter(
    (language) => present.includes(language) || !present.some(({ id }) => id === language.parent),
  );
  const others = query
    ? view.texts(corpus, sought.length - present.length > 5 ? present : sought)
    : {
        all: textsOf(corpus),
        common: corpusOf(corpus).defaultTexts.map((code) => textOf(corpus, code)),
        mine: [],
      }[set];
  // A finding about a set of languages leads to that set, without the reader's own.
  const added = about === "all" && others.length ? [] : readers;
  const texts = [...new Map([...others, ...added].map((text) => [text.code, text])).values()];
  const asked = query ? view.texts(corpus, named) : readers;
  const highlighted = asked
    .map(({ code }) => texts.find((text) => text.code === code))
    .filter(Boolean);
  return {
    corpus,
    texts,
    mine: highlighted,
    subject: highlighted
      .slice(0, about === "all" ? 0 : 1)
      .find(({ code }) => code !== corpusOf(corpus).reference),
  };
}
