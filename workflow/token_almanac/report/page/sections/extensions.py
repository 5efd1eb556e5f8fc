"""What adding tokens to a real vocabulary would do for a costly language."""

import math
from collections.abc import Iterator, Sequence

from token_almanac.core.metrics import Row, grouped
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
FLOOR_METHOD = (
    "A pre-tokenizer cuts a text into words, and no token spans two, so no vocabulary takes fewer "
    "tokens than there are words. The lowest premium is that floor over the reference's tokens. "
    "The pattern is called the cause where over a fifth of the words begin with a vowel sign or "
    "another mark, cut from its letter. A SentencePiece model has no such floor."
)
TITLE = "What would remove the premium"
_CURVE = ("tokenizer", "corpus", "language")


def _halving(curve: Sequence[Row]) -> Row | None:
    start = curve[0]
    halved = (
        row
        for row in curve
        if 2 * row["tokens"] * start["reference_tokens"]
        <= start["tokens"] * row["reference_tokens"]
    )
    return next(halved, None)


def _difficulty(curve: Sequence[Row]) -> tuple[float, float]:
    halved = _halving(curve)
    return halved["merges"] if halved else math.inf, curve[-1]["premium"] / curve[0]["premium"]


def _tests(view: View) -> dict[tuple[str, ...], list[Sequence[Row]]]:
    """For each extension, its curves on other corpora: the one that gains least is first."""
    rows = sorted(view.rows("extension_tests"), key=lambda row: row["merges"])
    return {
        key: sorted(grouped(own, "test_corpus").values(), key=_difficulty, reverse=True)
        for key, own in grouped(rows, *_CURVE).items()
    }


def _first(view: View, corpus: str) -> Row:
    """The curve that the figure opens with: of those that were tested on another corpus, the first
    language listed, or else the costliest."""
    rows = where(view.rows("extension_summary"), corpus=corpus)
    rows = where(rows, tokenizer=view.lead) or where(rows, tokenizer=view.baseline) or rows
    tested = {row["language"] for row in where(view.rows("extension_tests"), corpus=corpus)}
    rows = [row for row in rows if row["language"] in tested] or rows
    listed = (view.config["extensions"][corpus] or {}).get("languages", [])
    rows = [row for row in rows if row["language"] in listed[:1]] or rows
    return max(rows, key=lambda row: row["premium_before"])


def _findings(view: View, row: Row, curves: Sequence[Sequence[Row]]) -> Iterator[Finding]:
    """Only a test on another corpus makes one."""
    for curve in curves[:1]:
        start, halved = curve[0], _halving(curve)
        end = halved or curve[-1]
        saving = 1 - end["premium"] / start["premium"]
        if saving < 0.005:
            continue
        premium = f"{row['name']}'s premium of {start['premium']:.2f}×"
        effect = f"halve {premium}" if halved else f"cut {premium} by {saving:.0%}"
        least = f", the one of {len(curves)} other corpora that gains least" if curves[1:] else ""
        yield Finding(
            plural(end["merges"], "new token"),
            f"Adding {plural(end['merges'], 'token')}, learned from "
            f"{view.names.corpus(row['corpus'])}, to {view.names.tokenizer(row['tokenizer'])} "
            f"would {effect} on {view.names.corpus(start['test_corpus'])}{least}.",
            "halving",
            {"corpus": row["corpus"], "on": row["tokenizer"], "extended": row["language"]},
        )


def _floor(view: View) -> list[Figure]:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("vocabulary_floors")))
    topic, source = "Which premiums can no added tokens remove?", view.credit("corpora", corpora)
    figure = Figure("floor", topic, FLOOR_METHOD, source, ("vocabulary_floors",), minor=True)
    return [figure] if corpora else []


def build(view: View) -> Section | None:
    corpora = view.entries("corpora", (row["corpus"] for row in view.rows("extension_summary")))
    floor = _floor(view)
    if not corpora:
        return Section(TITLE, INTRO, floor, within="lab") if floor else None
    # A user's own corpus leads, and then the one with the most text to learn from.
    rows = [_first(view, corpus) for corpus in corpora]
    rows.sort(key=lambda row: (not view.is_own("corpora", row["corpus"]), -row["training_bytes"]))
    first, tests = {row["corpus"]: row for row in rows}, _tests(view)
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
        for row in first.values()
        for finding in _findings(view, row, tests.get(tuple(row[key] for key in _CURVE), []))
    ]
    settings = {
        "first": [[corpus, row["language"]] for corpus, row in first.items()],
        "tests": [[*key, [c[0]["test_corpus"] for c in curves]] for key, curves in tests.items()],
    }
    return Section(TITLE, INTRO, [figure, *floor], findings[:1], settings, within="lab")
