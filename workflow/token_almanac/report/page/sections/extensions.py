"""The section on extending a real vocabulary with tokens for one expensive language.

A *curve* is the rows for one extension on one text: its premium as more tokens are added.
"""

import math
from collections.abc import Iterator, Sequence

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.report.page.sections.ranges import NEGLIGIBLE
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import plural

INTRO = (
    "A premium is not fixed: a vocabulary can be given new tokens for one language, and keep all "
    "of its old ones. A model must be trained on new tokens before it can use them."
)
METHOD = (
    "BPE is continued from the tokenizer on some units of one language, and the other units are "
    "measured, with the reference on the same vocabulary. Each language has its own new tokens. "
    "Training stops where no pair is seen twice: the text has then run out. Held-out units are of "
    "the training text's kind, and other text may gain less. So where other corpora have the "
    "language, the heading is about the one of them that gains least."
)
LOWER_BOUND_METHOD = (
    "A pre-tokenizer cuts a text into words, and no token spans two, so no vocabulary takes fewer "
    "tokens than there are words. The lowest premium is that floor over the reference's tokens. "
    "The pattern is called the cause where over a fifth of the words begin with a vowel sign or "
    "another mark, cut from its letter. A SentencePiece model has no such floor."
)
TITLE = "What would remove the premium"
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


def _default_extension(view: View, corpus: str) -> Row:
    """Choose the extension that the figure opens with.

    Prefer one that was tested on another corpus, then the first language in the config, then the
    language with the highest premium.
    """
    rows = where(view.rows("extension_summary"), corpus=corpus)
    rows = where(rows, tokenizer=view.lead) or where(rows, tokenizer=view.baseline) or rows
    tested = {row["language"] for row in where(view.rows("extension_tests"), corpus=corpus)}
    rows = [row for row in rows if row["language"] in tested] or rows
    listed = (view.config["extensions"][corpus] or {}).get("languages", [])
    rows = [row for row in rows if row["language"] in listed[:1]] or rows
    return max(rows, key=lambda row: row["premium_before"])


def _finding(view: View, row: Row, test_curves: Sequence[Sequence[Row]]) -> Iterator[Finding]:
    """Report an extension's worst result on another corpus. An untested one is not a headline."""
    if not test_curves:
        return
    curve = test_curves[0]
    start, halved = curve[0], _halving_point(curve)
    end = halved or curve[-1]
    saving = 1 - end["premium"] / start["premium"]
    if saving < NEGLIGIBLE:
        return
    premium = f"{row['name']}'s premium of {start['premium']:.2f}×"
    effect = f"halve {premium}" if halved else f"cut {premium} by {saving:.0%}"
    caveat = ""
    if len(test_curves) > 1:
        caveat = f", the one of {len(test_curves)} other corpora that gains least"
    yield Finding(
        plural(end["merges"], "new token"),
        f"Adding {plural(end['merges'], 'token')}, learned from "
        f"{view.names.corpus(row['corpus'])}, to {view.names.tokenizer(row['tokenizer'])} "
        f"would {effect} on {view.names.corpus(start['test_corpus'])}{caveat}.",
        "halving",
        {"corpus": row["corpus"], "on": row["tokenizer"], "extended": row["language"]},
    )


def _lower_bound_figure(view: View) -> list[Figure]:
    """Return the figure on the pre-tokenizer's limit, if the run measured it."""
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("vocabulary_floors")))
    topic, source = "Which premiums can no added tokens remove?", view.credit("corpora", corpora)
    figure = Figure("floor", topic, LOWER_BOUND_METHOD, source, ("vocabulary_floors",), minor=True)
    return [figure] if corpora else []


def build(view: View) -> Section | None:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("extension_summary")))
    lower_bound = _lower_bound_figure(view)
    if not corpora:
        return Section(TITLE, INTRO, lower_bound, within="lab") if lower_bound else None
    # The user's own corpus goes first, and then the one with the most training text.
    rows = [_default_extension(view, corpus) for corpus in corpora]
    rows.sort(key=lambda row: (not view.is_own("corpora", row["corpus"]), -row["training_bytes"]))
    defaults, tests = {row["corpus"]: row for row in rows}, _test_curves(view)
    tested_on = view.entries("corpora", (r["test_corpus"] for r in view.rows("extension_tests")))
    credit = view.credit("corpora", dict.fromkeys(corpora + tested_on))
    figure = Figure(
        "halving",
        "How many tokens would halve a language's premium?",
        METHOD,
        f"Tokens learned in this run. Text: {credit}",
        ("extensions", "extension_summary", *(["extension_tests"] if tests else [])),
    )
    findings = [
        finding
        for row in defaults.values()
        for finding in _finding(view, row, tests.get(tuple(row[key] for key in _CURVE_KEY), []))
    ]
    settings = {
        "first": [[corpus, row["language"]] for corpus, row in defaults.items()],
        "tests": [[*key, [c[0]["test_corpus"] for c in curves]] for key, curves in tests.items()],
    }
    return Section(TITLE, INTRO, [figure, *lower_bound], findings[:1], settings, within="lab")
