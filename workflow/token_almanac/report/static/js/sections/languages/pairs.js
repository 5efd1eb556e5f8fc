// Two tokenizers on one corpus, and two corpora on one tokenizer.

import { around, bars, figure, multiple } from "almanac/charts";
import { chosenTexts, countOf, everyTokenizer } from "almanac/counts";
import { groups, rows, settings, sorted } from "almanac/data";
import { isValid, marked, marksOf } from "almanac/marks";
import { corpusName, corpusOf, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { MOST_ROWS } from "almanac/sections/languages/premiums";
import { escape, number, percent, plural, signed, times } from "almanac/text";

/** migration.csv holds a pair once, if at all; the other direction is its reciprocal. */
function intervalOf(corpus, language, from, to) {
  const find = (a, b) =>
    rows("migration", { corpus, from_tokenizer: a, to_tokenizer: b }).find(
      (row) => row.language === language && row.change_low !== null,
    );
  const [forward, backward] = [find(from, to), find(to, from)];
  if (forward) return { low: forward.change_low, high: forward.change_high };
  return backward
    ? { low: 1 / (1 + backward.change_high) - 1, high: 1 / (1 + backward.change_low) - 1 }
    : {};
}

export function migration(view) {
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  const [usualFrom, usualTo] = settings.sections.languages.migration;
  const [from, to] = [
    view.menu("from", "From", options, usualFrom),
    view.menu("to", "To", options, usualTo),
  ];
  const { corpus, texts, mine, subject } = chosenTexts(view);
  if (from === to) return { title: "Choose two different tokenizers" };
  const valid = texts
    .map((text) => ({ text, pair: [from, to].map((name) => countOf(corpus, text.code, name)) }))
    .filter(({ pair }) => pair.every((row) => row?.valid && row.tokens))
    .map(({ text, pair }) => ({
      text,
      pair,
      change: pair[1].tokens / pair[0].tokens - 1,
      ...intervalOf(corpus, text.code, from, to),
    }));
  if (!valid.length)
    return {
      title: texts.length
        ? "None of these languages has a valid count on both"
        : "No language matches",
    };
  const bySize = sorted(valid, ({ change }) => -Math.abs(Math.log(1 + change)));
  const drawn = sorted(
    bySize.filter(({ text }, at) => at < MOST_ROWS || mine.includes(text)),
    ({ change }) => change,
  );
  const about = valid.find(({ text }) => text === subject) ?? bySize[0];
  return {
    title: `From ${tokenizerTitle(from)} to ${tokenizerTitle(to)}, the tokens for ${about.text.label} change by ${marked(signed(about.change), about.pair)}`,
    showing:
      `Change in tokens from ${tokenizerName(from)} to ${tokenizerName(to)}, for ${plural(valid.length, "text")} of ${corpusName(corpus)}.` +
      (valid.length < texts.length
        ? ` Invalid ✕ on one of them, and left out: ${number(texts.length - valid.length)}.`
        : "") +
      (drawn.length < valid.length
        ? ` The ${MOST_ROWS} largest changes and yours are drawn.`
        : "") +
      (drawn.some(({ low }) => low !== undefined)
        ? ""
        : " This page has no intervals for this pair."),
    plot: bars(
      view,
      drawn.map(({ text, pair, change, low, high }) => ({
        label: mine.includes(text) ? `▸ ${text.label}` : text.label,
        x: change,
        low,
        high,
        text: marked(signed(change), pair),
        colour: style(to).colour,
        pattern: pair.every((row) => row.ranked) ? "" : "/",
      })),
      { title: "Change in tokens", tickformat: ".0%" },
    ),
    data: drawn.map(({ text, pair, change, low, high }) => ({
      language: text.label,
      code: text.code,
      from_tokenizer: from,
      to_tokenizer: to,
      from_tokens: pair[0].tokens,
      to_tokens: pair[1].tokens,
      change,
      change_low: low,
      change_high: high,
      marks: marksOf(pair),
    })),
  };
}

export function agreement(view) {
  const pairs = groups(rows("agreement_summary"), (row) => `${row.corpus} and ${row.other_corpus}`);
  const pair = view.menu(
    "pair",
    "Kinds of text",
    [...pairs].map(([key, [row]]) => [
      key,
      `${corpusOf(row.corpus).kind} and ${corpusOf(row.other_corpus).kind}`,
    ]),
  );
  const tokenizer = view.tokenizer();
  const overall = pairs.get(pair)?.find((row) => row.tokenizer === tokenizer);
  if (!overall) return { title: `No language is valid in both on ${tokenizerName(tokenizer)}` };
  const { corpus, other_corpus: other } = overall;
  const countsOf = ({ iso639_3, script }) =>
    [corpus, other]
      .flatMap((each) => rows("languages", { corpus: each, tokenizer, iso639_3, script }))
      .filter(isValid);
  const points = rows("agreement", { corpus, other_corpus: other, tokenizer }).map((row) => ({
    ...row,
    counts: countsOf(row),
  }));
  const range = around([1, ...points.flatMap((row) => [row.premium, row.other_premium])], 1.2);
  const isNear = (a, b) =>
    Math.abs(Math.log(a.other_premium / b.other_premium)) < Math.log(range[1] / range[0]) / 16;
  const furthest = sorted(points, (row) => -Math.abs(Math.log(row.premium / row.other_premium)))
    .slice(0, view.narrow ? 2 : 5)
    .filter((row, at, all) => !all.slice(0, at).some((each) => isNear(each, row)));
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
  const annotations = furthest.map((row) => {
    const side = row.premium > row.other_premium ? 1 : -1;
    return {
      x: Math.log10(row.premium),
      y: Math.log10(row.other_premium),
      text: escape(row.name),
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
    format: multiple,
  });
  const counts = points.flatMap((row) => row.counts);
  return {
    title: `On ${tokenizerTitle(tokenizer)}, the median language's premium differs by ${marked(percent(overall.median_gap), counts)} between ${corpusOf(corpus).kind} and ${corpusOf(other).kind}`,
    showing:
      `${plural(overall.languages, "language")} on ${tokenizerName(tokenizer)}${overall.spearman === null ? "" : `, with a rank correlation (Spearman) of ${number(overall.spearman, 2)}`}.` +
      (marksOf(counts).length ? " A hollow point has a mark." : ""),
    plot: figure({ ...view, width: Math.min(view.width, 680) }, traces, {
      x: scale(corpus),
      y: scale(other),
      annotations,
      height: view.narrow ? 340 : 520,
    }),
    data: points.map(({ counts: own, ...row }) => ({ ...row, marks: marksOf(own) })),
  };
}
