// Export a figure as SVG, CSV and Plotly's JSON, for the download buttons and for `almanac export`.
//
// Every export has the figure's warnings and the run's id, and none of the page's controls.

import { groups, settings, writeCsv } from "almanac/data";
import { canvasOf, drawFunctionOf, keyOf, plotly, sourceOf } from "almanac/figures";
import { tokenizerOf } from "almanac/names";
import { snapshot, withoutControls, xmlText } from "almanac/snapshot";
import { choicesFor, currentState, joinList, withChanges } from "almanac/state";
import { tableElement, tableForExport, tableRecords } from "almanac/tables";
import { element } from "almanac/text";
import { compute } from "almanac/view";

const WIDTH = 800;
const MARGIN = 14;

function figureInfo(id) {
  const found = settings.figures.find((each) => each.id === id);
  if (!found) throw new Error(`This page has no figure “${id}”.`);
  return found;
}

/** List a figure's values. Every row also says which view it is from. */
function recordsOf({ data, table, title, showing, choices, warnings }) {
  const records = data ?? (table ? tableRecords(table) : []);
  const context = {
    view: `${title}. ${showing}`.trim(),
    choices,
    warnings: [...warnings, ...settings.notices].join(" "),
    run: settings.run,
  };
  return records.map((record) => ({ ...record, ...context }));
}

/** List the numbers that were typed into a figure, without which its result can't be understood. */
function amountsOf({ controls }) {
  const typed = controls.filter(({ kind, said }) => kind === "amount" && said);
  return [...groups(typed, "group")]
    .map(([group, members]) => {
      const amounts = members.map(({ label, said }) => `${label} = ${said}`).join("; ");
      return `${group && `${group}: `}${amounts}.`;
    })
    .join(" ");
}

/** Return the key to a picture's marks. A plot's picture leaves out its table, and those marks. */
const pictureKeyOf = (result) => keyOf(result.plot ? { ...result, table: undefined } : result);

async function plotMarkup(plot) {
  const { width, height } = plot.layout;
  const url = await plotly().toImage(plot, { format: "svg", width, height });
  return withoutControls(decodeURIComponent(url.slice(url.indexOf(",") + 1)));
}

/** Lay a figure out on the stage, with its heading and notes, and convert that to SVG. */
async function svgOf(stage, result, source, { title, notes }) {
  const { plot, table, warnings, body = [], after = [] } = result;
  const line = (kind) => (text) => element("p", { class: kind }, text);
  const plotSpace = plot && element("div", { style: `height: ${plot.layout.height}px` });
  const footnotes = [
    ...(title
      ? []
      : [
          [result.showing, result.legend, amountsOf(result)].filter(Boolean).join(" "),
          ...warnings,
        ]),
    ...pictureKeyOf(result),
    ...settings.notices,
    title && result.choices.join(". "),
    `Token Almanac, run ${settings.run}. Source: ${source}.`,
  ];
  stage.append(
    ...(title
      ? [
          line("title")(result.title),
          ...warnings.map(line("warning")),
          line("showing")(`${result.showing} ${result.legend}`.trim()),
        ]
      : []),
    ...[
      plotSpace,
      ...body.map((each) => each.cloneNode(true)),
      table && !plot && tableElement(table),
      ...after.map((each) => each.cloneNode(true)),
    ].filter(Boolean),
    ...(notes ? footnotes.filter(Boolean).map(line("note")) : []),
  );
  // Widen the stage if a table overflows it.
  if (stage.scrollWidth > stage.clientWidth) stage.style.width = `${stage.scrollWidth + MARGIN}px`;
  const { width, height, top } = stage.getBoundingClientRect();
  const picture = plot
    ? `<g transform="translate(${MARGIN} ${plotSpace.getBoundingClientRect().top - top})">${await plotMarkup(plot)}</g>`
    : "";
  const size = [width, height].map(Math.ceil);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${size[0]}" height="${size[1]}" viewBox="0 0 ${size.join(" ")}" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif">` +
    `<desc>${xmlText(`Token Almanac, run ${settings.run}`)}</desc><rect width="100%" height="100%" fill="#fff"/>${snapshot(stage)}${picture}</svg>`
  );
}

/**
 * Compute a figure, and call `use(stage, result)` with an off-screen white element to put it on.
 */
async function withStage(id, choices, width, use) {
  const stage = element("div", {
    class: "stage",
    "aria-hidden": "true",
    style: `width: ${width}px; padding: ${MARGIN}px`,
  });
  document.body.append(stage);
  try {
    const canvas = {
      ...canvasOf(stage, width - 2 * MARGIN),
      font: getComputedStyle(stage).fontFamily,
      exporting: true,
    };
    const readers = choicesFor(id, currentState().choices);
    return await use(stage, compute(drawFunctionOf(id), withChanges(readers, choices), canvas));
  } finally {
    stage.remove();
  }
}

/** Describe a control for `almanac export --choices`. `options` is empty if it takes free text. */
function describe({ kind, key, label, value, options = [], max, problem = "" }) {
  const control = { key, label, kind, value: String(value), options, problem };
  if (kind === "several") control.value = joinList(value);
  if (kind === "languages" || kind === "models")
    control.value = joinList(value.map(({ id }) => id));
  if (kind === "models") control.options = settings.models.map((model) => [model.id, model.label]);
  if (kind === "slider") control.max = max;
  if (kind === "toggle") {
    control.value = value ? "1" : "0";
    control.options = [
      ["0", "No"],
      ["1", "Yes"],
    ];
  }
  return control;
}

/** List the run's tokenizers that a figure leaves out because none of its models uses them. */
function tokenizersLeftOut({ controls }) {
  const models = controls.find(({ kind }) => kind === "models")?.value;
  if (!models) return [];
  return settings.tokenizers
    .map(({ id }) => id)
    .filter((id) => !models.some((model) => tokenizerOf(model) === id));
}

/**
 * Export one figure, with `choices` overriding the reader's. `almanac export` calls this.
 *
 * Without `picture` there is no `svg`, which is the slow part.
 */
export async function figure(id, options = {}) {
  const { choices = {}, width = WIDTH, title = true, notes = true, picture = true } = options;
  const { method } = figureInfo(id);
  // The page shows widely spoken languages beside the reader's. An export shows those asked for.
  const implied = "lang" in choices ? { texts: "mine" } : {};
  return withStage(id, { ...implied, ...choices }, width, async (stage, result) => {
    const [source, records] = [sourceOf(id, result), recordsOf(result)];
    return {
      id,
      svg: picture ? await svgOf(stage, result, source, { title, notes }) : "",
      csv: records.length ? writeCsv(records) : "",
      json: JSON.stringify(result.plot ?? records),
      isPlot: Boolean(result.plot),
      table: result.table ? tableForExport(result.table) : null,
      title: result.title,
      showing: result.showing,
      legend: result.legend,
      amounts: amountsOf(result),
      choices: result.choices,
      key: keyOf(result),
      pictureKey: pictureKeyOf(result),
      warnings: [...result.warnings, ...settings.notices],
      controls: result.controls.map(describe),
      leftOut: tokenizersLeftOut(result),
      empty: !(result.plot ?? result.table ?? result.body),
      source,
      method,
    };
  });
}

/** List the page's figures, and whether each is a plot, a table or text. */
export function figures() {
  const canvas = canvasOf(document.body, WIDTH);
  return settings.figures.map(({ id, section, topic }) => {
    const { plot, table } = compute(drawFunctionOf(id), currentState().choices, canvas);
    return { id, section, topic, kind: plot ? "plot" : table ? "table" : "text" };
  });
}
