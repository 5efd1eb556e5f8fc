// Convert laid-out HTML to plain SVG shapes and text.
//
// An SVG could hold the HTML in a foreignObject, but only browsers render that.

import { escape } from "almanac/text";

const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });
const JOINING = /\p{Script=Arabic}/u;
const JOINS_NEXT = /(?![ءآأؤإاةدذرزوژڈڑںےۀەۆۇۈۋ])(?=\p{L})\p{Script=Arabic}\p{M}*$/u;
const NOT_IN_XML = /[^\t\n\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const round = (value) => Math.round(10 * value) / 10;

/** Replace the control characters, which XML can't represent even as entities. */
export const withoutControls = (markup) => markup.replace(NOT_IN_XML, "\uFFFD");
export const xmlText = (text) => withoutControls(escape(text));

/** Convert a computed CSS colour to SVG attributes. A transparent one gives "". */
function fill(colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g).map(Number);
  return alpha
    ? `fill="rgb(${red},${green},${blue})"${alpha < 1 ? ` fill-opacity="${alpha}"` : ""}`
    : "";
}

/** Split a text node into the {text, box} of each line that it is laid out on. */
function linesOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const boxes = range.getClientRects();
  if (boxes.length < 2) return [...boxes].map((box) => ({ text: node.data, box }));
  const lines = [];
  for (const { segment, index } of graphemes.segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const box = [...range.getClientRects()].findLast(({ width }) => width > 0);
    const last = lines.at(-1);
    if (!box) continue;
    if (last && Math.abs(box.top - last.box.top) < box.height / 2) {
      last.text += segment;
      Object.assign(last.box, {
        left: Math.min(last.box.left, box.left),
        right: Math.max(last.box.right, box.right),
      });
    } else
      lines.push({
        text: segment,
        box: { left: box.left, right: box.right, top: box.top, bottom: box.bottom },
      });
  }
  return lines;
}

/** Add zero-width joiners to a piece of an Arabic word, so that it keeps its connected shapes. */
function withJoiners(text, parent) {
  if (!parent.matches(".piece")) return text;
  const joins = (before, after) =>
    JOINS_NEXT.test(before ?? "") && JOINING.test(after?.[0] ?? "") && /^\p{L}/u.test(after)
      ? "\u200D"
      : "";
  return (
    joins(parent.previousSibling?.textContent, text) +
    text +
    joins(text, parent.nextSibling?.textContent)
  );
}

/** Return SVG markup for everything inside `root`, in coordinates relative to it. */
export function snapshot(root) {
  const origin = root.getBoundingClientRect();
  const [x, y] = [(index) => round(index - origin.left), (index) => round(index - origin.top)];
  const rect = (left, top, width, height, paint) =>
    `<rect x="${x(left)}" y="${y(top)}" width="${round(width)}" height="${round(height)}" ${paint}/>`;

  function shapes(node) {
    const css = getComputedStyle(node);
    const [background, border, gap] = [
      fill(css.backgroundColor),
      parseFloat(css.borderBottomWidth),
      node.matches(".piece") ? 1 : 0,
    ];
    return [...node.getClientRects()]
      .map(({ left, top, width, height }, index) =>
        [
          background && width > gap ? rect(left + gap, top, width - gap, height, background) : "",
          border
            ? rect(left, top + height - border, width, border, fill(css.borderBottomColor))
            : "",
          node.dataset.tokens && !index
            ? `<text x="${x(left + width / 2)}" y="${y(top + 9)}" font-size="9" font-weight="700" text-anchor="middle">${Number(node.dataset.tokens)}</text>`
            : "",
        ].join(""),
      )
      .join("");
  }

  function textMarkup(node) {
    const css = getComputedStyle(node.parentElement);
    const size = parseFloat(css.fontSize);
    const weight = css.fontWeight > 500 ? ' font-weight="700"' : "";
    const isMonospace = /mono/i.test(css.fontFamily);
    const family = isMonospace ? ` font-family="${css.fontFamily.replaceAll('"', "'")}"` : "";
    const font = `font-size="${round(size)}"${weight}${family} ${fill(css.color)}`;
    return linesOf(node)
      .filter(({ text }) => text.trim())
      .map(({ text, box }) => {
        const shown = xmlText(
          withJoiners(
            css.whiteSpace.startsWith("pre")
              ? text.replaceAll("\n", "")
              : text.replace(/\s+/g, " "),
            node.parentElement,
          ),
        );
        const [centreX, centreY] = [x((box.left + box.right) / 2), y((box.top + box.bottom) / 2)];
        if (css.writingMode.startsWith("vertical"))
          return `<text xml:space="preserve" transform="translate(${round(centreX + 0.35 * size)} ${y(box.bottom)}) rotate(-90)" ${font}>${shown}</text>`;
        const place =
          css.direction === "rtl"
            ? `x="${centreX}" text-anchor="middle" direction="rtl"`
            : css.textAlign === "right"
              ? `x="${x(box.right)}" text-anchor="end"`
              : `x="${x(box.left)}"`;
        return `<text xml:space="preserve" ${place} y="${round(centreY + 0.35 * size)}" ${font}>${shown}</text>`;
      })
      .join("");
  }

  const [backgrounds, before] = [[], []];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.nodeType === Node.TEXT_NODE) before.push(textMarkup(node));
    else backgrounds.push(shapes(node));
  }
  return `<g>${backgrounds.join("")}${before.join("")}</g>`;
}
