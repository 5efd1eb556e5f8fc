// Numbers as text, and elements built so that users' text stays text.

/** As Python's format rounds: the double's exact value, and a true tie to the even digit. */
function fixed(size, digits) {
  const [kept, rest] =
    size
      .toFixed(digits + 30)
      .match(/^(.*)(\d{30})$/)
      ?.slice(1) ?? [];
  const down = kept?.replace(/\.$/, "");
  return /^50*$/.test(rest) && /[02468]$/.test(down) ? down : size.toFixed(digits);
}

export function number(value, digits = 0) {
  if (!Number.isFinite(value)) return "–";
  const size = fixed(Math.abs(value), digits).replace(/^\d+/, (whole) =>
    whole.replace(/\B(?=(\d{3})+$)/g, ","),
  );
  return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

const unless = (value, text) => (Number.isFinite(value) ? text : "–");
export const times = (value) => unless(value, `${number(value, value < 10 ? 2 : 1)}×`);
export const percent = (share, digits = 0) => unless(share, `${number(100 * share, digits)}%`);
export const signed = (share, digits = 0) =>
  percent(share, digits).replace(/^(?=\d.*[1-9]|[1-9])/, "+");

/** Cents, or as many more places as show two digits of a small sum. */
export function dollars(value) {
  if (!Number.isFinite(value)) return "no price";
  return `$${number(value, value > 0 && value < 0.1 ? Math.min(8, 1 - Math.floor(Math.log10(value))) : 2)}`;
}

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
export const escape = (text) =>
  String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

/** A link to a figure, with the reader's choices and these changes. */
export const linkTo = (anchor, changes, ...children) =>
  element(
    "a",
    { href: `#${anchor}`, "data-choices": String(new URLSearchParams(changes)) },
    ...children,
  );

export const folded = (summary, ...children) =>
  element("details", {}, element("summary", {}, summary), ...children);
