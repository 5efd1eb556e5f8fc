"""The Methods section: definitions, limits, the citation, exclusions, licences and pins."""

from token_almanac.report.page.notices import context_of
from token_almanac.report.page.view import Figure, Section, View


def build(view: View) -> Section:
    figures = [
        Figure(
            "tokenizer-list",
            "The tokenizers",
            "The sizes are read from each tokenizer's own files. Special tokens mark things such "
            "as the start of a message, and ordinary tokens stand for text.",
            "The inputs of this run",
            ("tokenizers",),
        ),
        Figure(
            "exclusions",
            "What was left out",
            "A translation is compared with the reference language only on the units (sentences, "
            "messages or paragraphs) that both have.",
            "The corpora",
            ("exclusions",),
        ),
    ]
    present = [figure for figure in figures if view.run.rows(figure.tables[0])]
    return Section("Methods", figures=present, context=context_of(view.run))
