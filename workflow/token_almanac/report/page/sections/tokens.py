"""The "See the tokens" section: sample texts, as each tokenizer splits them."""

from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "Each shade is one token. Where tokens cut through a character or part it from its marks, they "
    "are shown as one underlined piece, with their number above it."
)


def build(view: View) -> Section | None:
    if not view.run.rows("cuts"):
        return None
    samples, tables = view.rows("samples"), ("samples", "cuts")
    corpora = [
        name
        for name in view.entries("corpora", (r["source"] for r in samples if r["kind"] == "corpus"))
        if name in view.corpora
    ]
    sources = [row["source"] for row in samples if row["kind"] != "corpus"]
    figures = []
    if corpora:
        method = (
            "One unit of the corpus, beside the reference's. A tokenizer that changes the text "
            "shows its own version of it."
        )
        topic = "The same passage, as each model cuts it"
        figures.append(Figure("pieces", topic, method, view.corpus_credits(), tables))
    if sources:
        credits = [view.credit(of, view.entries(of, sources)) for of in ("documents", "records")]
        source = "; ".join(filter(None, credits)) or "Seeded identifiers"
        topic, method = (
            "Code, JSON and identifiers",
            "A short excerpt of each input, counted alone.",
        )
        figures.append(Figure("other-pieces", topic, method, source, tables))
    return Section("See the tokens", INTRO, figures, data={"corpora": corpora}) if figures else None
