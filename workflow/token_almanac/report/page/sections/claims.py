"""Published claims beside fresh measurements."""

from collections import Counter

from token_almanac.report.page.view import Figure, Finding, Section, View
from token_almanac.report.page.words import plural


def build(view: View) -> Section | None:
    rows = view.rows("claims")
    if not rows:
        return None
    done = [row for row in rows if row["verdict"] != "not measured"]
    # An ordering, a sum, or a claim whose input was inferred from its answer is an easier test.
    verdicts = Counter(row["verdict"] for row in done if row.get("kind", "figure") == "figure")
    measured = verdicts.total()
    finding = Finding(
        f"{verdicts['reproduced']} of {measured}",
        f"Of {plural(measured, 'published figure')} measured again, {verdicts['reproduced']} "
        f"reproduce to the digit, {verdicts['close']} are within 10% and {verdicts['differs']} "
        "differ.",
        "ledger",
        dict.fromkeys(("claim", "claim-search", "claim-source", "claim-kind"), ""),
    )
    unsigned = "" if any(row.get("source_author") for row in rows) else ", which name no author"
    ledger = Figure(
        "ledger",
        "Do published figures hold?",
        "Reproduced means equal to the digits published, and close means within 10%. A range or an "
        "ordering holds or it doesn't. Unless a claim says otherwise, tokens are o200k_base's. "
        "Each claim's name is a link to it alone.",
        f"The articles named in the table{unsigned}",
        ("claims",),
    )
    intro = (
        f"Of {plural(len(rows), 'claim')} in {plural(len({r['source'] for r in rows}), 'source')}, "
        f"this run has the inputs to measure {len(done)}. A difference need not be a mistake: "
        "it may come from another input. What is known of its cause stands beside each."
    )
    return Section("Claims", intro, [ledger], [finding] if measured else [])
