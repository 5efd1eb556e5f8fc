// The figures below the planner: the price list, and sampling settings.

import { byRow } from "almanac/charts";
import { groups, rows, settings, sorted } from "almanac/data";
import { priceNotes, rate } from "almanac/money";
import { missingNote, modelOf, successorNote } from "almanac/names";
import { tableElement } from "almanac/tables";
import { folded, number, percent, plural } from "almanac/text";

const HOUR = 3600;

/** Build the cell of one price, with what it will be after a coming change. */
function priceCell(row, kind) {
  const [now, next] = [row[`${kind}_price`], row[`next_${kind}_price`]];
  const changes = row.changes_on && next !== null && next !== now;
  return {
    text: now === null ? "–" : rate(now),
    note: changes && `${rate(next)} from ${row.changes_on}`,
  };
}

function cacheRulesCell({
  cache_read_price: price,
  cache_minimum: minimum,
  cache_lifetime: lifetime,
}) {
  if (price === null || lifetime === null) return "–";
  const duration =
    lifetime > HOUR ? plural(lifetime / HOUR, "hour") : plural(lifetime / 60, "minute");
  return {
    text: minimum === null ? "unknown" : number(minimum),
    note: `${minimum === null ? "assumed to last" : "lasts"} ${duration}`,
  };
}

function tokenizerCell(row) {
  const fallback = row.stand_in && `unknown; guessed on ${row.stand_in}`;
  return { text: row.tokenizer || fallback || "not in this run", row };
}

export function prices() {
  const all = settings.models.flatMap(({ id }) =>
    sorted(rows("prices", { model: id }), (row) => row.above_tokens),
  );
  const firstRows = all.filter((row) => !row.above_tokens);
  const notesOn = (row) => {
    const model = modelOf(row.model);
    const notes = [
      row.evidence && `Tokenizer: ${row.evidence}.`,
      row.note,
      row.missing_tokenizer && missingNote(model),
      successorNote(model),
      row.cache_read_price !== null &&
        row.cache_source &&
        `Source of the cache rules: ${row.cache_source}.`,
    ];
    return [model.label, notes.filter(Boolean).join(" ")];
  };
  return {
    title: `The prices of ${plural(firstRows.length, "model")} on ${all[0].date}`,
    showing:
      "Prices are in US dollars per million tokens. The context window is the most tokens that a request and its reply may have together. The cache minimum is the fewest tokens that a prompt prefix needs to be cached.",
    warnings: priceNotes(settings.models.filter((model) => model.own_price)),
    table: {
      header: [
        "Model",
        "Input",
        "Cache read",
        "Cache write",
        "Output",
        "Context window",
        "Cache minimum",
        "Sold by",
        "Tokenizer",
      ],
      text: [7, 8],
      kind: "prices",
      rows: all.map((row) => [
        {
          text: modelOf(row.model).label,
          note: row.above_tokens ? `over ${number(row.above_tokens)} input tokens` : row.model,
        },
        ...["input", "cache_read", "cache_write", "output"].map((kind) => priceCell(row, kind)),
        {
          text: number(row.context_window),
          note: row.input_limit && `input up to ${number(row.input_limit)}`,
        },
        cacheRulesCell(row),
        row.provider,
        tokenizerCell(row),
      ]),
    },
    detail: [
      folded(
        "Evidence and notes for each model",
        tableElement({ header: ["Model", "Notes"], text: [1], rows: firstRows.map(notesOn) }),
      ),
    ],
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
    title: "Temperature and top-p change which token comes next, not the price of a token",
    showing:
      "A model picks each token at random from its candidates. Each bar shows the chances of five candidates under one setting, the likeliest first. A setting changes a bill only if it changes the length of the replies.",
    plot: byRow(
      view,
      rules.map(([first]) => first.rule),
      traces,
      {
        x: { title: "Chance of being picked", tickformat: ".0%", range: [0, 1], showgrid: false },
        barmode: "stack",
        step: 32,
      },
    ),
    data: rules.flat(),
  };
}
