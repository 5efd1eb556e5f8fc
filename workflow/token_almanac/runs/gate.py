"""How each text's tokens moved between two runs, and which moves fail a limit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

# The tables in which a row is one text's tokens: the columns that name the text, and those that
# name what counted it. Excerpts, and sums of these rows, are no texts of their own.
TEXT_TABLES = {
    "languages": (("corpus", "language"), ("tokenizer",)),
    "content": (("kind", "name"), ("tokenizer",)),
    "formats": (("dataset", "records", "format"), ("tokenizer",)),
    "format_languages": (("dataset", "language", "format"), ("tokenizer",)),
    "budget_references": (("evaluation",), ("tokenizer",)),
    "budgets": (("evaluation",), ("trainer", "mix", "vocabulary")),
    "extensions": (("corpus", "language", "merges"), ("tokenizer",)),
    "extension_tests": (("corpus", "language", "test_corpus", "merges"), ("tokenizer",)),
    "requests": (("request", "tools", "part"), ("model",)),
}
MISSING, INVALID, LOSSY = "missing", "turned invalid", "no longer preserved"


@dataclass(frozen=True)
class TextCount:
    """A text on a tokenizer, in one run."""

    tokenizer: str
    tokens: int
    size: int | None  # the text's bytes or characters
    valid: bool
    preserved: bool
    estimate: bool


@dataclass(frozen=True)
class TextMove:
    table: str
    text: str
    name: str  # of the language, if the text has one
    old: TextCount
    new: TextCount | None

    @property
    def change(self) -> Fraction | float | None:
        """Exact, so that a rise of just the limit is not over it."""
        if not self.new:
            return None
        rise = self.new.tokens - self.old.tokens
        return Fraction(rise, self.old.tokens) if self.old.tokens else math.inf if rise else 0.0

    @property
    def fault(self) -> str | None:
        """What makes the new count no match for the old one. Lost text looks like a saving."""
        if not self.new:
            return MISSING
        if self.old.valid and not self.new.valid:
            return INVALID
        return LOSSY if self.old.preserved and not self.new.preserved else None

    @property
    def notes(self) -> list[str]:
        if not self.new:
            return [MISSING]
        remarks = {
            self.fault: bool(self.fault),
            "was invalid" if self.new.valid else "invalid in both": not self.old.valid,
            "the text changed": self.old.size != self.new.size,
            "estimate": self.old.estimate or self.new.estimate,
        }
        return [remark for remark, holds in remarks.items() if remark and holds]

    def fails(self, percent: Fraction, allow_missing: bool) -> bool:
        if self.change is None:
            return not allow_missing
        return bool(self.fault) or self.change * 100 > percent


@dataclass(frozen=True)
class TextComparison:
    texts: list[TextMove]  # each of the old run's: the largest change first, the missing last

    @property
    def moved(self) -> list[TextMove]:
        return [move for move in self.texts if move.new and (move.change or move.fault)]

    @property
    def missing(self) -> list[TextMove]:
        return [move for move in self.texts if not move.new]


def tokenizers_of(run: Run) -> set[str]:
    return {row["tokenizer"] for row in run.rows("tokenizers")}


def sole_replacement(old: Run, new: Run) -> dict[str, str]:
    """If one tokenizer went and one came, as between two versions' cards, they are a pair."""
    before, after = tokenizers_of(old), tokenizers_of(new)
    gone, came = before - after, after - before
    return {gone.pop(): came.pop()} if len(gone) == len(came) == 1 else {}


def _label(row: Row, columns: tuple[str, ...]) -> str:
    return " / ".join(str(row.get(column)) for column in columns)


def _counts(
    run: Run, table: str, chosen: Selection
) -> dict[tuple[str, str], tuple[str, TextCount]]:
    text, counter = TEXT_TABLES[table]
    return {
        (_label(row, text), _label(row, counter)): (
            row.get("name", "") if "language" in text else "",
            TextCount(
                _label(row, counter),
                row["tokens"],
                row.get("bytes", row.get("chars")),
                row.get("valid") is not False,
                row.get("preserves_text") is not False,
                bool(row.get("estimate")),
            ),
        )
        for row in chosen.rows(run, table)
        if row.get("tokens") is not None
    }


def compare_texts(
    old: Run, new: Run, chosen: Selection, pairs: Mapping[str, str]
) -> TextComparison:
    """`pairs` gives the new run's name for a tokenizer of the old one, where they differ."""
    named = {name.casefold() for name in chosen.values.get("tokenizer", ())}
    # Either name of a pair chooses it.
    olds = named | {was for was, now in pairs.items() if now.casefold() in named}
    news = named | {now for was, now in pairs.items() if was.casefold() in named}
    old_rows, new_rows = (
        Selection({**chosen.values, "tokenizer": sorted(names)}, chosen.tables) if named else chosen
        for names in (olds, news)
    )
    moves = []
    for table in TEXT_TABLES:
        after = _counts(new, table, new_rows)
        for (text, tokenizer), (name, count) in _counts(old, table, old_rows).items():
            key = text, pairs.get(tokenizer, tokenizer)
            moves.append(
                TextMove(table, text, name, count, after[key][1] if key in after else None)
            )
    moves.sort(key=lambda move: 1 if move.change is None else -abs(float(move.change)))
    return TextComparison(moves)
