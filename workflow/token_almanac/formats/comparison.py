"""Count a value's tokens in every format, and shorten the UUIDs and hashes in a text."""

import math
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
# SHA-512, SHA-256, SHA-1 or MD5. It must have a letter, or it may be a plain number.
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
        """Return whether the count is sound enough to be compared with others."""
        return may_rank(self.valid, preserves_text=self.preserves_text)


@dataclass(frozen=True)
class FormatComparison:
    costs: list[FormatCost]  # by tokenizer, then cheapest first, with the unranked last
    unsupported: dict[str, str]  # the formats that can't hold the data, and why

    def cheapest(self, fidelity: Fidelity, tokenizer: str | None = None) -> FormatCost | None:
        """Return the cheapest ranked format of this fidelity, by default on the first tokenizer."""
        tokenizer = tokenizer or self.costs[0].tokenizer
        ranked = (cost for cost in self.costs if cost.ranked and cost.tokenizer == tokenizer)
        return next((cost for cost in ranked if cost.fidelity == fidelity), None)


def compare(value: Json, tokenizers: Sequence[Tokenizer]) -> FormatComparison:
    """Render a value in every format, and count each rendering on each tokenizer."""
    costs, unsupported = [], {}
    with bar("formats", len(FORMATS), "") as progress:
        for name in FORMATS:
            rendering = render(value, name)
            progress.update()
            if rendering.fidelity is None:
                unsupported[name] = rendering.note
                continue
            for tokenizer in tokenizers:
                measured = tokenizer.measure(rendering.text)
                costs.append(
                    FormatCost(
                        format=name,
                        tokenizer=tokenizer.name,
                        tokens=measured.tokens,
                        chars=len(rendering.text),
                        fidelity=rendering.fidelity,
                        note=rendering.note,
                        valid=measured.valid,
                        preserves_text=measured.preserved,
                    )
                )
    order = [tokenizer.name for tokenizer in tokenizers]

    def position(cost: FormatCost) -> tuple[int, float]:
        return order.index(cost.tokenizer), cost.tokens if cost.ranked else math.inf

    costs.sort(key=position)
    return FormatComparison(costs, unsupported)


def alias_identifiers(text: str) -> tuple[str, int]:
    """Replace each UUID and hex hash by t1, t2, ... Return the text, and the number of aliases."""
    aliases: dict[str, str] = {}

    def alias(match: re.Match[str]) -> str:
        return aliases.setdefault(match[0], f"t{len(aliases) + 1}")

    return _IDENTIFIER.sub(alias, text), len(aliases)
