// The figure that steps through BPE on a worked example.

import { distinct, rows, settings } from "almanac/data";
import { element, plural } from "almanac/text";

/** Step through BPE on a small text, one merge at a time. */
export function workedExample(view) {
  const example = view.menu(
    "example",
    "Example",
    distinct(rows("example_merges"), "example").map((word) => [word, `A text with “${word}”`]),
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
        ` ${row.occurrences ? `×${row.occurrences}` : "not in the text"}${row.shadowed ? ", misses its own token" : ""}`,
      ),
    );
  return {
    title: merges
      ? `Merge ${merges} of ${steps.length - 1} joins “${left}” and “${right}”, seen ${plural(seen, "time")}: ${plural(tokens, "token")}, down from ${steps[merges - 1].tokens}`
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
