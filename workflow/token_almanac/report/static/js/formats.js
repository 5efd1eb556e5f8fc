import { bars, lines, multiple, plain } from "almanac/charts";
import { caveat, distinct, groups, isRanked, rows, sorted, style } from "almanac/data";
import { get, offer } from "almanac/state";
import { element, folded, number, plural, table, times } from "almanac/text";

const PATTERNS = { exact: "", untyped: "/", lossy: "." };
const DASHES = { exact: "solid", untyped: "dash", lossy: "dot" };
const SYMBOLS = { exact: "circle", untyped: "circle-open", lossy: "x-thin-open" };
const chosen = () => ({ dataset: get("dataset"), tokenizer: get("format-tokenizer") });
const unranked = (count, tokenizer) => (count ? ` Not ranked, because ${tokenizer} loses some of the text: ${plural(count, "rendering")}.` : "");

function ranking(canvas) {
  const { dataset, tokenizer } = chosen();
  const sizes = distinct(rows("renderings", { dataset }), "records");
  const records = Number(offer("records", sizes.map((size) => [size, number(size)]), [sizes.at(-1)]));
  const cells = rows("formats", { dataset, tokenizer, records });
  const ranked = sorted(cells.filter(isRanked), (cell) => cell.tokens);
  const items = ranked.map((cell) => ({
    label: cell.format, x: cell.tokens, text: `${times(cell.ratio_to_compact_json)} ${cell.fidelity}`, colour: style(tokenizer).colour, pattern: PATTERNS[cell.fidelity],
  }));
  const place = (made) => ranked.findIndex((cell) => cell.format === made.format) + 1 || Infinity;
  const body = sorted(rows("renderings", { dataset, records }), (made) => Math.min(place(made), 99)).map(({ format, fidelity, note }) => {
    const cell = cells.find((each) => each.format === format);
    const [cost] = rows("format_costs", { dataset, tokenizer, format });
    const remarks = [note, cell && caveat(cell)].filter(Boolean).join("; ");
    return [format, number(cell?.tokens), number(cost?.fixed_tokens), number(cost?.tokens_per_record, 1), fidelity || "can't hold it", remarks];
  });
  return {
    showing: `Tokens for ${plural(records, "record")} of ${dataset} on ${tokenizer}, with the ratio to compact JSON.${unranked(cells.length - ranked.length, tokenizer)}`,
    plot: items.length ? bars(canvas, items, { title: "Tokens" }) : undefined,
    detail: [table(["Format", "Tokens", "Fixed", "Per record", "Fidelity", "What it loses"], body, [4, 5])],
  };
}

function bySize(canvas) {
  const { dataset, tokenizer } = chosen();
  const cells = rows("formats", { dataset, tokenizer });
  const ranked = cells.filter(isRanked);
  const series = [...groups(ranked, "format")].map(([name, points]) => {
    const { fidelity } = points.at(-1);
    return {
      name: canvas.narrow ? name : `${name}, ${fidelity}`,
      colour: fidelity === "exact" ? style(tokenizer).colour : canvas.muted,
      dash: DASHES[fidelity],
      symbol: points.map((point) => SYMBOLS[point.fidelity]),
      strong: name === "json_compact",
      points: points.map((point) => ({
        x: point.records, y: point.ratio_to_compact_json, tip: [`${name}, ${plural(point.records, "record")}`, `${number(point.tokens)} tokens, ${point.fidelity}`],
      })),
    };
  });
  const tickvals = distinct(cells, "records");
  const swaps = sorted(rows("format_crossovers", { dataset, tokenizer }), (row) => row.records_below)
    .map((row) => [`${row.records_below} and ${row.records_above}`, row.cheaper_below, row.cheaper_above]);
  return {
    showing: `${dataset} on ${tokenizer}. Solid with dots: exact. Dashed with rings: untyped. Dotted with crosses: lossy.${unranked(cells.length - ranked.length, tokenizer)}`,
    plot: lines(canvas, series, { title: "Records (log scale)", tickvals, ticktext: tickvals.map(plain) }, { title: "Tokens over compact JSON's", log: true, format: multiple }),
    detail: swaps.length ? [folded(`Where two formats change places (${swaps.length})`, table(["Between records", "Cheaper before", "Cheaper after"], swaps, [1, 2]))] : [],
  };
}

function renderings() {
  const { dataset, tokenizer } = chosen();
  const quoted = rows("renderings", { dataset }).find((row) => row.excerpt);
  if (!quoted) return { showing: `${dataset} is private, so the run holds only its counts.` };
  const { records } = quoted;
  const panel = (format) => {
    const [made] = rows("renderings", { dataset, records, format });
    const [cell] = rows("formats", { dataset, records, format, tokenizer });
    const facts = [cell && plural(cell.tokens, "token"), made.fidelity || "can't hold it", cell && caveat(cell)].filter(Boolean);
    const text = made.fidelity ? made.excerpt + ([...made.excerpt].length < made.chars ? " …" : "") : made.note;
    return element("div", {}, element("h4", {}, `${format} `, element("small", {}, `· ${facts.join(" · ")}`)), element("pre", {}, text));
  };
  return {
    showing: `${plural(records, "record")} of ${dataset}, counted on ${tokenizer}.`,
    body: [element("div", { class: "columns" }, panel(get("left")), panel(get("right")))],
  };
}

function languages(canvas) {
  const [tokenizer, format] = [get("format-tokenizer"), get("format")];
  const all = rows("format_languages", { dataset: get("messages"), tokenizer });
  if (!all.length) return { showing: `${tokenizer} didn't count these messages.` };
  const cells = all.filter((cell) => cell.format === format);
  const items = sorted(cells.filter(isRanked), (cell) => -cell.ratio_to_compact_json).map((cell) => ({
    label: cell.name, x: cell.ratio_to_compact_json, text: times(cell.ratio_to_compact_json), colour: style(tokenizer).colour,
  }));
  const body = [...groups(all, "language").values()].map((own) => [own[0].name, ...own.map((cell) => `${number(cell.tokens)} ${caveat(cell).slice(0, 1)}`)]);
  return {
    showing: `${format} over compact JSON, for ${plural(all[0].records, "message")} on ${tokenizer}.${unranked(cells.length - items.length, tokenizer)}`,
    plot: items.length ? bars(canvas, items, { title: "Tokens over compact JSON's", ticksuffix: "×" }) : undefined,
    detail: [folded("Tokens in every language and format", table(["Language", ...distinct(all, "format")], body))],
  };
}

export default { "format-ranking": ranking, "format-sizes": bySize, renderings, "format-languages": languages };
