// Every format on every data set.

import { groups, most, settings } from "almanac/data";
import { marked } from "almanac/marks";
import { spoken, tokenizerName, tokenizerTitle } from "almanac/names";
import {
  RATIO,
  atLargest,
  cheapestExact,
  formatsOf,
  record,
  withoutLoss,
} from "almanac/sections/formats/cells";
import { endsOf, span } from "almanac/sections/ranges";
import { plural, times } from "almanac/text";

function ofWinners(winners, sets, on) {
  const [format, wins] = most(groups(winners, "format"), ([, own]) => own.length) ?? [];
  if (!format) return { title: `No exact format can be ranked on ${on}` };
  return {
    title: `On ${on}, the cheapest exact format takes ${span(winners, RATIO, times)} the tokens of compact JSON, over ${plural(winners.length, "data set")}`,
    more: `It is ${marked(spoken(format), wins)} for ${wins.length} of ${sets}.`,
  };
}

function ofFormat(format, cells, tokenizer) {
  const [name, on] = [spoken(format), tokenizerTitle(tokenizer)];
  if (!cells.length)
    return {
      title: `On ${on}, ${name} can't be ranked for any data set that it holds without loss`,
    };
  const [low, high] = endsOf(cells, RATIO);
  return {
    title: `On ${on}, ${name} takes ${span(cells, RATIO, times)} the tokens of compact JSON, over ${plural(cells.length, "data set")}`,
    more: `${low === high ? "" : `The lowest is for ${low.dataset}, and the highest for ${high.dataset}. `}${settings.sections.formats.reversals[tokenizer][format]}`,
  };
}

export function everyFormat(view) {
  const focus = view.menu("focus", "Format", [
    ["", "The cheapest exact one"],
    ...formatsOf("formats"),
  ]);
  const tokenizer = view.tokenizer();
  const columns = atLargest(tokenizer);
  const winners = columns.map(cheapestExact).filter(Boolean);
  const { title, more = "" } = focus
    ? ofFormat(focus, withoutLoss(columns, focus), tokenizer)
    : ofWinners(winners, columns.length, tokenizerTitle(tokenizer));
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
