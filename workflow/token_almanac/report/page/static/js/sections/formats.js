// The Formats section: what the same records cost in JSON, YAML, CSV and other formats.
//
// The figures that compare data sets or languages are here. Those on one are in formats/dataset.js.

import { bars } from "almanac/charts";
import { distinct, groups, most, rows, settings, sorted } from "almanac/data";
import { endsOf, marked } from "almanac/marks";
import {
  corpusName,
  creditOf,
  languageOf,
  spoken,
  style,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import {
  FIDELITY_KEY,
  PATTERNS,
  RATIO,
  atLargest,
  cheapestExact,
  datasetName,
  formatsOf,
  ratio,
  record,
  unrankedNote,
  withoutLoss,
} from "almanac/sections/formats/cells";
import { ranking, renderings } from "almanac/sections/formats/dataset";
import { formatSpread, median } from "almanac/sections/ranges";
import { number, plural, times } from "almanac/text";

const ratioSpread = (cells) => formatSpread(cells, RATIO, times, " the tokens of compact JSON");

function winnersHeading(cheapest, sets, tokenizerLabel) {
  const [format, wins] =
    most(groups(cheapest, "format"), ([, formatWins]) => formatWins.length) ?? [];
  if (!format) return { title: `No exact format can be ranked on ${tokenizerLabel}` };
  return {
    title: `On ${tokenizerLabel}, the cheapest exact format takes ${ratioSpread(cheapest)}, over ${plural(cheapest.length, "data set")}`,
    more: `No format wins more often than ${marked(spoken(format), wins)}, with ${wins.length} of ${sets}.`,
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
    title: `On ${tokenizerLabel}, ${name} takes ${ratioSpread(cells)}, over ${plural(cells.length, "data set")}`,
    more: `${low === high ? "" : `The lowest is for ${datasetName(low.dataset)}, and the highest for ${datasetName(high.dataset)}. `}${settings.sections.formats.reversals[tokenizer][format]}`,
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
  function summary(format) {
    const cells = withoutLoss(columns, format);
    if (!cells.length) return "–";
    const ends = new Set(endsOf(cells, RATIO).map((row) => times(row[RATIO])));
    return {
      text: times(median(cells.map((row) => row[RATIO]))),
      note: [
        ends.size > 1 && [...ends].join("\u00A0to\u00A0"),
        cells.length < columns.length && `on ${cells.length} of ${columns.length} data sets`,
      ]
        .filter(Boolean)
        .join(", "),
      row: cells,
    };
  }
  return {
    title,
    showing:
      `Tokens relative to compact JSON, on ${tokenizerName(tokenizer)}. The cheapest exact format is in bold. ${more}`.trim(),
    table: {
      kind: "formats",
      header: [
        "Format",
        "Median and range",
        ...columns.map(([first]) => ({
          text: datasetName(first.dataset),
          note: plural(first.records, "record"),
        })),
      ],
      rows: formatsOf("formats").map(([id, label]) => [
        { text: label, strong: id === focus },
        summary(id),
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
    "Text",
    [...corpora].map(([name, corpus]) => [name, `${name}, from ${corpusName(corpus)}`]),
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
  const notes = [
    `${plural(all[0].records, "record")} as ${spoken(format)}, counted on ${tokenizerName(tokenizer)}.`,
    format === "json_escaped" && "Escaped JSON writes é as \\u00e9.",
  ];
  const formats = distinct(all, "format");
  const cell = (row) => (row ? { text: number(row.tokens), heat: row[RATIO], row } : "–");
  return {
    title: contenders.length
      ? `On ${tokenizerTitle(tokenizer)}, ${spoken(format)} takes ${ratioSpread(contenders)}, and the most in ${nameOf(contenders[0])}`
      : `${spoken(format)} can't be ranked on ${tokenizerTitle(tokenizer)}`,
    showing: notes.filter(Boolean).join(" ") + unrankedNote(cells, tokenizer),
    legend: contenders.some((each) => each.fidelity !== "exact") ? FIDELITY_KEY : "",
    source: creditOf("corpora", corpora.get(dataset)),
    plot: items.length
      ? bars(view, items, { title: "Tokens relative to compact JSON", ticksuffix: "×" })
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
  "format-table": everyFormat,
  renderings,
  "format-languages": inLanguages,
};
