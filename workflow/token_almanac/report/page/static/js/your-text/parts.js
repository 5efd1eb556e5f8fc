// What the section's two figures share.

import { rows } from "almanac/data";
import { pieces, directionOf } from "almanac/pieces";
import { element, number } from "almanac/text";
import { addressOf } from "almanac/your-text/files";

export const marksRow = (count) => ({
  valid: count?.valid,
  preserves_text: count?.preserved,
});

/** The command line that does what the page can't. */
export function command(name, tokenizer) {
  const [row] = rows("tokenizers", { tokenizer });
  return element(
    "code",
    {},
    `almanac ${name} FILE -t ${tokenizer}${row?.own ? " --configfile CONFIG" : ""}`,
  );
}

const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });

/** Pieces as {text, tokens}. A letter and its marks, which are drawn as one, stay together. */
export function drawable(list) {
  const starts = new Set(
    [...graphemes.segment(list.map(({ text }) => text).join(""))].map(({ index }) => index),
  );
  const found = [];
  let at = 0;
  for (const { text, ids } of list) {
    if (starts.has(at) || !found.length) found.push({ text: "", tokens: 0 });
    found.at(-1).text += text;
    found.at(-1).tokens += ids.length;
    at += text.length;
  }
  return found;
}

const drawn = new Map();

/** The start of a counted text, in colour. Typing further on leaves a slot's elements in place. */
export function coloured(view, slot, heading, count) {
  const key = JSON.stringify([view.ink, count.pieces]);
  if (drawn.get(slot)?.key !== key) {
    const list = drawable(count.pieces);
    const dir = directionOf(list.map(({ text }) => text).join(""));
    const text = element(
      "p",
      { class: "pieces", dir, tabindex: "0", role: "group", "aria-label": "The tokens" },
      ...pieces(view, list),
    );
    drawn.set(slot, {
      key,
      root: element(
        "div",
        { class: "your-pieces" },
        element("h5"),
        text,
        element("p", { class: "note" }),
      ),
    });
  }
  const { root } = drawn.get(slot);
  const shown = count.pieces.reduce((sum, { ids }) => sum + ids.length, 0);
  root.firstChild.textContent = heading;
  root.lastChild.textContent = `The first ${number(shown)} tokens are shown. All are counted.`;
  root.lastChild.hidden = shown === count.tokens;
  return root;
}

/** Links to the licence notices of the engine and of these vocabularies. */
export function notices(listing, tokenizers) {
  const copied = tokenizers
    .map((name) => [name, listing?.tokenizers[name]])
    .filter(([, listed]) => listed?.file);
  if (!copied.length) return null;
  const link = (text, { notice }) =>
    element("a", { href: addressOf(notice), target: "_blank" }, text);
  const vocabularies = copied.flatMap(([name, listed]) => [
    link(name, listed),
    ` (${[listed.credit, listed.licence].filter(Boolean).join(", ") || "no licence stated"}), `,
  ]);
  return element(
    "p",
    { class: "note" },
    "Licences: ",
    ...vocabularies,
    "and ",
    link("the engine", listing.engine),
    ".",
  );
}
