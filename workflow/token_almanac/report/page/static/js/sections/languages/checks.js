// The figures that check the premiums: held-out corpora, and published premiums.

import { askLead, chosenTexts, countOf, tokenizerHeader } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusName, corpusOf, textName, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, listed, number, percent, plural, signed, times } from "almanac/text";
import { accuracyNotes } from "almanac/typical";

const record = (row) => ({ ...row, marks: marksOf(row) });

/** Show how well the other corpora predict each one. */
export function heldOut(view) {
  const tokenizer = view.tokenizer();
  const allChecks = rows("typical_checks", { tokenizer });
  const options = sorted(distinct(allChecks, "min_others"), (count) => -count).map((count) => [
    count,
    `in ${count} or more other corpora`.replace("1 or more other corpora", "any other corpus"),
  ]);
  if (!allChecks.length)
    return { title: `No language is valid in two corpora on ${tokenizerTitle(tokenizer)}` };
  const minOthers = Number(view.menu("others", "Languages", options));
  const checks = sorted(
    allChecks.filter((row) => row.min_others === minOthers),
    (row) => row.median_error,
  );
  const ends = [
    ...new Set([checks[0], checks.at(-1)].map((row) => marked(percent(row.median_error, 1), row))),
  ];
  const cell = (row, text) => ({ text, row });
  return {
    title: `On ${tokenizerTitle(tokenizer)}, the other corpora predict the premiums in each corpus with an error of ${ends.join(" to ")} for the median language`,
    showing: `Each row compares the premiums in one corpus with the typical premiums worked out without it, on ${tokenizerName(tokenizer)}.`,
    corpora: checks.map((row) => row.corpus),
    table: {
      header: [
        "Corpus predicted",
        "Median error",
        "Error that nine in ten stay under",
        { text: "Bias", note: "plus: measured is above predicted" },
        "Share within the other corpora's range",
        "Languages",
      ],
      rows: checks.map((row) => [
        { text: corpusOf(row.corpus).kind, note: row.corpus },
        cell(row, percent(row.median_error, 1)),
        cell(row, percent(row.p90_error, 1)),
        cell(row, signed(row.median_gap, 1)),
        cell(row, percent(row.within_range)),
        number(row.languages),
      ]),
    },
    method: accuracyNotes([tokenizer]),
    data: checks.map(record),
  };
}

/** Write the heading on the highest published premium, and the highest of the same texts now. */
function highestTitle(cited, tokenizer) {
  const { corpus, source } = cited[0];
  const then = most(cited, (row) => row.published_premium);
  const start = `The highest premium cited from ${source} is ${times(then.published_premium)}, for ${textName(corpus, then.language)} on ${tokenizerTitle(then.tokenizer)}`;
  const counts = cited.map((row) => countOf(corpus, row.language, tokenizer));
  if (!counts.every(isValid)) return start;
  const now = most(counts, (row) => row.premium);
  return `${start}. On ${tokenizerTitle(tokenizer)} the highest is ${marked(times(now.premium), now)}, for ${textName(corpus, now.language)}`;
}

/** Write the heading on one language's published premium, and its premium now. */
function languageTitle(row, tokenizers) {
  const today = tokenizers.map((name) => countOf(row.corpus, row.language, name)).find(isValid);
  const now = today
    ? `takes ${marked(times(today.premium), today)} on ${tokenizerTitle(today.tokenizer)}`
    : `is ${times(row.premium)} here`;
  return `${row.source} put ${textName(row.corpus, row.language)} at ${times(row.published_premium)} on ${tokenizerTitle(row.tokenizer)}. It ${now}`;
}

/** Show published premiums beside this run's, on their tokenizer and on the reader's. */
export function published(view) {
  const all = rows("published_premiums");
  const ids = distinct(all, "tokenizer");
  const publishedOn = view.menu(
    "published-on",
    "Published for",
    ids.map((id) => [id, tokenizerName(id)]),
    settings.sections.languages.published,
  );
  const onTokenizer = all.filter((row) => row.tokenizer === publishedOn);
  const { corpus, source, url } = onTokenizer[0];
  const { texts, mine, subject } = chosenTexts(view, { corpus, linked: true });
  const names = [...new Set([askLead(view), ...view.tokenizers()])].filter(
    (name) => name && name !== publishedOn,
  );
  const has = (list, row) => list.some(({ code }) => code === row.language);
  const cited = sorted(
    onTokenizer.filter((row) => row.corpus === corpus),
    (row) => -row.published_premium,
  );
  const isNarrowed = view.get("q")?.trim() || view.get("texts") === "mine";
  const shown = sorted(
    cited.filter((row) => !isNarrowed || has(texts, row)),
    (row) => !has(mine, row),
  );
  const absent = mine.filter(
    (text) =>
      text.code !== corpusOf(corpus).reference && !cited.some((row) => row.language === text.code),
  );
  if (absent.length)
    view.warn(`This run cites no figure for ${listed(absent.map(({ label }) => label))}.`);
  if (!shown.length) return { title: "No figure is cited for these languages" };
  const headline = shown.find((row) => row.language === subject?.code);
  const furthest = most(cited, (row) => Math.abs(row.gap));
  const cell = (row) => ({
    text: isValid(row) ? times(row.premium) : "–",
    heat: row?.premium,
    row,
  });
  return {
    title: headline ? languageTitle(headline, names) : highestTitle(cited, names[0]),
    showing: `Premiums in ${corpusName(corpus)}. On ${tokenizerName(publishedOn)}, this run is within ${percent(Math.abs(furthest.gap), 2)} of all ${plural(cited.length, "cited figure")}. Premiums don't rank tokenizers.`,
    source: `the published column, ${source}${url ? `, ${url}` : ""}; the text, ${corpusOf(corpus).credit}`,
    table: {
      header: [
        "Language",
        { text: tokenizerTitle(publishedOn), note: "as published" },
        { text: tokenizerTitle(publishedOn), note: "counted again" },
        ...names.map(tokenizerHeader),
      ],
      rows: shown.map((row) => [
        { text: textName(corpus, row.language), strong: has(mine, row) },
        { text: times(row.published_premium), heat: row.published_premium },
        ...[publishedOn, ...names].map((name) => cell(countOf(corpus, row.language, name))),
      ]),
    },
    detail: [
      ...(/^https?:/.test(url)
        ? [element("p", { class: "note" }, element("a", { href: url }, source))]
        : []),
    ],
    method: accuracyNotes(names),
    data: shown.flatMap((row) =>
      [publishedOn, ...names].map((tokenizer) => {
        const count = countOf(corpus, row.language, tokenizer);
        return {
          name: textName(corpus, row.language),
          language: row.language,
          tokenizer,
          premium: isValid(count) ? count.premium : null,
          ...(tokenizer === publishedOn && {
            published_premium: row.published_premium,
            source,
            url,
          }),
          marks: marksOf(count),
        };
      }),
    ),
  };
}
