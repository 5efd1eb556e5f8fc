// The figures on one data set: its formats ranked, at each size, and as text.

import { bars, plainTick, ratioTick, seriesStyle } from "almanac/charts";
import { distinct, groups, rows, settings, sorted } from "almanac/data";
import { lines } from "almanac/line-charts";
import { marked, span } from "almanac/marks";
import { creditOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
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
import { tableElement } from "almanac/tables";
import { element, folded, listed, number, plural, times } from "almanac/text";

const DASHES = { exact: "solid", untyped: "dash", lossy: "dot" };

const askDataset = (view) =>
  view.menu(
    "dataset",
    "Data",
    settings.sections.formats.datasets,
    settings.sections.formats.first,
    { also: { records: null } },
  );

/** Say whether a data set's cheapest format also wins on other data sets and tokenizers. */
function winnerCaveats(best, isLargest) {
  const { tokenizer, dataset, format } = best;
  const all = withoutLoss(atLargest(tokenizer), format).filter((row) => row.fidelity === "exact");
  return [
    all.length > 1 &&
      format !== "json_compact" &&
      `Over the ${all.length} data sets that it holds exactly, ${spoken(format)} takes ${span(all, RATIO, times)}.`,
    isLargest && settings.sections.formats.otherWinners[tokenizer]?.[dataset],
  ]
    .filter(Boolean)
    .map((sentence) => ` ${sentence}`)
    .join("");
}

/** Show a data set's tokens in each format, at one size. */
export function ranking(view) {
  const dataset = askDataset(view);
  const sizes = distinct(rows("renderings", { dataset }), "records");
  const records = Number(
    view.menu(
      "records",
      "Records",
      sizes.map((size) => [size, number(size)]),
      sizes.at(-1),
    ),
  );
  const tokenizer = view.tokenizer();
  const cells = sorted(rows("formats", { dataset, tokenizer, records }), (cell) =>
    cell.ranked ? cell.tokens : Infinity,
  );
  const items = cells
    .filter((cell) => cell.ranked)
    .map((cell) => ({
      label: spoken(cell.format),
      x: cell.tokens,
      text: ratio(cell),
      colour: style(tokenizer).colour,
      pattern: PATTERNS[cell.fidelity],
    }));
  const costOf = (format) => rows("format_costs", { dataset, tokenizer, format })[0];
  const place = ({ format }) => cells.findIndex((cell) => cell.format === format) + 1 || Infinity;
  const body = sorted(rows("renderings", { dataset, records }), place).map(
    ({ format, fidelity, note }) => {
      const cell = cells.find((each) => each.format === format);
      const cost = costOf(format);
      return [
        spoken(format),
        { text: number(cell?.tokens), row: cell },
        { text: number(cost?.fixed_tokens), row: cost },
        { text: number(cost?.tokens_per_record, 1), row: cost },
        fidelity || "can't hold it",
        note,
      ];
    },
  );
  const best = cheapestExact(cells);
  const size = `${plural(records, "record")} of ${dataset}`;
  return {
    title: !best
      ? `No exact format can be ranked for ${size} on ${tokenizerTitle(tokenizer)}`
      : best[RATIO] < 1
        ? `For ${size}, the cheapest exact format on ${tokenizerTitle(tokenizer)} is ${spoken(best.format)}, at ${ratio(best)} compact JSON`
        : `For ${size}, no exact format costs less than compact JSON on ${tokenizerTitle(tokenizer)}`,
    showing: `Tokens on ${tokenizerName(tokenizer)}, with the ratio to compact JSON. Solid bars are exact.${best ? winnerCaveats(best, records === sizes.at(-1)) : ""}${unrankedNote(cells, tokenizer)}`,
    source: creditOf("records", dataset),
    plot: items.length ? bars(view, items, { title: "Tokens" }) : undefined,
    table: {
      header: ["Format", "Tokens", "Fixed", "Per record", "Fidelity", "What it loses"],
      rows: body,
      text: [4, 5],
    },
    data: cells.map((cell) => {
      const { fixed_tokens, tokens_per_record } = costOf(cell.format) ?? {};
      return { ...record(cell), fixed_tokens, tokens_per_record };
    }),
  };
}

/** Show how each format's ratio to compact JSON changes with the number of records. */
export function bySize(view) {
  const dataset = askDataset(view);
  const tokenizer = view.tokenizer();
  const cells = rows("formats", { dataset, tokenizer });
  const order = formatsOf("formats").map(([id]) => id);
  const series = [
    ...groups(
      cells.filter((cell) => cell.ranked),
      "format",
    ),
  ].map(([name, points]) => ({
    name: marked(spoken(name), points.at(-1)),
    ...seriesStyle(order.indexOf(name)),
    dash: DASHES[points.at(-1).fidelity],
    strong: name === "json_compact",
    points: points.map((point) => ({
      x: point.records,
      y: point[RATIO],
      tip: [
        `${spoken(name)}, ${plural(point.records, "record")}`,
        marked(plural(point.tokens, "token"), point),
      ],
    })),
  }));
  const tickvals = sorted(distinct(cells, "records"), Number);
  const ends = [...new Set([tickvals[0], tickvals.at(-1)])]
    .map((size) => cheapestExact(cells.filter((cell) => cell.records === size)))
    .filter(Boolean);
  const named = (format, records) => ({
    text: spoken(format),
    row: cells.find((cell) => cell.format === format && cell.records === records),
  });
  const crossovers = sorted(
    rows("format_crossovers", { dataset, tokenizer }),
    (row) => row.records_below,
  ).map((row) => [
    `${row.records_below} and ${row.records_above}`,
    { ...named(row.cheaper_below, row.records_below), note: row.tied_below && "(a tie)" },
    named(row.cheaper_above, row.records_above),
  ]);
  return {
    title: ends.length
      ? `The cheapest exact format for ${dataset} is ${listed(ends.map((cell) => `${marked(spoken(cell.format), cell)} at ${plural(cell.records, "record")}`))}`
      : `No exact format can be ranked for ${dataset}`,
    showing: `Counted on ${tokenizerName(tokenizer)}. Solid lines are exact at the largest size, dashed ones untyped and dotted ones lossy.${unrankedNote(cells, tokenizer)}`,
    source: creditOf("records", dataset),
    plot: lines(
      view,
      series,
      { title: "Records (log scale)", tickvals, ticktext: tickvals.map(plainTick) },
      { title: "Tokens over compact JSON's", log: true, format: ratioTick },
    ),
    detail: crossovers.length
      ? [
          folded(
            `Where two formats change places (${crossovers.length})`,
            tableElement({
              header: ["Between records", "Cheaper before", "Cheaper after"],
              rows: crossovers,
              text: [1, 2],
            }),
          ),
        ]
      : [],
    data: cells.map(record),
  };
}

/** Show the start of a data set in two formats, side by side. */
export function renderings(view) {
  const dataset = askDataset(view);
  const formats = [
    view.menu("left", "Format", formatsOf("renderings"), "json_compact"),
    view.menu("right", "Beside", formatsOf("renderings"), "toon"),
  ];
  const tokenizer = view.tokenizer();
  const records = rows("renderings", { dataset }).find((row) => row.excerpt)?.records;
  if (!records) return { title: `${dataset} is private, so the run holds only its counts` };
  const sides = formats.map((format) => {
    const [rendering] = rows("renderings", { dataset, records, format });
    const [cell] = rows("formats", { dataset, records, format, tokenizer });
    const text = rendering?.fidelity
      ? rendering.excerpt + ([...rendering.excerpt].length < rendering.chars ? " …" : "")
      : (rendering?.note ?? "");
    return {
      format,
      cell,
      text,
      count: cell ? marked(plural(cell.tokens, "token"), cell) : "no count",
    };
  });
  return {
    title: `${plural(records, "record")} of ${dataset}: ${sides.map(({ format, count }) => `${count} as ${spoken(format)}`).join(", and ")}`,
    showing: `Counted on ${tokenizerName(tokenizer)}.`,
    source: creditOf("records", dataset),
    body: [
      element(
        "div",
        { class: "columns" },
        ...sides.map(({ format, count, text }) =>
          element(
            "div",
            {},
            element("h5", {}, `${spoken(format)} `, element("small", {}, `· ${count}`)),
            element("pre", {}, text),
          ),
        ),
      ),
    ],
    data: sides.map(({ format, cell, text }) => ({
      ...(cell ? record(cell) : { dataset, records, format }),
      excerpt: text,
    })),
  };
}
