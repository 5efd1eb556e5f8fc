// What a log of requests was billed, and would be on other models.

import { distinct, most, rows } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { AS_LOGGED, modelsIn, nameOf, sum } from "almanac/sections/requests/rows";
import { stacked } from "almanac/sections/requests/stacked";
import { dollars, number, percent, plural } from "almanac/text";

const KINDS = {
  input: "uncached input",
  cache_read: "cache reads",
  cache_write: "cache writes",
  output: "visible output",
  reasoning: "reasoning",
  fees: "searches and fees",
};

export function bill(view) {
  const logs = distinct(rows("request_bills"), "request");
  const request = view.menu(
    "request-bill",
    "Log",
    logs.map((each) => [each, each.slice(4)]),
  );
  const all = rows("request_bills", { request });
  const totals = [AS_LOGGED, ...modelsIn(view, all)]
    .map((model) => ({ model, own: all.filter((row) => row.model === model.id) }))
    .filter(({ own }) => own.length);
  const used = Object.keys(KINDS).filter((kind) => all.some((row) => row.kind === kind));
  const usdOf = (own, kind) => own.find((row) => row.kind === kind)?.usd ?? 0;
  const whole = (own) =>
    `${own[0].unpriced_requests ? "≥" : ""}${marked(dollars(sum(own, "usd")), own[0])}${own[0].partly_priced ? "*" : ""}`;
  const ratio = (row, column) =>
    Number.isFinite(row[column]) ? marked(`${number(row[column], 2)}x`, row) : "–";
  const ratios = [["Against the log", "cost_ratio"]];
  if (used.includes("reasoning"))
    ratios.push(["With no reasoning", "cost_ratio_without_reasoning"]);
  const [{ model, own }] = totals;
  const largest = most(own, (row) => row.usd);
  const firsts = totals.map((total) => total.own[0]);
  return {
    title: `${nameOf(largest)} costs ${whole(own)}${model === AS_LOGGED ? "" : ` on ${model.label}`}, of which ${marked(percent(largest.usd / sum(own, "usd")), largest)} is ${KINDS[largest.kind]}`,
    showing: `US dollars by kind, over ${plural(largest.requests, "request")} with a bill${totals.length > 1 ? ", and the same traffic on other models" : ""}.`,
    warnings: [
      firsts.some((row) => row.unpriced_requests) &&
        `≥ A floor: it leaves out ${plural(most(firsts, (row) => row.unpriced_requests).unpriced_requests, "request")} with no usage or no price.`,
      firsts.some((row) => row.partly_priced) &&
        "* Something billed has no price here, such as a service tier or a search. The command “almanac request” names it.",
    ],
    plot: stacked(
      view,
      totals.map((total) => ({
        label: total.model.label,
        x: sum(total.own, "usd"),
        text: whole(total.own),
      })),
      used.map((kind) => ({
        name: KINDS[kind],
        at: Object.keys(KINDS).indexOf(kind),
        x: totals.map((total) => usdOf(total.own, kind)),
        format: "$,.3r",
      })),
      "US dollars",
    ),
    table: {
      header: [
        "Model",
        ...used.map((kind) => KINDS[kind]),
        "Whole bill",
        ...ratios.map(([name]) => name),
      ],
      rows: totals.map((total) => [
        total.model.label,
        ...used.map((kind) =>
          usdOf(total.own, kind) ? marked(dollars(usdOf(total.own, kind)), total.own[0]) : "–",
        ),
        whole(total.own),
        ...ratios.map(([, column]) => ratio(total.own[0], column)),
      ]),
    },
    data: totals
      .flatMap((total) => total.own)
      .map((row) => ({
        model: row.model,
        kind: row.kind,
        tokens: row.tokens,
        usd: row.usd,
        marks: [
          ...marksOf(row),
          ...["unpriced_requests", "partly_priced"].filter((flag) => row[flag]),
        ],
      })),
  };
}
