"""The first section: what the same content costs in the reader's language."""

from token_almanac.report.page.view import Figure, Section, View


def build(view: View) -> Section | None:
    if not view.corpora:
        return None
    prices = view.rows("prices")
    source = view.corpus_credits()
    if prices:
        source += f"; prices from {prices[0]['source'].partition(',')[0]} as of {prices[0]['date']}"
    method = (
        "A corpus holds the same content in each language. Its tokens are scaled to a million "
        "words of the reference language, and priced at the rate for short requests. A real "
        "request adds framing and tools."
    )
    if view.typical:
        method += (
            " The typical figure is the geometric mean over the kinds of text that have the "
            "language. Its range is their lowest and highest, and is not a confidence interval."
        )
    tables = ("typical_costs", "typical", "model_costs", "languages", "prices")
    return Section(
        "Your language",
        figures=[
            Figure(
                "answer", "What the same content costs in your language", method, source, tables
            ),
            Figure("cost-table", "Many languages on your models", method, source, tables),
        ],
    )
