"""Count one request's input tokens on one model, by part, and say how far to trust the count.

This also defines `RequestCount`, the row that `almanac request --json` prints. bills.py fills in
its dollars.
"""

import datetime
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.tariff import STANDARD, Cost, Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.billing.prompts.base import Span
from token_almanac.billing.prompts.calibration import ERRORS, FITTED, LARGEST, Error
from token_almanac.core.errors import UserError
from token_almanac.core.request_parts import PARTS, Part

# A request with so many times the tools, messages or tokens of any recording is extrapolated.
_WELL_BEYOND = 2
_STATED_TOLERANCE = 0.01  # our cost agrees with the log's own within this share
_JSON_KEYS = (
    *("file", "line", "model", "tokens", "parts", "estimate", "uncounted", "input_usd", "billed"),
    *("extrapolated", "expected_error", "ceiling", "usage", "usd", "worst_usd", "tier", "time"),
    *("failed", "unpriced", "projected", "usd_without_reasoning"),
)


@dataclass(frozen=True)
class PromptCount:
    """The input tokens of one conversation."""

    tokens: int
    parts: dict[Part, int]  # sums to `tokens`
    estimate: bool
    uncounted: tuple[str, ...]  # what else is billed, which makes `tokens` a lower bound
    ceiling: tuple[str, ...]  # what the provider may drop, which makes it an upper bound
    extrapolated: tuple[str, ...]  # why `expected_error` may not hold
    expected_error: Error | None
    family: str
    kind: str  # see `kind_of`
    by_tool: dict[tuple[str, Part], int]


def tokens_of(span: Span, model: RequestModel) -> int:
    return model.count(span.text) + span.tokens + (FITTED[span.fitted] if span.fitted else 0)


def total(conversation: Conversation, model: RequestModel) -> int:
    return sum(tokens_of(span, model) for span in model.layout.spans(conversation))


def _beyond_the_recordings(family: str, conversation: Conversation, tokens: int) -> Iterator[str]:
    sizes = len(conversation.tools), len(conversation.messages), tokens
    limits = LARGEST.get(family, ())
    for size, most, what in zip(sizes, limits, ("tools", "messages", "tokens"), strict=False):
        if size > _WELL_BEYOND * most:
            yield f"far more {what} than any recording of its family (at most {most:,})"


def kind_of(conversation: Conversation) -> str:
    """Classify a request, to select one of its family's measured errors."""
    if any(message.images for message in conversation.messages):
        return "images"
    if conversation.tools:
        return "tools"
    return "schema" if conversation.output else "text"


def tally(conversation: Conversation, model: RequestModel) -> PromptCount:
    """Count a conversation's prompt as the model lays it out, by part and by tool."""
    layout = model.layout
    parts = dict.fromkeys(PARTS, 0)
    by_tool: Counter[tuple[str, Part]] = Counter()
    dropped, caveats = list(conversation.uncounted), [layout.unchecked]
    for span in layout.spans(conversation):
        tokens = tokens_of(span, model)
        parts[span.part] += tokens
        if span.tool:
            by_tool[span.tool, span.part] += tokens
        if span.dropped or span.doubt:
            dropped.append(span.dropped)
            caveats.append(span.doubt)
    if parts["framing"] < 0:  # two texts merged into one token where they meet
        parts[max(parts, key=parts.__getitem__)] += parts["framing"]
        parts["framing"] = 0
    tokens = sum(parts.values())
    caveats += _beyond_the_recordings(layout.family, conversation, tokens)
    kind = kind_of(conversation)
    error = None if layout.unchecked else ERRORS.get((layout.family, kind))
    return PromptCount(
        tokens=tokens,
        parts=parts,
        estimate=not model.exact,
        uncounted=tuple(dict.fromkeys(filter(None, dropped))),
        ceiling=conversation.ceiling,
        extrapolated=tuple(dict.fromkeys(filter(None, caveats))),
        expected_error=error,
        family=layout.family,
        kind=kind,
        by_tool=dict(by_tool),
    )


class Saving(NamedTuple):
    tokens: int  # for caching, those read from the cache that aren't now
    usd: float | None


@dataclass(frozen=True)
class RequestCount:
    """One request on one model. docs/requests.md describes the fields that are in the JSON."""

    file: str
    line: int
    model: str
    tokens: int
    parts: dict[Part, int]  # sums to `tokens`
    estimate: bool
    uncounted: tuple[str, ...]  # if there is any, `tokens` is a lower bound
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
    projected: bool = False  # `usage` is estimated from another model's bill
    logged_usd: float | None = None  # for a repriced request, its cost on its own model
    stated_usd: float | None = None  # the cost that the log itself states
    today_usd: float | None = None  # its bill at the config's date, if prices have changed
    remarks: tuple[str, ...] = ()
    kind: str = ""  # with `family`, which of the measured errors is `expected_error`
    assumed_host: str = ""  # whose prices were used for an open model, if the log names no host
    own_price: bool = False  # the prices are from the config
    price_caveat: str = ""  # see `PriceListing.caveat`
    snapshot_saving: Saving | None = None  # of switching to the model's current snapshot
    cache_lifetime: int | None = None  # seconds, as assumed for the saving from caching

    @property
    def agrees_with_stated(self) -> bool:
        """Whether the log states a cost, and ours is the same but for rounding."""
        if self.stated_usd is None or self.usd is None:
            return False
        return math.isclose(self.usd, self.stated_usd, rel_tol=_STATED_TOLERANCE, abs_tol=1e-6)

    @property
    def usd(self) -> float | None:
        """The whole cost, or None if the request has no usage or no price."""
        return self.cost.usd if self.cost and (self.usage or self.failed) else None

    @property
    def usd_without_reasoning(self) -> float | None:
        return self.cost._replace(reasoning=0).usd if self.cost and self.usage else self.usd

    def as_json(self) -> dict[str, Any]:
        row = {key: getattr(self, key) for key in _JSON_KEYS}
        row["expected_error"] = self.expected_error and self.expected_error._asdict()
        row["usage"] = self.usage and self.usage.as_json()
        # All to the microsecond, since pandas wants one format in a column.
        row["time"] = self.time and self.time.isoformat(timespec="microseconds")
        if self.own_price:
            row["own_price"] = True
        if self.savings is not None:
            row["savings"] = {name: saving._asdict() for name, saving in self.savings.items()}
        return row

    def notes(self) -> Iterator[str]:
        """Yield the caveats that a reader of the total must know."""
        if self.uncounted:
            yield f"the total is a lower bound. Not counted: {'; '.join(self.uncounted)}"
        if self.ceiling:
            yield f"the total may be too high: {'; '.join(self.ceiling)}"
        if self.expected_error:
            yield f"an estimate: {self.expected_error}"
        if self.extrapolated:
            yield f"extrapolated: {'; '.join(self.extrapolated)}"
        yield from self.remarks


@dataclass(frozen=True)
class Priced:
    """A count, with the model and the tariff that it was made with."""

    count: RequestCount
    model: RequestModel | None  # None if it has no tokenizer
    tariff: Tariff | None


def count(logged: Logged, model: RequestModel, is_own: bool = True) -> RequestCount:
    """Count a request's input. Its bill is reported beside that only if the model `is_own`."""
    if not logged.conversation:
        raise UserError(logged.why_no_body)
    found = tally(logged.conversation, model)
    usage = logged.usage if is_own else None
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
    """Make the row of a request that we can't count, from the input that it was billed for."""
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
