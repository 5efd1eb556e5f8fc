// The figure of what each tool costs in one of the user's request logs.

import { distinct, rows, sorted } from "almanac/data";
import { AS_LOGGED, cautions, flagged, flags, money, sum } from "almanac/sections/requests/rows";
import { number, plural } from "almanac/text";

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
      ? `The log shows no call to ${number(uncalled.length)} of its ${plural(all.length, "tool")}, whose definitions take ${flagged(number(sum(uncalled, "definition_tokens")), logRow)} tokens`
      : `Every tool in ${request.slice(4)} is called`,
    showing: "Input tokens over the whole log, and their cost in US dollars with nothing cached.",
    warnings: cautions([logRow]),
    table: {
      header: [
        "Tool",
        "Requests",
        "Definition tokens",
        "Call tokens",
        "Result tokens",
        "Cost",
        "Called",
      ],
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
