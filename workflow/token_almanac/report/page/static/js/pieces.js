// A text in colour, one shade for each token.

import { element } from "almanac/text";

const LENGTHS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const RIGHT_TO_LEFT =
  /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });

/** The packed cuts of cuts.csv as {text, tokens}. A letter and its marks, which are drawn as one, stay together. */
export function unpackCuts(text, cuts) {
  const starts = new Set([...graphemes.segment(text)].map(({ index }) => index));
  const characters = [...text];
  const found = [];
  let at = 0;
  for (const [, letter, digits, count] of cuts.matchAll(/(?:([a-zA-Z])|\((\d+)\))(\d*)/g)) {
    const piece = characters
      .splice(0, letter ? LENGTHS.indexOf(letter) + 1 : Number(digits))
      .join("");
    if (starts.has(at) || !found.length) found.push({ text: "", tokens: 0 });
    found.at(-1).text += piece;
    found.at(-1).tokens += Number(count || 1);
    at += piece.length;
  }
  return found;
}

/** The direction of a text's first letter. */
export const directionOf = (text) =>
  RIGHT_TO_LEFT.test(text.match(/\p{L}/u)?.[0] ?? "") ? "rtl" : "ltr";

// The count is a background image, since any box inside the line would break a joined script.
function badge(count, colour) {
  const width = 6 * String(count).length + 2;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} 10" width="${width}" height="10"><text x="${width / 2}" y="9" text-anchor="middle" font-family="sans-serif" font-size="9.5" font-weight="700" fill="${colour}">${count}</text></svg>`;
  return `background-image: url("data:image/svg+xml,${encodeURIComponent(svg)}"); background-size: min(${width}px, 100%) auto`;
}

/** Plain inline spans for a list of {text, tokens}, so that the browser still joins and orders the letters. */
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
