"""The section on extending a real vocabulary with tokens for one expensive language.

A *curve* is the rows for one extension on one text: its premium as more tokens are added.
"""

import math
from collections.abc import Iterator, Sequence

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.report.page.sections.ranges import format_extremes, format_median, format_range
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import plural, signed

INTRO = (
    "A language's premium is its tokens divided by those of the same content in English, or in "
    "whichever language the text is compared with. Adding tokens to an existing vocabulary can "
    "lower it. Here they are learned from one corpus, a collection of translated texts, and tested "
    "on others. A model must be trained on the new tokens before it can use them."
)
METHOD = (
    "BPE training is continued from the real tokenizer, on some passages in one language, until it "
    "reaches the number of tokens asked for or no pair occurs twice. Each language gets its own "
    "new tokens, and both sides of a premium are counted with them. The rest of the training "
    "corpus resembles the training text, and may overstate the gain. So a result is given on "
    "other corpora wherever one has the language, and a language's heading is about the corpus "
    "that gains least."
)
LOWER_BOUND_METHOD = (
    "A tokenizer first splits text into words with a pattern, and no token spans two words. So no "
    "vocabulary takes fewer tokens than there are words, which is the pre-tokenizer limit. The "
    "lowest possible premium is that limit divided by today's tokens for the language that it is "
    "compared with. A text is said to be split inside its words if over a fifth of them begin "
    "with a vowel sign or another combining mark. A SentencePiece tokenizer has no such limit."
)
TITLE = "Adding tokens for a language"
_CURVE_KEY = ("tokenizer", "corpus", "language")


def _halving_point(curve: Sequence[Row]) -> Row | None:
    """Return the first point at which the premium is halved, if there is one."""
    return next((row for row in curve if row["halved"]), None)


def _difficulty(curve: Sequence[Row]) -> tuple[float, float]:
    """Sort curves by the tokens needed to halve the premium, then by how much of it remains."""
    halved = _halving_point(curve)
    return halved["merges"] if halved else math.inf, curve[-1]["premium"] / curve[0]["premium"]


def _test_curves(view: View) -> dict[tuple[str, ...], list[Sequence[Row]]]:
    """Map each extension to its curves on other corpora, the one that gains least first."""
    rows = sorted(view.rows("extension_tests"), key=lambda row: row["merges"])
    return {
        key: sorted(group_by_columns(points, "test_corpus").values(), key=_difficulty, reverse=True)
        for key, points in group_by_columns(rows, *_CURVE_KEY).items()
    }


def _finding(view: View, corpus: str, curves: list[Sequence[Row]]) -> Iterator[Finding]:
    """Report every test on another corpus of the tokens that were learned from `corpus`."""
    summaries = where(view.rows("extension_summary"), corpus=corpus)
    names = {row["language"]: row["name"] for row in summaries}
    tests: list[Row] = [
        {**curve[-1], "change": curve[-1]["premium"] / curve[0]["premium"] - 1} for curve in curves
    ]
    if not any(test["merges"] for test in tests):
        return

    def name(test: Row) -> str:
        return f"{names[test['language']]} on {view.names.title(test['tokenizer'])}"

    figure = format_median(tests, "change", signed)
    tested_on = view.names.corpus(tests[0]["test_corpus"])
    result = f"{figure} on {tested_on}, for {name(tests[0])}, in the only test on another corpus"
    if len(tests) > 1:
        languages = plural(len({test["language"] for test in tests}), "language")
        result = (
            f"a median of {figure} in all {len(tests)} tests on other corpora "
            f"({languages}), {format_extremes(tests, 'change', signed, name)}"
        )
    yield Finding(
        figure,
        f"Adding {format_range(tests, 'merges', '{:,}'.format)} tokens for one language, learned "
        f"from {view.names.corpus(corpus)}, changes its tokens relative to "
        f"{summaries[0]['reference_name']} by {result}.",
        "halving",
        {"learned-from": corpus, "extended": ""},
    )


def _lower_bound_figure(view: View) -> list[Figure]:
    """Return the figure on the pre-tokenizer's limit, if the run measured it."""
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("vocabulary_floors")))
    topic, source = "How low could added tokens take a premium?", view.credit("corpora", corpora)
    figure = Figure("floor", topic, LOWER_BOUND_METHOD, source, ("vocabulary_floors",), minor=True)
    return [figure] if corpora else []


def build(view: View) -> Section | None:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("extension_summary")))
    lower_bound = _lower_bound_figure(view)
    if not corpora:
        return Section(TITLE, INTRO, lower_bound, within="lab") if lower_bound else None
    # The user's own corpus goes first, and then the one with the most training text.
    summaries, tests = view.rows("extension_summary"), _test_curves(view)
    corpora.sort(
        key=lambda name: (
            not view.is_own("corpora", name),
            -max(row["training_bytes"] for row in where(summaries, corpus=name)),
        )
    )
    tested_on = view.entries("corpora", (r["test_corpus"] for r in view.rows("extension_tests")))
    credit = view.credit("corpora", dict.fromkeys(corpora + tested_on))
    figure = Figure(
        "halving",
        "How much do added tokens save?",
        METHOD,
        f"Tokens learned in this run. Text: {credit}",
        ("extensions", "extension_summary", *(["extension_tests"] if tests else [])),
    )
    every_test = [curve for curves in tests.values() for curve in curves]
    findings = [
        finding
        for name in corpora
        for finding in _finding(view, name, [c for c in every_test if c[0]["corpus"] == name])
    ]
    settings = {
        "corpora": corpora,
        "tests": [[*key, [c[0]["test_corpus"] for c in curves]] for key, curves in tests.items()],
    }
    return Section(TITLE, INTRO, [figure, *lower_bound], findings[:1], settings, within="lab")
