// Each block's CSV and SVG downloads.

import { plotOf } from "almanac/blocks";
import { csv, settings } from "almanac/data";
import { element, escape } from "almanac/text";

const SVG = "http://www.w3.org/2000/svg";
const LINE = 18;

function save(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const wrap = (text, most) => text.replace(/\s+/g, " ").trim().match(new RegExp(`.{1,${most}}(?: |$)|.{1,${most}}`, "gu")) ?? [""];
const textAt = (x, y, text, bold) => `<text x="${x}" y="${y}"${bold ? ' font-weight="700"' : ""}>${escape(text)}</text>`;

async function plotPicture(plot) {
  const { width, height } = plot.layout;
  const url = await Plotly.toImage(plot, { format: "svg", width, height });
  return { width, height, markup: decodeURIComponent(url.slice(url.indexOf(",") + 1)) };
}

function tablePicture(body) {
  const grid = [...body.querySelectorAll("summary, tr")].map((row) => ({
    bold: !row.closest("tbody"),
    cells: row.cells ? [...row.cells].map((cell) => wrap(cell.textContent, 44)) : [wrap(row.textContent, 44)],
  }));
  const widths = [];
  for (const { cells } of grid) {
    cells.forEach((cell, at) => { widths[at] = Math.max(widths[at] ?? 0, ...cell.map((line) => 16 + 7.6 * line.length)); });
  }
  let markup = "";
  let height = 0;
  for (const { bold, cells } of grid) {
    let x = 12;
    cells.forEach((cell, at) => {
      markup += cell.map((line, row) => textAt(x, height + LINE * (row + 1), line, bold)).join("");
      x += widths[at];
    });
    height += LINE * Math.max(...cells.map((cell) => cell.length)) + 4;
  }
  return { width: widths.reduce((sum, width) => sum + width, 24), height, markup };
}

// Coloured text in any script needs the browser's own layout, so it is embedded as HTML.
function htmlPicture(body) {
  const [width, height] = [body.clientWidth, body.clientHeight + 30];
  const copy = element("body", {}, document.getElementById("style").cloneNode(true), body.cloneNode(true));
  return { width, height, markup: `<foreignObject width="${width}" height="${height}">${new XMLSerializer().serializeToString(copy)}</foreignObject>` };
}

async function exportSvg(figure) {
  const [body, plot] = [figure.querySelector(".body"), plotOf(figure.id)];
  const picture = plot ? await plotPicture(plot) : body.querySelector("table") ? tablePicture(body) : htmlPicture(body);
  const width = Math.max(picture.width, 380);
  const lines = (text) => wrap(text, Math.floor(width / 7.6));
  // The page's title states a finding of the first view, so the picture says what it shows itself.
  const top = lines(figure.querySelector(".showing")?.textContent || figure.querySelector("h3").textContent);
  const foot = lines(`Token Almanac, run ${settings.run}. ${figure.querySelector("figcaption p + p").textContent}`);
  const offset = LINE * top.length + 12;
  const height = offset + picture.height + LINE * foot.length + 14;
  const { color, backgroundColor } = getComputedStyle(document.body);
  const markup = `<svg xmlns="${SVG}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="${color}">`
    + `<rect width="100%" height="100%" fill="${backgroundColor}"/>`
    + top.map((line, at) => textAt(12, LINE * (at + 1), line, true)).join("")
    + `<g transform="translate(0 ${offset})">${picture.markup}</g>`
    + foot.map((line, at) => textAt(12, offset + picture.height + LINE * (at + 1), line)).join("")
    + "</svg>";
  save(`${figure.id}-${settings.run}.svg`, markup, "image/svg+xml");
}

export function start() {
  document.addEventListener("click", (event) => {
    const { csv: name, svg } = event.target.dataset ?? {};
    if (name) {
      event.preventDefault(); // the page may have travelled without its tables folder
      save(`${name}.csv`, csv(name), "text/csv");
    } else if (svg !== undefined) {
      exportSvg(event.target.closest("figure"));
    }
  });
}
