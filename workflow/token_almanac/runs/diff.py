"""What differs between two runs."""

import math
from dataclasses import dataclass, field
from typing import Any

from token_almanac.runs.run import Run
from token_almanac.runs.selection import Selection
from token_almanac.runs.tables.schema import TABLES, type_of


@dataclass(frozen=True)
class ValueChange:
    table: str
    row: str
    column: str
    old: Any
    new: Any

    @property
    def change(self) -> float | None:
        """Relative to the old value; None unless both are numbers and the old one isn't 0."""
        is_number = type_of(self.table, self.column) in (int, float)
        if is_number and self.old and self.new is not None:
            return float((self.new - self.old) / abs(self.old))
        return None


@dataclass
class RunDifference:
    added: dict[str, int] = field(default_factory=dict)  # rows, by table
    removed: dict[str, int] = field(default_factory=dict)
    moves: list[ValueChange] = field(
        default_factory=list
    )  # the largest first, then changes of text


def changed_inputs(old: Run, new: Run) -> dict[str, list[str]]:
    """The labels of the inputs that were added, removed or changed."""
    before, after = (
        {f"{item['kind']}.{item['name']}": item["sha256"] for item in run.manifest["inputs"]}
        for run in (old, new)
    )
    changes = {
        "added": sorted(after.keys() - before.keys()),
        "removed": sorted(before.keys() - after.keys()),
        "changed": sorted(
            label for label in before if after.get(label, before[label]) != before[label]
        ),
    }
    return {kind: labels for kind, labels in changes.items() if labels}


def changed_tables(old: Run, new: Run) -> list[str]:
    before, after = old.manifest["tables"], new.manifest["tables"]
    return sorted(n.removesuffix(".csv") for n in before | after if before.get(n) != after.get(n))


def compare_tables(old: Run, new: Run, chosen: Selection) -> RunDifference:
    difference = RunDifference()
    for table in filter(TABLES.__contains__, changed_tables(old, new)):
        before, after = (
            {tuple(row[key] for key in TABLES[table].keys): row for row in chosen.rows(run, table)}
            for run in (old, new)
        )
        if added := len(after.keys() - before.keys()):
            difference.added[table] = added
        if removed := len(before.keys() - after.keys()):
            difference.removed[table] = removed
        shared = [c for c in old.stored_columns(table) if c in new.stored_columns(table)]
        difference.moves += [
            ValueChange(table, " / ".join(map(str, key)), column, row[column], after[key][column])
            for key, row in before.items()
            if key in after and row != after[key]
            for column in shared
            if row[column] != after[key][column]
        ]
    difference.moves.sort(key=lambda move: math.inf if move.change is None else -abs(move.change))
    return difference
