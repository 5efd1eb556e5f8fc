"""Find the inputs, rows and values that differ between two runs."""

import math
from dataclasses import dataclass, field
from typing import Any

from token_almanac.core.metrics import Row
from token_almanac.runs.manifest import input_label
from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection
from token_almanac.runs.tables.schema import TABLES, type_of


@dataclass(frozen=True)
class ValueChange:
    table: str
    row: str  # its keys, such as "udhr / hin / llama3"
    column: str
    old: Any
    new: Any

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


def changed_tables(old: Run, new: Run) -> list[str]:
    """List the tables whose files differ, or that only one run has."""
    before, after = old.manifest["tables"], new.manifest["tables"]
    files = (file for file in before | after if before.get(file) != after.get(file))
    return sorted(file.removesuffix(".csv") for file in files)


def compare_tables(old: Run, new: Run, selection: Selection) -> RunDifference:
    """Match the selected rows by their keys, and compare the columns that both runs stored."""
    difference = RunDifference()
    for table in changed_tables(old, new):
        if table not in TABLES:  # it is from a later release, so we don't know its keys
            continue
        before, after = _by_key(old, table, selection), _by_key(new, table, selection)
        if added := len(after.keys() - before.keys()):
            difference.added[table] = added
        if removed := len(before.keys() - after.keys()):
            difference.removed[table] = removed
        columns = [name for name in old.stored_columns(table) if name in new.stored_columns(table)]
        for key, old_row in before.items():
            new_row = after.get(key, old_row)
            if new_row == old_row:
                continue
            label = " / ".join(map(str, key))
            difference.changes += [
                ValueChange(table, label, column, old_row[column], new_row[column])
                for column in columns
                if old_row[column] != new_row[column]
            ]
    difference.changes.sort(key=lambda each: math.inf if each.change is None else -abs(each.change))
    return difference


def _by_key(run: Run, table: str, selection: Selection) -> dict[tuple[Any, ...], Row]:
    keys = TABLES[table].keys
    return {tuple(row[key] for key in keys): row for row in selection.rows(run, table)}
