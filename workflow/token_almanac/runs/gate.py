"""Compare each text's token count in two runs, for the CI check `almanac diff --fail-over`."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from token_almanac.core.metrics import Row
from token_almanac.runs.diff import changed_inputs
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
# The columns that can say how much text a row counts, with their units. The first present is used.
_SIZE_COLUMNS = {"bytes": "byte", "chars": "character", "requests": "request"}
_MISSING = "missing"
_INVALID = "turned invalid"
_LOSSY = "no longer preserved"


class TextCount(NamedTuple):
    """One text's count on one tokenizer, in one run."""

    tokenizer: str
    language_name: str  # empty unless the text is in a language
    tokens: int
    size: int | None  # how much text there is, in `size_unit`
    size_unit: str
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
    def growth(self) -> Fraction:
        """The text's new size over its old one, or 1 if either is unknown or zero."""
        if self.new and self.new.size and self.old.size:
            return Fraction(self.new.size, self.old.size)
        return Fraction(1)

    @property
    def change(self) -> Fraction | float | None:
        """The relative change in tokens, for the same amount of text.

        So a text that only grew has not changed. The value is exact, so that a rise of exactly
        the limit passes.
        """
        if not self.new:
            return None
        rise = self.new.tokens / self.growth - self.old.tokens
        if self.old.tokens == 0:
            return math.inf if rise else 0.0
        return rise / self.old.tokens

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
        if self.growth != 1:
            notes.append(f"compared per {self.old.size_unit}")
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
        return [
            text
            for text in self.texts
            if text.new and (text.change or text.fault or text.new.tokens != text.old.tokens)
        ]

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
    edited = changed_inputs(old, new).get("changed", [])
    texts = []
    for table in TEXT_TABLES:
        new_counts = _counts(new, table, new_selection, edited)
        resized = _resized_datasets(old, new) if table == "formats" else {}
        for (text, tokenizer), count in _counts(old, table, old_selection, edited).items():
            new_name = pairs.get(tokenizer, tokenizer)
            new_count = new_counts.get((text, new_name))
            if not new_count and text in resized:
                new_count = new_counts.get((resized[text], new_name))
            texts.append(TextChange(table, text, count, new_count))
    texts.sort(key=lambda text: 1 if text.change is None else -abs(float(text.change)))
    return TextComparison(texts)


def _resized_datasets(old: Run, new: Run) -> dict[str, str]:
    """Map the name of each whole data set in a format to its name in the new run.

    The name includes the number of records, so it changes when records are added.
    """

    def whole_datasets(run: Run) -> dict[tuple[str, str], str]:
        rows = sorted(run.rows("formats"), key=lambda row: row["records"])
        columns, _ = TEXT_TABLES["formats"]
        return {(row["dataset"], row["format"]): _label(row, columns) for row in rows}

    before, after = whole_datasets(old), whole_datasets(new)
    return {before[key]: after[key] for key in before.keys() & after.keys()}


def _with_partners(selection: Selection, pairs: list[tuple[str, str]]) -> Selection:
    """Widen a filter on tokenizers: where it has a pair's first name, add the second."""
    names = {name.casefold() for name in selection.values.get("tokenizer", ())}
    if not names:
        return selection
    partners = {partner for name, partner in pairs if name.casefold() in names}
    return Selection({**selection.values, "tokenizer": sorted(names | partners)}, selection.tables)


def _counts(
    run: Run, table: str, selection: Selection, edited_inputs: Collection[str]
) -> dict[tuple[str, str], TextCount]:
    """Return a table's counts by text and tokenizer. Not every table has every column."""
    text_columns, tokenizer_columns = TEXT_TABLES[table]
    counts = {}
    for row in selection.rows(run, table):
        if row["tokens"] is None:
            continue
        tokenizer = _label(row, tokenizer_columns)
        size, size_unit = _size_of(row, edited_inputs)
        counts[_label(row, text_columns), tokenizer] = TextCount(
            tokenizer=tokenizer,
            language_name=row.get("name", "") if "language" in text_columns else "",
            tokens=row["tokens"],
            size=size,
            size_unit=size_unit,
            valid=row.get("valid") is not False,
            preserved=row.get("preserves_text") is not False,
            estimate=bool(row.get("estimate")),
        )
    return counts


def _size_of(row: Row, edited_inputs: Collection[str]) -> tuple[int | None, str]:
    """Return how much text a row counts, and the unit of that."""
    for column, unit in _SIZE_COLUMNS.items():
        if column in row:
            return row[column], unit
    # An extension's row has no size. The reference language's tokens can stand for one, but only
    # if the corpus was edited, because they also change with the tokenizer.
    if f"corpora.{row.get('test_corpus', row.get('corpus'))}" in edited_inputs:
        return row["reference_tokens"], "token of the reference"
    return None, ""


def _label(row: Row, columns: tuple[str, ...]) -> str:
    return " / ".join(str(row[column]) for column in columns)
