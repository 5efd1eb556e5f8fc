// The figure on how a language's premium differs between corpora.

import { figure, paddedRange, ratioTick } from "almanac/charts";
import { chosenTexts, countOf } from "almanac/counts";
import { groups, rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import {
  corpusName,
  corpusOf,
  everyCorpus,
  languageOf,
  style,
  textFor,
  textName,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { escape, number, percent, plural, times } from "almanac/text";
import { caveatFor, isFromOneCorpus, kindsOfText } from "almanac/typical";

/** Tabulate each language's premium in each of the `compared` corpora. */
function allCorpora(view, tokenizer, compared) {
  const typical = settings.typical?.id;
  const corpora = everyCorpus().filter((id) => compared.has(id));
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
    title = `${on}, ${text.label} has only ${kindsOfText(1)}: ${premiumText(kinds[0])}`;
  if (kinds.length > 1)
    title = `${on}, the premium of ${text.label} runs from ${premiumText(kinds[0])} to ${premiumText(kinds.at(-1))}`;
  const cell = (row, index) => ({
    text: isValid(row) ? times(row.premium) : "–",
    heat: row?.premium,
    row,
    strong: Boolean(typical) && !index,
    note: isFromOneCorpus(row) && "1 kind",
  });
  return {
    title,
    showing: `Premiums on ${tokenizerName(tokenizer)}. A dash is a corpus that lacks the language.`,
    warnings: headline.counts.map((row) => caveatFor(row, text.label)),
    corpora,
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

/** Show all the corpora as a table, or the reader's pair of them as a scatter plot. */
export function agreement(view) {
  const summaries = rows("agreement_summary");
  const pairs = groups(summaries, (row) => `${row.corpus} and ${row.other_corpus}`);
  const options = [...pairs].map(([key, [row]]) => [
    key,
    `${corpusOf(row.corpus).kind} and ${corpusOf(row.other_corpus).kind}`,
  ]);
  const preferred = settings.typical ? "" : options[0][0];
  const pair = view.menu("pair", "Kinds of text", [["", "All, as a table"], ...options], preferred);
  const tokenizer = view.tokenizer();
  if (pair) return twoCorpora(view, tokenizer, pairs.get(pair));
  return allCorpora(
    view,
    tokenizer,
    new Set(summaries.flatMap((row) => [row.corpus, row.other_corpus])),
  );
}

/** Plot each language's premium in one corpus against another. */
function twoCorpora(view, tokenizer, summaries) {
  const overall = summaries.find((row) => row.tokenizer === tokenizer);
  if (!overall) return { title: `No language is valid in both on ${tokenizerName(tokenizer)}` };
  const { corpus, other_corpus: other } = overall;
  // A row that names no text is a blend of all the corpus's texts with its code and script.
  const countsIn = (each, language, { iso639_3, script }) =>
    rows("languages", {
      corpus: each,
      tokenizer,
      ...(language ? { language } : { iso639_3, script }),
    }).filter(isValid);
  const countsOf = (row) => [
    ...countsIn(corpus, row.language, row),
    ...countsIn(other, row.other_language, row),
  ];
  const points = rows("agreement", { corpus, other_corpus: other, tokenizer }).map((row) => ({
    ...row,
    name: row.language ? textName(corpus, row.language) : row.name,
    counts: countsOf(row),
  }));
  const mine = view
    .texts(corpus)
    .flatMap(({ code }) =>
      points.filter((row) =>
        row.counts.some((each) => each.corpus === corpus && each.language === code),
      ),
    );
  const range = paddedRange([1, ...points.flatMap((row) => [row.premium, row.other_premium])], 1.2);
  const isNear = (a, b) =>
    Math.abs(Math.log(a.other_premium / b.other_premium)) < Math.log(range[1] / range[0]) / 16;
  const furthest = sorted(
    points,
    (row) => -Math.abs(Math.log(row.premium / row.other_premium)),
  ).slice(0, view.narrow ? 2 : 5);
  const named = [...mine, ...furthest].filter(
    (row, index, all) =>
      index < mine.length || !all.slice(0, index).some((each) => isNear(each, row)),
  );
  const { colour, symbol } = style(tokenizer);
  const traces = [
    {
      type: "scatter",
      mode: "lines",
      x: range,
      y: range,
      line: { color: view.muted, width: 1, dash: "dot" },
      hoverinfo: "skip",
    },
    {
      type: "scatter",
      mode: "markers",
      x: points.map((row) => row.premium),
      y: points.map((row) => row.other_premium),
      hoverinfo: "text",
      marker: {
        color: colour,
        symbol: points.map((row) => (marksOf(row.counts).length ? `${symbol}-open` : symbol)),
        size: 8,
        opacity: 0.75,
      },
      hovertext: points.map((row) =>
        escape(
          `${row.name}: ${marked(times(row.premium), row.counts)} in ${corpus}, ${marked(times(row.other_premium), row.counts)} in ${other}`,
        ),
      ),
    },
  ];
  const annotations = named.map((row) => {
    const side = row.premium > row.other_premium ? 1 : -1;
    return {
      x: Math.log10(row.premium),
      y: Math.log10(row.other_premium),
      text: escape(mine.includes(row) ? `▸ ${row.name}` : row.name),
      arrowhead: 0,
      arrowwidth: 0.7,
      arrowcolor: view.muted,
      standoff: 4,
      ax: 40 * side,
      ay: 18 * side,
    };
  });
  const scale = (name) => ({
    title: `Premium in ${corpusName(name)}`,
    log: true,
    range,
    format: ratioTick,
  });
  const counts = points.flatMap((row) => row.counts);
  const [headline] = mine;
  const yours = headline
    ? `${headline.name} takes ${marked(times(headline.premium), headline.counts)} in ${corpusOf(corpus).kind} and ${marked(times(headline.other_premium), headline.counts)} in ${corpusOf(other).kind}; `
    : "";
  const between = headline ? "" : ` between ${corpusOf(corpus).kind} and ${corpusOf(other).kind}`;
  return {
    title: `On ${tokenizerTitle(tokenizer)}, ${yours}the median language's premium differs by ${marked(percent(overall.median_gap), counts)}${between}`,
    showing:
      `${plural(overall.languages, "language")} on ${tokenizerName(tokenizer)}${overall.spearman === null ? "" : `, with a rank correlation (Spearman) of ${number(overall.spearman, 2)}`}.` +
      (marksOf(counts).length ? " A hollow point has a mark." : ""),
    plot: figure({ ...view, width: Math.min(view.width, 680) }, traces, {
      x: scale(corpus),
      y: scale(other),
      annotations,
      height: view.narrow ? 340 : 520,
    }),
    corpora: [corpus, other],
    table: {
      header: ["Language", corpusName(corpus), corpusName(other)],
      rows: sorted(points, (row) => !mine.includes(row)).map((row) => [
        row.name,
        ...[row.premium, row.other_premium].map((value) => ({
          text: times(value),
          heat: value,
          row: row.counts,
        })),
      ]),
    },
    data: points.map(({ counts: pairCounts, ...row }) => ({ ...row, marks: marksOf(pairCounts) })),
  };
}
