// Render the open figures, and render them again when the state changes.
//
// A section's script has a `draw(view)` for each figure. It returns an object, in which only the
// title is required:
//
//   title      the heading
//   gist       the part of the heading that a finding's link must preserve, if not all of it
//   showing    a line that says what is shown
//   legend     a line on its shading, bars or lines, which a table in LaTeX or Markdown leaves out
//   warnings   a list of sentences; falsy ones are dropped
//   plot       a Plotly figure (see charts.js)
//   table      a table (see tables.js), which is collapsed if there is also a plot
//   body       elements before the table
//   after      elements after the table
//   detail     elements below the controls
//   method     elements to add under “Method and sources”
//   data       the rows of its CSV, if not the table's
//   source     its credit, if that is narrower than the figure's
//   corpora    the corpora to credit

import { arrange, controlsIn } from "almanac/controls";
import { file, settings } from "almanac/data";
import { keyTo } from "almanac/marks";
import { creditOf, everyCorpus } from "almanac/names";
import {
  choicesFor,
  choose,
  currentState,
  joinList,
  localChoices,
  recordChanges,
  splitList,
} from "almanac/state";
import { tableElement, tableText } from "almanac/tables";
import { element, folded, linkTo } from "almanac/text";
import { compute } from "almanac/view";

const PRINT = { width: 850, height: 600 }; // figures.css prints a plot at 80% of this
const QUOTED = ".pieces, pre";
const figures = new Map();
const isPrinting = () => document.documentElement.classList.contains("printing");

/** Return the width and the theme's colours for a chart inside an element. */
export function canvasOf(parent, width) {
  const css = getComputedStyle(parent);
  const colours = ["paper", "ink", "muted", "rule", "faint", "accent"].map((name) => [
    name,
    css.getPropertyValue(`--${name}`).trim(),
  ]);
  return { width, narrow: width < 560, ...Object.fromEntries(colours) };
}

/** Return the key to the marks, such as ≈, that a figure shows and its warnings don't explain. */
export function keyOf({ title, showing, legend, plot, table, warnings, body = [], after = [] }) {
  // A ≈ inside quoted text is not a mark, so check only the headings of such an element.
  const parts = [...body, ...after].flatMap((each) =>
    each.matches(QUOTED) || each.querySelector(QUOTED) ? [...each.querySelectorAll("h5")] : [each],
  );
  return keyTo(
    JSON.stringify([
      title,
      showing,
      legend,
      plot,
      table && tableText(table),
      parts.map((part) => part.textContent),
    ]),
  ).filter((line) => !warnings.some((warning) => warning.startsWith(line.slice(0, 2))));
}

/** Return the credit for a result, narrowed to the inputs that it shows. */
export function sourceOf(id, { source, corpora }) {
  if (source) return source;
  const credit = settings.figures.find((each) => each.id === id).source;
  const everyCredit = creditOf("corpora", everyCorpus());
  return everyCredit && corpora?.length
    ? credit.replace(everyCredit, () => creditOf("corpora", corpora))
    : credit;
}

/** Run Plotly for a figure. That is slow, so it waits until the figure scrolls into view. */
function paint(figure) {
  const { plot } = figure.result ?? {};
  if (!plot || figure.painted === plot || !(figure.inView || isPrinting())) return;
  figure.painted = plot;
  figure.part("plot").classList.remove("stale");
  plotly().react(figure.part("plot"), plot.data, plot.layout, {
    displayModeBar: false,
    doubleClick: false,
  });
}

function showPlot(figure, { plot, title }) {
  const holder = figure.part("plot");
  holder.hidden = !plot;
  if (!plot) return;
  holder.classList.add("stale"); // hide the previous plot until the new one is painted
  holder.style.height = `${plot.layout.height}px`;
  holder.setAttribute("role", "img");
  holder.setAttribute("aria-label", `${title}. The numbers are in the CSV below.`);
  paint(figure);
}

/** List the open <details> inside figures. The URL names each by figure and position: "plan.1". */
const openFolds = () => splitList(currentState().choices.get("open") ?? "");
const foldsOf = ({ root, part }) =>
  [...part("detail").querySelectorAll("details")].map((fold, index) => [
    `${root.id}.${index + 1}`,
    fold,
  ]);

function recordFold(figure, clicked) {
  const [name, fold] = foldsOf(figure).find(([, each]) => each === clicked?.parentElement) ?? [];
  if (!fold) return;
  const others = openFolds().filter((each) => each !== name);
  recordChanges({ open: joinList(fold.open ? others : [...others, name]) || null }); // the click hasn't toggled it yet
}

/** Say so if a finding's link has set this figure apart, and offer the way back. */
function showScope({ root, part }) {
  const local = localChoices(root.id, currentState().choices);
  part("scope").hidden = !local.length;
  const back = linkTo(root.id, {}, "Use your choices here too");
  back.dataset.shared = "";
  part("scope").replaceChildren(
    ...(local.length
      ? ["This figure is set to show a finding. The others keep your choices. ", back, "."]
      : []),
  );
}

/** Compute a figure for the current state and show the result, unless it is closed or hidden. */
function renderFigure(figure) {
  const { root, part } = figure;
  if (!root.open || root.closest(".tab").hidden) return;
  const canvas = isPrinting()
    ? { ...canvasOf(root, PRINT.width), tallest: PRINT.height }
    : canvasOf(root, root.clientWidth);
  const result = compute(figure.draw, choicesFor(root.id, currentState().choices), canvas);
  const { plot, table, body = [], after = [], detail = [], method = [] } = result;
  figure.result = result;
  figure.showControls(result.controls);
  part("title").firstChild.textContent = result.title;
  showScope(figure);
  part("showing").textContent = `${result.showing} ${result.legend}`.trim();
  part("warnings").replaceChildren(
    ...result.warnings.map((text) => element("p", { class: "warning" }, text)),
  );
  arrange(part("body"), [...body, ...(table && !plot ? [tableElement(table)] : []), ...after]);
  // A mark that only the folded table has is explained inside the fold.
  const key = keyOf(plot ? { ...result, table: undefined } : result);
  const tableKey = keyOf(result).filter((line) => !key.includes(line));
  const tableNotes = tableKey.length ? [element("p", { class: "note" }, tableKey.join(" "))] : [];
  arrange(part("detail"), [
    ...(table && plot ? [folded("The numbers", ...tableNotes, tableElement(table))] : []),
    ...detail,
  ]);
  for (const [name, fold] of foldsOf(figure)) fold.open ||= openFolds().includes(name);
  part("method-notes").replaceChildren(...method);
  part("source").textContent = `Source: ${sourceOf(root.id, result)}.`;
  part("key").textContent = key.join(" ");
  for (const button of root.querySelectorAll("[data-action=csv]"))
    button.hidden = !(result.data ?? table);
  for (const button of root.querySelectorAll("[data-action=svg]"))
    button.hidden = !(plot ?? table ?? body.length);
  part("install").hidden = !["warnings", "showing", "body", "detail"].some((name) =>
    /\balmanac [a-z]/.test(part(name).textContent),
  );
  showPlot(figure, result);
}

export const redraw = (id) => figures.has(id) && renderFigure(figures.get(id));
export const renderAll = () => figures.forEach(renderFigure);
export const drawFunctionOf = (id) => figures.get(id)?.draw;

const observer =
  globalThis.IntersectionObserver &&
  new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const figure = figures.get(target.closest(".figure").id);
        figure.inView = isIntersecting;
        paint(figure);
      }
    },
    { rootMargin: "100px" },
  );

/** Register a figure's `draw` function, and connect its controls to the state. */
export function add(id, draw) {
  const root = document.getElementById(id);
  const part = (name) => root.querySelector(`figure > .${name}, figcaption .${name}`);
  const [above, below] = [part("controls"), part("below")].map((parent) =>
    controlsIn(parent, (changes, field) => {
      const { top } = parent.getBoundingClientRect();
      choose(id, changes, field);
      scrollBy(0, parent.getBoundingClientRect().top - top); // keep the control under the pointer
    }),
  );
  const showControls = (controls) => {
    above(controls.filter((control) => !control.below));
    below(controls.filter((control) => control.below));
  };
  figures.set(id, { root, part, draw, showControls });
  part("detail").addEventListener("click", ({ target }) =>
    recordFold(figures.get(id), target.closest("summary")),
  );
  observer.observe(part("plot"));
}

/** Render again when the theme or the width changes. For printing, open every figure of the tab. */
export function watchWindow() {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", renderAll);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== width) renderAll();
    width = innerWidth;
  });
  let openedForPrint = [];
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      const printing = document.documentElement.classList.toggle(
        "printing",
        event === "beforeprint",
      );
      // The reader's text is counted in a worker, for which printing can't wait.
      if (printing)
        openedForPrint = [
          ...document.querySelectorAll(
            ".tab:not([hidden], #your_text) :is(.more, .figure, .tab > details, figcaption > details):not([open])",
          ),
        ];
      for (const fold of openedForPrint) fold.open = printing;
      renderAll();
    });
  }
}

/** Return Plotly. It is large, so its code is run only when the first plot needs it. */
export function plotly() {
  if (!globalThis.Plotly) document.head.append(element("script", {}, file("plotly.js")));
  return globalThis.Plotly;
}
