// The figures that show BPE's merges themselves: a worked example, and each mix's first merges.

import { distinct, groups, rows, settings } from "almanac/data";
import { element, plural } from "almanac/text";

const FIRST_MERGES = 32;

/** Step through BPE on a small text, one merge at a time. */
export function workedExample(view) {
  const example = view.menu(
    "example",
    "Example",
    distinct(rows("example_merges"), "example"),
    undefined,
    { also: { step: null } },
  );
  const steps = rows("example_merges", { example });
  const merges = view.slider("step", "Merges", steps.length - 1);
  const { left, right, seen, tokens } = steps[merges];
  const { ties, end, text } = settings.sections.lab.examples[example] ?? {};
  const words = rows("example_pieces", { example, merges });
  const counted = words
    .filter((row) => row.occurrences)
    .map((row) => (row.occurrences > 1 ? `${row.word} ×${row.occurrences}` : row.word));
  const wordElement = (row) =>
    element(
      "p",
      { class: "pieces code" },
      ...JSON.parse(row.pieces).map((piece) =>
        element("span", { class: piece === left + right ? "piece fresh" : "piece" }, piece),
      ),
      element(
        "small",
        {},
        ` ${row.occurrences ? `×${row.occurrences}` : "unseen"}${row.shadowed ? ", shadowed" : ""}`,
      ),
    );
  return {
    title: merges
      ? `Merge ${merges} of ${steps.length - 1} joins “${left}” and “${right}”, seen ${plural(seen, "time")}: ${plural(tokens, "token")}, down from ${steps[0].tokens}`
      : `Before any merge, each symbol is a token: ${plural(tokens, "token")}`,
    showing: [
      text ? `The text: “${text}”` : `The text: ${counted.join(", ")}.`,
      end && `${end} marks the end of a word, and counts as a symbol.`,
      ties,
    ]
      .filter(Boolean)
      .join(" "),
    body: [element("div", { class: "words" }, ...words.map(wordElement))],
    data: words,
  };
}

export function firstMerges() {
  const mixes = [...groups(rows("merges"), "mix")].map(([mix, merges]) => [
    mix,
    merges.slice(0, FIRST_MERGES),
  ]);
  const visible = ({ token }) => token.replaceAll(" ", "␣").replaceAll("\n", "↵");
  const [[mix, [first]]] = mixes;
  return {
    title: `Trained on the ${mix} mix, BPE first learns “${visible(first)}”`,
    showing: "The first merges, in order.",
    body: mixes.flatMap(([name, merges]) => [
      element("h5", {}, name),
      element(
        "p",
        { class: "pieces code merges" },
        ...merges.map((row) => element("bdi", { class: "piece" }, visible(row))),
      ),
    ]),
    data: mixes.flatMap(([, merges]) => merges),
  };
}
