// Ask which set of languages a summary is over. Tokenizers compare only on the same set.

import { countOf, everyTokenizer, validCounts } from "almanac/counts";
import { distinct, groups, most, rows, sorted, winners } from "almanac/data";
import { marked } from "almanac/marks";
import { corpusName, isTypical, textName, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, folded, listed, percent, plural, times } from "almanac/text";

const GROUP = "group:"; // starts the choice of one of the config's groups of languages

const inOrder = (cells) => sorted(cells, (cell) => everyTokenizer().indexOf(cell.tokenizer));

/** Write a sentence on the tokenizers that have no summary for this set. */
function leftOut(cells) {
  const absent = everyTokenizer().filter((name) => !cells.some((cell) => cell.tokenizer === name));
  return absent.length
    ? ` Left out, since they can't count all of this text: ${listed(absent.map(tokenizerName))}.`
    : "";
}

function namesOf(corpus, codes) {
  const names = [...codes]
    .map((code) => textName(corpus, code))
    .sort((a, b) => a.localeCompare(b, "en"));
  return [folded("Which languages", element("p", { class: "note" }, `${names.join("; ")}.`))];
}

/** Describe a set of typical figures, as in "the 57 languages in 3 or more corpora". */
function describeTypical(minCorpora) {
  const sizes = rows("typical_summary", { min_corpora: minCorpora }).map((row) => row.languages);
  const languages = plural(Math.max(...sizes), "language");
  return minCorpora > 1 ? `the ${languages} in ${minCorpora} or more corpora` : `all ${languages}`;
}

/** Give a tokenizer's median premium over a set that is not shown, and that set's winner. */
function otherSetSentence(row) {
  const rivals = rows("typical_summary", { min_corpora: row.min_corpora });
  const best = rivals.length > 1 ? winners(rivals) : [];
  const names = listed(best.map((each) => marked(tokenizerTitle(each.tokenizer), each)));
  return `For ${describeTypical(row.min_corpora)}, the median premium on ${tokenizerTitle(row.tokenizer)} is ${marked(times(row.median_premium), row)}${names && `, and the fewest tokens are on ${names}`}.`;
}

function typicalCoverage(view, corpus) {
  const minimums = sorted(distinct(rows("typical_summary"), "min_corpora"), (count) => -count);
  const options = minimums.map((count) => [count, describeTypical(count)]);
  const minCorpora = Number(view.menu("coverage", "Languages", options));
  const tags = distinct(
    rows("typical").filter((row) => row.corpora >= minCorpora),
    "tag",
  );
  const summaries = rows("typical_summary", { min_corpora: minCorpora, complete: true });
  const cells = inOrder(summaries).map((cell) => ({
    ...cell,
    corpus,
    worst_language: cell.worst_tag,
    counts: tags.map((tag) => countOf(corpus, tag, cell.tokenizer)),
  }));
  const few = tags.filter((tag) => rows("typical", { tag }).every((row) => row.few_corpora));
  const otherSets = (tokenizer) =>
    rows("typical_summary", { tokenizer, complete: true })
      .filter((row) => row.min_corpora !== minCorpora)
      .map(otherSetSentence)
      .join(" ");
  const share = few.length / tags.length;
  return {
    cells,
    showing:
      `${share ? `Of these languages, ${percent(share)} rest on only one or two corpora.` : ""}${leftOut(cells)}`.trim(),
    among: describeTypical(minCorpora),
    otherSets,
    detail: namesOf(corpus, tags),
  };
}

/** Describe one of the config's groups of languages. */
function groupCoverage(corpus, group) {
  const all = rows("language_groups", { corpus, group }).filter((cell) => cell.median_premium);
  const fullest = most(all, (cell) => cell.languages);
  // The table doesn't list a group's texts, so a row has the marks of its whole corpus.
  const cells = inOrder(all.filter((cell) => cell.missing === fullest.missing)).map((cell) => ({
    ...cell,
    worst_premium: cell.max_premium,
    counts: validCounts(corpus, cell.tokenizer),
  }));
  const missing = fullest?.missing ? ` It lacks ${fullest.missing}.` : "";
  return {
    cells,
    showing: `Measured on ${corpusName(corpus)}.${missing}${leftOut(cells)}`,
    among: `${plural(fullest?.languages, "language")} in ${group}`,
    detail: [],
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
  const groupNames = distinct(rows("language_groups", { corpus }), "group");
  const chosen = view.menu("coverage", "Languages", [
    ...coverages.map(describe),
    ...groupNames.map((name) => [GROUP + name, `The group ${name}`]),
  ]);
  if (chosen?.startsWith(GROUP)) return groupCoverage(corpus, chosen.slice(GROUP.length));
  const cells = new Map(coverages).get(chosen);
  if (!cells) return { cells: [] };
  const owner = cells.find((cell) => cell.own_coverage);
  const covered = new Set(owner ? distinct(validCounts(corpus, owner.tokenizer), "language") : []);
  const countsOf = ({ tokenizer }) =>
    validCounts(corpus, tokenizer).filter((row) => !owner || covered.has(row.language));
  return {
    cells: inOrder(cells).map((cell) => ({ ...cell, counts: countsOf(cell) })),
    showing: `Measured on ${plural(cells[0].texts, "text")} of ${corpusName(corpus)}.${leftOut(cells)}`,
    among: plural(cells[0].languages, "language"),
    detail: namesOf(corpus, distinct(countsOf(cells[0]), "language")),
  };
}

/**
 * Ask for a set of languages, and return {cells, showing, among, detail, otherSets}.
 *
 * `cells` has each tokenizer's summary row, with the `counts` behind it. `otherSets(tokenizer)`
 * writes a sentence on the sets that were not chosen, if it is there. The rest describe the set.
 */
export const askCoverage = (view, corpus) =>
  (isTypical(corpus) ? typicalCoverage : corpusCoverage)(view, corpus);
