// What records cost in each format.

import { bars, lines, multiple, plain, seriesStyle } from "almanac/charts";
import { distinct, groups, least, most, rows, settings, sorted } from "almanac/data";
import { languageOf } from "almanac/languages";
import { marked, marksOf } from "almanac/marks";
import { creditOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { endsOf, span } from "almanac/sections/ranges";
import { tableElement } from "almanac/tables";
import { element, folded, listed, number, plural, times } from "almanac/text";

const RATIO = "ratio_to_compact_json";
const PATTERNS = { exact: "", untyped: "/", lossy: "." };
const DASHES = { exact: "solid", untyped: "dash", lossy: "dot" };

const askDataset = (view) =>
  view.menu(
    "dataset",
    "Data",
    settings.sections.formats.datasets,
    settings.sections.formats.first,
    { also: { records: null } },
  );
const formatsOf = (table) =>
  distinct(rows(table), "format")
    .sort()
    .map((id) => [id, spoken(id)]);
const ratio = (row) => marked(times(row[RATIO]), row);
const record = ({ dataset, records, format, tokenizer, tokens, fidelity, ...row }) => ({
  dataset,
  ...(row.language && { language: row.language }),
  records,
  format,
  tokenizer,
  tokens,
  [RATIO]: row[RATIO],
  fidelity,
  marks: marksOf({ fidelity, ...row }),
});
// A format that only ties with compact JSON is no reason to leave it.
const cheapestExact = (cells) =>
  least(
    cells.filter((cell) => cell.ranked && cell.fidelity === "exact"),
    (cell) => cell.tokens - (cell.format === "json_compact") / 2,
  );

/** Each data set's rows at its largest size. */
const atLargest = (tokenizer) =>
  settings.sections.formats.datasets
    .map(([dataset]) => rows("formats", { dataset, tokenizer }))
    .filter((cells) => cells.length)
    .map((cells) => groups(cells, "records").get(most(cells, (cell) => cell.records).records));
const withoutLoss = (columns, format) =>
  columns.flat().filter((row) => row.format === format && row.ranked && row.fidelity !== "lossy");

/** How far a data set's winner holds, over the other data sets and the current tokenizers. */
function reach(best, isLargest) {
  const { tokenizer, dataset, format } = best;
  const all = withoutLoss(atLargest(tokenizer), format).filter((row) => row.fidelity === "exact");
  return [
    all.length > 1 &&
      format !== "json_compact" &&
      `Over the ${all.length} data sets that it holds exactly, ${spoken(format)} takes ${span(all, RATIO, times)}.`,
    isLargest && settings.sections.formats.upsets[tokenizer]?.[dataset],
  ]
    .filter(Boolean)
    .map((sentence) => ` ${sentence}`)
    .join("");
}

function unranked(cells, tokenizer) {
  const lost = cells.filter((cell) => !cell.ranked);
  return lost.length
    ? ` Not drawn, because ${tokenizerTitle(tokenizer)} loses some of the text: ${marked(
        plural(lost.length, "rendering"),
        lost.map((cell) => ({ ...cell, fidelity: "", estimate: false })),
      )}.`
    : "";
}

function ranking(view) {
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
  const place = ({ format }) => cells.findIndex((cell) => cell.format === format) + 1 || Infinity;
  const body = sorted(rows("renderings", { dataset, records }), place).map(
    ({ format, fidelity, note }) => {
      const cell = cells.find((each) => each.format === format);
      const [cost] = rows("format_costs", { dataset, tokenizer, format });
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
    showing: `Tokens on ${tokenizerName(tokenizer)}, with the ratio to compact JSON. Solid bars are exact.${best ? reach(best, records === sizes.at(-1)) : ""}${unranked(cells, tokenizer)}`,
    source: creditOf("records", dataset),
    plot: items.length ? bars(view, items, { title: "Tokens" }) : undefined,
    table: {
      header: ["Format", "Tokens", "Fixed", "Per record", "Fidelity", "What it loses"],
      rows: body,
      text: [4, 5],
    },
    data: cells.map(record),
  };
}

function bySize(view) {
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
  const swaps = sorted(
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
    showing: `Counted on ${tokenizerName(tokenizer)}. Solid lines are exact at the largest size, dashed ones untyped and dotted ones lossy.${unranked(cells, tokenizer)}`,
    source: creditOf("records", dataset),
    plot: lines(
      view,
      series,
      { title: "Records (log scale)", tickvals, ticktext: tickvals.map(plain) },
      { title: "Tokens over compact JSON's", log: true, format: multiple },
    ),
    detail: swaps.length
      ? [
          folded(
            `Where two formats change places (${swaps.length})`,
            tableElement({
              header: ["Between records", "Cheaper before", "Cheaper after"],
              rows: swaps,
              text: [1, 2],
            }),
          ),
        ]
      : [],
    data: cells.map(record),
  };
}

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

function everyFormat(view) {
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

function renderings(view) {
  const dataset = askDataset(view);
  const formats = [
    view.menu("left", "Format", formatsOf("renderings"), "json_compact"),
    view.menu("right", "Beside", formatsOf("renderings"), "toon"),
  ];
  const tokenizer = view.tokenizer();
  const records = rows("renderings", { dataset }).find((row) => row.excerpt)?.records;
  if (!records) return { title: `${dataset} is private, so the run holds only its counts` };
  const sides = formats.map((format) => {
    const [made] = rows("renderings", { dataset, records, format });
    const [cell] = rows("formats", { dataset, records, format, tokenizer });
    const text = made?.fidelity
      ? made.excerpt + ([...made.excerpt].length < made.chars ? " …" : "")
      : (made?.note ?? "");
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
    data: cells.map(record),
  };
}

export default {
  "format-ranking": ranking,
  "format-sizes": bySize,
  "format-table": everyFormat,
  renderings,
  "format-languages": inLanguages,
};
