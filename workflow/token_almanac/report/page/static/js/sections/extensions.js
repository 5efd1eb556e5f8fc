// The section on extending a real vocabulary with tokens for one expensive language.
//
// A *curve* is the rows for one extension on one text: its premium as more tokens are added.

import { bars, seriesStyle } from "almanac/charts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { fromZero, lines } from "almanac/line-charts";
import {
  corpusName,
  corpusOf,
  creditOf,
  languageNamed,
  languageOf,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { formatSpread } from "almanac/sections/ranges";
import { splitList } from "almanac/state";
import { listed, number, plural, signed, times } from "almanac/text";

const MAX_LISTED = 15;
const ALL_TESTS = ""; // the option in the menu of languages that shows every test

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
const changeIn = (curve, column) => curve.at(-1)[column] / curve[0][column] - 1;
const kindOf = (corpus) => corpusOf(corpus)?.kind ?? corpus;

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
    : `the rest of ${corpusName(row.corpus)}`;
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

/** List each extension's tests on other corpora. Only one that has none is given on its own. */
function tableOf(extensions) {
  const rowsOf = (row) =>
    (testCurves(row).length ? testCurves(row) : [curveOf(row)]).map((curve) => {
      const [{ test_corpus, premium }] = curve;
      const referenceChange = changeIn(curve, "reference_tokens");
      return [
        { text: nameOf(row), note: tokenizerTitle(row.tokenizer) },
        test_corpus
          ? corpusName(test_corpus)
          : { text: `the rest of ${corpusName(row.corpus)}`, note: "may overstate the gain" },
        number(row.merges),
        times(premium),
        times(curve.at(-1).premium),
        halvingPoint(curve) ? number(halvingPoint(curve).merges) : "not reached",
        referenceChange ? signed(referenceChange, 1) : "none",
      ];
    });
  return {
    header: [
      "Language",
      "Tested on",
      "Tokens added",
      "Premium before",
      "Premium after",
      "Tokens that halve it",
      `Change for ${extensions[0].reference_name}`,
    ],
    rows: sorted(extensions, (row) => !testCurves(row).length).flatMap(rowsOf),
    text: [1],
  };
}

function sourceOf(corpus, extensions) {
  const tested = distinct(extensions.flatMap(testCurves).flat(), "test_corpus");
  return `Tokens learned in this run. Text: ${creditOf("corpora", corpus, tested)}`;
}

/** Ask for a language, or for all the tests. The default is the reader's, if it was extended. */
function askLanguage(view, extensions) {
  const asked = splitList(view.get("lang") ?? "")
    .map(languageNamed)
    .filter(Boolean);
  const found = asked.map(({ texts }) =>
    extensions.find((row) => row.language === texts[row.corpus]),
  );
  const options = [...new Map(extensions.map((row) => [row.language, nameOf(row)]))].sort((a, b) =>
    a[1].localeCompare(b[1], "en"),
  );
  const tested = extensions.filter((row) => testCurves(row).length);
  if (tested.length) options.unshift([ALL_TESTS, "All tested languages"]);
  const language = view.menu("extended", "Tokens added for", options, [
    ...found.filter(Boolean).map((row) => row.language),
    tested.length > 1 ? ALL_TESTS : (tested[0] ?? extensions[0]).language,
  ]);
  const lacking = asked.filter((_, index) => !found[index]).map(({ label }) => label);
  if (lacking.length && view.get("extended") === undefined)
    view.warn(
      `This run added no tokens for ${listed(lacking)}. List it under “extensions” in the config.`,
    );
  return language;
}

/** Show the change in the premium in every test on another corpus. */
function everyTest(view, corpus, extensions) {
  const unsorted = extensions.flatMap((row) =>
    testCurves(row).map((curve) => ({
      ...curve.at(-1),
      name: nameOf(row),
      change: changeIn(curve, "premium"),
    })),
  );
  const tests = sorted(unsorted, (test) => test.change);
  const hasSeveral = (test) => testCurves(test).length > 1;
  const items = tests.map((test) => ({
    label: `${test.name} on ${tokenizerTitle(test.tokenizer)}${hasSeveral(test) ? `, ${kindOf(test.test_corpus)}` : ""}`,
    x: test.change,
    text: signed(test.change),
    colour: style(test.tokenizer).colour,
  }));
  const untested = distinct(extensions, "language").length - distinct(tests, "language").length;
  return {
    title: `In ${plural(tests.length, "test")} on other corpora, added tokens change a language's premium by ${formatSpread(tests, "change", signed)}`,
    showing: `The tokens were learned from ${corpusName(corpus)}, and tested on ${listed(distinct(tests, "test_corpus").map(corpusName))}.${untested ? ` Another ${plural(untested, "language")} got tokens, but had no other corpus to test them on.` : ""}`,
    plot: bars(view, items, { title: "Change in the premium", tickformat: ".0%" }),
    table: tableOf(extensions.filter((row) => testCurves(row).length)),
    data: tests,
    source: sourceOf(corpus, extensions),
  };
}

/** Show one language's premium as tokens are added, on each text that it was measured on. */
function oneLanguage(view, corpus, all, chosen) {
  const tests = testCurves(chosen);
  const leading = tests[0] ?? curveOf(chosen);
  const [heldOutColour, testColour] = [seriesStyle(1).colour, seriesStyle(2).colour];
  const half = leading[0].premium / 2;
  const series = [
    line(`rest of ${kindOf(corpus)}`, curveOf(chosen), { colour: heldOutColour, strong: true }),
    ...tests.map((curve) =>
      line(kindOf(curve[0].test_corpus), curve, {
        colour: testColour,
        strong: true,
      }),
    ),
    {
      name: `half of ${times(leading[0].premium)}`,
      colour: tests.length ? testColour : heldOutColour,
      dash: "dot",
      points: [0, chosen.merges].map((x) => ({
        x,
        y: half,
        tip: [`Half of ${nameOf(chosen)}'s premium: ${times(half)}`],
      })),
    },
  ];
  const end = chosen.ran_out
    ? `Training ran out after ${plural(chosen.merges, "token")} for ${nameOf(chosen)}: no other pair occurs twice in its ${number(chosen.training_bytes)} bytes of text.`
    : "";
  const others = tests.map(([{ test_corpus }]) => test_corpus);
  const showing = [
    `The tokens are learned from ${plural(chosen.training_units, "passage")} of ${corpusName(corpus)}, and added to ${tokenizerName(chosen.tokenizer)}. They are measured on ${number(chosen.held_out_units)} other passages of it.`,
    tests.length && `They are also tested on ${listed(others.map(corpusName))}.`,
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
      title: `Tokens relative to ${chosen.reference_name}`,
      ticksuffix: "×",
    }),
    table: tableOf(all),
    data: [
      ...all.flatMap(curveOf).map((row) => ({ ...row, test_corpus: "" })),
      ...all.flatMap(testCurves).flat(),
    ],
    source: sourceOf(corpus, all),
  };
}

/** Show what added tokens save, in all the tests or for one language. */
function addedTokens(view) {
  const corpus = view.menu(
    "learned-from",
    "Learned from",
    settings.sections.extensions.corpora.map((id) => [id, corpusName(id)]),
    undefined,
    { also: { extended: null } },
  );
  const extensions = sorted(rows("extension_summary", { corpus }), (row) => -row.premium_before);
  const language = askLanguage(view, extensions);
  if (language === ALL_TESTS) return everyTest(view, corpus, extensions);
  const candidates = extensions.filter((row) => row.language === language);
  const tokenizer = view.tokenizer(distinct(candidates, "tokenizer"));
  const all = extensions.filter((row) => row.tokenizer === tokenizer);
  const chosen = all.find((row) => row.language === language);
  return oneLanguage(view, corpus, all, chosen);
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
  if (!shown.length) return { title: `No limit could be measured on ${tokenizerTitle(tokenizer)}` };
  const lowest = `no added tokens can take the premium of ${nameOf(shown[0])} below ${times(shown[0].floor_premium)}`;
  return {
    title: splitAtMarks.length
      ? `${tokenizerTitle(tokenizer)} splits the words of ${plural(splitAtMarks.length, "text")} at marks such as vowel signs, so ${lowest}`
      : `On ${tokenizerTitle(tokenizer)}, ${lowest}`,
    showing: `A tokenizer splits text into words first, and each word takes at least one token. These are the highest such limits among ${plural(all.length, "text")} on ${tokenizerName(tokenizer)}.${splitAtMarks.length ? " Texts that are split inside their words come first." : ""}`,
    table: {
      header: [
        "Language",
        "Lowest possible premium",
        "Tokens today",
        "Fewest possible tokens",
        "Splits inside words",
      ],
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

export default { halving: addedTokens, floor: lowerBounds };
