"""Read back what the counting job wrote, and add it up for a study's tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from token_almanac.core.metrics import ratio
from token_almanac.pipeline.text_set import T, Text
from token_almanac.tokenization.base import Info, Measure

# A text counts as training text if a toy tokenizer was trained on more than this share of it.
MAX_OVERLAP = 0.01


@dataclass(frozen=True, slots=True)
class Cell:
    """The totals of some texts on one tokenizer, and how far they can be trusted."""

    tokenizer: str
    chars: int
    bytes: int
    words: int
    lines: int
    tokens: int
    estimate: bool
    valid: bool = True
    # These are None if the tokenizer gives only counts, as a provider's API does.
    preserves_text: bool | None = None
    unknown_rate: float | None = None
    fragment_rate: float | None = None
    trained_on: bool = False  # see Counts.is_trained_on


@dataclass(frozen=True)
class Counts:
    """One tokenizer's counts of a text set. Each list has an item for each line of the set."""

    info: Info
    tokens: list[int] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    fragments: list[int] = field(default_factory=list)
    preserved: list[bool] = field(default_factory=list)
    withheld: set[int] = field(default_factory=set)  # lines that may not be sent to a provider
    # For each sample's line: its packed token boundaries, and its decoded text if that differs.
    cuts: dict[int, tuple[str, str]] = field(default_factory=dict)
    trained_on: set[int] = field(default_factory=set)  # lines in a toy tokenizer's training text

    @classmethod
    def load(cls, shards: Sequence[Path], info: Info) -> "Counts":
        """Join the files of a text set's shards, which must be in order."""
        counts = cls(info)
        for shard in shards:
            stored = json.loads(shard.read_bytes())
            counts.tokens.extend(stored["tokens"])
            counts.unknown.extend(stored["unknown"])
            counts.fragments.extend(stored["fragments"])
            counts.preserved.extend(stored["preserved"])
            counts.withheld.update(stored["withheld"])
            counts.trained_on.update(stored.get("trained_on", ()))  # only a toy has them
            counts.cuts.update({line: (cuts, text) for line, cuts, text in stored["cuts"]})
        return counts

    def of(self, texts: Sequence[Text]) -> list[int]:
        """Return the number of tokens in each text."""
        return [self.tokens[text.index] for text in texts]

    def is_trained_on(self, texts: Sequence[Text]) -> bool:
        """Return whether this is a toy that was trained on the texts, and so looks too cheap."""
        if not self.trained_on:
            return False
        seen = sum(text.bytes for text in texts if text.index in self.trained_on)
        return seen > MAX_OVERLAP * sum(text.bytes for text in texts)

    def total(self, lines: Sequence[int]) -> Measure:
        return Measure(
            sum(map(self.tokens.__getitem__, lines)),
            sum(map(self.unknown.__getitem__, lines)),
            sum(map(self.fragments.__getitem__, lines)),
            all(map(self.preserved.__getitem__, lines)),
        )


@dataclass(frozen=True)
class Counted(Generic[T]):
    """A text set's labels, and every tokenizer's counts of it."""

    name: str
    texts: list[T]
    counts: dict[str, Counts]

    def cells(self, texts: Sequence[T]) -> dict[str, Cell]:
        """Total the texts on each tokenizer, except on those from which any was withheld."""
        lines = [text.index for text in texts]
        sizes = (
            sum(text.chars for text in texts),
            sum(text.bytes for text in texts),
            sum(text.words for text in texts),
            sum(text.lines for text in texts),
        )
        cells = {}
        for name, counts in sorted(self.counts.items()):
            if counts.withheld and not counts.withheld.isdisjoint(lines):
                continue
            total, has_pieces = counts.total(lines), counts.info.has_pieces
            cells[name] = Cell(
                name,
                *sizes,
                total.tokens,
                counts.info.estimate,
                total.valid,
                total.preserved if has_pieces else None,
                ratio(total.unknown, total.tokens) if has_pieces else None,
                ratio(total.fragments, total.tokens) if has_pieces else None,
                counts.is_trained_on(texts),
            )
        return cells
