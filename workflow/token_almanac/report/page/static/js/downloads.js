// Handle the buttons below each figure, which copy its link or download what is on screen.

import { file, settings } from "almanac/data";
import { figure } from "almanac/export";
import { urlFor } from "almanac/state";
import { element } from "almanac/text";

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
  csv: async (_, id) =>
    save(`${id}-${settings.run}.csv`, (await figure(id, { picture: false })).csv, "text/csv"),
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
