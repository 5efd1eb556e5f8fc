"""One request on one model: its tokens by part, its price, and how far to trust them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from token_almanac.conversations.calibration import Error
from token_almanac.conversations.conversation import Part
from token_almanac.conversations.log import Logged
from token_almanac.conversations.model import RequestModel
from token_almanac.conversations.tally import tally


class Saving(NamedTuple):
    tokens: int  # for caching, those read from the cache
    usd: float | None


@dataclass(frozen=True)
class RequestCount:
    file: str
    line: int
    model: str
    tokens: int
    parts: dict[Part, int]  # sums to `tokens`
    estimate: bool
    uncounted: tuple[str, ...]  # if there is any, `tokens` is a floor
    input_usd: float | None  # with nothing cached
    billed: int | None
    extrapolated: tuple[str, ...] = ()  # why `expected_error` may not hold
    expected_error: Error | None = None
    family: str = ""
    cached: int = 0  # of `billed`, read from the provider's cache
    by_tool: dict[tuple[str, Part], int] = field(default_factory=dict)
    called: frozenset[str] = frozenset()
    savings: dict[str, Saving] | None = None
    formats: tuple[str, ...] = ()  # the cheaper format of each tool result that has one

    def as_json(self) -> dict[str, Any]:
        keys = ("file", "line", "model", "tokens", "parts", "estimate", "uncounted", "input_usd")
        row = {key: getattr(self, key) for key in (*keys, "billed", "extrapolated")}
        row["expected_error"] = self.expected_error and self.expected_error._asdict()
        if self.savings is not None:
            row["savings"] = {name: saving._asdict() for name, saving in self.savings.items()}
        return row

    def notes(self) -> Iterator[str]:
        """What a reader of the total must know."""
        if self.uncounted:
            yield f"the total is a floor. Not counted: {'; '.join(self.uncounted)}"
        if self.expected_error:
            yield f"an estimate: {self.expected_error}"
        if self.extrapolated:
            yield f"extrapolated: {'; '.join(self.extrapolated)}"


def usd(tokens: int, model: RequestModel) -> float | None:
    return round(model.prices.input_usd(tokens), 12) if model.prices else None


def count(logged: Logged, model: RequestModel, as_logged: bool = True) -> RequestCount:
    """Unless `as_logged`, the request is moved to this model, and its bill says nothing of it."""
    found = tally(logged.conversation, model)
    usage = logged.usage if as_logged else None
    return RequestCount(
        file=logged.file,
        line=logged.line,
        model=model.name,
        tokens=found.tokens,
        parts=found.parts,
        estimate=found.estimate,
        uncounted=found.uncounted,
        input_usd=usd(found.tokens, model),
        billed=usage.tokens if usage else None,
        extrapolated=found.extrapolated,
        expected_error=found.expected_error,
        family=found.family,
        cached=usage.cached if usage else 0,
        by_tool=found.by_tool,
        called=logged.all_called(),
    )
