"""What identifiers, code and prose cost, and where len/4 goes wrong."""

from collections.abc import Iterator

from token_almanac.report.view import Finding, Section, View, marked, signed, spoken, where
from token_almanac.tables.ranking import is_ranked
from token_almanac.tables.schema import Row, grouped

_WHOLE_TEXTS = ("identifier_per_line", "code", "prose", "documents")


def _findings(context: Row, named: dict[tuple[str, str], Row]) -> Iterator[Finding]:
    lead, low, high = context["lead"], context["lowest"], context["highest"]
    if low:
        yield Finding(
            signed(low["len4_error"]),
            f"On {lead}, dividing characters by four is off by {signed(low['len4_error'])} for "
            f"{spoken(low['name'])} and by {signed(high['len4_error'])} for "
            f"{spoken(high['name'])}.",
            "len4",
        )
    for (kind, name), row in named.items():
        if kind == "documents":
            yield Finding(
                f"{row['tokens']:,}",
                f"The documents in {name} take {row['tokens']:,} tokens on {lead}.",
                "text-rates",
            )
    if (uuid := context["uuid"]) and (alias := named.get(("identifier", "alias"))):
        yield Finding(
            f"{uuid['tokens_per_item']:.1f}",
            f"A UUID takes {uuid['tokens_per_item']:.1f} tokens on {lead}; an alias such as t17 "
            f"takes {alias['tokens_per_item']:.1f}.",
            "identifiers",
        )
    if (lower := context["lower"]) and (upper := context["upper"]):
        yield Finding(
            f"{upper['tokens_per_item']:.2f}",
            f"After a space, a common word takes {upper['tokens_per_item']:.2f} tokens in capitals "
            f"and {lower['tokens_per_item']:.2f} in lower case on {lead}.",
            "spelling",
        )
    if python := named.get(("code", "python")):
        yield Finding(
            f"{python['tokens_per_line']:.1f}",
            f"A line of Python takes {python['tokens_per_line']:.1f} tokens on {lead}.",
            "text-rates",
        )


def build(view: View) -> Section | None:
    rows = view.rows("content")
    if not rows:
        return None
    (lead,) = view.leading(rows)
    ranked = [row for row in where(rows, tokenizer=lead) if is_ranked(row) and row["tokens"]]
    named = {(row["kind"], row["name"]): row for row in ranked}
    whole = [row for row in ranked if row["kind"] in _WHOLE_TEXTS]
    texts = view.entries("documents", (r["name"] for r in rows if r["kind"] in _WHOLE_TEXTS[1:]))

    def matrix(kinds: tuple[str, ...], column: str) -> dict[str, list[object]]:
        return {
            name: [
                marked(row, f"{row[column]:.2f}" if row and row[column] else "0")
                for row in (next(iter(where(cells, tokenizer=t)), None) for t in view.tokenizers)
            ]
            for (kind, name), cells in grouped(rows, "kind", "name").items()
            if kind in kinds
        }

    context = {
        "lead": lead,
        "texts": texts,
        "lowest": min(whole, key=lambda row: row["len4_error"], default=None),
        "highest": max(whole, key=lambda row: row["len4_error"], default=None),
        "uuid": named.get(("identifier", "uuid4")),
        "lower": named.get(("spelling", "lower_after_space")),
        "upper": named.get(("spelling", "upper_after_space")),
        "spelling": matrix(("spelling",), "tokens_per_item"),
        "rates": matrix(_WHOLE_TEXTS, "chars_per_token"),
        "source": view.credit("documents", texts),
    }
    return Section("Content", context, list(_findings(context, named)))
