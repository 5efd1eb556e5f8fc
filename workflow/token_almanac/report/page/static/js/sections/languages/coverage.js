// Ask which set of languages a summary is over. Tokenizers compare only on the same set.

import { countOf, everyTokenizer, validCounts } from "almanac/counts";
import { distinct, groups, rows, sorted } from "almanac/data";
import { corpusName, isTypical, textName, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, folded, listed, number, plural } from "almanac/text";

const inOrder = (cells) => sorted(cells, (cell) => everyTokenizer().indexOf(cell.tokenizer));

/** Write a sentence on the tokenizers that have no summary for this set. */
function leftOut(cells) {
  const absent = everyTokenizer().filter((name) => !cells.some((cell) => cell.tokenizer === name));
  return absent.length
    ? ` Not valid on all of these, and so left out: ${listed(absent.map(tokenizerName))}.`
    : "";
}

function namesOf(corpus, codes) {
  const names = [...codes]
    .map((code) => textName(corpus, code))
    .sort((a, b) => a.localeCompare(b, "en"));
  return [folded("Which languages", element("p", { class: "note" }, `${names.join("; ")}.`))];
}

function typicalCoverage(view, corpus) {
  const sets = sorted(
    groups(rows("typical_summary"), "min_corpora"),
    ([minCorpora]) => -minCorpora,
  );
  const complete = (cells) => cells.filter((cell) => cell.complete);
  const describe = ([minCorpora, cells]) =>
    `${minCorpora > 1 ? "the" : "all"} ${plural(Math.max(...cells.map((cell) => cell.languages)), "language")}${minCorpora > 1 ? ` in ${minCorpora} or more kinds of text` : ""}`;
  const minCorpora = Number(
    view.menu(
      "coverage",
      "Languages",
      sets.map((set) => [set[0], describe(set)]),
    ),
  );
  const set = sets.find(([each]) => each === minCorpora);
  const tags = distinct(
    rows("typical").filter((row) => row.corpora >= minCorpora),
    "tag",
  );
  const single = tags.filter((tag) => rows("typical", { tag }).every((row) => row.corpora === 1));
  const cells = inOrder(complete(set[1])).map((cell) => ({
    ...cell,
    corpus,
    worst_language: cell.worst_tag,
    counts: tags.map((tag) => countOf(corpus, tag, cell.tokenizer)),
  }));
  return {
    cells,
    showing: `Typical figures over ${describe(set)}${single.length ? `, of which ${number(single.length)} rest on one kind of text` : ""}.${leftOut(cells)}`,
    among: `, among ${describe(set)}`,
    detail: namesOf(corpus, tags),
  };
}

function corpusCoverage(view, corpus) {
  const coverages = sorted(
    groups(rows("language_summary", { corpus }), "coverage"),
    ([, cells]) => -cells[0].texts,
  );
  const describe = ([id, cells]) => [
    id,
    id === "all"
      ? `All ${plural(cells[0].texts, "text")}`
      : `${plural(cells[0].texts, "text")} valid on ${listed(cells.filter((cell) => cell.own_coverage).map((cell) => tokenizerTitle(cell.tokenizer)))}`,
  ];
  const cells =
    new Map(coverages).get(view.menu("coverage", "Texts", coverages.map(describe))) ?? [];
  const owner = cells.find((cell) => cell.own_coverage);
  const covered = new Set(owner ? distinct(validCounts(corpus, owner.tokenizer), "language") : []);
  const countsOf = ({ tokenizer }) =>
    validCounts(corpus, tokenizer).filter((row) => !owner || covered.has(row.language));
  return {
    cells: inOrder(cells).map((cell) => ({ ...cell, counts: countsOf(cell) })),
    showing: cells.length
      ? `Over ${plural(cells[0].languages, "language")} (${plural(cells[0].texts, "text")}) of ${corpusName(corpus)}.${leftOut(cells)}`
      : "",
    detail: cells.length ? namesOf(corpus, distinct(countsOf(cells[0]), "language")) : [],
  };
}

/**
 * Ask for a set of languages, and return {cells, showing, among, detail}.
 *
 * `cells` has each tokenizer's summary row, with the `counts` behind it. The rest describe the set.
 */
export const askCoverage = (view, corpus) =>
  (isTypical(corpus) ? typicalCoverage : corpusCoverage)(view, corpus);
