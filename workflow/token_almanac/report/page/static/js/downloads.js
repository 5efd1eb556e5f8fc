// Export a figure as CSV or SVG, and handle the buttons below each figure.
//
// Both formats hold what is on screen, with its warnings, the reader's choices and the run's id.

import { file, settings, writeCsv } from "almanac/data";
import { canvasOf, drawFunctionOf, keyOf, plotly, sourceOf } from "almanac/figures";
import { snapshot, withoutControls, xmlText } from "almanac/snapshot";
import { currentState, urlFor, withChanges } from "almanac/state";
import { tableElement, tableRecords, tableText } from "almanac/tables";
import { element } from "almanac/text";
import { compute } from "almanac/view";

const WIDTH = 800;
const MARGIN = 14;

function figureInfo(id) {
  const found = settings.figures.find((each) => each.id === id);
  if (!found) throw new Error(`This page has no figure “${id}”.`);
  return found;
}

/** Write a figure's values as CSV. Every row also says which view it is from. */
function csvOf({ data, table, title, showing, choices, warnings }) {
  const records = data ?? (table ? tableRecords(table) : []);
  const context = {
    view: `${title}. ${showing}`.trim(),
    choices,
    warnings: [...warnings, ...settings.notices].join(" "),
    run: settings.run,
  };
  return writeCsv(records.map((record) => ({ ...record, ...context })));
}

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
    ...keyOf(result),
    ...settings.notices,
    result.choices.join(". "),
    `Token Almanac, run ${settings.run}. Source: ${source}.`,
  ];
  stage.append(
    ...(title
      ? [
          line("title")(result.title),
          ...warnings.map(line("warning")),
          line("showing")(result.showing),
        ]
      : []),
    ...[
      plotSpace,
      ...body.map((each) => each.cloneNode(true)),
      table && !plot && tableElement(table),
      ...after.map((each) => each.cloneNode(true)),
    ].filter(Boolean),
    ...(notes ? [...(title ? [] : warnings), ...footnotes].filter(Boolean).map(line("note")) : []),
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
    };
    return await use(
      stage,
      compute(drawFunctionOf(id), withChanges(currentState().choices, choices), canvas),
    );
  } finally {
    stage.remove();
  }
}

/** Export one figure, with `choices` overriding the reader's. `almanac export` calls this. */
export async function figure(id, { choices = {}, width = WIDTH, title = true, notes = true } = {}) {
  const { method } = figureInfo(id);
  return withStage(id, choices, width, async (stage, result) => ({
    svg: await svgOf(stage, result, sourceOf(id, result), { title, notes }),
    csv: csvOf(result),
    table: result.table ? tableText(result.table) : null,
    title: result.title,
    showing: result.showing,
    choices: result.choices,
    key: keyOf(result),
    warnings: [...result.warnings, ...settings.notices],
    controls: result.controls.map(({ key, label, said, options }) => ({
      key,
      label,
      said,
      values: options?.map(([value]) => value) ?? [],
    })),
    empty: !(result.plot ?? result.table ?? result.body),
    source: sourceOf(id, result),
    method,
  }));
}

/** List the page's figures, and whether each is a plot, a table or text. */
export function figures() {
  const canvas = canvasOf(document.body, WIDTH);
  return settings.figures.map(({ id, section, topic }) => {
    const { plot, table } = compute(drawFunctionOf(id), currentState().choices, canvas);
    return { id, section, topic, kind: plot ? "plot" : table ? "table" : "text" };
  });
}

function save(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function copy(button, text) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
    setTimeout(() => {
      button.textContent = button.dataset.label;
    }, 2000);
  } catch {
    prompt("The browser doesn't let this page copy. Copy it from here:", text);
  }
}

const ACTIONS = {
  link: (button, id) => copy(button, new URL(urlFor(id), location.href).href),
  copy: (button) => copy(button, document.getElementById(button.dataset.text).textContent),
  csv: (_, id) =>
    withStage(id, {}, WIDTH, (stage, result) =>
      save(`${id}-${settings.run}.csv`, csvOf(result), "text/csv"),
    ),
  svg: async (_, id) => save(`${id}-${settings.run}.svg`, (await figure(id)).svg, "image/svg+xml"),
  table: ({ dataset }) => save(`${dataset.table}.csv`, file(`${dataset.table}.csv`), "text/csv"),
};

/** Handle clicks on every button that has a `data-action`. */
export function start() {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]");
    const { action, table } = button?.dataset ?? {};
    // A table that is too large to embed is an ordinary link to the run's folder.
    if (!Object.hasOwn(ACTIONS, action) || (table && !file(`${table}.csv`))) return;
    event.preventDefault();
    ACTIONS[action](button, button.closest(".figure")?.id);
  });
}
