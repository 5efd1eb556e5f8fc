// The Claims section: published claims beside this run's measurements.

import { distinct, groups, rows, sorted } from "almanac/data";
import { element, plural } from "almanac/text";

const SIGNS = { reproduced: "●", close: "◐", differs: "○", "not measured": "–" };
// The name of each kind of claim, for one and for several.
const KINDS = {
  figure: ["published result", "published results"],
  ordering: ["comparison", "comparisons"],
  arithmetic: ["calculation", "calculations"],
  inferred: ["result whose input we worked out", "results whose input we worked out"],
};
const kindName = (kind, count) => KINDS[kind]?.[count === 1 ? 0 : 1] ?? kind;

/** Summarize the verdicts on one kind of claim. */
function tally([kind, claims]) {
  const count = (verdict) => claims.filter((row) => row.verdict === verdict).length;
  return [
    `${count("reproduced")} of ${claims.length} ${kindName(kind, claims.length)} reproduced`,
    count("close") && `${count("close")} within 10%`,
    count("differs") && `${count("differs")} different`,
  ]
    .filter(Boolean)
    .join(", ");
}

const searchText = (row) =>
  [row.id, row.claim, row.published, row.measured, row.cause, row.method].join(" ").toLowerCase();

/** Render the sources of some claims, with their authors, dates and URLs. */
function sourcesOf(claims) {
  const item = ([{ source, source_author: author, source_date: date, source_url: url }]) =>
    element(
      "li",
      {},
      `${[source, author, date && `as of ${date}`].filter(Boolean).join(", ")}.`,
      ...(url.startsWith("https://") ? [" It links to ", element("a", { href: url }, url)] : []),
    );
  return element(
    "ul",
    { class: "note sources" },
    ...[...groups(claims, "source").values()].map(item),
  );
}

const tableOf = (claims) => ({
  header: ["Claim", "Source", "Published", "Measured", "Verdict", "Cause and method"],
  text: [1, 2, 3, 4, 5],
  stacked: true,
  kind: "ledger",
  rows: claims.map((row) => [
    {
      text: row.claim,
      link: ["ledger", { claim: row.id }],
      note: row.kind === "figure" ? "" : kindName(row.kind, 1),
    },
    row.source,
    row.published,
    row.measured,
    {
      text: `${SIGNS[row.verdict]}\u00A0${row.verdict}`,
      note: row.verdict === "differs" && row.published.includes(" to ") && "outside the range",
    },
    { text: row.cause, note: row.method },
  ]),
});

/** Show the single claim that a link names. */
function oneClaim(view, claim) {
  view.menu("claim", "Show", [
    [claim.id, "This claim"],
    ["", "The list of claims"],
  ]);
  return {
    title: `${claim.claim}: ${claim.verdict}`,
    source: claim.source,
    table: tableOf([claim]),
    detail: [sourcesOf([claim])],
    data: [claim],
  };
}

/** List the claims that match the reader's search and menus. */
function ledger(view) {
  const all = rows("claims");
  const linked = all.find(({ id }) => id === view.get("claim"));
  if (linked) return oneClaim(view, linked);
  if (view.get("claim")) view.warn(`This run has no claim “${view.get("claim")}”.`);
  const query = view.search("claim-search", "Find a claim", "UUID, YAML or 65000").trim();
  // The table writes a number without separators.
  const words = query
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .split(/[\s,]+/);
  const filterBy = (claims, column, label, everything, nameOf = String) => {
    const values = distinct(all, column)
      .filter(Boolean)
      .map((value) => [value, nameOf(value)]);
    const value =
      values.length > 1
        ? view.menu(`claim-${column}`, label, [["", everything], ...values], "")
        : "";
    return claims.filter((row) => !value || row[column] === value);
  };
  const found = all.filter((row) => words.every((word) => searchText(row).includes(word)));
  const chosen = filterBy(
    filterBy(found, "source", "Source", "All sources"),
    "kind",
    "Kind",
    "All kinds",
    kindName,
  );
  const count = (verdict) => chosen.filter((row) => row.verdict === verdict).length;
  const options = [
    ["", `All (${chosen.length})`],
    ...Object.keys(SIGNS).map((verdict) => [verdict, `${verdict} (${count(verdict)})`]),
  ];
  const verdict = view.menu(
    "verdict",
    "Verdict",
    options,
    count("differs") && !query ? "differs" : "",
  );
  if (!chosen.length)
    return {
      title: query ? `No claim here matches “${query}”` : "No claim is of this kind and source",
    };
  const listed = chosen.filter((row) => !verdict || row.verdict === verdict);
  // Tally each kind of claim separately. Published figures, the hardest test, get the heading.
  const [first = "This run measures none of these claims", ...rest] = sorted(
    groups(
      chosen.filter((row) => row.verdict !== "not measured"),
      "kind",
    ),
    ([kind]) => kind !== "figure",
  ).map(tally);
  const showing = [
    ...rest,
    `The table lists ${plural(listed.length, "claim")}${verdict ? ` with the verdict “${verdict}”` : ""}`,
    count("not measured") &&
      `Not measured in this run: ${count("not measured")} of ${chosen.length}`,
  ];
  return {
    title: query ? `Matching “${query}”: ${first}` : first,
    showing: `${showing.filter(Boolean).join(". ")}.`,
    table: tableOf(listed),
    detail: [sourcesOf(listed)],
    data: listed,
  };
}

export default { ledger };
