// Numbers as text, and elements built so that users' text stays text.

const FIXED = [0, 1, 2, 3, 4].map((digits) => new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }));
export const number = (value, digits = 0) => (value === null || value === undefined ? "–" : FIXED[digits].format(value).replace("-", "−"));
export const times = (value) => `${number(value, value < 10 ? 2 : 1)}×`;
export const signed = (share, digits = 0) => {
  const size = number(Math.abs(100 * share), digits);
  return `${/[1-9]/.test(size) ? (share < 0 ? "−" : "+") : ""}${size}%`;
};
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const escape = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null && child !== ""));
  return made;
}

/** A table whose first column names the rows. `text` lists the other columns that hold prose. */
export function table(header, body, text = []) {
  const kind = (at) => ({ class: text.includes(at) ? "text" : "" });
  const line = (cells) => element("tr", {}, ...cells.map((cell, at) => (
    at ? element("td", kind(at), cell) : element("th", { scope: "row" }, cell))));
  const head = element("tr", {}, ...header.map((name, at) => element("th", { scope: "col", ...kind(at) }, name)));
  return element("div", { class: "scroll", tabindex: "0", role: "region", "aria-label": header[0] },
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body.map(line))));
}

export const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), ...children);
