// Shows the section and the figure that the address names, and keeps every link's address current.

import { format, merged, parse } from "almanac/address";
import { file, settings } from "almanac/data";
import { canvasOf, drawerOf, redraw, redrawAll } from "almanac/figures";
import { addressOf, current, moveTo } from "almanac/state";
import { compute } from "almanac/view";

const all = (selector) => [...document.querySelectorAll(selector)];

function arriveAt(target) {
  if (!target || target.matches(".tab, header, .tab > h2:first-child + .figure")) scrollTo(0, 0);
  else target.scrollIntoView();
  if (!target || target.contains(document.activeElement)) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** A link takes the reader's choices along, with the changes in its `data-choices`. */
function updateLinks() {
  for (const link of all("a[href^='#']:not([data-finding])")) {
    const changes = Object.fromEntries(new URLSearchParams(link.dataset.choices));
    link.setAttribute("href", addressOf(parse(link.hash).anchor, changes));
  }
}

/** Aim a finding's link at its own heading, with as many of the reader's choices as allow that. */
function aim(link) {
  const { anchor, choices } = parse(link.dataset.finding);
  const canvas = canvasOf(document.body, document.body.clientWidth);
  const heading = (tried) => {
    const { title, gist = title } = compute(drawerOf(anchor), tried, canvas);
    return gist;
  };
  link.setAttribute(
    "href",
    format({ anchor, choices: merged(current().choices, choices, heading) }),
  );
}

export function show({ arrived, top, drawn }) {
  if (drawn) return updateLinks();
  const { anchor } = current();
  const target = anchor ? document.getElementById(anchor) : null;
  const tab = target?.closest(".tab") ?? document.querySelector(".tab");
  for (const each of all(".tab")) each.hidden = each !== tab;
  if (arrived)
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details"))
      fold.open = true;
  redrawAll();
  updateLinks();
  for (const link of all("nav a"))
    link.setAttribute("aria-current", parse(link.hash).anchor === tab.id && "page");
  if (!arrived) return;
  const link = document.querySelector("nav [aria-current=page]");
  link.parentElement.scrollLeft =
    link.offsetLeft - (link.parentElement.clientWidth - link.offsetWidth) / 2;
  if (top === undefined) arriveAt(target);
  else scrollTo(0, top);
}

export function start() {
  // A page that has left its run's folder has no index beside it, and no files of tables.
  const isInFolder = location.pathname.split("/").at(-2) === settings.run;
  for (const each of all("[data-in-folder]")) each.hidden = !isInFolder;
  for (const link of all("[data-table]"))
    link.hidden = !isInFolder && !file(`${link.dataset.table}.csv`);
  for (const link of all("[data-finding]")) link.addEventListener("click", () => aim(link));
  for (const figure of all(".figure")) {
    figure.addEventListener("toggle", () => {
      redraw(figure.id);
      updateLinks();
    });
    figure.querySelector("summary").addEventListener("click", () => {
      if (!figure.open) moveTo(figure.id);
      else if (current().anchor === figure.id) moveTo(figure.closest(".tab").id);
    });
  }
}
