"""One conversation on one model: its input tokens by part, and how far to trust them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from token_almanac.billing.apis.conversation import PARTS, Conversation, Part
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prompts.base import Span
from token_almanac.billing.prompts.calibration import ERRORS, FITTED, LARGEST, Error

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
