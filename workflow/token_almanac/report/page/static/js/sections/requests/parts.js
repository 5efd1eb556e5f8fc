// Where a request's tokens go.

import { groups, most, rows, settings, sorted } from "almanac/data";
import { marked } from "almanac/marks";
import {
  AS_LOGGED,
  BATCH,
  cautions,
  expected,
  flagged,
  flags,
  isLog,
  modelsIn,
  money,
  nameOf,
  sum,
} from "almanac/sections/requests/rows";
import { stacked } from "almanac/sections/requests/stacked";
import { number, percent, plural } from "almanac/text";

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

const words = (part) => part.replace("_", " ");
const keyOf = (row) => (row.request === "tools" ? `tools:${row.tools}` : row.request);

function creditFor(request) {
  const { log, chat, tools } = settings.sections.requests.credits;
  if (isLog(request)) return log;
  return request === "tools" ? `${chat}; ${tools}` : chat;
}

export function parts(view) {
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
    source: creditFor(all[0].request),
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
