// The figures below the planner: the price list, and sampling settings.

import { byRow } from "almanac/charts";
import { distinct, groups, rows, settings, sorted } from "almanac/data";
import { modelOf } from "almanac/names";
import { number, percent, plural } from "almanac/text";

export function prices() {
  const all = settings.models.flatMap(({ id }) =>
    sorted(rows("prices", { model: id }), (row) => row.above_tokens),
  );
  const price = (value) => (value === null ? "–" : String(value));
  return {
    title: `${plural(distinct(all, "model").length, "model")}, priced as of ${all[0].date}`,
    showing: "US dollars per million tokens, and the window in tokens.",
    table: {
      header: [
        "Model",
        "Input",
        "Cached read",
        "Cache write",
        "Output",
        "Window",
        "Input limit",
        "Sold by",
        "Tokenizer",
        "Notes",
      ],
      text: [7, 8, 9],
      kind: "prices noted",
      rows: all.map((row) => [
        {
          text: modelOf(row.model).label,
          note: row.above_tokens ? `over ${number(row.above_tokens)} input tokens` : row.model,
        },
        ...["input", "cache_read", "cache_write", "output"].map((tokenType) =>
          price(row[`${tokenType}_price`]),
        ),
        number(row.context_window),
        number(row.input_limit),
        row.provider,
        {
          text: row.tokenizer || (row.stand_in ? `guessed on ${row.stand_in}` : "not in this run"),
          row,
        },
        {
          text: "",
          note: row.above_tokens ? "" : [row.evidence, row.note].filter(Boolean).join(". "),
        },
      ]),
    },
    data: all,
  };
}

/** Show how temperature, top-k and top-p change one distribution. */
export function sampling(view) {
  const rules = sorted(groups(rows("sampling"), "rule").values(), ([first]) =>
    first.rule === "unchanged" ? -1 : first.probability,
  );
  const traces = [...groups(rules.flat(), "rank")].map(([rank, cells]) => ({
    type: "bar",
    orientation: "h",
    x: cells.map((cell) => cell.probability),
    y: cells.map((_, index) => index),
    text: cells.map((cell) =>
      cell.probability > (view.narrow ? 0.11 : 0.04) ? percent(cell.probability) : "",
    ),
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    textfont: { color: rank === 1 ? view.paper : view.ink },
    marker: { color: rank === 1 ? view.accent : view.rule, line: { color: view.paper, width: 2 } },
    hovertext: cells.map((cell) => `Token ${rank}: ${number(cell.probability, 3)}`),
    hoverinfo: "text",
  }));
  return {
    title: "Decoding rules change which token comes next, not what it costs",
    showing: "The chance of each candidate token under each rule, the likeliest first.",
    plot: byRow(
      view,
      rules.map(([first]) => first.rule),
      traces,
      {
        x: { title: "Probability", tickformat: ".0%", range: [0, 1], showgrid: false },
        barmode: "stack",
        step: 32,
      },
    ),
    data: rules.flat(),
  };
}
