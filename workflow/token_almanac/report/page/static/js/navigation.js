// Show the tab and the figure that the URL names, and keep every link up to date.

import { file, settings } from "almanac/data";
import { canvasOf, drawFunctionOf, redraw, renderAll } from "almanac/figures";
import {
  currentState,
  formatUrl,
  joinList,
  mergeChoices,
  moveTo,
  parseUrl,
  recordChanges,
  sharedChoices,
  splitList,
  urlFor,
  withLocalChoices,
} from "almanac/state";
import { compute } from "almanac/view";

const all = (selector) => [...document.querySelectorAll(selector)];
const openAtFirst = new Set(); // the ids of the figures that need no click to open

/** Scroll to a link's target, and give it the focus. */
function scrollToTarget(target) {
  if (!target || target.matches(".tab, header, .tab > h2:first-child + .figure")) scrollTo(0, 0);
  else target.scrollIntoView();
  if (!target || target.contains(document.activeElement)) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** Make each link carry the reader's choices, with the changes in its `data-choices`. */
function updateLinks() {
  for (const link of all("a[href^='#']:not([data-finding])")) {
    const changes = Object.fromEntries(new URLSearchParams(link.dataset.choices));
    link.setAttribute("href", urlFor(parseUrl(link.hash).anchor, changes));
  }
  const readers = sharedChoices(currentState().choices);
  for (const link of all("a[data-shared]"))
    link.setAttribute("href", formatUrl({ anchor: parseUrl(link.hash).anchor, choices: readers }));
  // This is for opening a finding in a new tab. A click first works out a better link.
  for (const link of all("a[data-finding]")) {
    const { anchor, choices } = parseUrl(link.dataset.finding);
    link.setAttribute(
      "href",
      formatUrl({ anchor, choices: withLocalChoices(new Map(), anchor, choices) }),
    );
  }
}

/** Make a finding's link keep the reader's choices, and override in its figure only what it must. */
function retargetFinding(link) {
  const { anchor, choices } = parseUrl(link.dataset.finding);
  const canvas = canvasOf(document.body, document.body.clientWidth);
  const heading = (candidate) => {
    const { title, gist = title } = compute(drawFunctionOf(anchor), candidate, canvas);
    return gist;
  };
  const readers = sharedChoices(currentState().choices);
  const wanted = mergeChoices(readers, choices, heading);
  link.setAttribute(
    "href",
    formatUrl({ anchor, choices: withLocalChoices(readers, anchor, wanted) }),
  );
}

/** Open a figure or other element, and the folds around it. */
function reveal(target) {
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
}

/** List the open figures in the URL, so that a reload or a link opens them again. */
function recordOpenFigures() {
  if (document.documentElement.classList.contains("printing")) return;
  const { anchor, choices } = currentState();
  const ids = all(".figure[open]")
    .map(({ id }) => id)
    .filter((id) => id !== anchor && !openAtFirst.has(id));
  if (joinList(ids) !== (choices.get("figures") ?? ""))
    recordChanges({ figures: joinList(ids) || null });
}

/** Update the page after a change of state. `start` in state.js describes the argument. */
export function show({ arrived, top, drawn }) {
  if (drawn) return updateLinks();
  const { anchor, choices } = currentState();
  const target = anchor ? document.getElementById(anchor) : null;
  const tab = target?.closest(".tab") ?? document.querySelector(".tab");
  for (const each of all(".tab")) each.hidden = each !== tab;
  if (arrived) {
    const listed = splitList(choices.get("figures") ?? "");
    [target, ...all(".figure").filter(({ id }) => listed.includes(id))].forEach(reveal);
  }
  renderAll();
  recordOpenFigures();
  updateLinks();
  for (const link of all("nav a"))
    link.setAttribute("aria-current", parseUrl(link.hash).anchor === tab.id && "page");
  if (!arrived) return;
  const link = document.querySelector("nav [aria-current=page]");
  link.parentElement.scrollLeft =
    link.offsetLeft - (link.parentElement.clientWidth - link.offsetWidth) / 2;
  if (top === undefined) scrollToTarget(target);
  else scrollTo(0, top);
}

/** Hide the links that can't work, and record in the URL which figure is opened. */
export function start() {
  // A page that has left its run's folder has no index beside it, and no files of tables.
  const isInFolder = location.pathname.split("/").at(-2) === settings.run;
  for (const each of all("[data-in-folder]")) each.hidden = !isInFolder;
  for (const link of all("[data-table]"))
    link.hidden = !isInFolder && !file(`${link.dataset.table}.csv`);
  for (const link of all("[data-finding]"))
    link.addEventListener("click", () => retargetFinding(link));
  for (const figure of all(".figure")) {
    if (figure.open) openAtFirst.add(figure.id);
    figure.addEventListener("toggle", () => {
      redraw(figure.id);
      recordOpenFigures();
      updateLinks();
    });
    figure.querySelector("summary").addEventListener("click", () => {
      if (!figure.open) moveTo(figure.id);
      else if (currentState().anchor === figure.id) moveTo(figure.closest(".tab").id);
    });
  }
}
