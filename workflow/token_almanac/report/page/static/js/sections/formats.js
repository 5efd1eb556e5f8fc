// The Formats section: what the same records cost in JSON, YAML, CSV and other formats.
//
// The figures that compare data sets or languages are here. Those on one are in formats/dataset.js.

import { bars } from "almanac/charts";
import { distinct, groups, most, rows, settings, sorted } from "almanac/data";
import { endsOf, marked, span } from "almanac/marks";
import { creditOf, languageOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import {
  PATTERNS,
  RATIO,
  atLargest,
  cheapestExact,
  formatsOf,
  ratio,
  record,
  unrankedNote,
  withoutLoss,
} from "almanac/sections/formats/cells";
import { bySize, ranking, renderings } from "almanac/sections/formats/dataset";
import { number, plural, times } from "almanac/text";

function winnersHeading(cheapest, sets, tokenizerLabel) {
  const [format, wins] =
    most(groups(cheapest, "format"), ([, formatWins]) => formatWins.length) ?? [];
  if (!format) return { title: `No exact format can be ranked on ${tokenizerLabel}` };
  return {
    title: `On ${tokenizerLabel}, the cheapest exact format takes ${span(cheapest, RATIO, times)} the tokens of compact JSON, over ${plural(cheapest.length, "data set")}`,
    more: `It is ${marked(spoken(format), wins)} for ${wins.length} of ${sets}.`,
  };
}

function formatHeading(format, cells, tokenizer) {
  const [name, tokenizerLabel] = [spoken(format), tokenizerTitle(tokenizer)];
  if (!cells.length)
    return {
      title: `On ${tokenizerLabel}, ${name} can't be ranked for any data set that it holds without loss`,
    };
  const [low, high] = endsOf(cells, RATIO);
  return {
    title: `On ${tokenizerLabel}, ${name} takes ${span(cells, RATIO, times)} the tokens of compact JSON, over ${plural(cells.length, "data set")}`,
    more: `${low === high ? "" : `The lowest is for ${low.dataset}, and the highest for ${high.dataset}. `}${settings.sections.formats.reversals[tokenizer][format]}`,
  };
}

/** Show every format on every data set. */
function everyFormat(view) {
  const focus = view.menu("focus", "Format", [
    ["", "The cheapest exact one"],
    ...formatsOf("formats"),
  ]);
  const tokenizer = view.tokenizer();
  const columns = atLargest(tokenizer);
  const winners = columns.map(cheapestExact).filter(Boolean);
  const { title, more = "" } = focus
    ? formatHeading(focus, withoutLoss(columns, focus), tokenizer)
    : winnersHeading(winners, columns.length, tokenizerTitle(tokenizer));
  const cell = (row) =>
    row ? { text: times(row[RATIO]), heat: row[RATIO], row, strong: winners.includes(row) } : "–";
  function range(format) {
    const ends = endsOf(withoutLoss(columns, format), RATIO).filter(Boolean);
    const text = [...new Set(ends.map((row) => times(row[RATIO])))].join("\u00A0to\u00A0");
    return { text: text || "–", row: ends };
  }
  return {
    title,
    showing:
      `Tokens over compact JSON's on ${tokenizerName(tokenizer)}. The cheapest exact format is in bold. ${more}`.trim(),
    table: {
      kind: "formats",
      header: [
        "Format",
        "Range",
        ...columns.map(([first]) => ({
          text: first.dataset,
          note: plural(first.records, "record"),
        })),
      ],
      rows: formatsOf("formats").map(([id, label]) => [
        { text: label, strong: id === focus },
        range(id),
        ...columns.map((cells) => cell(cells.find((each) => each.format === id))),
      ]),
    },
    data: columns.flat().map(record),
  };
}

/** Show what one format costs for the same messages in each language. */
function inLanguages(view) {
  const corpora = new Map(settings.sections.formats.messages);
  const dataset = view.menu(
    "messages",
    "Messages",
    [...corpora].map(([name, corpus]) => [name, `${name} (from ${corpus})`]),
  );
  const format = view.menu("format", "Format", formatsOf("format_languages"), "json_escaped");
  const tokenizer = view.tokenizer();
  const all = rows("format_languages", { dataset, tokenizer });
  if (!all.length) return { title: `${tokenizerTitle(tokenizer)} didn't count these messages` };
  const nameOf = (row) => languageOf(corpora.get(dataset), row.language)?.label ?? row.name;
  const cells = sorted(
    all.filter((cell) => cell.format === format),
    (cell) => -cell[RATIO],
  );
  const contenders = cells.filter((cell) => cell.ranked);
  const items = contenders.map((cell) => ({
    label: nameOf(cell),
    x: cell[RATIO],
    text: ratio(cell),
    colour: style(tokenizer).colour,
    pattern: PATTERNS[cell.fidelity],
  }));
  const formats = distinct(all, "format");
  const cell = (row) => (row ? { text: number(row.tokens), heat: row[RATIO], row } : "–");
  return {
    title: contenders.length
      ? `On ${tokenizerTitle(tokenizer)}, ${spoken(format)} takes ${span(contenders, RATIO, times)} the tokens of compact JSON, and the most in ${nameOf(contenders[0])}`
      : `${spoken(format)} can't be ranked on ${tokenizerTitle(tokenizer)}`,
    showing: `${plural(all[0].records, "message")} on ${tokenizerName(tokenizer)}. Solid bars are exact.${unrankedNote(cells, tokenizer)}`,
    source: creditOf("corpora", corpora.get(dataset)),
    plot: items.length
      ? bars(view, items, { title: "Tokens over compact JSON's", ticksuffix: "×" })
      : undefined,
    table: {
      header: ["Tokens", ...formats.map(spoken)],
      rows: [...groups(all, "language").values()].map((sameLanguage) => [
        nameOf(sameLanguage[0]),
        ...formats.map((id) => cell(sameLanguage.find((each) => each.format === id))),
      ]),
    },
    data: all.map(record),
  };
}

export default {
  "format-ranking": ranking,
  "format-sizes": bySize,
  "format-table": everyFormat,
  renderings,
  "format-languages": inLanguages,
};
