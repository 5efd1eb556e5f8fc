// The reader's own text. It stays in this module: it is never sent, stored or put in the address.

import { rows, settings } from "almanac/data";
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
let listing, opening, counted;
let typing = false;

const whyAbsent = (tokenizer) =>
  rows("tokenizers", { tokenizer })[0]?.estimate
    ? "its vocabulary is not published"
    : "its vocabulary is not beside this page";

function openCounter() {
  opening ??= loadFile(`${settings.run}.js`).then((found) => {
    listing = found;
    part("missing").hidden = Boolean(found);
    return new Counter(found, whyAbsent);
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

function say(kind, ...words) {
  part("status").className = kind;
  part("status").replaceChildren(...words);
}

function changed({ text, source = "", hidden }) {
  counted = text && (source || "the text in the box");
  if (hidden)
    say("note", `${source} is counted, and too long to show in the box. Typing replaces it.`);
  else say("note", source && !text ? `${source} is empty.` : source);
  typing = false;
  dim(true);
  session.setText(text);
}

function refused({ refusal, options }) {
  const instead =
    options === undefined
      ? []
      : [" On the command line: ", element("code", {}, `almanac count FILE${options}`)];
  const kept = counted ? [element("br"), `The results below are still for ${counted}.`] : [];
  say("warning", refusal, ...instead, ...kept);
}

function stale() {
  typing = true;
  dim(true);
}

export function start() {
  watchField(part("field"), { stale, changed, refused });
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
