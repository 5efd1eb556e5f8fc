// Keeps the open figures in step with the state. A plot is painted when it comes into view.
//
// A figure's `draw(view)` returns {title, showing, warnings, plot, table, body, after, detail, data,
// source}: its heading, a line that says what is drawn, and any of a Plotly figure, a table and
// elements. `body` goes before the table, `after` after it, and `detail` below the controls. `data`
// is the records of its CSV, and `source` a credit for only the inputs shown. The title is required;
// `gist` is what of it a finding is about, if that is not all.

import { joinList, splitList } from "almanac/address";
import { arrange, controlsIn } from "almanac/controls";
import { settings } from "almanac/data";
import { keyTo } from "almanac/marks";
import { creditOf, everyCorpus } from "almanac/names";
import { plotly } from "almanac/plotly";
import { choose, current, record } from "almanac/state";
import { tableElement, tableText } from "almanac/tables";
import { element, folded } from "almanac/text";
import { compute } from "almanac/view";

const PRINT = { width: 850, height: 600 }; // figures.css prints a plot at 80% of this
const QUOTED = ".pieces, pre";
const figures = new Map();
const isPrinting = () => document.documentElement.classList.contains("printing");

/** The width and the colours with which a chart is drawn inside an element. */
export function canvasOf(parent, width) {
  const css = getComputedStyle(parent);
  const colours = ["paper", "ink", "muted", "rule", "faint", "accent"].map((name) => [
    name,
    css.getPropertyValue(`--${name}`).trim(),
  ]);
  return { width, narrow: width < 560, ...Object.fromEntries(colours) };
}

/** The key to the marks that a result shows. */
export function keyOf({ title, showing, plot, table, body = [], after = [] }) {
  // A sign in a quoted text is not a mark, so of such an element only the headings count.
  const parts = [...body, ...after].flatMap((each) =>
    each.matches(QUOTED) || each.querySelector(QUOTED) ? [...each.querySelectorAll("h5")] : [each],
  );
  return keyTo(
    JSON.stringify([
      title,
      showing,
      plot,
      table && tableText(table),
      parts.map((part) => part.textContent),
    ]),
  );
}

/** The credit for what a result shows, which may be less than all that its figure can. */
export function sourceOf(id, { source, corpora }) {
  if (source) return source;
  const whole = settings.figures.find((each) => each.id === id).source;
  const all = creditOf("corpora", everyCorpus());
  return all && corpora?.length ? whole.replace(all, () => creditOf("corpora", corpora)) : whole;
}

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
  holder.classList.add("stale"); // an earlier view must not show under this heading
  holder.style.height = `${plot.layout.height}px`;
  holder.setAttribute("role", "img");
  holder.setAttribute("aria-label", `${title}. The numbers are in the CSV below.`);
  paint(figure);
}

// The address lists the open folds inside figures, such as "The numbers", by figure and place.
const openFolds = () => splitList(current().choices.get("open") ?? "");
const foldsOf = ({ root, part }) =>
  [...part("detail").querySelectorAll("details")].map((fold, at) => [`${root.id}.${at + 1}`, fold]);

function recordFold(figure, clicked) {
  const [name, fold] = foldsOf(figure).find(([, each]) => each === clicked?.parentElement) ?? [];
  if (!fold) return;
  const others = openFolds().filter((each) => each !== name);
  record({ open: joinList(fold.open ? others : [...others, name]) || null }); // it is about to turn
}

function update(figure) {
  const { root, part } = figure;
  if (!root.open || root.closest(".tab").hidden) return;
  const canvas = isPrinting()
    ? { ...canvasOf(root, PRINT.width), tallest: PRINT.height }
    : canvasOf(root, root.clientWidth);
  const result = compute(figure.draw, current().choices, canvas);
  const { plot, table, body = [], after = [], detail = [] } = result;
  figure.result = result;
  figure.showControls(result.controls);
  part("title").firstChild.textContent = result.title;
  part("showing").textContent = result.showing;
  part("warnings").replaceChildren(
    ...result.warnings.map((text) => element("p", { class: "warning" }, text)),
  );
  arrange(part("body"), [...body, ...(table && !plot ? [tableElement(table)] : []), ...after]);
  arrange(part("detail"), [
    ...(table && plot ? [folded("The numbers", tableElement(table))] : []),
    ...detail,
  ]);
  for (const [name, fold] of foldsOf(figure)) fold.open ||= openFolds().includes(name);
  part("source").textContent = `Source: ${sourceOf(root.id, result)}.`;
  part("key").textContent = keyOf(result).join(" ");
  for (const button of root.querySelectorAll("[data-action=csv]"))
    button.hidden = !(result.data ?? table);
  for (const button of root.querySelectorAll("[data-action=svg]"))
    button.hidden = !(plot ?? table ?? body.length);
  showPlot(figure, result);
}

export const redraw = (id) => figures.has(id) && update(figures.get(id));
export const redrawAll = () => figures.forEach(update);
export const drawerOf = (id) => figures.get(id)?.draw;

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

export function add(id, draw) {
  const root = document.getElementById(id);
  const part = (name) => root.querySelector(`figure > .${name}, figcaption > .${name}`);
  const [above, below] = [part("controls"), part("below")].map((parent) =>
    controlsIn(parent, (changes, field) => {
      const { top } = parent.getBoundingClientRect();
      choose(id, changes, field);
      scrollBy(0, parent.getBoundingClientRect().top - top); // what is above it may have changed height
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

/** Draw again when the colours, the width or the medium change. Print has the whole section. */
export function followTheWindow() {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawAll);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== width) redrawAll();
    width = innerWidth;
  });
  let opened = [];
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      const printing = document.documentElement.classList.toggle(
        "printing",
        event === "beforeprint",
      );
      // The reader's text is counted in a worker, for which printing can't wait.
      if (printing)
        opened = [
          ...document.querySelectorAll(
            ".tab:not([hidden], #your_text) :is(.more, .figure, .tab > details):not([open])",
          ),
        ];
      for (const fold of opened) fold.open = printing;
      redrawAll();
    });
  }
}
