// What a change of tokenizer does to each language.

import { bars } from "almanac/charts";
import { chosenTexts, countOf, everyTokenizer } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { corpusName, isTypical, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { MOST_ROWS } from "almanac/sections/languages/premiums";
import { number, plural, signed } from "almanac/text";
import { hasRange, pooledCounts } from "almanac/typical";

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

/** The least and the greatest change among the kinds of text behind a typical figure. */
function rangeOfChange([before, after]) {
  const changes = pooledCounts(before.tag, before.tokenizer).flatMap((old) => {
    const now = countOf(old.corpus, old.language, after.tokenizer);
    return now?.pooled ? now.tokens / old.tokens - 1 : [];
  });
  return hasRange(before) && changes.length > 1
    ? { low: Math.min(...changes), high: Math.max(...changes) }
    : {};
}

export function migration(view) {
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  const [usualFrom, usualTo] = settings.sections.languages.migration;
  const [from, to] = [
    view.menu("from", "From", options, usualFrom),
    view.menu("to", "To", options, usualTo),
  ];
  const { corpus, texts, mine, subject } = chosenTexts(view, { linked: true });
  if (from === to) return { title: "Choose two different tokenizers" };
  const valid = texts
    .map((text) => ({ text, pair: [from, to].map((name) => countOf(corpus, text.code, name)) }))
    .filter(({ pair }) => pair.every((row) => row?.valid && row.tokens))
    .map(({ text, pair }) => ({
      text,
      pair,
      change: pair[1].tokens / pair[0].tokens - 1,
      ...(isTypical(corpus) ? rangeOfChange(pair) : intervalOf(corpus, text.code, from, to)),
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
  const hasEnds = isTypical(corpus) && about.low !== undefined;
  const lines = isTypical(corpus)
    ? " A line is the range over the kinds of text."
    : " A line is a 95% interval for more of this text.";
  return {
    title: `From ${tokenizerTitle(from)} to ${tokenizerTitle(to)}, the tokens for ${about.text.label} ${hasEnds ? "typically " : ""}change by ${marked(signed(about.change), about.pair)}${hasEnds ? ` (${signed(about.low)} to ${signed(about.high)})` : ""}`,
    showing:
      `Change in tokens from ${tokenizerName(from)} to ${tokenizerName(to)}, for ${plural(valid.length, "language")} in ${corpusName(corpus)}.` +
      (valid.length < texts.length
        ? ` Invalid ✕ on one of them, and left out: ${number(texts.length - valid.length)}.`
        : "") +
      (drawn.length < valid.length
        ? ` The ${MOST_ROWS} largest changes and yours are drawn.`
        : "") +
      (drawn.some(({ low }) => low !== undefined)
        ? lines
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
      ...(isTypical(corpus)
        ? { change_min: low, change_max: high }
        : { change_low: low, change_high: high }),
      marks: marksOf(pair),
    })),
  };
}
