// What whole requests cost: tool definitions, framing and history, and the reader's own logs.

import { bars, legend, seriesStyle } from "almanac/charts";
import { distinct, groups, most, rows, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { modelOf, style } from "almanac/names";
import { dollars, listed, number, percent, plural } from "almanac/text";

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
const KINDS = {
  input: "uncached input",
  cache_read: "cache reads",
  cache_write: "cache writes",
  output: "visible output",
  reasoning: "reasoning",
  fees: "searches and fees",
};
const AS_LOGGED = { id: "as logged", label: "As logged" };
const EXAMPLES = { message: "One message", chat: "The tenth request of a chat" };
const BATCH = 1000;

const words = (part) => part.replace("_", " ");
const isLog = (request) => request.startsWith("log:");
const keyOf = (row) => (row.request === "tools" ? `tools:${row.tools}` : row.request);
const nameOf = (row) =>
  isLog(row.request)
    ? `The log “${row.request.slice(4)}”`
    : (EXAMPLES[row.request] ?? `One message with ${plural(row.tools, "tool")}`);
const sum = (own, column) => own.reduce((total, row) => total + (row[column] ?? NaN), 0);
const flagged = (text, row) =>
  `${row.floor ? "≥" : ""}${marked(text, row)}${row.extrapolated ? "*" : ""}`;
const money = (usd, row) => (Number.isFinite(usd) ? flagged(dollars(usd), row) : dollars(usd));
const flags = (row) => [...marksOf(row), ...["extrapolated", "floor"].filter((flag) => row[flag])];

function expected(row) {
  if (!row.estimate) return "exact";
  return Number.isFinite(row.p90_error)
    ? `90% of recordings within ${percent(row.p90_error, 1)}`
    : "unknown";
}

const cautions = (shown) => [
  shown.some((row) => row.extrapolated) &&
    "* Extrapolated: no recorded bill is like it, so its error is unknown.",
  shown.some((row) => row.floor) &&
    "≥ A floor: the request also holds something that can't be counted, or that the model's template drops.",
];

/** The reader's models that have some of these rows, or else all that have. */
function modelsIn(view, all) {
  const present = distinct(all, "model").filter((id) => id !== AS_LOGGED.id);
  const chosen = present.some(modelOf) ? view.models() : []; // a run without prices has none to choose
  const found = chosen.filter(({ id }) => present.includes(id));
  const absent = chosen.filter((model) => !found.includes(model)).map(({ label }) => label);
  if (absent.length) view.warn(`This run didn't count this for ${listed(absent)}.`);
  return found.length ? found : present.map((id) => modelOf(id) ?? { id, label: id });
}

function tools(view) {
  const all = rows("requests", { request: "tools" });
  const defined = all.filter((row) => row.part === "tool_definitions");
  const sizes = sorted(distinct(all, "tools"), Number);
  const models = modelsIn(view, defined);
  const size = Number(view.menu("request-size", "Tools", sizes, [20, sizes.at(-1)]));
  const rowOf = (model, count) =>
    defined.find((row) => row.model === model.id && row.tools === count);
  const cells = sorted(
    models.map((model) => ({ model, row: rowOf(model, size) })).filter(({ row }) => row),
    ({ row }) => row.tokens,
  );
  if (!cells.length) return { title: "No model in this run counts tool definitions" };
  const ends = [...new Set([cells[0], cells.at(-1)])].map(
    ({ model, row }) => `${flagged(number(row.tokens), row)} tokens on ${model.label}`,
  );
  const perBatch = (row) => BATCH * (row.input_usd ?? NaN);
  return {
    title: `Defining ${plural(size, "tool")} adds ${ends.length > 1 ? "from " : ""}${ends.join(" to ")}, in every request`,
    showing: `Tokens of the definitions, and their price in ${number(BATCH)} requests with nothing cached.`,
    warnings: cautions(
      cells.flatMap(({ model }) => defined.filter((row) => row.model === model.id)),
    ),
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
        expected(row),
      ]),
    },
    data: cells.map(({ model, row }) => ({
      model: model.id,
      tools: size,
      tokens: row.tokens,
      usd_per_request: row.input_usd,
      marks: flags(row),
    })),
  };
}

/** Bars of {label, x, text}, each cut into the series of {name, at, x, format}. */
function stacked(view, totals, series, title) {
  const made = bars(view, totals, { title });
  const { top, ...key } = legend(
    view,
    series.map(({ name }) => name),
  );
  const data = series.map(({ name, at, x, format }) => ({
    type: "bar",
    orientation: "h",
    name,
    x,
    y: totals.map((_, place) => place),
    marker: { color: seriesStyle(at).colour, line: { color: view.paper, width: 1 } },
    hovertemplate: `${name}: %{x:${format}}<extra></extra>`,
  }));
  return {
    data,
    layout: {
      ...made.layout,
      ...key,
      barmode: "stack",
      height: made.layout.height + top,
      margin: { ...made.layout.margin, t: top },
    },
  };
}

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
    title: `${nameOf(largest)} takes ${flagged(number(tokens), largest)} tokens${log ? "" : ` on ${model.label}`}, of which ${marked(percent(largest.tokens / tokens), largest)} is “${words(largest.part)}”`,
    showing: log
      ? `Input tokens by part, over its ${plural(largest.requests, "request")}, and the same traffic on other models.`
      : "Input tokens by part. Framing is what the provider writes around the messages.",
    warnings: [
      ...cautions(totals.map((total) => total.own[0])),
      used.includes("unsplit") &&
        "“Unsplit” is billed input whose request couldn't be counted. On another model it is a guess.",
    ],
    plot: stacked(
      view,
      totals.map((total) => ({
        label: total.model.label,
        x: total.tokens,
        text: flagged(number(total.tokens), total.own[0]),
      })),
      used.map((part) => ({
        name: words(part),
        at: PARTS.indexOf(part),
        x: totals.map((total) => total.own.find((row) => row.part === part)?.tokens ?? 0),
        format: ",",
      })),
      "Tokens",
    ),
    table: {
      header: [
        "Model",
        ...used.map(words),
        "Total",
        log ? "Input, if uncached" : `Price of ${number(BATCH)}`,
        "Error to expect",
      ],
      text: [used.length + 3],
      rows: totals.map((total) => [
        total.model.label,
        ...used.map((part) => cell(total.own.find((row) => row.part === part))),
        flagged(number(total.tokens), total.own[0]),
        money(total.usd, total.own[0]),
        expected(total.own[0]),
      ]),
    },
    data: totals
      .flatMap((total) => total.own)
      .map((row) => ({
        request: keyOf(row),
        model: row.model,
        part: row.part,
        tokens: row.tokens,
        input_usd: row.input_usd,
        marks: flags(row),
      })),
  };
}

function logTools(view) {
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
  const idle = all.filter((row) => !row.called);
  const whole = { ...rows("requests", { request, model: AS_LOGGED.id })[0], floor: false };
  return {
    title: idle.length
      ? `No call is seen of ${number(idle.length)} of ${plural(all.length, "tool")}, whose definitions take ${flagged(number(sum(idle, "definition_tokens")), whole)} tokens`
      : `Every tool in ${request.slice(4)} is called`,
    showing: "Input tokens over the whole log, and their price with nothing cached.",
    warnings: cautions([whole]),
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
      marks: flags(whole),
    })),
  };
}

export default {
  "request-bill": bill,
  "request-tools": tools,
  "request-parts": parts,
  "request-log-tools": logTools,
};
