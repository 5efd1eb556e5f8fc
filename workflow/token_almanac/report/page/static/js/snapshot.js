// Turns laid-out HTML into plain SVG shapes and text, which any renderer can draw.

import { escape } from "almanac/text";

const graphemes = new Intl.Segmenter("und", { granularity: "grapheme" });
const JOINING = /\p{Script=Arabic}/u;
const JOINS_NEXT = /(?![ءآأؤإاةدذرزوژڈڑںےۀەۆۇۈۋ])(?=\p{L})\p{Script=Arabic}\p{M}*$/u;
const NOT_IN_XML = /[^\t\n\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const round = (value) => Math.round(10 * value) / 10;

/** No entity stands for a control character in XML. */
export const withoutControls = (markup) => markup.replace(NOT_IN_XML, "\uFFFD");
export const xmlText = (text) => withoutControls(escape(text));

function fill(colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g).map(Number);
  return alpha
    ? `fill="rgb(${red},${green},${blue})"${alpha < 1 ? ` fill-opacity="${alpha}"` : ""}`
    : "";
}

/** A text node as runs of {text, box}, each on one line. */
function runsOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const boxes = range.getClientRects();
  if (boxes.length < 2) return [...boxes].map((box) => ({ text: node.data, box }));
  const runs = [];
  for (const { segment, index } of graphemes.segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const box = [...range.getClientRects()].findLast(({ width }) => width > 0);
    const last = runs.at(-1);
    if (!box) continue;
    if (last && Math.abs(box.top - last.box.top) < box.height / 2) {
      last.text += segment;
      Object.assign(last.box, {
        left: Math.min(last.box.left, box.left),
        right: Math.max(last.box.right, box.right),
      });
    } else
      runs.push({
        text: segment,
        box: { left: box.left, right: box.right, top: box.top, bottom: box.bottom },
      });
  }
  return runs;
}

/** A piece of an Arabic word is drawn alone, so it is told that it has neighbours. */
function joined(text, parent) {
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

/** The markup of all that is inside `root`, in its own coordinates. */
export function snapshot(root) {
  const origin = root.getBoundingClientRect();
  const [x, y] = [(at) => round(at - origin.left), (at) => round(at - origin.top)];
  const rect = (left, top, width, height, paint) =>
    `<rect x="${x(left)}" y="${y(top)}" width="${round(width)}" height="${round(height)}" ${paint}/>`;

  function shapes(node) {
    const css = getComputedStyle(node);
    const [ground, rule, gap] = [
      fill(css.backgroundColor),
      parseFloat(css.borderBottomWidth),
      node.matches(".piece") ? 1 : 0,
    ];
    return [...node.getClientRects()]
      .map(({ left, top, width, height }, at) =>
        [
          ground && width > gap ? rect(left + gap, top, width - gap, height, ground) : "",
          rule ? rect(left, top + height - rule, width, rule, fill(css.borderBottomColor)) : "",
          node.dataset.tokens && !at
            ? `<text x="${x(left + width / 2)}" y="${y(top + 9)}" font-size="9" font-weight="700" text-anchor="middle">${Number(node.dataset.tokens)}</text>`
            : "",
        ].join(""),
      )
      .join("");
  }

  function words(node) {
    const css = getComputedStyle(node.parentElement);
    const size = parseFloat(css.fontSize);
    const font = `font-size="${round(size)}"${css.fontWeight > 500 ? ' font-weight="700"' : ""}${/mono/i.test(css.fontFamily) ? ` font-family="${css.fontFamily.replaceAll('"', "'")}"` : ""} ${fill(css.color)}`;
    return runsOf(node)
      .filter(({ text }) => text.trim())
      .map(({ text, box }) => {
        const shown = xmlText(
          joined(
            css.whiteSpace.startsWith("pre")
              ? text.replaceAll("\n", "")
              : text.replace(/\s+/g, " "),
            node.parentElement,
          ),
        );
        const [across, down] = [x((box.left + box.right) / 2), y((box.top + box.bottom) / 2)];
        if (css.writingMode.startsWith("vertical"))
          return `<text xml:space="preserve" transform="translate(${round(across + 0.35 * size)} ${y(box.bottom)}) rotate(-90)" ${font}>${shown}</text>`;
        const place =
          css.direction === "rtl"
            ? `x="${across}" text-anchor="middle" direction="rtl"`
            : css.textAlign === "right"
              ? `x="${x(box.right)}" text-anchor="end"`
              : `x="${x(box.left)}"`;
        return `<text xml:space="preserve" ${place} y="${round(down + 0.35 * size)}" ${font}>${shown}</text>`;
      })
      .join("");
  }

  const [behind, before] = [[], []];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.nodeType === Node.TEXT_NODE) before.push(words(node));
    else behind.push(shapes(node));
  }
  return `<g>${behind.join("")}${before.join("")}</g>`;
}
