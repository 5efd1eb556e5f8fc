// The figure on the direction of translation: from English, and into it.

import { askAbout, askLead, countOf, tokenizerHeader } from "almanac/counts";
import { settings } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusOf, textsOf, tokenizerTitle } from "almanac/names";
import { endsText, medianText } from "almanac/sections/languages/sets";
import { plural, signed, times } from "almanac/text";
import { accuracyNotes } from "almanac/typical";

/** Return a text's counts in both directions, and the gap between their premiums as `value`. */
function compare(text, tokenizer) {
  const counts = settings.sections.languages.direction.map((corpus) =>
    countOf(corpus, text.code, tokenizer),
  );
  const value = counts.every(isValid) ? counts[1].premium / counts[0].premium - 1 : undefined;
  return { text, tokenizer, label: text.label, rows: counts, value };
}

function titleOf(pairs, subject) {
  const valid = pairs.filter(({ value }) => value !== undefined);
  const on = `On ${tokenizerTitle(pairs[0].tokenizer)}`;
  if (!valid.length) return `${on}, no language can be counted in both directions`;
  const own = valid.find(({ text }) => text.id === subject?.id);
  if (!own)
    return `${on}, the premium differs by ${medianText(valid, signed)} for text written in the language itself, at the median of ${plural(valid.length, "language")} (${endsText(valid, signed)})`;
  const [translated, original] = own.rows.map((row) => marked(times(row.premium), row));
  return `${on}, ${own.label} takes ${translated} the tokens of English when the English came first, and ${original} when the ${own.label} did`;
}

function cell({ rows, value }) {
  if (value === undefined) return { text: "–", row: rows };
  const premiums = rows.map((row) => times(row.premium)).join(" → ");
  return { text: premiums, note: signed(value), heat: 1 + value, row: rows };
}

/** Set each language's premium in the two directions side by side, on the reader's models. */
export function direction(view) {
  const corpora = settings.sections.languages.direction;
  const languages = view.languages();
  const about = askAbout(view);
  const names = [...new Set([askLead(view), ...view.tokenizers()])].filter(Boolean);
  const texts = textsOf(corpora[0]).filter(({ code }) => code !== corpusOf(corpora[0]).reference);
  if (!names.length || !texts.length)
    return { title: texts.length ? "Choose a model" : "This run has only the English texts" };
  const grid = texts.map((text) => names.map((name) => compare(text, name)));
  return {
    title: titleOf(
      grid.map(([first]) => first),
      about === "all" ? undefined : (about ?? languages[0]),
    ),
    showing:
      "Each cell has the premium of text translated from English → that of text written in the language, and the difference. The two are different documents.",
    corpora,
    table: {
      kind: "noted-cells",
      header: ["Language", ...names.map(tokenizerHeader)],
      rows: grid.map((pairs) => [
        { text: pairs[0].label, strong: languages.some(({ id }) => id === pairs[0].text.id) },
        ...pairs.map(cell),
      ]),
    },
    method: accuracyNotes(names),
    data: grid.flat().map(({ text, tokenizer, rows, value }) => ({
      language: text.label,
      code: text.code,
      tokenizer,
      premium_from_english: value === undefined ? null : rows[0].premium,
      premium_into_english: value === undefined ? null : rows[1].premium,
      difference: value,
      marks: marksOf(rows),
    })),
  };
}
