// Keeps each figure in step with the reader's choices. A plot is drawn when it comes into view.
//
// A block's `draw(canvas)` returns {showing, plot, body, detail}: a line that says what is shown,
// a Plotly figure or else elements, and elements to go below it. All are optional.

import { onChange, watch } from "almanac/state";

const PRINT_WIDTH = 680;
const blocks = new Map();
let printing = false;

function canvasOf(body) {
  const css = getComputedStyle(document.documentElement);
  const colours = ["paper", "ink", "muted", "rule", "faint", "accent"].map((name) => [name, css.getPropertyValue(`--${name}`).trim()]);
  const width = printing ? PRINT_WIDTH : body.clientWidth;
  return { width, narrow: width < 560, ...Object.fromEntries(colours) };
}

function paint(block) {
  if (!block.plot || block.painted === block.plot) return;
  block.painted = block.plot;
  Plotly.react(block.body, block.plot.data, block.plot.layout, { displayModeBar: false, doubleClick: false });
}

function update(block) {
  const [result, keys] = watch(() => block.draw(canvasOf(block.body)));
  const { figure, body } = block;
  const detail = figure.querySelector(".detail");
  const wasOpen = detail.querySelector("details")?.open;
  Object.assign(block, { keys, plot: result.plot });
  figure.querySelector(".showing").textContent = result.showing ?? "";
  detail.replaceChildren(...(result.detail ?? []));
  if (wasOpen) detail.querySelector("details")?.setAttribute("open", "");
  body.style.height = result.plot ? `${result.plot.layout.height}px` : "";
  if (result.plot) {
    body.setAttribute("role", "img");
    body.setAttribute("aria-label", `${result.showing} The figures are in the CSV below.`);
    if (block.visible || printing) paint(block);
  } else {
    if (block.painted) Plotly.purge(body);
    block.painted = null;
    body.removeAttribute("role");
    body.removeAttribute("aria-label");
    body.replaceChildren(...(result.body ?? []));
  }
}

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const block = blocks.get(target.id);
    block.visible = isIntersecting;
    if (isIntersecting) paint(block);
  }
}, { rootMargin: "200px" });

export const plotOf = (id) => blocks.get(id)?.plot;

export function start(drawers) {
  for (const [id, draw] of Object.entries(drawers)) {
    const figure = document.getElementById(id);
    if (!figure) continue; // this run has no data for it
    blocks.set(id, { figure, draw, body: figure.querySelector(".body") });
    update(blocks.get(id));
    observer.observe(figure);
  }
  const updateAll = () => blocks.forEach(update);
  onChange((key) => blocks.forEach((block) => (key === null || block.keys.has(key)) && update(block)));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", updateAll);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== width) updateAll();
    width = innerWidth;
  });
  let opened = [];
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      printing = document.documentElement.classList.toggle("printing", event === "beforeprint");
      updateAll();
      if (printing) opened = [...document.querySelectorAll("details:not([open], .detail *)")];
      for (const fold of opened) fold.open = printing;
    });
  }
}
