"""Compare each text's token count in two runs, for the CI check `almanac diff --fail-over`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection

# The tables in which a row is one text's token count. Each has the columns that name the text,
# and then those that name the tokenizer. Excerpts, and sums of these rows, are left out.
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
_MISSING = "missing"
_INVALID = "turned invalid"
_LOSSY = "no longer preserved"


class TextCount(NamedTuple):
    """One text's count on one tokenizer, in one run."""

    tokenizer: str
    language_name: str  # empty unless the text is in a language
    tokens: int
    size: int | None  # the text's bytes or characters
    valid: bool
    preserved: bool
    estimate: bool


@dataclass(frozen=True)
class TextChange:
    """A text's count in the old run, and in the new one if that has it."""

    table: str
    text: str
    old: TextCount
    new: TextCount | None

    @property
    def change(self) -> Fraction | float | None:
        """The relative change. It is exact, so that a rise of exactly the limit passes."""
        if not self.new:
            return None
        rise = self.new.tokens - self.old.tokens
        if self.old.tokens == 0:
            return math.inf if rise else 0.0
        return Fraction(rise, self.old.tokens)

    @property
    def fault(self) -> str | None:
        """Why the new count can't be trusted. A tokenizer that drops text seems to save tokens."""
        if not self.new:
            return _MISSING
        if self.old.valid and not self.new.valid:
            return _INVALID
        if self.old.preserved and not self.new.preserved:
            return _LOSSY
        return None

    @property
    def notes(self) -> list[str]:
        """The fault, if any, and whatever else qualifies the comparison."""
        notes = [self.fault] if self.fault else []
        if not self.new:
            return notes
        if not self.old.valid:
            notes.append("was invalid" if self.new.valid else "invalid in both")
        if self.old.size != self.new.size:
            notes.append("the text changed")
        if self.old.estimate or self.new.estimate:
            notes.append("estimate")
        return notes

    def fails(self, limit_percent: Fraction, allow_missing: bool) -> bool:
        if self.change is None:
            return not allow_missing
        return bool(self.fault) or self.change * 100 > limit_percent


@dataclass(frozen=True)
class TextComparison:
    texts: list[TextChange]  # each of the old run's: the largest change first, the missing last

    @property
    def changed(self) -> list[TextChange]:
        return [text for text in self.texts if text.new and (text.change or text.fault)]

    @property
    def missing(self) -> list[TextChange]:
        return [text for text in self.texts if not text.new]

    @property
    def compared(self) -> int:
        """The number of counts that both runs have."""
        return len(self.texts) - len(self.missing)


def tokenizers_of(run: Run) -> set[str]:
    return {row["tokenizer"] for row in run.rows("tokenizers")}


def sole_replacement(old: Run, new: Run) -> dict[str, str]:
    """Pair the tokenizers if exactly one was removed and one added, as between two cards."""
    before, after = tokenizers_of(old), tokenizers_of(new)
    removed, added = before - after, after - before
    return {removed.pop(): added.pop()} if len(removed) == len(added) == 1 else {}


def compare_texts(
    old: Run, new: Run, selection: Selection, pairs: Mapping[str, str]
) -> TextComparison:
    """Compare the selected texts. `pairs` maps a renamed tokenizer's old name to its new one."""
    old_selection = _with_partners(selection, [(now, was) for was, now in pairs.items()])
    new_selection = _with_partners(selection, list(pairs.items()))
    texts = []
    for table in TEXT_TABLES:
        new_counts = _counts(new, table, new_selection)
        for (text, tokenizer), count in _counts(old, table, old_selection).items():
            new_count = new_counts.get((text, pairs.get(tokenizer, tokenizer)))
            texts.append(TextChange(table, text, count, new_count))
    texts.sort(key=lambda text: 1 if text.change is None else -abs(float(text.change)))
    return TextComparison(texts)


def _with_partners(selection: Selection, pairs: list[tuple[str, str]]) -> Selection:
    """Widen a filter on tokenizers: where it has a pair's first name, add the second."""
    names = {name.casefold() for name in selection.values.get("tokenizer", ())}
    if not names:
        return selection
    partners = {partner for name, partner in pairs if name.casefold() in names}
    return Selection({**selection.values, "tokenizer": sorted(names | partners)}, selection.tables)


def _counts(run: Run, table: str, selection: Selection) -> dict[tuple[str, str], TextCount]:
    """Return a table's counts by text and tokenizer. Not every table has every column."""
    text_columns, tokenizer_columns = TEXT_TABLES[table]
    counts = {}
    for row in selection.rows(run, table):
        if row["tokens"] is None:
            continue
        tokenizer = _label(row, tokenizer_columns)
        counts[_label(row, text_columns), tokenizer] = TextCount(
            tokenizer=tokenizer,
            language_name=row.get("name", "") if "language" in text_columns else "",
            tokens=row["tokens"],
            size=row.get("bytes", row.get("chars")),
            valid=row.get("valid") is not False,
            preserved=row.get("preserves_text") is not False,
            estimate=bool(row.get("estimate")),
        )
    return counts


def _label(row: Row, columns: tuple[str, ...]) -> str:
    return " / ".join(str(row[column]) for column in columns)
