import { around, bars, byRow, dots, figure, legend, multiple } from "almanac/charts";
import { caveat, groups, isValid, rows, settings, sorted, style } from "almanac/data";
import { get, list, offer } from "almanac/state";
import { element, escape, number, plural, signed, table, times } from "almanac/text";

const MOST_ROWS = 40;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const interval = (row) => (row.premium_low === null ? "" : `${number(row.premium_low, 2)}–${number(row.premium_high, 2)}`);

const alphabetical = new Intl.Collator("en", { ignorePunctuation: true }).compare;
/** The chosen tokenizers, with the one that the findings are about first. */
const compared = () => sorted(list("compare"), (name) => name !== settings.lead);

/** One row for each text of a corpus. `label` tells apart the texts that share a name. */
export function textsOf(corpus) {
  const texts = [...groups(rows("languages", { corpus }), "language").values()].map(([row]) => row);
  const names = groups(texts, "name");
  return texts
    .map((text) => ({ ...text, label: names.get(text.name).length > 1 ? `${text.name} (${text.language})` : text.name }))
    .sort((a, b) => alphabetical(a.label, b.label));
}

function chosenTexts() {
  const texts = textsOf(get("corpus"));
  const terms = fold(get("q")).split(",").map((term) => term.trim()).filter(Boolean);
  const all = get("texts") === "all";
  const matches = (text) => terms.some((term) => [text.name, text.language, text.iso639_3, text.script].some((field) => fold(field).includes(term)));
  const chosen = texts.filter(terms.length ? matches : (text) => all || settings.starts[get("corpus")].includes(text.language));
  return { chosen, summary: `${number(chosen.length)} of ${plural(texts.length, "text")} in ${get("corpus")}` };
}

function premiumCell(row) {
  if (!row) return ["not counted", ""];
  const totals = `${number(row.tokens)} / ${number(row.reference_tokens)}`;
  if (!isValid(row)) return [element("span", { class: "lost" }, caveat(row)), totals];
  return [element("span", { title: caveat(row) }, `${times(row.premium)} ${caveat(row).slice(0, 1)} `, element("span", { class: "note" }, interval(row))), totals];
}

function premiums(canvas) {
  const { chosen, summary } = chosenTexts();
  const names = compared();
  if (!names.length) return { showing: "Choose a tokenizer." };
  if (!chosen.length) return { showing: "No text matches. Try a name in English, a code or a script." };
  const cells = names.map((tokenizer) => groups(rows("languages", { corpus: get("corpus"), tokenizer }), "language"));
  const cell = (at, text) => cells[at].get(text.language)?.[0];
  const valid = (at, text) => cell(at, text) && isValid(cell(at, text));
  const ordered = sorted(chosen, (text) => (valid(0, text) ? -cell(0, text).premium : 0));
  const drawn = ordered.slice(0, MOST_ROWS);
  const series = names.map((name, at) => ({
    name,
    ...style(name),
    points: drawn.flatMap((text, row) => {
      const found = cell(at, text);
      if (!valid(at, text)) return [];
      const tip = [`${text.label} on ${name}`, `${times(found.premium)} ${interval(found)}`, `${number(found.tokens)} tokens against ${number(found.reference_tokens)}`, caveat(found)];
      return [{ row, x: found.premium, low: found.premium_low, high: found.premium_high, tip }];
    }),
  }));
  const lost = chosen.flatMap((text) => names.filter((_, at) => cell(at, text) && !valid(at, text))).length;
  return {
    showing: `Premiums for ${summary}, in order on ${names[0]}.`
      + (drawn.length < chosen.length ? ` The figure has the costliest ${MOST_ROWS}; the table has all.` : "")
      + (lost ? ` Invalid and not drawn: ${plural(lost, "cell")}; the table says why.` : ""),
    plot: dots(canvas, drawn.map((text) => text.label), series, "Premium (log scale)"),
    detail: [table(
      ["Language", ...names.flatMap((name) => [name, "tokens / reference's"]), "Code", "Script"],
      ordered.map((text) => [text.name, ...names.flatMap((_, at) => premiumCell(cell(at, text))), text.language, text.script]),
    )],
  };
}

function spread(canvas) {
  const coverages = sorted(groups(rows("language_summary", { corpus: get("corpus") }), "coverage"), ([, cells]) => -cells[0].texts);
  const describe = ([id, cells]) => (id === "all"
    ? `All ${plural(cells[0].texts, "text")}`
    : `${plural(cells[0].texts, "text")} valid on ${cells.filter((cell) => cell.own_coverage).map((cell) => cell.tokenizer).join(", ")}`);
  const id = offer("coverage", coverages.map((coverage) => [coverage[0], describe(coverage)]));
  const cells = sorted(new Map(coverages).get(id) ?? [], (cell) => cell.median_premium);
  if (!cells.length) return { showing: "No text in this corpus is valid on any tokenizer." };
  const marks = [["Median", "median_premium", "circle", 12], ["90th percentile", "p90_premium", "line-ns-open", 12], ["Worst text", "worst_premium", "x-thin-open", 8]];
  const data = [
    ...cells.map((cell, at) => ({
      type: "scatter", mode: "lines", x: [cell.median_premium, cell.worst_premium], y: [at, at], line: { color: style(cell.tokenizer).colour, width: 2 }, hoverinfo: "skip", showlegend: false,
    })),
    ...marks.flatMap(([name, column, symbol, size]) => [
      {
        type: "scatter", mode: "markers", x: cells.map((cell) => cell[column]), y: cells.map((_, at) => at), showlegend: false, hoverinfo: "text",
        marker: { symbol, size, color: cells.map((cell) => style(cell.tokenizer).colour), line: { width: symbol === "circle" ? 0 : 2 } },
        hovertext: cells.map((cell) => escape(`${name}: ${times(cell[column])}${column === "worst_premium" ? ` (${cell.worst_language})` : ""}`)),
      },
      { type: "scatter", mode: "markers", name, x: [null], y: [null], marker: { symbol, size: 9, color: canvas.muted, line: { width: symbol === "circle" ? 0 : 2 } } },
    ]),
  ];
  const range = around([1, ...cells.flatMap((cell) => [cell.median_premium, cell.worst_premium])]);
  const absent = settings.styles.map(([name]) => name).filter((name) => !cells.some((cell) => cell.tokenizer === name));
  return {
    showing: `Premiums over ${plural(cells[0].languages, "language")} (${plural(cells[0].texts, "text")}) in ${get("corpus")}.`
      + (absent.length ? ` Not valid on all of these, and so left out: ${absent.join(", ")}.` : ""),
    plot: byRow(canvas, cells.map((cell) => cell.tokenizer), data, {
      x: { title: "Premium (log scale)", log: true, range, format: multiple }, rule: 1, step: 28, ...legend(canvas, marks.map(([name]) => name)),
    }),
  };
}

function scripts(canvas) {
  const names = compared();
  const all = rows("scripts", { corpus: get("corpus") }).filter((row) => names.includes(row.tokenizer));
  if (!all.length) return { showing: "Choose a tokenizer that counted this corpus." };
  const [lead] = names;
  const ordered = sorted(groups(all, "script").values(), (cells) => -(cells.find((cell) => cell.tokenizer === lead)?.median_premium ?? 0));
  const series = names.map((name) => ({
    name,
    ...style(name),
    // A median over fewer texts than the others' doesn't compare with them.
    points: ordered.flatMap((cells, row) => cells
      .filter((cell) => cell.tokenizer === name && cell.valid_texts === cell.texts)
      .map((cell) => ({ row, x: cell.median_premium, tip: [`${cell.script} on ${name}`, `${times(cell.median_premium)} over ${plural(cell.languages, "language")}`] }))),
  }));
  const partial = all.some((cell) => cell.valid_texts < cell.texts);
  return {
    showing: `Median premium by script in ${get("corpus")}, in order on ${lead}.${partial ? " A point is left out where any of the script's texts is invalid." : ""}`,
    plot: dots(canvas, ordered.map(([cell]) => `${cell.script} (${cell.texts})`), series, "Median premium (log scale)"),
  };
}

function migration(canvas) {
  const [from, to] = [get("from"), get("to")];
  const { chosen, summary } = chosenTexts();
  if (from === to) return { showing: "Choose two different tokenizers." };
  const between = (a, b) => rows("migration", { corpus: get("corpus"), from_tokenizer: a, to_tokenizer: b });
  const inverse = (change) => (change === null ? null : 1 / (1 + change) - 1);
  // The table holds each pair once; the other direction is its reciprocal.
  const changes = groups([
    ...between(from, to),
    ...between(to, from).map((row) => ({ ...row, change: row.from_tokens / row.to_tokens - 1, change_low: inverse(row.change_high), change_high: inverse(row.change_low) })),
  ], "language");
  const valid = chosen.map((text) => ({ ...changes.get(text.language)?.[0], label: text.label })).filter((row) => row.valid);
  if (!valid.length) return { showing: "None of these texts has a valid count on both tokenizers." };
  const largest = sorted(valid, (row) => -Math.abs(Math.log(1 + row.change))).slice(0, MOST_ROWS);
  const items = sorted(largest, (row) => row.change).map((row) => ({
    label: row.label, x: row.change, low: row.change_low, high: row.change_high, text: signed(row.change), colour: style(to).colour,
  }));
  return {
    showing: `Change in tokens from ${from} to ${to}, for ${summary}.`
      + (valid.length < chosen.length ? ` Invalid on one of them, and left out: ${number(chosen.length - valid.length)}.` : "")
      + (largest.length < valid.length ? ` The ${MOST_ROWS} largest changes are drawn.` : ""),
    plot: bars(canvas, items, { title: "Change in tokens", tickformat: ".0%" }),
  };
}

function agreement(canvas) {
  const [corpus, other] = get("pair").split(" and ");
  const wanted = { corpus, other_corpus: other, tokenizer: get("tokenizer") };
  const [points, [summary]] = [rows("agreement", wanted), rows("agreement_summary", wanted)];
  if (!summary) return { showing: `No language is valid in both corpora on ${wanted.tokenizer}.` };
  const range = around([1, ...points.flatMap((row) => [row.premium, row.other_premium])], 1.2);
  const furthest = sorted(points, (row) => -Math.abs(Math.log(row.premium / row.other_premium))).slice(0, canvas.narrow ? 2 : 4);
  const { colour, symbol } = style(wanted.tokenizer);
  const data = [
    { type: "scatter", mode: "lines", x: range, y: range, line: { color: canvas.muted, width: 1, dash: "dot" }, hoverinfo: "skip" },
    {
      type: "scatter", mode: "markers", x: points.map((row) => row.premium), y: points.map((row) => row.other_premium), marker: { color: colour, symbol, size: 8, opacity: 0.75 }, hoverinfo: "text",
      hovertext: points.map((row) => escape(`${row.name}: ${times(row.premium)} in ${corpus}, ${times(row.other_premium)} in ${other}`)),
    },
  ];
  const annotations = furthest.map((row) => ({ x: Math.log10(row.premium), y: Math.log10(row.other_premium), text: escape(row.name), arrowhead: 0, arrowwidth: 0.7, arrowcolor: canvas.muted, standoff: 4, ax: row.premium > row.other_premium ? 40 : -40, ay: row.premium > row.other_premium ? 18 : -18 }));
  const scale = (name) => ({ title: `Premium in ${name}`, log: true, range, format: multiple });
  return {
    showing: `${plural(summary.languages, "language")} on ${wanted.tokenizer}: a median gap of ${number(100 * summary.median_gap)}%`
      + (summary.spearman === null ? "." : `, and a rank correlation (Spearman) of ${number(summary.spearman, 2)}.`),
    plot: figure({ ...canvas, width: Math.min(canvas.width, 680) }, data, { x: scale(corpus), y: scale(other), annotations, height: canvas.narrow ? 340 : 520 }),
  };
}

export default { premiums, spread, scripts, migration, agreement };
