// The reader's own text. It stays in this module: it is never sent, stored or put in the address.

import { settings } from "almanac/data";
import { redraw } from "almanac/figures";
import { element } from "almanac/text";
import { Counter } from "almanac/your-text/counter";
import * as counts from "almanac/your-text/counts-figure";
import { watchField } from "almanac/your-text/field";
import { loadFile } from "almanac/your-text/files";
import * as json from "almanac/your-text/json-figure";
import { Session } from "almanac/your-text/session";

const FIGURES = { "your-counts": counts.draw, "your-json": json.draw };
const part = (name) => document.getElementById(`your-${name}`);
let listing, opening;
let typing = false;

function openCounter() {
  opening ??= loadFile(`${settings.run}.js`).then((found) => {
    listing = found;
    part("missing").hidden = Boolean(found);
    return new Counter(found);
  });
  return opening;
}

const dim = (is) =>
  Object.keys(FIGURES).forEach((id) => document.getElementById(id).setAttribute("aria-busy", is));

const session = new Session(openCounter, () => {
  if (typing) return; // a newer text is about to come
  Object.keys(FIGURES).forEach(redraw);
  dim(false);
});

function changed({ text, source, hidden, refusal, options = "" }) {
  const said = refusal
    ? [`${refusal} On the command line: `, element("code", {}, `almanac count FILE${options}`)]
    : [
        hidden
          ? `${source} is counted, and too long to show in the box. Typing replaces it.`
          : `${source ?? ""}${source && !text ? " is empty." : ""}`,
      ];
  part("status").className = refusal ? "warning" : "note";
  part("status").replaceChildren(...said);
  typing = false;
  dim(true);
  session.setText(text);
}

function stale() {
  typing = true;
  dim(true);
}

export function start() {
  watchField(part("field"), { stale, changed });
  part("field").addEventListener("focusin", openCounter);
}

const drawer = (draw) => (view) => {
  const { results } = session;
  const offered = settings.tokenizers
    .map(({ id }) => id)
    .filter((id) => listing?.tokenizers[id]?.file);
  const drawn = draw(view, { results, listing, offered });
  if (results.lacks()) session.work();
  return drawn;
};

export default Object.fromEntries(Object.entries(FIGURES).map(([id, draw]) => [id, drawer(draw)]));
