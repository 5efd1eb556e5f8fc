// The figures on what tool definitions cost, in the run's set of tools and in the user's logs.

import { bars } from "almanac/charts";
import { distinct, rows, sorted } from "almanac/data";
import { modelOf, style } from "almanac/names";
import {
  AS_LOGGED,
  BATCH,
  cautions,
  expectedError,
  flagged,
  flags,
  modelsIn,
  money,
  sum,
} from "almanac/sections/requests/rows";
import { number, plural } from "almanac/text";

/** Return the model that a finding's link is about, if any. The reader's models are kept. */
function askLeadModel(view, ids) {
  if (!view.get("lead-model")) return undefined;
  const options = ids.filter(modelOf).map((id) => [id, modelOf(id).label]);
  return modelOf(view.menu("lead-model", "Heading on", [["", "Your models"], ...options]));
}

/** Show the tokens that a number of tool definitions add on each model. */
export function tools(view) {
  const all = rows("requests", { request: "tools" });
  const defined = all.filter((row) => row.part === "tool_definitions");
  const sizes = sorted(distinct(all, "tools"), Number);
  const lead = askLeadModel(view, distinct(defined, "model"));
  const models = [...new Set([...modelsIn(view, defined), lead])].filter(Boolean);
  const size = Number(view.menu("request-size", "Tools", sizes, [20, sizes.at(-1)]));
  const rowOf = (model, count) =>
    defined.find((row) => row.model === model.id && row.tools === count);
  const cells = sorted(
    models.map((model) => ({ model, row: rowOf(model, size) })).filter(({ row }) => row),
    ({ row }) => row.tokens,
  );
  if (!cells.length) return { title: "No model in this run counts tool definitions" };
  const shown = cells.flatMap(({ model }) => defined.filter((row) => row.model === model.id));
  const leading = cells.find(({ model }) => model === lead);
  const ends = [...new Set(leading ? [leading] : [cells[0], cells.at(-1)])].map(
    ({ model, row }) => `${flagged(number(row.tokens), row)} tokens on ${model.label}`,
  );
  const perBatch = (row) => BATCH * (row.input_usd ?? NaN);
  return {
    title: `Defining ${plural(size, "tool")} adds ${ends.length > 1 ? "from " : ""}${ends.join(" to ")}, in every request`,
    showing: `Tokens of the definitions, and their price in ${number(BATCH)} requests with nothing cached.`,
    warnings: cautions(shown),
    plot: bars(
      view,
      cells.map(({ model, row }) => ({
        label: model.label,
        x: row.tokens,
        text: `${flagged(number(row.tokens), row)}, ${money(perBatch(row), row)}`,
        colour: style(model.tokenizer).colour,
      })),
      { title: "Tokens in each request" },
    ),
    table: {
      header: [
        "Model",
        ...sizes.map((count) => plural(count, "tool")),
        `Error to expect with ${plural(size, "tool")}`,
      ],
      text: [sizes.length + 1],
      rows: cells.map(({ model, row }) => [
        model.label,
        ...sizes
          .map((count) => rowOf(model, count))
          .map((each) => (each ? flagged(number(each.tokens), each) : "–")),
        expectedError(row),
      ]),
    },
    data: shown.map((row) => ({
      model: row.model,
      tools: row.tools,
      tokens: row.tokens,
      usd_per_request: row.input_usd,
      p90_error: row.p90_error,
      marks: flags(row),
    })),
  };
}

/** Show the tokens of each tool in a log, and which tools are never called. */
export function logTools(view) {
  const request = view.menu(
    "request-log",
    "Log",
    distinct(rows("request_tools"), "request").map((each) => [each, each.slice(4)]),
  );
  const columns = ["definition_tokens", "call_tokens", "result_tokens"];
  const all = sorted(
    rows("request_tools", { request }),
    (row) => -columns.reduce((total, column) => total + row[column], 0),
  );
  const uncalled = all.filter((row) => !row.called);
  const logRow = { ...rows("requests", { request, model: AS_LOGGED.id })[0], floor: false };
  return {
    title: uncalled.length
      ? `No call is seen of ${number(uncalled.length)} of ${plural(all.length, "tool")}, whose definitions take ${flagged(number(sum(uncalled, "definition_tokens")), logRow)} tokens`
      : `Every tool in ${request.slice(4)} is called`,
    showing: "Input tokens over the whole log, and their price with nothing cached.",
    warnings: cautions([logRow]),
    table: {
      header: ["Tool", "Requests", "Definition", "Calls", "Results", "Price", "Call seen"],
      rows: all.map((row) => [
        row.tool,
        number(row.requests),
        ...columns.map((column) => ({ text: number(row[column]), row })),
        money(row.input_usd, row),
        row.called ? "yes" : "no",
      ]),
    },
    data: all.map((row) => ({
      tool: row.tool,
      ...Object.fromEntries(
        [...columns, "input_usd", "called"].map((column) => [column, row[column]]),
      ),
      marks: flags(logRow),
    })),
  };
}
