"""What one value costs in every format, and what aliasing its identifiers would save."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from token_almanac.core.parsers.json_text import Json
from token_almanac.core.progress import bar
from token_almanac.formats.registry import FORMATS, Fidelity, render
from token_almanac.runs.tables.ranking import may_rank
from token_almanac.tokenization.base import Tokenizer

MAX_MB = 10
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_HASH = r"(?=[0-9]*[a-f])(?:[0-9a-f]{128}|[0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{32})"
_IDENTIFIER = re.compile(rf"(?<![0-9a-z])(?:{_UUID}|{_HASH})(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class FormatCost:
    format: str
    tokenizer: str
    tokens: int
    chars: int
    fidelity: Fidelity
    note: str
    valid: bool
    preserves_text: bool

    @property
    def ranked(self) -> bool:
        return may_rank(self.valid, preserves_text=self.preserves_text)


@dataclass(frozen=True)
class Comparison:
    costs: list[FormatCost]  # by tokenizer, then cheapest first, with the unranked last
    unsupported: dict[str, str]  # the formats that can't hold the data, and why

    def cheapest(self, fidelity: Fidelity, tokenizer: str | None = None) -> FormatCost | None:
        """The cheapest ranked format of this fidelity, on the first tokenizer by default."""
        tokenizer = tokenizer or self.costs[0].tokenizer
        own = (cost for cost in self.costs if cost.ranked and cost.tokenizer == tokenizer)
        return next((cost for cost in own if cost.fidelity == fidelity), None)


def compare(value: Json, tokenizers: Sequence[Tokenizer]) -> Comparison:
    costs, unsupported = [], {}
    with bar("formats", len(FORMATS), "") as progress:
        for name in FORMATS:
            made = render(value, name)
            progress.update()
            if made.fidelity is None:
                unsupported[name] = made.note
                continue
            for tokenizer in tokenizers:
                found = tokenizer.measure(made.text)
                costs.append(
                    FormatCost(
                        format=name,
                        tokenizer=tokenizer.name,
                        tokens=found.tokens,
                        chars=len(made.text),
                        fidelity=made.fidelity,
                        note=made.note,
                        valid=found.valid,
                        preserves_text=found.preserved,
                    )
                )
    order = [tokenizer.name for tokenizer in tokenizers]
    costs.sort(key=lambda c: (order.index(c.tokenizer), not c.ranked, c.tokens * c.ranked))
    return Comparison(costs, unsupported)


def aliased(text: str) -> tuple[str, int]:
    """The text with each UUID and hex hash replaced by t1, t2, ..., and how many were distinct."""
    aliases: dict[str, str] = {}
    text = _IDENTIFIER.sub(lambda m: aliases.setdefault(m[0], f"t{len(aliases) + 1}"), text)
    return text, len(aliases)
