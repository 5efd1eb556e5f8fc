"""One tokenizer's counts of a text set, row for row, and the table cells that they add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from token_almanac.encodings.base import Measure
from token_almanac.tables.schema import Row

SCHEMA = pa.schema(
    [
        ("tokens", pa.int64()),  # null where the text may not go to a provider
        ("unknown", pa.int64()),
        ("fragments", pa.int64()),
        ("preserved", pa.bool_()),
        ("cuts", pa.string()),  # these two are for samples only
        ("decoded", pa.string()),
    ]
)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


@dataclass(frozen=True)
class Counts:
    columns: dict[str, list[Any]]
    estimate: bool

    @classmethod
    def load(cls, shards: Sequence[Path], estimate: bool) -> "Counts":
        table = pa.concat_tables(pq.ParquetFile(shard).read() for shard in shards)
        return cls(table.to_pydict(), estimate)

    def of(self, column: str, rows: Iterable[Row]) -> list[Any]:
        values = self.columns[column]
        return [values[row["index"]] for row in rows]

    def cell(self, rows: Sequence[Row]) -> Row | None:
        """The rows' total and how far to trust it, or None if they were not counted."""
        tokens = self.of("tokens", rows)
        if None in tokens:
            return None
        cell = {"tokens": sum(tokens), "valid": True, "estimate": self.estimate}
        if self.estimate:  # a provider tells nothing about the pieces
            return cell | {"preserves_text": None}
        total = Measure(sum(tokens), sum(self.of("unknown", rows)), sum(self.of("fragments", rows)))
        return cell | {
            "valid": total.valid,
            "preserves_text": all(self.of("preserved", rows)),
            "unknown_rate": ratio(total.unknown, total.tokens),
            "fragment_rate": ratio(total.fragments, total.tokens),
        }


@dataclass(frozen=True)
class Counted:
    """A text set's labels, each with its `index`, and every tokenizer's counts of it."""

    name: str
    rows: list[Row]
    counts: dict[str, Counts]

    def cells(self, rows: Sequence[Row]) -> dict[str, Row]:
        """A cell for each tokenizer that counted the rows, with the size of their text."""
        sizes = {s: sum(row[s] for row in rows) for s in ("chars", "bytes", "words", "lines")}
        return {
            tokenizer: {"tokenizer": tokenizer, **sizes, **cell}
            for tokenizer, counts in sorted(self.counts.items())
            if (cell := counts.cell(rows))
        }
