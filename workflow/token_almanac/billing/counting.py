"""One request on one model: its tokens by part, its price, and how far to trust them.

One conversation on one model: its input tokens by part, and how far to trust them.
"""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import PARTS, Conversation, Part
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.tariff import STANDARD, Cost, Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.billing.prompts.base import Span
from token_almanac.billing.prompts.calibration import ERRORS, FITTED, LARGEST, Error
from token_almanac.core.errors import UserError

WELL_BEYOND = 2  # times the most that any recording of the family has


@dataclass(frozen=True)
class PromptCount:
    tokens: int
    parts: dict[Part, int]  # sums to `tokens`
    estimate: bool
    uncounted: tuple[str, ...]  # what is billed too: why `tokens` may be too low
    ceiling: tuple[str, ...]  # what the provider may leave out: why it may be too high
    extrapolated: tuple[str, ...]  # why `expected_error` may not hold
    expected_error: Error | None
    family: str
    kind: str  # see `kind_of`
    by_tool: dict[tuple[str, Part], int]


def tokens_of(span: Span, model: RequestModel) -> int:
    return model.count(span.text) + span.tokens + (FITTED[span.fitted] if span.fitted else 0)


def total(conversation: Conversation, model: RequestModel) -> int:
    return sum(tokens_of(span, model) for span in model.layout.spans(conversation))


def _beyond(family: str, conversation: Conversation, tokens: int) -> Iterator[str]:
    sizes = len(conversation.tools), len(conversation.messages), tokens
    limits = LARGEST.get(family, ())
    for size, most, what in zip(sizes, limits, ("tools", "messages", "tokens"), strict=False):
        if size > WELL_BEYOND * most:
            yield f"far more {what} than any recording of its family (at most {most:,})"


def kind_of(conversation: Conversation) -> str:
    """Which of its family's measured errors applies."""
    if any(message.images for message in conversation.messages):
        return "images"
    if conversation.tools:
        return "tools"
    return "schema" if conversation.output else "text"


def tally(conversation: Conversation, model: RequestModel) -> PromptCount:
    layout = model.layout
    parts = dict.fromkeys(PARTS, 0)
    by_tool: Counter[tuple[str, Part]] = Counter()
    dropped, doubts = list(conversation.uncounted), [layout.unchecked]
    for span in layout.spans(conversation):
        tokens = tokens_of(span, model)
        parts[span.part] += tokens
        if span.tool:
            by_tool[span.tool, span.part] += tokens
        if span.dropped or span.doubt:
            dropped.append(span.dropped)
            doubts.append(span.doubt)
    if parts["framing"] < 0:  # texts that share a token where they meet
        parts[max(parts, key=parts.__getitem__)] += parts["framing"]
        parts["framing"] = 0
    tokens = sum(parts.values())
    doubts += _beyond(layout.family, conversation, tokens)
    kind = kind_of(conversation)
    error = None if layout.unchecked else ERRORS.get((layout.family, kind))
    return PromptCount(
        tokens=tokens,
        parts=parts,
        estimate=not model.exact,
        uncounted=tuple(dict.fromkeys(filter(None, dropped))),
        ceiling=conversation.ceiling,
        extrapolated=tuple(dict.fromkeys(filter(None, doubts))),
        expected_error=error,
        family=layout.family,
        kind=kind,
        by_tool=dict(by_tool),
    )


_KEYS = (
    *("file", "line", "model", "tokens", "parts", "estimate", "uncounted", "input_usd", "billed"),
    *("extrapolated", "expected_error", "ceiling", "usage", "usd", "worst_usd", "tier", "time"),
    *("failed", "unpriced", "projected", "usd_without_reasoning"),
)


class Saving(NamedTuple):
    tokens: int  # for caching, those read from the cache that aren't now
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
    input_usd: float | None  # with nothing cached, on the standard tier
    billed: int | None
    extrapolated: tuple[str, ...] = ()  # why `expected_error` may not hold
    expected_error: Error | None = None
    family: str = ""
    cached: int = 0  # of `billed`, read from the provider's cache
    by_tool: dict[tuple[str, Part], int] = field(default_factory=dict)
    called: frozenset[str] = frozenset()
    savings: dict[str, Saving] | None = None
    formats: tuple[str, ...] = ()  # the cheaper format of each tool result that has one
    ceiling: tuple[str, ...] = ()  # why `tokens` may be too high
    usage: Usage | None = None
    cost: Cost | None = None  # of `usage`, or without a bill, of the input alone
    worst_usd: float | None = None
    tier: str = STANDARD
    time: datetime.datetime | None = None
    failed: bool = False
    unpriced: tuple[str, ...] = ()  # what is billed, and isn't in `usd`
    projected: bool = False  # `usage` was carried over from another model's bill
    logged_usd: float | None = None  # its whole cost on its own model, beside one on another
    stated_usd: float | None = None  # its cost by the log's own account
    today_usd: float | None = None  # its bill at the config's date, if prices have changed
    remarks: tuple[str, ...] = ()
    kind: str = ""  # with `family`, which of the measured errors is `expected_error`

    @property
    def usd(self) -> float | None:
        """The whole cost. None without a bill or a price."""
        return self.cost.usd if self.cost and (self.usage or self.failed) else None

    @property
    def usd_without_reasoning(self) -> float | None:
        return self.cost._replace(reasoning=0).usd if self.cost and self.usage else self.usd

    def as_json(self) -> dict[str, Any]:
        row = {key: getattr(self, key) for key in _KEYS}
        row["expected_error"] = self.expected_error and self.expected_error._asdict()
        row["usage"] = self.usage and self.usage.as_json()
        # All to the microsecond, since pandas wants one format in a column.
        row["time"] = self.time and self.time.isoformat(timespec="microseconds")
        if self.savings is not None:
            row["savings"] = {name: saving._asdict() for name, saving in self.savings.items()}
        return row

    def notes(self) -> Iterator[str]:
        """What a reader of the total must know."""
        if self.uncounted:
            yield f"the total is a floor. Not counted: {'; '.join(self.uncounted)}"
        if self.ceiling:
            yield f"the total may be too high: {'; '.join(self.ceiling)}"
        if self.expected_error:
            yield f"an estimate: {self.expected_error}"
        if self.extrapolated:
            yield f"extrapolated: {'; '.join(self.extrapolated)}"
        yield from self.remarks


@dataclass(frozen=True)
class Priced:
    count: RequestCount
    model: RequestModel | None  # None if it has no tokenizer
    tariff: Tariff | None


def count(logged: Logged, model: RequestModel, as_logged: bool = True) -> RequestCount:
    """Its input alone. Unless `as_logged`, it is moved, and its bill says nothing of this count."""
    if not logged.conversation:
        raise UserError(logged.why_no_body)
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
        input_usd=round(model.prices.input_usd(found.tokens), 12) if model.prices else None,
        billed=usage.input if usage else None,
        extrapolated=found.extrapolated,
        expected_error=found.expected_error,
        family=found.family,
        kind=found.kind,
        cached=usage.cache_read if usage else 0,
        by_tool=found.by_tool,
        called=logged.all_called(),
        ceiling=found.ceiling,
    )


def unsplit(logged: Logged, model: str, why: str) -> RequestCount:
    """A request that we can't count has the input that it was billed for."""
    usage = logged.usage or Usage(0)
    parts = dict.fromkeys(PARTS, 0)
    parts["unsplit"] = usage.input
    return RequestCount(
        file=logged.file,
        line=logged.line,
        model=model,
        tokens=usage.input,
        parts=parts,
        estimate=False,
        uncounted=(),
        input_usd=None,
        billed=usage.input if logged.usage else None,
        cached=usage.cache_read,
        called=logged.all_called(),
        remarks=(f"its input is the bill's, and isn't split: {why.removesuffix('.')}",),
    )
