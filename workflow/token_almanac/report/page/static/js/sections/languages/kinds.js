// The figure on how a language's premium differs between corpora.

import { chosenTexts, countOf } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import {
  corpusOf,
  everyCorpus,
  languageOf,
  textFor,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { element, times } from "almanac/text";
import { caveatFor, outlierNote, widerNotes } from "almanac/typical";

/** Tabulate each language's premium in each corpus that shares languages with another. */
export function agreement(view) {
  const tokenizer = view.tokenizer();
  const compared = rows("agreement_summary").flatMap((row) => [row.corpus, row.other_corpus]);
  const typical = settings.typical?.id;
  const corpora = everyCorpus().filter((id) => compared.includes(id));
  const widest = sorted(corpora, (corpus) => -rows("languages", { corpus, tokenizer }).length)[0];
  const {
    corpus: listing,
    texts,
    mine,
    subject,
  } = chosenTexts(view, { corpus: typical ?? widest });
  const columns = typical ? [typical, ...corpora] : corpora;
  const lines = sorted(texts, (text) => !mine.includes(text))
    .filter(({ code }) => code !== corpusOf(listing).reference)
    .map((text) => {
      const language = languageOf(listing, text.code);
      const counts = columns.map((corpus) => {
        const { text: own } = textFor(corpus, language);
        return own && countOf(corpus, own.code, tokenizer);
      });
      const kinds = sorted(counts.slice(typical ? 1 : 0).filter(isValid), (row) => row.premium);
      return { text, counts, kinds };
    });
  const spread = ({ kinds }) => (kinds.length ? kinds.at(-1).premium / kinds[0].premium : 0);
  const headline =
    lines.find(({ text }) => text === subject) ?? sorted(lines, (line) => -spread(line))[0];
  if (!headline) return { title: "No language matches" };
  const premiumText = (row) => `${marked(times(row.premium), row)} in ${corpusOf(row.corpus).kind}`;
  const [on, { text, kinds }] = [`On ${tokenizerTitle(tokenizer)}`, headline];
  let title = `${on}, ${text.label} has no valid count`;
  if (kinds.length === 1)
    title = `${on}, ${text.label} is in only one corpus: ${premiumText(kinds[0])}`;
  if (kinds.length > 1)
    title = `${on}, the premium of ${text.label} runs from ${premiumText(kinds[0])} to ${premiumText(kinds.at(-1))}`;
  const cell = (row, index) => ({
    text: isValid(row) ? times(row.premium) : "–",
    heat: row?.premium,
    row,
    strong: Boolean(typical) && !index,
  });
  const others = lines.filter((line) => line !== headline).flatMap((line) => line.counts);
  return {
    title,
    showing: `Premiums on ${tokenizerName(tokenizer)}. A dash is a corpus that lacks the language.`,
    warnings: headline.counts.map((row) => caveatFor(row, text.label)),
    corpora,
    detail: [
      ...widerNotes(lines.map((line) => line.counts[0])),
      ...others
        .filter((row) => row?.odd)
        .map((row) => element("p", { class: "note" }, outlierNote(row))),
    ],
    table: {
      header: [
        "Language",
        ...columns.map((id) => ({
          text: corpusOf(id).kind,
          note: id !== typical && id !== corpusOf(id).kind && id,
        })),
      ],
      rows: lines.map((line) => [
        { text: line.text.label, strong: mine.includes(line.text) },
        ...line.counts.map(cell),
      ]),
    },
    data: lines.flatMap((line) =>
      line.counts.filter(Boolean).map((row) => ({
        name: line.text.label,
        language: row.language,
        corpus: row.corpus,
        tokenizer,
        premium: isValid(row) ? row.premium : null,
        marks: marksOf(row),
      })),
    ),
  };
}
