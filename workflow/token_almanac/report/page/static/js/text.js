// Format numbers and lists, and build elements in a way that never parses a user's text as HTML.

/** Round as Python does, with an exact tie going to the even digit. `toFixed` rounds it up. */
function fixed(size, digits) {
  // With 30 more digits, a tie shows as a 5 followed by zeros.
  const [, kept, rest] = size.toFixed(digits + 30).match(/^(.*)(\d{30})$/) ?? [];
  const truncated = kept?.replace(/\.$/, "");
  const isTie = /^50*$/.test(rest);
  return isTie && /[02468]$/.test(truncated) ? truncated : size.toFixed(digits);
}

/** Format a number with thousands separators, or as a dash if it is missing. */
export function number(value, digits = 0) {
  if (!Number.isFinite(value)) return "–";
  const size = fixed(Math.abs(value), digits).replace(/^\d+/, (whole) =>
    whole.replace(/\B(?=(\d{3})+$)/g, ","),
  );
  return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

const orDash = (value, text) => (Number.isFinite(value) ? text : "–");
export const times = (value) => orDash(value, `${number(value, value < 10 ? 2 : 1)}×`);
export const percent = (share, digits = 0) => orDash(share, `${number(100 * share, digits)}%`);
export const signed = (share, digits = 0) =>
  percent(share, digits).replace(/^(?=\d.*[1-9]|[1-9])/, "+");

/** Format a price in cents, or with two significant digits if it is small. */
export function dollars(value) {
  if (!Number.isFinite(value)) return "no price";
  const isSmall = value > 0 && value < 0.1;
  const digits = isSmall ? Math.min(8, 1 - Math.floor(Math.log10(value))) : 2;
  return `$${number(value, digits)}`;
}

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
export const escape = (text) =>
  String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Create an element. Falsy attributes and children are skipped, except for the child 0. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) node.setAttribute(name, value);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** Create a link to a figure, with the reader's choices and these changes. */
export const linkTo = (anchor, changes, ...children) =>
  element(
    "a",
    { href: `#${anchor}`, "data-choices": String(new URLSearchParams(changes)) },
    ...children,
  );

/** Create a collapsed <details> element. */
export const folded = (summary, ...children) =>
  element("details", {}, element("summary", {}, summary), ...children);
