// The reader's JSON as given, compact, indented and as TOON.

import { marked, marksOf } from "almanac/marks";
import { style, tokenizerName, tokenizerTitle } from "almanac/names";
import { element, number, percent, plural, signed } from "almanac/text";
import { coloured, command, marksRow } from "almanac/your-text/parts";

const FORMS = [
  [null, "As given"],
  ["json_compact", "Compact JSON"],
  ["json_indented", "Indented JSON"],
  ["toon", "TOON"],
];

function title(lines, tokenizer) {
  const [given, ...others] = lines;
  const on = `on ${tokenizerTitle(tokenizer)}`;
  if (lines.some(({ row }) => marksOf(row).length))
    return `Your JSON is ${marked(plural(given.tokens, "token"), given.row)} ${on}`;
  const [best] = others.sort((a, b) => a.tokens - b.tokens);
  if (best.tokens >= given.tokens)
    return `None of these forms is cheaper than your JSON as given, ${on}`;
  return `${best.label} takes ${percent(1 - best.tokens / given.tokens, 1)} fewer tokens than your JSON as given, ${on}`;
}

function copyButton(label, text) {
  const button = element("button", { type: "button" }, `Copy ${label}`);
  button.addEventListener("click", () =>
    navigator.clipboard.writeText(text).then(
      () => {
        button.textContent = "Copied";
      },
      () => {
        button.textContent = "The browser refused to copy";
      },
    ),
  );
  return navigator.clipboard && button;
}

export function draw(view, { results, offered }) {
  const found = results.text ? results.renderings() : {};
  if (!found) return { title: "Reading your JSON…" };
  if (!found.texts && !found.why)
    return { title: "Paste JSON above to see it compact, indented and as TOON" };
  const tokenizer = offered.length ? view.tokenizer(offered) : "o200k_base";
  const more = (words) => element("p", { class: "note" }, words, command("formats", tokenizer));
  const refusal = (why) => ({
    title: `This text's forms can't be compared here: ${why}`,
    detail: [more("On the command line: ")],
  });
  if (found.why) return refusal(found.why);
  const counts = FORMS.map(([format]) => results.count(tokenizer, format));
  if (counts.includes(undefined)) return { title: "Counting your JSON…" };
  const failed = counts.find(({ why }) => why);
  if (failed) return refusal(failed.why);
  const lines = FORMS.map(([format, label], at) => ({
    format,
    label,
    ...counts[at],
    row: marksRow(counts[at]),
  }));
  const [given] = lines;
  const most = Math.max(...lines.map(({ tokens }) => tokens));
  const change = ({ tokens }) => tokens / given.tokens - 1;
  return {
    title: title(lines, tokenizer),
    showing: `Tokens on ${tokenizerName(tokenizer)}. No number is rounded.`,
    table: {
      header: ["Form", "Tokens", "Against as given"],
      rows: lines.map((line) => [
        line.label,
        {
          text: number(line.tokens),
          row: line.row,
          bar: line.tokens / most,
          colour: style(tokenizer).colour,
        },
        line === given ? "" : { text: signed(change(line), 1), row: [line.row, given.row] },
      ]),
    },
    detail: [
      ...lines
        .slice(1)
        .flatMap((line) => [
          coloured(
            view,
            line.format,
            `${line.label}: ${marked(plural(line.tokens, "token"), line.row)}`,
            line,
          ),
          copyButton(line.label, found.texts[line.format]),
        ]),
      more("For YAML, CSV and the other formats: "),
    ].filter(Boolean),
    data: lines.map((line) => ({
      form: line.label,
      tokenizer,
      tokens: line.tokens,
      change_from_given: change(line),
      marks: marksOf(line.row),
    })),
  };
}
