// The section "Your text". The reader's text stays in memory: it is never sent, stored or put in
// the URL.

import { rows, settings } from "almanac/data";
import { redraw } from "almanac/figures";
import { element, linkTo } from "almanac/text";
import { Counter } from "almanac/your-text/counter";
import * as counts from "almanac/your-text/counts-figure";
import { watchField } from "almanac/your-text/field";
import { loadFile } from "almanac/your-text/files";
import * as json from "almanac/your-text/json-figure";
import { Session } from "almanac/your-text/session";

const FIGURES = { "your-counts": counts.draw, "your-json": json.draw };

let listing; // the run's listing in vocabularies/, or null if that is missing
let counterPromise;
let countedSource; // what the results are for, such as a file's name
let typing = false;

const part = (name) => document.getElementById(`your-${name}`);

const whyAbsent = (tokenizer) =>
  rows("tokenizers", { tokenizer })[0]?.estimate
    ? "its vocabulary is not published"
    : "its vocabulary is not beside this page";

/** Load the listing on the first call, and return a promise of the Counter. */
function openCounter() {
  counterPromise ??= loadFile(`${settings.run}.js`).then((loaded) => {
    listing = loaded;
    part("missing").hidden = Boolean(loaded);
    return new Counter(loaded, whyAbsent);
  });
  return counterPromise;
}

/** Dim the figures while they show the results for an earlier text. */
function setBusy(isBusy) {
  for (const id of Object.keys(FIGURES))
    document.getElementById(id).setAttribute("aria-busy", isBusy);
}

const session = new Session(openCounter, () => {
  if (typing) return; // a newer text is about to arrive
  Object.keys(FIGURES).forEach(redraw);
  setBusy(false);
});

function showStatus(className, ...children) {
  part("status").className = className;
  part("status").replaceChildren(...children);
}

function onTyping() {
  typing = true;
  setBusy(true);
}

function onText({ text, source = "", hidden }) {
  countedSource = text && (source || "the text in the box");
  let status = source;
  if (hidden) status = `${source} is counted, and too long to show in the box. Typing replaces it.`;
  else if (source && !text) status = `${source} is empty.`;
  showStatus("note", status);
  typing = false;
  setBusy(true);
  session.setText(text);
}

function onRefusal({ refusal, options }) {
  const command =
    options === undefined
      ? []
      : [
          " On the command line: ",
          element("code", {}, `almanac count FILE${options}`),
          ". ",
          linkTo("install", {}, "How to install almanac"),
          ".",
        ];
  const reminder = countedSource
    ? [element("br"), `The results below are still for ${countedSource}.`]
    : [];
  showStatus("warning", refusal, ...command, ...reminder);
}

export function start() {
  watchField(part("field"), { onTyping, onText, onRefusal });
  part("field").addEventListener("focusin", openCounter);
}

/** Give a figure the results so far, and then start counting whatever it asked for. */
const withResults = (draw) => (view) => {
  const { results } = session;
  const offered = settings.tokenizers
    .map(({ id }) => id)
    .filter((id) => listing?.tokenizers[id]?.file);
  const figure = draw(view, { results, listing, offered });
  if (results.hasPending()) session.work();
  return figure;
};

export default Object.fromEntries(
  Object.entries(FIGURES).map(([id, draw]) => [id, withResults(draw)]),
);
