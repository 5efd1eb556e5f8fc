// The same messages in each language and format.

import { bars } from "almanac/charts";
import { distinct, groups, rows, settings, sorted } from "almanac/data";
import { languageOf } from "almanac/languages";
import { creditOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import {
  PATTERNS,
  RATIO,
  formatsOf,
  ratio,
  record,
  unranked,
} from "almanac/sections/formats/cells";
import { span } from "almanac/sections/ranges";
import { number, plural, times } from "almanac/text";

export function inLanguages(view) {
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
    showing: `${plural(all[0].records, "message")} on ${tokenizerName(tokenizer)}. Solid bars are exact.${unranked(cells, tokenizer)}`,
    source: creditOf("corpora", corpora.get(dataset)),
    plot: items.length
      ? bars(view, items, { title: "Tokens over compact JSON's", ticksuffix: "×" })
      : undefined,
    table: {
      header: ["Tokens", ...formats.map(spoken)],
      rows: [...groups(all, "language").values()].map((own) => [
        nameOf(own[0]),
        ...formats.map((id) => cell(own.find((each) => each.format === id))),
      ]),
    },
    data: all.map(record),
  };
}
