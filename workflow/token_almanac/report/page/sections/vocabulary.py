"""The Vocabularies section: scripts, numbers, unusual tokens, and overlap between vocabularies."""

from collections.abc import Iterator

from token_almanac.report.page.view import Figure, Finding, Section, View, where

INTRO = (
    "A vocabulary has a fixed number of places, and a script that gets few of them is spelt out "
    "in small pieces. These figures look inside each one."
)


def _findings(view: View) -> Iterator[Finding]:
    for row in where(view.rows("vocabulary_scripts"), tokenizer=view.lead, script="Latin"):
        figure = f"{row['share']:.1%}"
        sentence = (
            f"{figure} of the tokens of {view.names.tokenizer(view.lead)} are in Latin letters."
        )
        yield Finding(figure, sentence, "vocabulary-scripts", {"on": view.lead})


def build(view: View) -> Section | None:
    listed = [row["tokenizer"] for row in where(view.rows("vocabularies"), left_out="")]
    if not view.rows("vocabularies"):
        return None
    source = f"The vocabularies of {view.credit('tokenizers', listed)}" if listed else "This run"
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("vocabulary_use")))
    figures = [
        Figure(
            "vocabulary-scripts",
            "How is the vocabulary divided among scripts?",
            "A token belongs to the script of most of its letters. One of Chinese characters alone "
            "is Han, though Japanese uses it too, and part of a character belongs to no script. "
            "The premium is the median over a script's languages.",
            source,
            ("vocabulary_scripts", "scripts"),
        ),
        Figure(
            "vocabulary-use",
            "How much of the vocabulary is used?",
            "Use is the share of the ordinary tokens that occur anywhere in the corpus. Rényi "
            "efficiency, at α = 2.5, is 1 if all occur equally often. Both tend to fall as a "
            "vocabulary grows, so neither ranks tokenizers.",
            view.credit("corpora", corpora),
            ("vocabulary_use",),
            minor=True,
        ),
        Figure(
            "vocabulary-numbers",
            "How are numbers and indentation cut?",
            "The rule is one that holds for all of 600 seeded numbers, of 1 to 12 digits. An "
            "indent's cost is what it adds to the second of two lines of Python.",
            source,
            ("vocabularies", "vocabulary_indents"),
        ),
        Figure(
            "vocabulary-tokens",
            "Unreachable tokens, and the longest",
            "A token is unreachable if its own text encodes to something else. Parts of characters "
            "are not tried. Tokens are quoted as they are, spam included. ␣ is a space, and a "
            "number in brackets is the length of a run.",
            source,
            ("vocabularies", "vocabulary_tokens"),
            minor=True,
        ),
        Figure(
            "vocabulary-overlap",
            "Which vocabulary descends from which?",
            "Two that were trained apart share many common words, so spelling shows nothing. One "
            "that extends another keeps nearly all of its tokens in their order, and under their "
            "ids unless it drops some. Neither tells which came first.",
            source,
            ("vocabulary_overlap",),
        ),
    ]
    absent = {"vocabulary-use": not corpora, "vocabulary-overlap": len(listed) < 2}
    figures = [figure for figure in figures if not absent.get(figure.id)]
    data = {"credits": {name: view.credit("tokenizers", [name]) for name in listed}}
    return Section("Vocabularies", INTRO, figures, list(_findings(view)), data, within="languages")
