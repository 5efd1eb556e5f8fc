// The figures on one data set: its formats on every tokenizer, and as text.

import { byRow, joinLines, legend } from "almanac/charts";
import { distinct, groups, rows, settings, sorted } from "almanac/data";
import { marked } from "almanac/marks";
import { creditOf, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import {
  FIDELITY_KEY,
  PATTERNS,
  RATIO,
  cheapestExact,
  datasetName,
  formatsOf,
  ratio,
  record,
  unrankedNote,
} from "almanac/sections/formats/cells";
import { element, escape, listed, number, plural } from "almanac/text";

const askDataset = (view) =>
  view.menu(
    "dataset",
    "Data set",
    settings.sections.formats.datasets.map(({ id, name, title }) => [
      id,
      title ? `${name} (${title})` : name,
    ]),
    settings.sections.formats.first,
    { also: { records: null } },
  );

/** Plot a bar for each format on one tokenizer, and over it a marker for every tokenizer. */
function formatsChart(view, tokenizer, counts) {
  const chosen = counts.filter((row) => row.tokenizer === tokenizer);
  const formats = distinct([...chosen, ...counts], "format");
  const place = (row) => formats.indexOf(row.format);
  const { colour } = style(tokenizer);
  const barTrace = {
    type: "bar",
    orientation: "h",
    x: chosen.map((row) => row.tokens),
    y: chosen.map(place),
    width: 0.8,
    opacity: 0.3,
    marker: {
      color: colour,
      line: { color: colour, width: 1 },
      pattern: { shape: chosen.map((row) => PATTERNS[row.fidelity]), size: 6 },
    },
    hoverinfo: "skip",
    showlegend: false,
  };
  const byTokenizer = groups(counts, "tokenizer");
  const drawn = settings.tokenizers.map(({ id }) => id).filter((id) => byTokenizer.has(id));
  const names = drawn.map((id) =>
    marked(tokenizerTitle(id), { estimate: byTokenizer.get(id)[0].estimate }),
  );
  const markers = drawn.map((id, index) => ({
    type: "scatter",
    mode: "markers",
    name: escape(names[index]),
    x: byTokenizer.get(id).map((row) => row.tokens),
    // Many tokenizers give nearly the same count, so each gets its own height within the row.
    y: byTokenizer.get(id).map((row) => place(row) + 0.7 * ((index + 0.5) / drawn.length - 0.5)),
    marker: { color: style(id).colour, symbol: style(id).symbol, size: view.narrow ? 6 : 8 },
    hovertext: byTokenizer
      .get(id)
      .map((row) =>
        joinLines([
          `${spoken(row.format)} on ${tokenizerName(id)}`,
          `${plural(row.tokens, "token")}, ${ratio(row)} its compact JSON`,
        ]),
      ),
    hoverinfo: "text",
  }));
  const labels = formats.map((format) => {
    const row = chosen.find((each) => each.format === format);
    return row ? `${spoken(format)}: ${ratio(row)}` : spoken(format);
  });
  return byRow(view, labels, [barTrace, ...markers], {
    x: { title: "Tokens", rangemode: "tozero" },
    step: Math.min(44, 22 + 2 * drawn.length),
    ...legend(view, names),
  });
}

/** Show a data set's tokens in each format and on every tokenizer, at one size. */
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
  const all = sorted(rows("formats", { dataset, records }), (cell) =>
    cell.ranked ? cell.tokens : Infinity,
  );
  const cells = all.filter((cell) => cell.tokenizer === tokenizer);
  const drawn = all.filter((cell) => cell.ranked);
  const lossyTokenizers = distinct(
    all.filter((cell) => !cell.ranked && cell.tokenizer !== tokenizer),
    "tokenizer",
  );
  const costOf = (format, on = tokenizer) =>
    rows("format_costs", { dataset, tokenizer: on, format })[0];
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
  const size = `${plural(records, "record")} of ${datasetName(dataset)}`;
  const showing = [
    `Counted on ${tokenizerName(tokenizer)}.`,
    records === sizes.at(-1) && settings.sections.formats.otherWinners[tokenizer]?.[dataset],
    lossyTokenizers.length &&
      `A marker is missing where a tokenizer loses some of the text: ${listed(lossyTokenizers.map(tokenizerTitle))}.`,
  ];
  return {
    title: !best
      ? `No exact format can be ranked for ${size} on ${tokenizerTitle(tokenizer)}`
      : best[RATIO] < 1
        ? `For ${size}, the cheapest exact format on ${tokenizerTitle(tokenizer)} is ${spoken(best.format)}, at ${ratio(best)} the tokens of compact JSON`
        : `For ${size}, no exact format costs less than compact JSON on ${tokenizerTitle(tokenizer)}`,
    showing: showing.filter(Boolean).join(" ") + unrankedNote(cells, tokenizer),
    legend: `The bars and ratios are for ${tokenizerTitle(tokenizer)}, and each marker is a tokenizer. ${FIDELITY_KEY}`,
    source: creditOf("records", dataset),
    plot: drawn.length ? formatsChart(view, tokenizer, drawn) : undefined,
    table: {
      header: [
        "Format",
        { text: "Tokens", note: `on ${tokenizerTitle(tokenizer)}` },
        "Overhead in tokens",
        "Tokens per record",
        "Read back",
        "What it loses",
      ],
      rows: body,
      text: [4, 5],
    },
    data: all.map((cell) => {
      const { fixed_tokens, tokens_per_record } = costOf(cell.format, cell.tokenizer) ?? {};
      return { ...record(cell), fixed_tokens, tokens_per_record };
    }),
  };
}

/** Show the start of a data set in two formats, side by side. */
export function renderings(view) {
  const dataset = askDataset(view);
  const formats = [
    view.menu("left", "Format", formatsOf("renderings"), "json_compact"),
    view.menu("right", "Compared with", formatsOf("renderings"), "toon"),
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
    title: `${plural(records, "record")} of ${datasetName(dataset)}: ${sides.map(({ format, count }) => `${count} as ${spoken(format)}`).join(", and ")}`,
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
