// The figures that check the premiums: held-out corpora, outliers, and published premiums.

import { askLead, chosenTexts, countOf, tokenizerHeader } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusName, corpusOf, textName, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, listed, number, percent, plural, signed, times } from "almanac/text";
import { accuracyNotes } from "almanac/typical";

const ALWAYS_LISTED = 5; // how many of the highest published premiums to list by default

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
    title: `On ${tokenizerTitle(tokenizer)}, the other kinds of text predict one that is held out with an error of ${ends.join(" to ")} for the median language`,
    showing: `Each corpus is set against the typical premium of the others, on ${tokenizerName(tokenizer)}.`,
    corpora: checks.map((row) => row.corpus),
    table: {
      header: [
        "Held out",
        "Median error",
        "Nine in ten are within",
        "Above or below the others",
        "Inside their range",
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
    detail: accuracyNotes([tokenizer]),
    data: checks.map(record),
  };
}

/** List the texts whose premium is far from the same language's in the other corpora. */
export function outliers(view) {
  const tokenizer = view.tokenizer();
  const odd = sorted(rows("odd_texts", { tokenizer }), (row) => -Math.abs(Math.log(1 + row.gap)));
  if (!odd.length) return { title: `No text is odd on ${tokenizerTitle(tokenizer)}` };
  return {
    title: `On ${tokenizerTitle(tokenizer)}, ${plural(odd.length, "text")} ${odd.length > 1 ? "lie" : "lies"} far from the same language's others`,
    showing: `The furthest on ${tokenizerName(tokenizer)} come first.`,
    corpora: distinct(odd, "corpus"),
    table: {
      header: ["Text", "Premium", "In the others", "Gap", "Likely cause"],
      text: [4],
      stacked: true,
      rows: odd.map((row) => [
        { text: textName(row.corpus, row.language), note: corpusName(row.corpus) },
        { text: times(row.premium), row },
        { text: times(row.others_premium), row },
        { text: signed(row.gap), row },
        row.cause || "none found",
      ]),
    },
    data: odd.map(record),
  };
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
  const shown = sorted(
    cited.filter(
      (row, index) =>
        has(texts, row) || (index < ALWAYS_LISTED && !view.get("q") && !view.get("texts")),
    ),
    (row) => !has(mine, row),
  );
  const absent = mine.filter(
    (text) =>
      text.code !== corpusOf(corpus).reference && !cited.some((row) => row.language === text.code),
  );
  if (absent.length)
    view.warn(`This run cites no figure for ${listed(absent.map(({ label }) => label))}.`);
  if (!shown.length) return { title: "No figure is cited for these languages" };
  const headline =
    shown.find((row) => row.language === subject?.code) ??
    most(shown, (row) => row.published_premium);
  const today = names.map((name) => countOf(corpus, headline.language, name)).find(isValid);
  const furthest = most(cited, (row) => Math.abs(row.gap));
  const cell = (row) => ({
    text: isValid(row) ? times(row.premium) : "–",
    heat: row?.premium,
    row,
  });
  return {
    title: `${source} put ${textName(corpus, headline.language)} at ${times(headline.published_premium)} on ${tokenizerTitle(publishedOn)}. It ${today ? `takes ${marked(times(today.premium), today)} on ${tokenizerTitle(today.tokenizer)}` : `is ${times(headline.premium)} here`}`,
    showing: `Premiums in ${corpusName(corpus)}. On ${tokenizerName(publishedOn)}, this run is within ${percent(Math.abs(furthest.gap), 2)} of all ${plural(cited.length, "cited figure")}. Each column is against its own tokenizer's reference, so the columns are not a ranking.`,
    source: `the published column, ${source}${url ? `, ${url}` : ""}; the text, ${corpusOf(corpus).credit}`,
    table: {
      header: [
        "Language",
        { text: "Published", note: publishedOn },
        { text: "This run", note: publishedOn },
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
      ...accuracyNotes(names),
    ],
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
