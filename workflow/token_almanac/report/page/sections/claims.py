"""The Claims section: published claims beside this run's measurements."""

from collections import Counter

from token_almanac.report.page.view import Figure, Finding, Section, View
from token_almanac.report.page.words import plural

# The terms that claims use without explaining them.
_TERMS = {
    "TOON": "TOON is a data format designed for prompts.",
    "UDHR": "The UDHR is the Universal Declaration of Human Rights.",
}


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
        f"We measured {plural(figure_count, 'result')} from published articles about tokens "
        f"again: {verdicts['reproduced']} match to the digit, {verdicts['close']} are within 10% "
        f"and {verdicts['differs']} differ.",
        "ledger",
        dict.fromkeys(("claim", "claim-search", "claim-source", "claim-kind"), ""),
    )
    author_note = "" if any(row["source_author"] for row in rows) else ", which name no author"
    ledger = Figure(
        "ledger",
        "Do published claims hold?",
        "“Reproduced” means equal to the digits that were published, and “close” means within "
        "10%. A range or a comparison either holds or differs. The kinds of claim are counted "
        "separately, because some are easier to reproduce. A comparison says only which of two "
        "things is larger. A calculation needs no tokenizer. Where an article doesn't give its "
        "input, we worked the input back from its answer. Tokens are counted on o200k_base, "
        "unless a claim says otherwise. Each claim's name links to that claim alone.",
        f"The articles named in the table{author_note}",
        ("claims",),
    )
    sources = {row["source"] for row in rows}
    intro = (
        f"We collected {plural(len(rows), 'claim')} about tokens from "
        f"{plural(len(sources), 'article')}, and this run measures "
        f"{'all' if measured == rows else len(measured)} of them again. A difference need not be "
        "the article's mistake, since it may have used other text. The table gives the cause "
        "where we know it."
    )
    text = " ".join(row["claim"] + row["method"] for row in rows)
    intro = " ".join([intro, *(meaning for term, meaning in _TERMS.items() if term in text)])
    return Section("Claims", intro, [ledger], [finding] if figure_count else [])
