// The section on training a tokenizer: toy tokenizers at each vocabulary size.
//
// The comparison of algorithms is here, and the other figures are in lab/.

import { bars } from "almanac/charts";
import { groups, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { vocabularyCurves } from "almanac/sections/lab/curves";
import { workedExample } from "almanac/sections/lab/example";
import { modelSize } from "almanac/sections/lab/model-size";
import { describeMixes, optionOf, overlapWarnings, singleTests } from "almanac/sections/lab/toys";
import { listed, number, percent, plural } from "almanac/text";

const ALGORITHMS = {
  bpe: "BPE",
  unigram: "Unigram",
  wordpiece: "WordPiece, textbook score (not BERT's)",
  wordpiece_gain: "WordPiece, likelihood gain",
  words: "whole words",
  characters: "single characters",
  bytes: "single bytes",
};
const nameOf = (trainer) => ALGORITHMS[trainer.replace(/_textbook$/, "")] ?? trainer;
const hasFixedSize = (row) => ["bytes", "characters"].includes(row.trainer);

/** Show BPE, WordPiece and Unigram at one vocabulary size. */
function compareAlgorithms(view) {
  const mixes = settings.sections.lab.mixes.filter(({ compare }) => compare.length);
  const mix = view.menu(
    "algorithms-mix",
    "Training text",
    mixes.map(({ id }) => id),
    undefined,
    { also: { vocabulary: null } },
  );
  const tests = singleTests();
  const evaluation = view.menu("algorithms-text", "Test text", tests.map(optionOf), mix);
  const test = tests.find(({ id }) => id === evaluation);
  const sizes = mixes.find(({ id }) => id === mix).compare;
  const size = Number(
    view.menu(
      "vocabulary",
      "Vocabulary entries",
      sizes.map((each) => [each, number(each)]),
      [4096, sizes[0]],
    ),
  );
  const all = rows("budgets", { mix, evaluation });
  const trainers = groups(
    all.filter((row) => !hasFixedSize(row)),
    "trainer",
  );
  // A small text may not fill the vocabulary, so take the largest size that each trainer reached.
  const reached = [...trainers].map(([trainer, results]) => ({
    trainer,
    row: most(
      results.filter((row) => row.vocabulary <= size),
      (row) => row.vocabulary,
    ),
  }));
  const cells = sorted(
    [...all.filter(hasFixedSize), ...reached.map(({ row }) => row).filter(Boolean)],
    (row) => (row.ranked ? row.tokens : Infinity),
  );
  const items = cells.map((row) => ({
    label:
      nameOf(row.trainer) + (row.vocabulary === size ? "" : ` (${number(row.vocabulary)} entries)`),
    x: row.tokens,
    text:
      marked(number(row.tokens), row) +
      (row.unknown_rate >= 0.0005 && !view.narrow
        ? `, ${percent(row.unknown_rate, 1)} unknown`
        : ""),
    colour: view.muted,
    pattern: row.ranked ? "" : "/",
  }));
  const absent = reached.filter(({ row }) => !row).map(({ trainer }) => nameOf(trainer));
  return {
    title: `For ${test.label}, with up to ${number(size)} entries, ${nameOf(cells[0].trainer)} is cheapest: ${marked(plural(cells[0].tokens, "token"), cells[0])}`,
    showing: `BPE, WordPiece and Unigram are three ways to train a tokenizer, and each learns from the same text here. Both versions of WordPiece are our own, since BERT's was never published. ${describeMixes([mix])}`,
    warnings: [
      absent.length &&
        `Not drawn, since the text's characters alone need more entries: ${listed(absent)}.`,
      ...overlapWarnings([mix], [test]),
    ],
    plot: bars(view, items, { title: "Tokens" }),
    data: cells.map((row) => ({
      trainer: row.trainer,
      mix,
      evaluation,
      vocabulary: row.vocabulary,
      tokens: row.tokens,
      unknown_rate: row.unknown_rate,
      marks: marksOf(row),
    })),
  };
}

export default {
  "budget-curves": vocabularyCurves,
  "model-size": modelSize,
  "worked-example": workedExample,
  kinds: compareAlgorithms,
};
