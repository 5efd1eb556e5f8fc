// Published claims beside fresh measurements.

import { distinct, groups, rows, sorted } from "almanac/data";
import { plural } from "almanac/text";

const SIGNS = { reproduced: "●", close: "◐", differs: "○", "not measured": "–" };
const KINDS = {
  figure: "published figure",
  ordering: "ordering",
  arithmetic: "sum",
  inferred: "inferred-input figure",
};

function tally([kind, claims]) {
  const count = (verdict) => claims.filter((row) => row.verdict === verdict).length;
  return `${count("reproduced")} of ${plural(claims.length, KINDS[kind] ?? kind)} reproduced, ${count("close")} close, ${count("differs")} different`;
}

function ledger(view) {
  const all = rows("claims");
  const linked = all.find(({ id }) => id === view.get("claim"));
  const also = { claim: null };
  const narrow = (claims, column, label, everything) => {
    const values = distinct(all, column).filter(Boolean);
    const value =
      values.length > 1
        ? view.menu(`claim-${column}`, label, [["", everything], ...values], "", { also })
        : "";
    return claims.filter((row) => !value || row[column] === value);
  };
  const chosen = narrow(
    narrow(all, "source", "Source", "All sources"),
    "kind",
    "Kind",
    "All kinds",
  );
  const count = (verdict) => chosen.filter((row) => row.verdict === verdict).length;
  const options = [
    ...(linked ? [["linked", `The claim ${linked.id}`]] : []),
    ["", `All (${chosen.length})`],
    ...Object.keys(SIGNS).map((verdict) => [verdict, `${verdict} (${count(verdict)})`]),
  ];
  const verdict = view.menu(
    "verdict",
    "List",
    options,
    ["linked", count("differs") ? "differs" : ""],
    { also },
  );
  const listed =
    verdict === "linked" ? [linked] : chosen.filter((row) => !verdict || row.verdict === verdict);
  // Kinds of claim are counted apart, and the heading is of the hardest one that is shown.
  const tallies = sorted(
    groups(
      chosen.filter((row) => row.verdict !== "not measured"),
      (row) => row.kind ?? "figure",
    ),
    ([kind]) => kind !== "figure",
  ).map(tally);
  return {
    title:
      verdict === "linked"
        ? `${linked.claim}: ${linked.verdict}`
        : (tallies[0] ?? "This run measures none of these claims"),
    showing: `${tallies
      .slice(1)
      .map((each) => `${each}. `)
      .join(
        "",
      )}Listed: ${plural(listed.length, "claim")}${verdict in SIGNS ? ` with the verdict “${verdict}”` : ""}.${count("not measured") ? ` Not measured in this run: ${count("not measured")} of ${chosen.length}.` : ""}`,
    table: {
      header: ["Claim", "Source", "Published", "Measured", "Verdict", "Cause and method"],
      text: [1, 2, 3, 4, 5],
      stacked: true,
      kind: "ledger",
      rows: listed.map((row) => [
        { text: row.claim, note: row.kind === "figure" ? "" : row.kind },
        row.source,
        row.published,
        row.measured,
        `${SIGNS[row.verdict]}\u00A0${row.verdict}`,
        { text: row.cause, note: row.method },
      ]),
    },
    data: listed,
  };
}

export default { ledger };
