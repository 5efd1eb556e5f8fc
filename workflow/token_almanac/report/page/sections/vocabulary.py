"""The Vocabularies section: scripts, numbers, unusual tokens, and overlap between vocabularies."""

from collections.abc import Iterator

from token_almanac.report.page.sections.ranges import format_extremes
from token_almanac.report.page.view import Figure, Finding, Section, View, where

INTRO = (
    "A tokenizer's vocabulary is the fixed list of tokens that it can use. A script (a writing "
    "system, such as Latin or Thai) with few entries in that list is split into many small tokens."
)


def _findings(view: View) -> Iterator[Finding]:
    """Report the Latin share of the lead's vocabulary, and its range over all the vocabularies."""
    latin = where(view.rows("vocabulary_scripts"), script="Latin")
    for row in where(latin, tokenizer=view.lead):
        figure = f"{row['share']:.1%}"
        name = view.names.tokenizer(view.lead)
        sentence = f"In the vocabulary of {name}, {figure} of the entries are in Latin letters."
        if len(latin) > 1:
            extremes = format_extremes(
                latin, "share", "{:.1%}".format, lambda each: view.names.title(each["tokenizer"])
            )
            sentence += f" Over {len(latin)} vocabularies, that share runs {extremes}."
        yield Finding(figure, sentence, "vocabulary-scripts", {"on": view.lead})


def build(view: View) -> Section | None:
    listed = [row["tokenizer"] for row in where(view.rows("vocabularies"), left_out="")]
    if not view.rows("vocabularies"):
        return None
    source = f"The vocabularies of {view.credit('tokenizers', listed)}" if listed else "This run"
    figures = [
        Figure(
            "vocabulary-scripts",
            "What is in each vocabulary?",
            "A token belongs to the script of most of its letters. A token of Chinese characters "
            "alone counts as Han, though Japanese uses it too. A token that holds only part of a "
            "character belongs to no script. A script's premium is the median over its languages. "
            "vocabulary_use.csv gives the share of each vocabulary that each corpus uses.",
            source,
            ("vocabulary_scripts", "scripts", "vocabulary_tokens", "vocabulary_use"),
        ),
        Figure(
            "vocabulary-numbers",
            "How are numbers and indentation split?",
            "We tokenize 600 random numbers of 1 to 12 digits, and report a rule only if it holds "
            "for all of them. An indent's cost is the tokens that it adds to the second of two "
            "lines of Python.",
            source,
            ("vocabularies", "vocabulary_indents"),
        ),
    ]
    if len(listed) > 1:
        figures.append(
            Figure(
                "vocabulary-overlap",
                "Which vocabularies are built on another?",
                "Unrelated vocabularies share many common words, so having the same tokens proves "
                "nothing. A vocabulary that extends another keeps nearly all of its tokens in the "
                "same order. It also keeps their ids (their numbers in the list), unless it drops "
                "some tokens. Neither test says which vocabulary came first.",
                source,
                ("vocabulary_overlap",),
            )
        )
    data = {"credits": {name: view.credit("tokenizers", [name]) for name in listed}}
    return Section("Vocabularies", INTRO, figures, list(_findings(view)), data, within="languages")
