"""Samples of text, cut as each tokenizer cuts them."""

from token_almanac.report.view import Section, View


def build(view: View) -> Section | None:
    if not view.rows("cuts"):
        return None
    samples = view.rows("samples")
    corpora = view.entries("corpora", (r["source"] for r in samples if r["kind"] == "corpus"))
    others = [row for row in samples if row["kind"] != "corpus"]
    with_pieces = {row["tokenizer"] for row in view.rows("cuts")}
    measured = view.rows("languages") or view.rows("content") or view.rows("formats")
    credits = [
        view.credit(section, view.entries(section, (row["source"] for row in others)))
        for section in ("documents", "records")
    ]
    context = {
        "corpora": corpora,
        "others": [
            (
                f"{row['kind']}/{row['name']}",
                f"JSON: {row['name']}"
                if row["kind"] == "records"
                else f"{row['kind']}: {row['name']}",
            )
            for row in others
        ],
        "tokenizers": [name for name in view.tokenizers if name in with_pieces],
        "shown": view.leading((row for row in measured if row["tokenizer"] in with_pieces), 2),
        "corpus_source": view.credit("corpora", corpora),
        "other_source": "; ".join(filter(None, credits)) or "Seeded identifiers",
    }
    return Section("See the tokens", context)
