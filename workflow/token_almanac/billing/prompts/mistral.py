"""Lay out the prompt of Mistral's models, as its library mistral-common does.

An output schema isn't billed.
"""

import json
import re
from collections.abc import Iterator
from functools import partial

from token_almanac.billing.apis.conversation import PART_OF, Conversation, Message, spaced
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Layout, Span

_TOKEN_PAIR = 2  # such as [INST] and [/INST], or [TOOL_CALLS] and [ARGS]
_LINES = r"(?:mi[sx]|minis|pix|code?s|devs|magis|vox)tral"
# mistral-common's versions of the prompt. The models of 2025 and after are on 13, or later.
_VERSIONS = {3: r"-24(0\d|10)|mixtral|7b|nemo|pixtral-12b", 7: r"-2411|pixtral-large"}
_UNCHECKED = {
    "voxtral": "no recording is of this generation",
    "mistral-small-latest": "under this name, half of the recorded bills have 12 tokens more",
}


def _parsed(text: str) -> object:
    try:
        return json.loads(text or "{}")
    except (ValueError, RecursionError):
        return text


def _list_items(texts: list[str]) -> Iterator[str]:
    """Write JSON texts as a list, split where each item begins."""
    for index, text in enumerate(texts):
        yield (" " if index else "[") + text + ("]" if index == len(texts) - 1 else ",")


def _calls(version: int, message: Message) -> Iterator[Span]:
    if version >= 13:
        for call in message.calls:
            yield Span("tool_calls", call.name, _TOKEN_PAIR, tool=call.name)
            yield Span("tool_calls", spaced(call.values()), tool=call.name)
        return
    shown = [{"name": c.name, "arguments": _parsed(c.arguments), "id": c.id} for c in message.calls]
    yield Span("tool_calls", tokens=1)
    for call, text in zip(message.calls, _list_items(list(map(spaced, shown))), strict=True):
        yield Span("tool_calls", text, tool=call.name)


def _message(version: int, message: Message) -> Iterator[Span]:
    text = "\n\n".join(message.texts)
    if message.role == "system" and version == 3:  # it is put before the last user's message
        yield Span("system", text + "\n\n")
        return
    yield Span("framing", tokens=1 if message.role == "assistant" else _TOKEN_PAIR)  # </s>
    if message.role == "tool" and version == 3:
        text = spaced({"content": _parsed(text), "call_id": message.call_id})
    elif message.role == "tool" and version == 7:
        yield Span("tool_results", message.call_id, 1, tool=message.tool)
    yield Span(PART_OF[message.role], text, tool=message.tool)
    yield from images.spans(partial(images.mistral, version < 13), message)
    if message.calls:
        yield from _calls(version, message)


def _spans(version: int, conversation: Conversation) -> Iterator[Span]:
    yield Span("framing", tokens=1)  # <s>
    if conversation.effort and conversation.shape == "openai-chat":
        yield Span("framing", spaced({"reasoning_effort": conversation.effort}), _TOKEN_PAIR)
    texts = _list_items([spaced(tool.as_function()) for tool in conversation.tools])
    for tool, text in zip(conversation.tools, texts, strict=True):
        yield Span("tool_definitions", text, tool=tool.name)
    if conversation.tools:
        yield Span("tool_definitions", tokens=_TOKEN_PAIR)
    for message in conversation.messages:
        yield from _message(version, message)


def layout(model: str) -> Layout | None:
    """Return a Mistral model's layout, or None for any other model."""
    if not re.search(_LINES, model):
        return None
    version = next((n for n, names in _VERSIONS.items() if re.search(names, model)), 13)
    unchecked = next((why for names, why in _UNCHECKED.items() if re.search(names, model)), "")
    if version < 13 and not unchecked:
        unchecked = "no recording is of this generation, whose prompt is mistral-common's"
    return Layout("mistral", partial(_spans, version), unchecked)
