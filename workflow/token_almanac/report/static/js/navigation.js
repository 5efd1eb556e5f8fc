// Shows the section and the figure that the address names, and keeps every link's address current.

import { parse } from "almanac/address";
import { redraw, redrawAll } from "almanac/figures";
import { addressOf, current, moveTo } from "almanac/state";

const all = (selector) => [...document.querySelectorAll(selector)];

function arriveAt(target) {
  if (!target || target.matches(".tab, header, .tab > h2:first-child + .figure")) scrollTo(0, 0);
  else target.scrollIntoView();
  if (!target || target.contains(document.activeElement)) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

export function show({ arrived }) {
  const { anchor } = current();
  const target = anchor ? document.getElementById(anchor) : null;
  const tab = target?.closest(".tab") ?? document.querySelector(".tab");
  for (const each of all(".tab")) each.hidden = each !== tab;
  if (arrived)
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details"))
      fold.open = true;
  redrawAll();
  // A finding's link is a whole view. Any other takes the reader's choices along.
  for (const link of all("a[href^='#']:not([data-whole-view])"))
    link.setAttribute("href", addressOf(parse(link.hash).anchor));
  for (const link of all("nav a"))
    link.setAttribute("aria-current", parse(link.hash).anchor === tab.id && "page");
  if (!arrived) return;
  const link = document.querySelector("nav [aria-current=page]");
  link.parentElement.scrollLeft =
    link.offsetLeft - (link.parentElement.clientWidth - link.offsetWidth) / 2;
  arriveAt(target);
}

export function start() {
  for (const figure of all(".figure")) {
    figure.addEventListener("toggle", () => redraw(figure.id));
    figure.querySelector("summary").addEventListener("click", () => {
      if (!figure.open) moveTo(figure.id);
      else if (current().anchor === figure.id) moveTo(figure.closest(".tab").id);
    });
  }
}
