"""The rows that `almanac count` prints: files, their folders' subtotals, and the total."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from token_almanac.cli import output
from token_almanac.core.metrics import len4_error


@dataclass(frozen=True)
class CountRow:
    file: str
    tokenizer: str
    tokens: int
    chars: int
    size: int
    estimate: bool
    valid: bool = True
    preserves_text: bool | None = None  # None where an estimate can't tell
    uncounted: bool = False  # a request holds more than was counted
    input_usd: float | None = None
    prices_date: str | None = None
    stand_in: str = ""  # the tokenizer that counted, where the model's own is not established

    @property
    def len4_error(self) -> float | None:
        error = len4_error(self.chars, self.tokens)
        return None if error is None else round(error, 4)

    @property
    def loss(self) -> str:
        return output.loss(self.valid, self.preserves_text is not False)

    @property
    def remark(self) -> str:
        marks = []
        if self.stand_in:
            marks.append(f"a guess: {self.stand_in} stands in")
        elif self.estimate:
            marks.append("estimate")
        if self.uncounted:
            marks.append("a floor")
        return ", ".join(filter(None, [*marks, self.loss]))

    def plain(self, usable: int | None) -> dict[str, object]:
        return {
            "file": self.file,
            "tokenizer": self.tokenizer,
            "tokens": self.tokens,
            "chars": self.chars,
            "bytes": self.size,
            "len4_error": self.len4_error,
            "estimate": self.estimate,
            "valid": self.valid,
            "preserves_text": self.preserves_text,
            "input_usd": None if self.input_usd is None else round(self.input_usd, 12),
            "prices_date": self.prices_date,
            **({"stand_in": self.stand_in} if self.stand_in else {}),
            **({"floor": True} if self.uncounted else {}),
            **({"window_share": round(self.tokens / usable, 4)} if usable else {}),
        }


def total(label: str, rows: Sequence[CountRow]) -> list[CountRow]:
    """A row for each tokenizer."""
    totals = []
    for name in dict.fromkeys(row.tokenizer for row in rows):
        own = [row for row in rows if row.tokenizer == name]
        dollars = [row.input_usd for row in own if row.input_usd is not None]
        totals.append(
            CountRow(
                label,
                name,
                sum(row.tokens for row in own),
                sum(row.chars for row in own),
                sum(row.size for row in own),
                any(row.estimate for row in own),
                all(row.valid for row in own),
                all(row.preserves_text is not False for row in own),
                any(row.uncounted for row in own),
                sum(dollars) if len(dollars) == len(own) else None,
                stand_in=own[0].stand_in,
            )
        )
    return totals


def with_subtotals(
    rows: Sequence[CountRow], tops: Mapping[str, Path], depth: int | None
) -> Iterator[CountRow]:
    """Each folder after what it holds. `tops` has the named folder of each file found in one."""
    for top, group in itertools.groupby(rows, lambda row: tops.get(row.file)):
        inside = list(group)
        if top is None:
            yield from inside
        else:
            yield from _contents(inside, top, depth)
            if len(inside) < len(rows):  # or it would repeat the total
                yield from total(os.path.join(top, ""), inside)


def _contents(rows: list[CountRow], folder: Path, depth: int | None) -> Iterator[CountRow]:
    if depth == 0:
        return
    level = len(folder.parts)
    for name, group in itertools.groupby(rows, lambda row: Path(row.file).parts[level]):
        inside = list(group)
        if Path(inside[0].file) == folder / name:
            yield from inside
        else:
            yield from _contents(inside, folder / name, depth and depth - 1)
            yield from total(os.path.join(folder / name, ""), inside)


def _dollars(row: CountRow) -> str:
    if row.input_usd is None:
        return ""
    # Three figures of a small price, and the cents of a large one.
    exponent = int(f"{row.input_usd:.2e}".partition("e")[2])
    return f"{'≈' if row.estimate else ''}${row.input_usd:,.{max(2, 2 - exponent)}f}"


def print_counts(rows: Sequence[CountRow], usable: int | None) -> None:
    priced = any(row.input_usd is not None for row in rows)
    lines = [
        [
            *(row.file, row.tokenizer, row.tokens, row.chars, row.size),
            "" if row.len4_error is None else f"{row.len4_error:+.0%}",
            *([f"{row.tokens / usable:.1%}"] if usable else []),
            *([_dollars(row)] if priced else []),
            row.remark,
        ]
        for row in rows
    ]
    numbers = ["tokens", "chars", "bytes", "len/4 is off by"]
    numbers += [f"of {usable:,} usable"] if usable else []
    numbers += ["as input"] if priced else []
    output.print_table(["file", "tokenizer", *numbers, ""], lines, "<<" + ">" * len(numbers) + "<")
