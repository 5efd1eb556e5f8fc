// The elements that both of the section's figures use: coloured tokens, commands and licences.

import { rows } from "almanac/data";
import { pieces, directionOf } from "almanac/pieces";
import { element, number } from "almanac/text";
import { urlOf } from "almanac/your-text/files";

/** Present a count as a table row, which is what marks.js reads. */
export const marksRow = (count) => ({
  valid: count?.valid,
  preserves_text: count?.preserved,
});

/** Make a <code> element with the command line that does what the page can't. */
export function command(name, tokenizer) {
  const [row] = rows("tokenizers", { tokenizer });
  return element(
    "code",
    {},
    `almanac ${name} FILE -t ${tokenizer}${row?.own ? " --configfile CONFIG" : ""}`,
  );
}

const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });

/** Turn {text, ids} pieces into {text, tokens}, keeping a letter and its combining marks together. */
export function byGrapheme(list) {
  const whole = list.map(({ text }) => text).join("");
  const starts = new Set(Array.from(graphemes.segment(whole), ({ index }) => index));
  const merged = [];
  let offset = 0;
  for (const { text, ids } of list) {
    if (starts.has(offset) || !merged.length) merged.push({ text: "", tokens: 0 });
    merged.at(-1).text += text;
    merged.at(-1).tokens += ids.length;
    offset += text.length;
  }
  return merged;
}

const rendered = new Map(); // by slot: the last element, and a key of what it shows

/** Show the start of a counted text in colour. The element is reused while that start is the same. */
export function coloured(view, slot, heading, count) {
  const key = JSON.stringify([view.ink, count.pieces]);
  if (rendered.get(slot)?.key !== key) {
    const list = byGrapheme(count.pieces);
    const dir = directionOf(list.map(({ text }) => text).join(""));
    const text = element(
      "p",
      { class: "pieces", dir, tabindex: "0", role: "group", "aria-label": "The tokens" },
      ...pieces(view, list),
    );
    rendered.set(slot, {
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
  const { root } = rendered.get(slot);
  const shown = count.pieces.reduce((sum, { ids }) => sum + ids.length, 0);
  root.firstChild.textContent = heading;
  root.lastChild.textContent = `The first ${number(shown)} tokens are shown. All are counted.`;
  root.lastChild.hidden = shown === count.tokens;
  return root;
}

/** Link to the licence notices of the engine and of these vocabularies. */
export function licenceLinks(listing, tokenizers) {
  const copied = tokenizers
    .map((name) => [name, listing?.tokenizers[name]])
    .filter(([, listed]) => listed?.file);
  if (!copied.length) return null;
  const link = (text, { notice }) => element("a", { href: urlOf(notice), target: "_blank" }, text);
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
