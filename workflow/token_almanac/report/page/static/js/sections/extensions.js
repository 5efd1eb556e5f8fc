// The section on extending a real vocabulary with tokens for one expensive language.
//
// A *curve* is the rows for one extension on one text: its premium as more tokens are added.

import { ratioTick, seriesStyle } from "almanac/charts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { fromZero, lines } from "almanac/line-charts";
import {
  corpusName,
  creditOf,
  languageNamed,
  languageOf,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { splitList } from "almanac/state";
import { listed, number, plural, signed, times } from "almanac/text";

const MAX_LISTED = 15;

const curveOf = ({ tokenizer, corpus, language }) =>
  rows("extensions", { tokenizer, corpus, language });
const nameOf = (row) => languageOf(row.corpus, row.language)?.label ?? row.name;

/** Return an extension's curves on other corpora, the one that gains least first. */
function testCurves({ tokenizer, corpus, language }) {
  const [, , , others = []] =
    settings.sections.extensions.tests.find(
      (key) => key[0] === tokenizer && key[1] === corpus && key[2] === language,
    ) ?? [];
  return others.map((test_corpus) =>
    rows("extension_tests", { tokenizer, corpus, language, test_corpus }),
  );
}

const halvingPoint = (curve) => curve.find((row) => row.halved);

function heading(row, curve) {
  const [start, halved] = [curve[0], halvingPoint(curve)];
  const subject = `${nameOf(row)}'s premium on ${tokenizerTitle(row.tokenizer)}`;
  if (!row.merges)
    return `The text is too short to learn a token from, so ${subject} stays at ${times(start.premium)}`;
  const end = halved ?? curve.at(-1);
  const added = plural(end.merges, "new token");
  const span = `from ${times(start.premium)} to ${times(end.premium)}`;
  const text = start.test_corpus
    ? corpusName(start.test_corpus)
    : `held-out ${corpusName(row.corpus)}`;
  return halved
    ? `${added} would halve ${subject}, ${span}, in ${text}`
    : `${added} would take ${subject} ${span} in ${text}, which is short of half`;
}

/** Convert a curve to a series for `lines`. */
function line(name, curve, lineStyle) {
  const points = curve.map(({ merges, premium }) => ({
    x: merges,
    y: premium,
    tip: [name, `${plural(merges, "new token")}: ${times(premium)}`],
  }));
  return { name, points, ...lineStyle };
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
      const [halved, referenceChange] = [halvingPoint(curve), change(curve, "reference_tokens")];
      return [
        nameOf(row),
        times(row.premium_before),
        halved ? number(halved.merges) : "not reached",
        halved ? times(halved.premium) : "",
        number(row.merges),
        times(row.premium_after),
        testCurves(row).map(tested).join(", ") || "not tested",
        referenceChange ? signed(referenceChange, 1) : "unchanged",
        row.ran_out ? "text ran out" : "at the budget",
      ];
    }),
  };
}

/** Ask which language's extension to show. The default is the reader's language, if it has one. */
function askExtension(view, all, first) {
  const asked = splitList(view.get("lang") ?? "")
    .map(languageNamed)
    .filter(Boolean);
  const extensions = asked.map(({ texts }) =>
    all.find((row) => row.language === texts[row.corpus]),
  );
  const options = all
    .map((row) => [row.language, nameOf(row)])
    .sort((a, b) => a[1].localeCompare(b[1], "en"));
  const language = view.menu("extended", "Tokens added for", options, [
    ...extensions.filter(Boolean).map((row) => row.language),
    first,
  ]);
  const lacking = view.get("extended")
    ? []
    : asked.filter((_, index) => !extensions[index]).map(({ label }) => label);
  if (lacking.length)
    view.warn(
      `This run has no curve for ${listed(lacking)}. A run that lists it under “extensions” would.`,
    );
  return all.find((row) => row.language === language);
}

/** Show each language's premium as tokens are added, and where the chosen one's is halved. */
function halving(view) {
  const first = new Map(settings.sections.extensions.first);
  const corpus = view.corpus([...first.keys()]);
  const tokenizer = view.tokenizer(distinct(rows("extension_summary", { corpus }), "tokenizer"));
  const all = sorted(
    rows("extension_summary", { corpus, tokenizer }),
    (row) => -row.premium_before,
  );
  const chosen = askExtension(view, all, first.get(corpus));
  const tests = testCurves(chosen);
  const leading = tests[0] ?? curveOf(chosen);
  const [heldOutColour, testColour] = [seriesStyle(1).colour, seriesStyle(2).colour];
  const half = leading[0].premium / 2;
  const series = [
    ...all
      .filter((row) => row !== chosen)
      .map((row) => line(nameOf(row), curveOf(row), { colour: view.faint })),
    line(nameOf(chosen), curveOf(chosen), { colour: heldOutColour, strong: true }),
    ...tests.map((curve) =>
      line(`${nameOf(chosen)} in ${curve[0].test_corpus}`, curve, {
        colour: testColour,
        strong: true,
      }),
    ),
    {
      name: `half of ${times(leading[0].premium)}`,
      colour: tests.length ? testColour : heldOutColour,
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
    halvingPoint(leading) && end,
  ];
  return {
    title: heading(chosen, leading),
    showing: showing.filter(Boolean).join(" "),
    warnings: [
      !halvingPoint(leading) && end,
      !tests.length &&
        `These tokens were not tested on another corpus. Other text in ${nameOf(chosen)} may gain far less.`,
    ],
    plot: lines(view, ...fromZero(series, "Tokens added (log scale)"), {
      title: "Premium (log scale)",
      log: true,
      format: ratioTick,
    }),
    table: tableOf(all, chosen),
    data: [
      ...all.flatMap(curveOf).map((row) => ({ ...row, test_corpus: "" })),
      ...all.flatMap(testCurves).flat(),
    ],
    source: `Tokens learned in this run. Text: ${creditOf("corpora", corpus, distinct(all.flatMap(testCurves).flat(), "test_corpus"))}`,
  };
}

/** Show the lowest premium that the pre-tokenizer allows, however many tokens are added. */
function lowerBounds(view) {
  const tokenizer = view.tokenizer(distinct(rows("vocabulary_floors"), "tokenizer"));
  const usable = rows("vocabulary_floors", { tokenizer }).filter(
    (row) => row.valid && row.floor_premium,
  );
  const all = sorted(usable, (row) => -row.floor_premium);
  const splitAtMarks = all.filter((row) => row.pattern_is_cause);
  const shown = [...splitAtMarks, ...all.filter((row) => !row.pattern_is_cause)].slice(
    0,
    MAX_LISTED,
  );
  if (!shown.length) return { title: `No text has a floor on ${tokenizerTitle(tokenizer)}` };
  const lowest = `no added tokens can take ${nameOf(shown[0])} below ${times(shown[0].floor_premium)}`;
  return {
    title: splitAtMarks.length
      ? `The pattern of ${tokenizerTitle(tokenizer)} cuts ${plural(splitAtMarks.length, "text")} at their marks: ${lowest}`
      : `On ${tokenizerTitle(tokenizer)}, ${lowest}`,
    showing: `The highest floors among ${plural(all.length, "text")} on ${tokenizerName(tokenizer)}. ${splitAtMarks.length ? "Those that its pattern causes come first." : "Its pattern is the cause of none."}`,
    table: {
      header: ["Language", "Lowest premium", "Tokens", "Floor", "Cuts at marks"],
      rows: shown.map((row) => [
        { text: nameOf(row), note: corpusName(row.corpus) },
        times(row.floor_premium),
        number(row.tokens),
        number(row.floor_tokens),
        number(row.cuts_at_marks),
      ]),
    },
    data: all,
  };
}

export default { halving, floor: lowerBounds };
