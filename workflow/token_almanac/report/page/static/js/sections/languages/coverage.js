// The set of languages that a summary is over. Each gives {cells, showing, among, detail}: a row of
// language_summary.csv for each tokenizer with the `counts` behind it, and which languages those are.

import { countOf, everyTokenizer, validCounts } from "almanac/counts";
import { distinct, groups, rows, sorted } from "almanac/data";
import { textName } from "almanac/languages";
import { corpusName, isTypical, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, folded, listed, number, plural } from "almanac/text";

const inOrder = (cells) => sorted(cells, (cell) => everyTokenizer().indexOf(cell.tokenizer));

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

function ofTypical(view, corpus) {
  const sets = sorted(groups(rows("typical_summary"), "min_corpora"), ([least]) => -least);
  const whole = (cells) => cells.filter((cell) => cell.complete);
  const describe = ([least, cells]) =>
    `${least > 1 ? "the" : "all"} ${plural(Math.max(...cells.map((cell) => cell.languages)), "language")}${least > 1 ? ` in ${least} or more kinds of text` : ""}`;
  const least = Number(
    view.menu(
      "coverage",
      "Languages",
      sets.map((set) => [set[0], describe(set)]),
    ),
  );
  const set = sets.find(([each]) => each === least);
  const tags = distinct(
    rows("typical").filter((row) => row.corpora >= least),
    "tag",
  );
  const single = tags.filter((tag) => rows("typical", { tag }).every((row) => row.corpora === 1));
  const cells = inOrder(whole(set[1])).map((cell) => ({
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

function ofCorpus(view, corpus) {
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

export const askCoverage = (view, corpus) =>
  (isTypical(corpus) ? ofTypical : ofCorpus)(view, corpus);
