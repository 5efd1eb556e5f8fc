"""The "See the tokens" section: sample texts, as each tokenizer splits them."""

from token_almanac.report.page.view import Figure, Section, View

INTRO = (
    "A tokenizer splits text into tokens, and each shaded piece below is one token. Where a "
    "character or a letter with its accents takes several tokens, it is underlined, with the "
    "number of tokens above it. Choose a passage from a corpus (a collection of translated "
    "texts), or a sample of code, JSON or ids."
)
METHOD = (
    "A passage is one sentence, message or paragraph, shown beside the same passage in the "
    "language that it is compared with. Code, JSON and ids are short excerpts, each counted alone. "
    "If a tokenizer changes the text, its version is shown."
)


def build(view: View) -> Section | None:
    if not view.run.rows("cuts"):
        return None
    samples = view.rows("samples")
    corpora = [
        name
        for name in view.entries("corpora", (r["source"] for r in samples if r["kind"] == "corpus"))
        if name in view.corpora
    ]
    if not corpora and all(row["kind"] == "corpus" for row in samples):
        return None
    # The script credits an excerpt of code, JSON or ids itself.
    source = view.corpus_credits() if corpora else "This run's inputs"
    figure = Figure("pieces", "How each model splits a text", METHOD, source, ("samples", "cuts"))
    return Section("See the tokens", INTRO, [figure], data={"corpora": corpora})
