// A language's premium as tokens are added to a real vocabulary for it.

import { splitList } from "almanac/address";
import { lines, multiple, seriesStyle } from "almanac/charts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { languageOf } from "almanac/languages";
import { corpusName, creditOf, tokenizerName, tokenizerTitle } from "almanac/names";
import { identify } from "almanac/search";
import { fromZero } from "almanac/sections/extensions/axis";
import { floor } from "almanac/sections/extensions/floor";
import { listed, number, plural, signed, times } from "almanac/text";

const curveOf = ({ tokenizer, corpus, language }) =>
  rows("extensions", { tokenizer, corpus, language });
const nameOf = (row) => languageOf(row.corpus, row.language)?.label ?? row.name;

/** Its curves on other corpora. The one that gains least is first. */
function testsOf({ tokenizer, corpus, language }) {
  const [, , , others = []] =
    settings.sections.extensions.tests.find(
      (key) => key[0] === tokenizer && key[1] === corpus && key[2] === language,
    ) ?? [];
  return others.map((test_corpus) =>
    rows("extension_tests", { tokenizer, corpus, language, test_corpus }),
  );
}

const halvedAt = ([start, ...rest]) =>
  rest.find(
    (row) => 2 * row.tokens * start.reference_tokens <= start.tokens * row.reference_tokens,
  );

function answer(row, curve) {
  const [start, halved] = [curve[0], halvedAt(curve)];
  const whose = `${nameOf(row)}'s premium on ${tokenizerTitle(row.tokenizer)}`;
  if (!row.merges)
    return `The text is too short to learn a token from, so ${whose} stays at ${times(start.premium)}`;
  const end = halved ?? curve.at(-1);
  const added = plural(end.merges, "new token");
  const span = `from ${times(start.premium)} to ${times(end.premium)}`;
  const text = start.test_corpus
    ? corpusName(start.test_corpus)
    : `held-out ${corpusName(row.corpus)}`;
  return halved
    ? `${added} would halve ${whose}, ${span}, in ${text}`
    : `${added} would take ${whose} ${span} in ${text}, which is short of half`;
}

function line(name, curve, look) {
  const points = curve.map(({ merges, premium }) => ({
    x: merges,
    y: premium,
    tip: [name, `${plural(merges, "new token")}: ${times(premium)}`],
  }));
  return { name, points, ...look };
}

function tableOf(all, { corpus, reference_name: reference }) {
  const heldOut = (text) => ({ text, note: `held-out ${corpus}` }); // the heading may be of another
  const change = (curve, column) => curve.at(-1)[column] / curve[0][column] - 1;
  const tested = (curve) => `${signed(change(curve, "premium"))} in ${curve[0].test_corpus}`;
  return {
    header: [
      "Language",
      heldOut("Premium today"),
      heldOut("Tokens to halve it"),
      heldOut("Premium then"),
      "Tokens learned",
      heldOut("Premium with all"),
      "With all, in other corpora",
      `Tokens of ${reference}`,
      "End",
    ],
    rows: all.map((row) => {
      const curve = curveOf(row);
      const [halved, drift] = [halvedAt(curve), change(curve, "reference_tokens")];
      return [
        nameOf(row),
        times(row.premium_before),
        halved ? number(halved.merges) : "not reached",
        halved ? times(halved.premium) : "",
        number(row.merges),
        times(row.premium_after),
        testsOf(row).map(tested).join(", ") || "not tested",
        drift ? signed(drift, 1) : "unchanged",
        row.ran_out ? "text ran out" : "at the budget",
      ];
    }),
  };
}

/** The reader's own languages come first, if they have a curve. */
function choose(view, all, first) {
  const asked = splitList(view.get("lang") ?? "")
    .map(
      (term) =>
        settings.languages.find(({ id }) => id === term) ?? identify(settings.languages, term),
    )
    .filter(Boolean);
  const own = asked.map(({ texts }) => all.find((row) => row.language === texts[row.corpus]));
  const options = all
    .map((row) => [row.language, nameOf(row)])
    .sort((a, b) => a[1].localeCompare(b[1], "en"));
  const language = view.menu("extended", "Tokens added for", options, [
    ...own.filter(Boolean).map((row) => row.language),
    first,
  ]);
  const lacking = view.get("extended")
    ? []
    : asked.filter((_, at) => !own[at]).map(({ label }) => label);
  if (lacking.length)
    view.warn(
      `This run has no curve for ${listed(lacking)}. A run that lists it under “extensions” would.`,
    );
  return all.find((row) => row.language === language);
}

function halving(view) {
  const first = new Map(settings.sections.extensions.first);
  const corpus = view.corpus([...first.keys()]);
  const tokenizer = view.tokenizer(distinct(rows("extension_summary", { corpus }), "tokenizer"));
  const all = sorted(
    rows("extension_summary", { corpus, tokenizer }),
    (row) => -row.premium_before,
  );
  const chosen = choose(view, all, first.get(corpus));
  const tests = testsOf(chosen);
  const leading = tests[0] ?? curveOf(chosen);
  const [own, other] = [seriesStyle(1).colour, seriesStyle(2).colour];
  const half = leading[0].premium / 2;
  const series = [
    ...all
      .filter((row) => row !== chosen)
      .map((row) => line(nameOf(row), curveOf(row), { colour: view.faint })),
    line(nameOf(chosen), curveOf(chosen), { colour: own, strong: true }),
    ...tests.map((curve) =>
      line(`${nameOf(chosen)} in ${curve[0].test_corpus}`, curve, { colour: other, strong: true }),
    ),
    {
      name: `half of ${times(leading[0].premium)}`,
      colour: tests.length ? other : own,
      dash: "dot",
      points: [0, Math.max(...all.map(({ merges }) => merges))].map((x) => ({
        x,
        y: half,
        tip: [`Half of ${nameOf(chosen)}'s premium: ${times(half)}`],
      })),
    },
  ];
  const end = chosen.ran_out
    ? `The text ran out after ${plural(chosen.merges, "token")} for ${nameOf(chosen)}: it has only ${number(chosen.training_bytes)} bytes to learn from.`
    : "";
  const others = tests.map(([{ test_corpus }]) => test_corpus);
  const showing = [
    `Premium over ${chosen.reference_name} on ${plural(chosen.held_out_units, "held-out unit")} of ${corpusName(corpus)}, as tokens learned from ${plural(chosen.training_units, "other unit")} are added to ${tokenizerName(tokenizer)}.`,
    tests.length && `${nameOf(chosen)} is also measured on ${listed(others.map(corpusName))}.`,
    halvedAt(leading) && end,
  ];
  return {
    title: answer(chosen, leading),
    showing: showing.filter(Boolean).join(" "),
    warnings: [
      !halvedAt(leading) && end,
      !tests.length &&
        `These tokens were not tested on another corpus. Other text in ${nameOf(chosen)} may gain far less.`,
    ],
    plot: lines(view, ...fromZero(series, "Tokens added (log scale)"), {
      title: "Premium (log scale)",
      log: true,
      format: multiple,
    }),
    table: tableOf(all, chosen),
    data: [
      ...all.flatMap(curveOf).map((row) => ({ ...row, test_corpus: "" })),
      ...all.flatMap(testsOf).flat(),
    ],
    source: `Tokens learned in this run. Text: ${creditOf("corpora", corpus, distinct(all.flatMap(testsOf).flat(), "test_corpus"))}`,
  };
}

export default { halving, floor };
