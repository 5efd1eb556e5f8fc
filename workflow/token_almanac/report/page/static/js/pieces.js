// Show a text split into its tokens, with alternating shades.

import { element } from "almanac/text";

/** In cuts.csv, a letter is a piece's length in characters: "a" is 1 and "Z" is 52. */
const LENGTHS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const RIGHT_TO_LEFT =
  /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });

/**
 * Decode a row of cuts.csv into pieces of {text, tokens}.
 *
 * A length may be followed by a number of tokens, so "ba3" is two characters in one token, and then
 * one character in three. A letter and its combining marks are joined into one piece.
 */
export function unpackCuts(text, cuts) {
  const starts = new Set([...graphemes.segment(text)].map(({ index }) => index));
  const characters = [...text];
  const result = [];
  let offset = 0;
  for (const [, letter, digits, count] of cuts.matchAll(/(?:([a-zA-Z])|\((\d+)\))(\d*)/g)) {
    const piece = characters
      .splice(0, letter ? LENGTHS.indexOf(letter) + 1 : Number(digits))
      .join("");
    if (starts.has(offset) || !result.length) result.push({ text: "", tokens: 0 });
    result.at(-1).text += piece;
    result.at(-1).tokens += Number(count || 1);
    offset += piece.length;
  }
  return result;
}

/** Return the writing direction of a text's first letter. */
export const directionOf = (text) =>
  RIGHT_TO_LEFT.test(text.match(/\p{L}/u)?.[0] ?? "") ? "rtl" : "ltr";

/** Return CSS that shows a count above a piece. An element there would break Arabic's joining. */
function badge(count, colour) {
  const width = 7 * String(count).length + 1;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} 12" width="${width}" height="12"><text x="${width / 2}" y="10.5" text-anchor="middle" font-family="sans-serif" font-size="12" font-weight="700" fill="${colour}">${count}</text></svg>`;
  return `background-image: url("data:image/svg+xml,${encodeURIComponent(svg)}"); background-size: min(${width}px, 100%) auto`;
}

/** Render {text, tokens} pieces as inline spans, so the browser still joins and orders letters. */
export function pieces(view, list) {
  return list.map(({ text, tokens }) =>
    element(
      "span",
      {
        class: "piece",
        ...(tokens > 1 && {
          "data-tokens": tokens,
          title: `${tokens} tokens`,
          style: badge(tokens, view.ink),
        }),
      },
      text.replaceAll("\n", "↵\n") || "▁",
    ),
  );
}
