"""Published claims beside fresh measurements."""

from collections import Counter

from token_almanac.report.view import Finding, Section, View, where
from token_almanac.tables.schema import grouped


def build(view: View) -> Section | None:
    rows = view.rows("claims")
    if not rows:
        return None
    verdicts = Counter(row["verdict"] for row in rows)
    measured = len(rows) - verdicts["not measured"]
    findings = [
        Finding(
            f"{verdicts['reproduced']} of {measured}",
            f"Of {measured} published figures measured again, {verdicts['reproduced']} reproduce "
            f"to the digit, {verdicts['close']} are within 10% and {verdicts['differs']} differ.",
            "ledger",
        ),
        *(
            Finding(
                row["measured"],
                f"{row['claim']}: published as {row['published']}, measured as {row['measured']}.",
                "ledger",
            )
            for row in where(rows, verdict="differs")
        ),
    ]
    context = {
        "verdicts": verdicts,
        "measured": measured,
        "differing": where(rows, verdict="differs"),
        "sources": {source: claims for (source,), claims in grouped(rows, "source").items()},
    }
    return Section("Claims", context, findings)
