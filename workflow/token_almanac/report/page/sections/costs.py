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
        "A corpus is a collection of texts with their translations. Its tokens are scaled up to a "
        "million words of the language that the others are compared with, and priced at the rate "
        "for short requests. A real request also pays for message overhead and tool definitions."
    )
    if view.typical:
        method += (
            " A typical figure is the geometric mean over the corpora that have the language. Its "
            "range is their lowest and highest, and is not a confidence interval. A million words "
            "are the same amount of content in every corpus: their average over all the corpora."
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
