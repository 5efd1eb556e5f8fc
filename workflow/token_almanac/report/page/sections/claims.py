"""The Claims section: published claims beside this run's measurements."""

from collections import Counter

from token_almanac.report.page.view import Figure, Finding, Section, View
from token_almanac.report.page.words import plural


def build(view: View) -> Section | None:
    rows = view.rows("claims")
    if not rows:
        return None
    measured = [row for row in rows if row["verdict"] != "not measured"]
    # The headline counts only published figures. Orderings, sums, and claims whose input was
    # inferred from the answer are easier to reproduce.
    verdicts = Counter(row["verdict"] for row in measured if row["kind"] == "figure")
    figure_count = verdicts.total()
    finding = Finding(
        f"{verdicts['reproduced']} of {figure_count}",
        f"Of {plural(figure_count, 'published figure')} measured again, {verdicts['reproduced']} "
        f"reproduce to the digit, {verdicts['close']} are within 10% and {verdicts['differs']} "
        "differ.",
        "ledger",
        dict.fromkeys(("claim", "claim-search", "claim-source", "claim-kind"), ""),
    )
    author_note = "" if any(row["source_author"] for row in rows) else ", which name no author"
    ledger = Figure(
        "ledger",
        "Do published figures hold?",
        "Reproduced means equal to the digits published, and close means within 10%. A range or an "
        "ordering holds or it doesn't. Unless a claim says otherwise, tokens are o200k_base's. "
        "Each claim's name is a link to it alone.",
        f"The articles named in the table{author_note}",
        ("claims",),
    )
    sources = {row["source"] for row in rows}
    intro = (
        f"Of {plural(len(rows), 'claim')} in {plural(len(sources), 'source')}, "
        f"this run has the inputs to measure {len(measured)}. A difference need not be a mistake: "
        "it may come from another input. What is known of its cause stands beside each."
    )
    return Section("Claims", intro, [ledger], [finding] if figure_count else [])
