// The figure on how each language's tokens change between two tokenizers.

import { bars } from "almanac/charts";
import { chosenTexts, countOf, everyTokenizer } from "almanac/counts";
import { rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import {
  corpusName,
  corpusOf,
  isTypical,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { endsText, medianText } from "almanac/sections/languages/sets";
import { number, plural, signed } from "almanac/text";
import { corporaText, typicalChange, widerNotes } from "almanac/typical";

const MAX_BARS = 40;

/** Return the 95% interval of a change. migration.csv has a pair in one direction, if at all. */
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

/** Return a text's {text, pair, change, low, high}, or undefined if it can't be compared. */
function changeOf(corpus, text, from, to) {
  const pair = [from, to].map((name) => countOf(corpus, text.code, name));
  if (!pair.every((row) => row?.valid && row.tokens)) return undefined;
  const change = isTypical(corpus)
    ? typicalChange(...pair)
    : { change: pair[1].tokens / pair[0].tokens - 1, ...intervalOf(corpus, text.code, from, to) };
  return change && { text, pair, ...change };
}

/** Write the heading: about the subject if there is one, and otherwise about all the languages. */
function titleOf(changes, corpus, subject) {
  const [from, to] = changes[0].pair.map((row) => tokenizerTitle(row.tokenizer));
  const others = changes.filter(({ text }) => text.code !== corpusOf(corpus).reference);
  const ranked = others.filter(({ pair }) => pair.every((row) => row.ranked));
  const set = [ranked, others, changes].find((each) => each.length);
  const one = changes.find(({ text }) => text === subject) ?? (set.length === 1 && set[0]);
  if (!one) {
    const items = set.map(({ text, pair, change }) => ({
      label: text.label,
      value: change,
      rows: pair,
    }));
    return `From ${from} to ${to}, the tokens change by ${medianText(items, signed)} for the median of ${plural(set.length, "language")} (${endsText(items, signed)})`;
  }
  const range =
    one.corpora > 1
      ? ` (${signed(one.low)} to ${signed(one.high)} over ${corporaText(one.corpora)})`
      : "";
  return `From ${from} to ${to}, the tokens for ${one.text.label} ${range ? "typically " : ""}change by ${marked(signed(one.change), one.pair)}${range}`;
}

/** Show how each language's tokens change between two tokenizers. */
export function migration(view) {
  const options = everyTokenizer().map((id) => [id, tokenizerName(id)]);
  const [usualFrom, usualTo] = settings.sections.languages.migration;
  const from = view.menu("from", "From", options, usualFrom);
  const to = view.menu("to", "To", options, usualTo);
  const { corpus, texts, mine, subject } = chosenTexts(view, { linked: true });
  if (from === to) return { title: "Choose two different tokenizers" };
  if (!texts.length) return { title: "No language matches" };
  const changes = texts.map((text) => changeOf(corpus, text, from, to)).filter(Boolean);
  if (!changes.length) return { title: "None of these languages has a valid count on both" };

  const bySize = sorted(changes, ({ change }) => -Math.abs(Math.log(1 + change)));
  const plotted = sorted(
    bySize.filter(({ text }, index) => index < MAX_BARS || mine.includes(text)),
    ({ change }) => change,
  );
  const lineNote = isTypical(corpus)
    ? "A line runs from the lowest corpus to the highest."
    : "A line is a 95% interval for more of this text.";
  const showing = [
    `Change in tokens from ${tokenizerName(from)} to ${tokenizerName(to)}, for ${plural(changes.length, "language")} in ${corpusName(corpus)}.`,
    changes.length < texts.length &&
      `Invalid ✕ on one of them, and left out: ${number(texts.length - changes.length)}.`,
    plotted.length < changes.length && `The ${MAX_BARS} largest changes are drawn.`,
  ];
  return {
    title: titleOf(changes, corpus, subject),
    showing: showing.filter(Boolean).join(" "),
    legend: plotted.some(({ low }) => low !== undefined) ? lineNote : "",
    plot: bars(
      view,
      plotted.map(({ text, pair, change, low, high }) => ({
        label: view.pointAt(text.label, mine.includes(text)),
        x: change,
        low,
        high,
        text: marked(signed(change), pair),
        colour: style(to).colour,
        pattern: pair.every((row) => row.ranked) ? "" : "/",
      })),
      { title: "Change in tokens", tickformat: ".0%" },
    ),
    detail: widerNotes(plotted.map(({ pair }) => pair[0])),
    data: sorted(changes, ({ change }) => change).map(({ text, pair, change, low, high }) => {
      // Two typical figures of different corpora don't give the change, so they are left out.
      const isSameText = pair[0].corpus_names === pair[1].corpus_names;
      return {
        language: text.label,
        code: text.code,
        from_tokenizer: from,
        to_tokenizer: to,
        from_tokens: isSameText ? pair[0].tokens : null,
        to_tokens: isSameText ? pair[1].tokens : null,
        change,
        ...(isTypical(corpus)
          ? { change_min: low, change_max: high }
          : { change_low: low, change_high: high }),
        marks: marksOf(pair),
      };
    }),
  };
}
