"""Find the inputs, rows and values that differ between two runs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from token_almanac.core.metrics import Row
from token_almanac.runs.manifest import input_label
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.schema import TABLES, type_of

# Columns that name or describe something. A change in one is a rewording, and not a new result.
_LABEL_COLUMNS = {
    *("name", "corpus_name", "corpus_names", "reference_name", "worst_name", "title", "tag"),
    *("maker", "credit", "licence", "models", "note", "evidence", "source", "claim", "method"),
    *("window_source", "input_limit_source", "cache_source", "source_author", "source_url"),
}
# The key column in which the tables name an input of each kind.
_INPUT_COLUMNS = {
    "tokenizers": "tokenizer",
    "corpora": "corpus",
    "records": "dataset",
    "documents": "name",
}

_RowsByKey = dict[tuple[Any, ...], Row]


@dataclass(frozen=True)
class ValueChange:
    table: str
    row: str  # its keys, such as "udhr / hin / llama3"
    column: str
    old_row: Row
    new_row: Row

    @property
    def old(self) -> Any:
        return self.old_row[self.column]

    @property
    def new(self) -> Any:
        return self.new_row[self.column]

    @property
    def is_label(self) -> bool:
        return self.column in _LABEL_COLUMNS

    @property
    def change(self) -> float | None:
        """The relative change, or None unless both are numbers and the old one isn't 0."""
        is_number = type_of(self.table, self.column) in (int, float)
        if is_number and self.old and self.new is not None:
            return float((self.new - self.old) / abs(self.old))
        return None


@dataclass
class RunDifference:
    added: dict[str, int] = field(default_factory=dict)  # the number of rows, by table
    removed: dict[str, int] = field(default_factory=dict)
    # The largest relative change comes first, and changes of text come last.
    changes: list[ValueChange] = field(default_factory=list)


def changed_inputs(old: Run, new: Run) -> dict[str, list[str]]:
    """List the inputs that were "added", "removed" or "changed". Empty lists are left out.

    A tokenizer's chat template and settings files are an input of their own, such as
    `tokenizers.mine.chat`. They can be compared only if both runs read them.
    """
    before = {input_label(item): item for item in old.manifest["inputs"]}
    after = {input_label(item): item for item in new.manifest["inputs"]}
    changed = []
    for label in before.keys() & after.keys():
        if before[label]["sha256"] != after[label]["sha256"]:
            changed.append(label)
        old_chat, new_chat = before[label].get("chat_sha256"), after[label].get("chat_sha256")
        if old_chat and new_chat and old_chat != new_chat:
            changed.append(f"{label}.chat")
    changes = {
        "added": sorted(after.keys() - before.keys()),
        "removed": sorted(before.keys() - after.keys()),
        "changed": sorted(changed),
    }
    return {kind: labels for kind, labels in changes.items() if labels}


def renamed_inputs(old: Run, new: Run) -> dict[str, str]:
    """Map the label of each removed input to that of an added one with the same content."""
    changes = changed_inputs(old, new)

    def by_content(run: Run, labels: Sequence[str]) -> dict[tuple[str, str], str]:
        items = (item for item in run.manifest["inputs"] if input_label(item) in labels)
        return {(item["kind"], item["sha256"]): input_label(item) for item in items}

    removed = by_content(old, changes.get("removed", []))
    added = by_content(new, changes.get("added", []))
    return {label: added[content] for content, label in removed.items() if content in added}


def _changed_tables(old: Run, new: Run) -> list[str]:
    """List the tables whose files differ, or that only one run has."""
    before, after = old.manifest["tables"], new.manifest["tables"]
    files = (file for file in before | after if before.get(file) != after.get(file))
    return sorted(file.removesuffix(".csv") for file in files)


def compare_tables(old: Run, new: Run, selection: Selection) -> RunDifference:
    """Match the selected rows by their keys, and compare the columns that both runs stored."""
    difference = RunDifference()
    for table in _changed_tables(old, new):
        if table not in TABLES:  # it is from a later release, so we don't know its keys
            continue
        before, after = (_by_key(table, selection.rows(run, table)) for run in (old, new))
        if added := len(after.keys() - before.keys()):
            difference.added[table] = added
        if removed := len(before.keys() - after.keys()):
            difference.removed[table] = removed
        columns = [name for name in old.stored_columns(table) if name in new.stored_columns(table)]
        difference.changes += _value_changes(table, before, after, columns)
    difference.changes.sort(key=_largest_first)
    return difference


def compare_column(
    old: Run, new: Run, table: str, column: str, details: Sequence[str], renamed: Mapping[str, str]
) -> list[ValueChange]:
    """Compare one column as `compare_tables` would, and far sooner. The largest change is first.

    A change's rows hold only the keys, the column and `details`. `renamed` is `renamed_inputs`.
    """
    if table not in {*_changed_tables(old, new)} & {*old.tables} & {*new.tables}:
        return []
    wanted = [*TABLES[table].keys, column, *details]
    old_rows, new_rows = stored_rows(old, table, wanted), stored_rows(new, table, wanted)
    for old_label, new_label in renamed.items():
        kind, _, old_name = old_label.partition(".")
        key = _INPUT_COLUMNS.get(kind, "")
        for row in old_rows:
            if row.get(key) == old_name:
                row[key] = new_label.partition(".")[2]
    changes = _value_changes(table, _by_key(table, old_rows), _by_key(table, new_rows), [column])
    return sorted(changes, key=_largest_first)


def stored_rows(run: Run, table: str, columns: Sequence[str]) -> list[Row]:
    """Read only some columns of a table's file, without migrating it. Absent ones are left out."""
    cells = typed_csv.read_cells(run.path(table)) if table in run.tables else {}
    parsed = {
        column: typed_csv.parse_column(cells[column], type_of(table, column))
        for column in columns
        if column in cells
    }
    return [dict(zip(parsed, line, strict=True)) for line in zip(*parsed.values(), strict=True)]


def _by_key(table: str, rows: Iterable[Row]) -> _RowsByKey:
    keys = TABLES[table].keys
    return {tuple(row[key] for key in keys): row for row in rows}


def _value_changes(
    table: str, before: _RowsByKey, after: _RowsByKey, columns: Sequence[str]
) -> Iterator[ValueChange]:
    for key, old_row in before.items():
        new_row = after.get(key, old_row)
        if new_row == old_row:
            continue
        for column in columns:
            if old_row[column] != new_row[column]:
                yield ValueChange(table, " / ".join(map(str, key)), column, old_row, new_row)


def _largest_first(value: ValueChange) -> float:
    return math.inf if value.change is None else -abs(value.change)
