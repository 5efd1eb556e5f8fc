"""Lay out the prompt of Anthropic's Claude, from version 3 on."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from token_almanac.billing.apis.conversation import PART_OF, Conversation, Message, spaced
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Layout, Span
from token_almanac.core.request_parts import Part


class PublishedToolTokens(NamedTuple):
    auto: int  # the system prompt for tools, when the model may choose
    forced: int  # and when it must call one
    overhead: int = 7  # the special tokens around a request of one message


# `auto` and `forced` are from Anthropic's "Tool use with Claude". `overhead` is from ctok, which
# measured it on Anthropic's counting endpoint.
_MODELS = {
    ("opus", 3.0): PublishedToolTokens(530, 281),
    ("sonnet", 3.0): PublishedToolTokens(159, 235),
    ("haiku", 3.0): PublishedToolTokens(264, 340),
    ("sonnet", 3.5): PublishedToolTokens(346, 313),
    ("haiku", 3.5): PublishedToolTokens(264, 355),
    ("sonnet", 3.7): PublishedToolTokens(346, 313),
    ("sonnet", 4.0): PublishedToolTokens(313, 315),
    ("opus", 4.0): PublishedToolTokens(313, 315),
    ("opus", 4.1): PublishedToolTokens(313, 315),
    ("haiku", 4.5): PublishedToolTokens(496, 588),
    ("sonnet", 4.5): PublishedToolTokens(496, 588),
    ("opus", 4.5): PublishedToolTokens(496, 588),
    ("sonnet", 4.6): PublishedToolTokens(497, 589),
    ("opus", 4.6): PublishedToolTokens(497, 589),
    ("opus", 4.7): PublishedToolTokens(675, 804, overhead=11),
    ("opus", 4.8): PublishedToolTokens(290, 410, overhead=6),
    ("sonnet", 5.0): PublishedToolTokens(354, 474, overhead=6),
    ("opus", 5.0): PublishedToolTokens(286, 406, overhead=6),
}


def _message(message: Message) -> Iterator[Span]:
    yield Span(PART_OF[message.role], message.text, tool=message.tool)
    for call in message.calls:
        yield Span("tool_calls", call.name, fitted="claude.call", tool=call.name)
        for name, value in call.values().items():  # each is an XML element of its own
            text = value if isinstance(value, str) else spaced(value)
            yield Span("tool_calls", name, fitted="claude.argument", tool=call.name)
            yield Span("tool_calls", text, tool=call.name)
    if len(message.calls) > 1:
        yield Span("tool_calls", fitted="claude.parallel")
    if message.images and message.role == "tool":
        yield Span("framing", fitted="claude.returned_image")


def _preamble(
    model: PublishedToolTokens, version: float, conversation: Conversation
) -> Iterator[Span]:
    """Count the system prompt that Anthropic adds to a request with tools."""
    forced = conversation.choice in ("any", "named")
    yield Span("tool_definitions", tokens=model.forced if forced else model.auto)
    if conversation.choice == "named":
        yield Span("tool_definitions", fitted="claude.named")
    if conversation.choice == "none" and version >= 4.7:
        yield Span("tool_definitions", fitted="claude.no_choice")
    elif not conversation.parallel:
        fitted = "claude.serial" if version < 4.5 else "claude.serial_4_5"
        doubt = "no recording forbids parallel calls on this generation" if version >= 4.7 else ""
        yield Span("tool_definitions", fitted=fitted, doubt=doubt)


def _instruction(part: Part, name: str, version: float) -> Iterator[Span]:
    """Count an instruction that Anthropic adds. It takes more tokens from version 4.7 on."""
    yield Span(part, fitted=name)
    if version >= 4.7:
        yield Span(part, fitted=f"{name}_4_7")


def _spans(
    model: PublishedToolTokens, version: float, conversation: Conversation
) -> Iterator[Span]:
    if conversation.tools:
        yield from _preamble(model, version, conversation)
    for tool in conversation.tools:
        shown = {"description": tool.description, "name": tool.name, "parameters": tool.parameters}
        yield Span("tool_definitions", spaced(shown), fitted="claude.tool", tool=tool.name)
    if output := conversation.output:
        text = json.dumps(output.parameters, ensure_ascii=False, default=float, indent=2)
        yield from _instruction("output_schema", "claude.output", version)
        yield Span("output_schema", text)
    if conversation.thinking:
        yield Span("framing", fitted="claude.thinking")
    if conversation.task_budget:
        yield Span("framing", fitted="claude.task_budget")
    previous_role = ""
    for message in conversation.messages:
        # The assistant's messages in a row are one turn, and a last one is left open.
        if previous_role == "assistant" and message.role != "assistant":
            yield from _instruction("framing", "claude.exchange", version)
        previous_role = message.role
        yield from _message(message)
        yield from images.spans(partial(images.claude, version), message)
    yield Span("framing", tokens=model.overhead)


def layout(model: str) -> Layout | None:
    """Return a Claude model's layout, or None. An unlisted model gets the nearest one's figures."""
    number = re.search(r"claude-(?:[a-z]+-)?(\d)(?:[-.](\d)(?!\d))?", model)
    if not number or (version := float(f"{number[1]}.{number[2] or 0}")) < 3:
        return None
    line = next((name for name in ("opus", "sonnet", "haiku", "fable") if name in model), "")
    known = (line, version) in _MODELS
    nearest = min(_MODELS, key=lambda key: (abs(key[1] - version), key[0] != line))
    published = _MODELS[nearest]
    if "3-5-sonnet-20240620" in model:
        published = published._replace(auto=294, forced=261)
    return Layout(
        "claude",
        partial(_spans, published, version),
        unchecked="" if known else f"it takes the figures of Claude {nearest[0]} {nearest[1]:g}",
    )
