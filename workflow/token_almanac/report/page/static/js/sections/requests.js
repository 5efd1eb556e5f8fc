// The Requests section: what a log was billed, and where a request's tokens go.

import { stackedBars } from "almanac/charts";
import { distinct, groups, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { formatMedian } from "almanac/sections/ranges";
import {
  AS_LOGGED,
  BATCH,
  cautions,
  expectedError,
  flagged,
  flags,
  isLog,
  modelsIn,
  money,
  nameOf,
  sum,
} from "almanac/sections/requests/rows";
import { logTools } from "almanac/sections/requests/tools";
import { dollars, number, percent, plural } from "almanac/text";

const CHARGES = {
  input: "uncached input",
  cache_read: "cache reads",
  cache_write: "cache writes",
  output: "visible output",
  reasoning: "reasoning",
  fees: "searches and fees",
};

/** Show what a log was billed, and what it would cost on other models. */
function bill(view) {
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
  const used = Object.keys(CHARGES).filter((kind) => all.some((row) => row.kind === kind));
  const usdOf = (own, kind) => own.find((row) => row.kind === kind)?.usd ?? 0;
  const totalText = (own) =>
    `${own[0].unpriced_requests ? "≥" : ""}${marked(dollars(sum(own, "usd")), own[0])}${own[0].partly_priced ? "*" : ""}`;
  const ratio = (row, column) =>
    Number.isFinite(row[column]) ? marked(`${number(row[column], 2)}×`, row) : "–";
  const ratios = [["Relative to the logged bill", "cost_ratio"]];
  if (used.includes("reasoning"))
    ratios.push(["The same, with no reasoning", "cost_ratio_without_reasoning"]);
  const [{ model, own }] = totals;
  const largest = most(own, (row) => row.usd);
  const firsts = totals.map((total) => total.own[0]);
  return {
    title: `${nameOf(largest)} costs ${totalText(own)}${model === AS_LOGGED ? "" : ` on ${model.label}`}, of which ${marked(percent(largest.usd / sum(own, "usd")), largest)} is ${CHARGES[largest.kind]}`,
    showing: `Cost in US dollars by kind of charge, over ${plural(largest.requests, "request")} with a bill${totals.length > 1 ? ", and the same requests on other models" : ""}.`,
    warnings: [
      firsts.some((row) => row.own_price) &&
        "Some of these are at the prices in this run's config, not list prices.",
      firsts.some((row) => row.unpriced_requests) &&
        `≥ A lower bound: it leaves out ${plural(most(firsts, (row) => row.unpriced_requests).unpriced_requests, "request")} with no usage or no price.`,
      firsts.some((row) => row.partly_priced) &&
        "* Something billed has no price here, such as a service tier or a search. The command “almanac request” names it.",
    ],
    plot: stackedBars(
      view,
      totals.map((total) => ({
        label: total.model.label,
        x: sum(total.own, "usd"),
        text: totalText(total.own),
      })),
      used.map((kind) => ({
        name: CHARGES[kind],
        at: Object.keys(CHARGES).indexOf(kind),
        x: totals.map((total) => usdOf(total.own, kind)),
        format: "$,.3r",
      })),
      "US dollars",
    ),
    table: {
      header: [
        "Model",
        ...used.map((kind) => CHARGES[kind]),
        "Whole bill",
        ...ratios.map(([name]) => name),
      ],
      rows: totals.map((total) => [
        total.model.label,
        ...used.map((kind) =>
          usdOf(total.own, kind) ? marked(dollars(usdOf(total.own, kind)), total.own[0]) : "–",
        ),
        totalText(total.own),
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

const PARTS = [
  "system",
  "tool_definitions",
  "output_schema",
  "user",
  "assistant",
  "tool_calls",
  "tool_results",
  "framing",
  "images",
  "unsplit",
];

const partName = (part) => settings.sections.requests.partNames[part];
const keyOf = (row) => (row.request === "tools" ? `tools:${row.tools}` : row.request);

function creditFor(request) {
  const { log, chat, tools: toolSet } = settings.sections.requests.credits;
  if (isLog(request)) return log;
  return request === "tools" ? `${chat}; ${toolSet}` : chat;
}

/** Give the median and range of the tokens that tool definitions add, or "" if no model counts them. */
function toolsHeading(totals) {
  const defined = sorted(
    totals.flatMap(({ model, own }) =>
      own.filter((row) => row.part === "tool_definitions").map((row) => ({ model, row })),
    ),
    ({ row }) => row.tokens,
  );
  if (!defined.length) return "";
  const ends = [...new Set([defined[0], defined.at(-1)])].map(
    ({ model, row }) => `${flagged(number(row.tokens), row)} tokens on ${model.label}`,
  );
  const start = `Defining ${plural(defined[0].row.tools, "tool")} adds`;
  if (defined.length < 3) return `${start} ${ends.join(" and ")}, in every request`;
  const counts = defined.map(({ row }) => row);
  const middle = formatMedian(counts, "tokens", number);
  const atLeast = counts.some((row) => row.floor) ? "≥" : "";
  return `${start} a median of ${atLeast}${middle} tokens to every request, from ${ends.join(" to ")}`;
}

/** Show how a request's tokens divide among its parts, on each model. */
function parts(view) {
  const requests = groups(
    sorted(rows("requests"), (row) =>
      isLog(row.request) ? -2 : row.request === "message" ? -1 : row.tools,
    ),
    keyOf,
  );
  const logs = [...requests.keys()].filter(isLog);
  const all = requests.get(
    view.menu(
      "request",
      "Request",
      [...requests].map(([key, [row]]) => [key, nameOf(row)]),
      [...logs, "chat"],
    ),
  );
  const log = isLog(all[0].request);
  const totals = [...(log ? [AS_LOGGED] : []), ...modelsIn(view, all)].map((model) => {
    const own = all.filter((row) => row.model === model.id);
    return {
      model,
      own,
      tokens: sum(own, "tokens"),
      usd: sum(own, "input_usd") * (log ? 1 : BATCH),
    };
  });
  const used = PARTS.filter((part) =>
    totals.some(({ own }) => own.some((row) => row.part === part)),
  );
  const [{ model, own, tokens }] = totals;
  const largest = most(own, (row) => row.tokens);
  const cell = (row) => (row ? marked(number(row.tokens), row) : "–");
  return {
    title:
      (largest.request === "tools" && toolsHeading(totals)) ||
      `${nameOf(largest)} takes ${flagged(number(tokens), largest)} tokens${log ? "" : ` on ${model.label}`}, of which ${marked(percent(largest.tokens / tokens), largest)} is “${partName(largest.part)}”`,
    showing: log
      ? `Input tokens by part, over its ${plural(largest.requests, "request")}, and the same requests on other models.`
      : "Input tokens in one request, by part. Message overhead is the special tokens that the provider adds around each message.",
    warnings: [
      ...cautions(totals.map((total) => total.own[0])),
      used.includes("unsplit") &&
        "“Not itemized” is input that was billed for requests whose text couldn't be counted. On another model it is a guess.",
    ],
    source: creditFor(all[0].request),
    plot: stackedBars(
      view,
      totals.map((total) => ({
        label: total.model.label,
        x: total.tokens,
        text: flagged(number(total.tokens), total.own[0]),
      })),
      used.map((part) => ({
        name: partName(part),
        at: PARTS.indexOf(part),
        x: totals.map((total) => total.own.find((row) => row.part === part)?.tokens ?? 0),
        format: ",",
      })),
      "Input tokens",
    ),
    table: {
      header: [
        "Model",
        ...used.map(partName),
        "Total tokens",
        log ? "Cost if uncached" : `Cost of ${number(BATCH)} requests, uncached`,
        "Expected error",
      ],
      text: [used.length + 3],
      rows: totals.map((total) => [
        total.model.label,
        ...used.map((part) => cell(total.own.find((row) => row.part === part))),
        flagged(number(total.tokens), total.own[0]),
        money(total.usd, total.own[0]),
        expectedError(total.own[0]),
      ]),
    },
    data: totals.flatMap((total) =>
      total.own.map((row) => ({
        request: keyOf(row),
        model: row.model,
        part: row.part,
        tokens: row.tokens,
        input_usd: row.input_usd,
        request_tokens: total.tokens,
        marks: flags(row),
      })),
    ),
  };
}

export default {
  "request-bill": bill,
  "request-parts": parts,
  "request-log-tools": logTools,
};
