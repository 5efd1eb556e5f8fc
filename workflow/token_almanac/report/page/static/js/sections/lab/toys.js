// Choose and describe the toy tokenizers and their test texts, for all the figures of the lab.
//
// A *mix* is a toy's training text. A *test* is {id, label, evaluations}: one of the run's
// evaluations, or the median of several.

import { groups, rows, settings, sorted } from "almanac/data";
import { median } from "almanac/sections/ranges";
import { element, folded, listed, percent } from "almanac/text";

export const MEDIAN = "(median)"; // no evaluation can have this name
export const RATIO = "ratio_to_baseline";
const FIRST_MERGES = 32;

const lab = () => settings.sections.lab;
export const mixOf = (id) => lab().mixes.find((mix) => mix.id === id);

/** Style the line of the nth chosen mix. The bright colours are left to the real tokenizers. */
export const mixStyle = ({ ink, accent, muted }, index) => ({
  colour: [ink, accent, muted][index % 3],
  dash: ["solid", "dash", "dashdot"][Math.floor(index / 3) % 3],
});

export const askMixes = (view) =>
  view.several(
    "mix",
    "Training texts",
    lab().mixes.map(({ id }) => [id, id]),
    lab().defaultMixes,
  );

/** List each evaluation as a test. */
export const singleTests = () => lab().texts.map((text) => ({ ...text, evaluations: [text.id] }));

/** List the tests, starting with the median of those whose source none of the mixes trained on. */
export function testsFor(mixes) {
  const unseen = lab()
    .texts.map(({ id }) => id)
    .filter((id) => mixes.every((mix) => mixOf(mix).unseen.includes(id)));
  const label = `the median of ${unseen.length} unseen texts`;
  const summary = { id: MEDIAN, label, group: "Summary", evaluations: unseen };
  return [...(unseen.length > 1 ? [summary] : []), ...singleTests()];
}

export const shortTick = (size) => (size < 1000 ? String(size) : `${size / 1000}k`);
export const optionOf = ({ id, label, group }) => [id, label, group];

/** Combine one row for each of a test's evaluations. The median of several has no token count. */
export const pointOf = (counts) => ({
  vocabulary: counts[0].vocabulary,
  tokens: counts.length === 1 ? counts[0].tokens : null,
  ratio: counts[0][RATIO] && median(counts.map((row) => row[RATIO])),
  counts,
});

/** Return a toy's point at each vocabulary size, from the smallest. */
export function curveOf(mix, { evaluations }) {
  const counts = evaluations.flatMap((evaluation) =>
    rows("budgets", { trainer: "bpe", mix, evaluation }),
  );
  const points = [...groups(counts, "vocabulary").values()].map(pointOf);
  return sorted(points, (point) => point.vocabulary);
}

/** Check whether a point's merges are a power of two. Tables list those, and the last point. */
export const isRound = ({ counts: [{ merges }] }) => Number.isInteger(Math.log2(merges));

/** Say what each mix holds, and which pattern split it into words. */
export const describeMixes = (mixes) => mixes.map((id) => mixOf(id).description).join(" ");

/** Warn about each chosen test that a mix was trained on, or that is from the same source. */
export const overlapWarnings = (mixes, tests) =>
  mixes.flatMap((mix) => {
    const { trainedOn, sameSource } = mixOf(mix);
    const repeated = tests
      .filter(({ id }) => trainedOn.includes(id))
      .map(({ id, label }) => {
        const [{ overlap }] = rows("budget_texts", { mix, evaluation: id });
        return `${percent(overlap ?? 1)} of ${label}`;
      });
    const related = tests.filter(({ id }) => sameSource.includes(id)).map(({ label }) => label);
    return [
      repeated.length && `The “${mix}” toy was trained on ${listed(repeated)}, which flatters it.`,
      related.length &&
        `The “${mix}” toy was trained on other text from the same source as ${listed(related)}, which may flatter it.`,
    ];
  });

/** Build a collapsed list of each mix's first merges. A private mix has none. */
export function firstMerges(mixes) {
  const visible = ({ token }) => token.replaceAll(" ", "␣").replaceAll("\n", "↵");
  const parts = mixes
    .filter((mix) => rows("merges", { mix }).length)
    .flatMap((mix) => [
      element("h5", {}, mix),
      element(
        "p",
        { class: "pieces code merges" },
        ...rows("merges", { mix })
          .slice(0, FIRST_MERGES)
          .map((row) => element("bdi", { class: "piece" }, visible(row))),
      ),
    ]);
  const key = "␣ is a space and ↵ a line break. Part of a character is shown as its bytes.";
  return parts.length ? [folded("The first tokens learned", ...parts, element("p", {}, key))] : [];
}
