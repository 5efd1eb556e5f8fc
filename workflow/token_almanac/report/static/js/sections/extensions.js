// A language's premium as tokens are added to a real vocabulary for it.

import { splitList } from "almanac/address";
import { lines, multiple, seriesStyle } from "almanac/charts";
import { distinct, rows, settings, sorted } from "almanac/data";
import { languageOf } from "almanac/languages";
import { corpusName, tokenizerName, tokenizerTitle } from "almanac/names";
import { identify } from "almanac/search";
import { fromZero } from "almanac/sections/extensions/axis";
import { listed, number, plural, signed, times } from "almanac/text";

const curveOf = ({ tokenizer, corpus, language }) =>
  rows("extensions", { tokenizer, corpus, language });
const nameOf = (row) => languageOf(row.corpus, row.language)?.label ?? row.name;

function answer(row) {
  const [whose, added] = [
    `${nameOf(row)}'s premium on ${tokenizerTitle(row.tokenizer)}`,
    (count) => plural(count, "new token"),
  ];
  const halved = curveOf(row).find(({ merges }) => merges === row.merges_to_halve);
  if (halved)
    return `${added(halved.merges)} would halve ${whose}, from ${times(row.premium_before)} to ${times(halved.premium)}`;
  if (!row.merges)
    return `The text is too short to learn a token from, so ${whose} stays at ${times(row.premium_before)}`;
  return `${added(row.merges)} would take ${whose} from ${times(row.premium_before)} to ${times(row.premium_after)}, which is short of half`;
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
  const series = [...all.filter((row) => row !== chosen), chosen].map((row) => ({
    name: nameOf(row),
    strong: row === chosen,
    colour: row === chosen ? seriesStyle(1).colour : view.faint,
    points: curveOf(row).map(({ merges, premium }) => ({
      x: merges,
      y: premium,
      tip: [nameOf(row), `${plural(merges, "new token")}: ${times(premium)}`],
    })),
  }));
  const half = chosen.premium_before / 2;
  const ends = [0, Math.max(...all.map(({ merges }) => merges))].map((x) => ({
    x,
    y: half,
    tip: [`Half of ${nameOf(chosen)}'s premium: ${times(half)}`],
  }));
  const change = (row) =>
    curveOf(row).at(-1).reference_tokens / curveOf(row)[0].reference_tokens - 1;
  const end = chosen.ran_out
    ? `The text ran out after ${plural(chosen.merges, "token")} for ${nameOf(chosen)}, at ${times(chosen.premium_after)}: it has only ${number(chosen.training_bytes)} bytes to learn from.`
    : "";
  return {
    title: answer(chosen),
    showing: `Premium over ${chosen.reference_name} on ${plural(chosen.held_out_units, "held-out unit")} of ${corpusName(corpus)}, as tokens learned from ${plural(chosen.training_units, "other unit")} are added to ${tokenizerName(tokenizer)}.${chosen.merges_to_halve && end ? ` ${end}` : ""}`,
    warnings: [!chosen.merges_to_halve && end],
    plot: lines(
      view,
      ...fromZero(
        [
          ...series,
          {
            name: `half of ${times(chosen.premium_before)}`,
            colour: seriesStyle(1).colour,
            dash: "dot",
            points: ends,
          },
        ],
        "Tokens added (log scale)",
      ),
      { title: "Premium (log scale)", log: true, format: multiple },
    ),
    table: {
      header: [
        "Language",
        "Premium today",
        "Tokens to halve it",
        "Tokens learned",
        "Premium then",
        `Tokens of ${chosen.reference_name}`,
        "End",
      ],
      rows: all.map((row) => [
        nameOf(row),
        times(row.premium_before),
        row.merges_to_halve ? number(row.merges_to_halve) : "not reached",
        number(row.merges),
        times(row.premium_after),
        change(row) ? signed(change(row), 1) : "unchanged",
        row.ran_out ? "text ran out" : "at the budget",
      ]),
    },
    data: all.flatMap(curveOf),
  };
}

export default { halving };
