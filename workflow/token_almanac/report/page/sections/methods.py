"""The Methods section: definitions, limits, the citation, exclusions, licences and pins."""

from token_almanac.report.page.notices import context_of
from token_almanac.report.page.view import Figure, Section, View


def build(view: View) -> Section:
    figures = [
        Figure(
            "tokenizer-list",
            "The tokenizers",
            "Sizes are read from each vocabulary.",
            "The inputs of this run",
            ("tokenizers",),
        ),
        Figure(
            "exclusions",
            "What was left out",
            "Each text is compared with the reference on the units that both have.",
            "The corpora",
            ("exclusions",),
        ),
    ]
    present = [figure for figure in figures if view.run.rows(figure.tables[0])]
    return Section("Methods", figures=present, context=context_of(view.run))
