"""OpenAI's GPT and o-series models."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from token_almanac.billing.apis.conversation import PART_OF, Conversation, Message, compact
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import Layout, Span
from token_almanac.billing.prompts.typescript import comment, declaration

# From the OpenAI Cookbook's "How to count tokens with tiktoken": three control tokens and the role
# around each message, one more before a speaker's name, and three that open the reply.
MESSAGE, NAME, REPLY = 4, 1, 3
# From OpenAI's guide to prompt caching.
CACHE_MINIMUM, CACHE_STEP = 1024, 128
_OPEN = "# Tools\n\n## functions\n\nnamespace functions {\n\n"
_CLOSE = "} // namespace functions"
_ENFORCED = ("required", "additionalProperties")
_ENFORCED_IF_STRICT = (
    *("$schema", "format", "pattern", "minItems", "maxItems", "minimum", "maximum"),
    *("exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "multipleOf"),
)
Line = Literal["gpt4", "o", "gpt5"]  # GPT-4.5 and before; the o-series; GPT-5 and after


def _shown(schema: Any, hidden: tuple[str, ...]) -> Any:
    """An output schema without the keywords that decoding enforces, which aren't billed."""
    if isinstance(schema, list):
        return [_shown(item, hidden) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: _shown(field, hidden) for name, field in value.items()}
        if key == "properties" and isinstance(value, dict)
        else _shown(value, hidden)
        for key, value in schema.items()
        if key not in hidden
    }


def _preamble(conversation: Conversation, line: Line) -> str:
    responses = conversation.shape == "openai-responses"
    if line != "gpt5":
        return "openai.tools_responses" if responses else ""
    if responses and conversation.parallel:
        return "openai.tools_gpt5_responses"
    return "openai.tools_gpt5"


def _head(conversation: Conversation, line: Line) -> Iterator[Span]:
    """Tools and the output schema, which in a chat request join the first system message."""
    if not (conversation.tools or conversation.output):
        return
    responses = conversation.shape == "openai-responses"
    if not responses and conversation.messages[:1] and conversation.messages[0].role != "system":
        yield Span("framing", tokens=MESSAGE)
    if conversation.tools:
        yield Span("tool_definitions", _OPEN)
        yield from map(declaration, conversation.tools)
        yield Span("tool_definitions", _CLOSE, fitted=_preamble(conversation, line))
    for _ in range(conversation.tools_added):
        yield Span("tool_definitions", fitted="openai.tools_added")
    if output := conversation.output:
        hidden = _ENFORCED + _ENFORCED_IF_STRICT if output.strict else _ENFORCED
        heading = f"# Response Formats\n\n## {output.name}\n\n{comment(output.description)}"
        text = heading + compact(_shown(output.parameters, hidden))
        yield Span("output_schema", text, fitted="" if line == "gpt5" else "openai.output")


def _result(message: Message, bundled: bool) -> Iterator[Span]:
    if bundled:
        yield Span("tool_results", compact(message.text), tool=message.name)
        return
    yield Span("framing", tokens=MESSAGE)
    yield Span("tool_results", message.name, tool=message.name)
    yield Span("tool_results", message.text, tool=message.name)


def _said(message: Message, line: Line, channel: str, bundled: bool) -> Iterator[Span]:
    if any(message.texts) or not message.calls:
        marked = channel if message.role == "assistant" else ""
        opening = MESSAGE + NAME if message.name else MESSAGE
        yield Span("framing", message.name, opening, marked)
        yield Span(PART_OF[message.role], "".join(message.texts))
    if bundled:
        yield Span("framing", fitted="openai.bundle")
    for call in message.calls:
        fitted = "openai.call_gpt5" if line == "gpt5" else "openai.call"
        yield Span("framing", tokens=MESSAGE)
        yield Span(
            "tool_calls",
            call.name,
            fitted="openai.call_bundled" if bundled else fitted,
            tool=call.name,
        )
        yield Span("tool_calls", call.arguments, tool=call.name)


def _spans(model: str, line: Line, conversation: Conversation) -> Iterator[Span]:
    yield from _head(conversation, line)
    channel = ""
    if line == "gpt5":
        channel = "openai.channel_json" if conversation.output else "openai.channel"
    # In Chat, the calls of one turn become one call of a tool that takes a list. The results come
    # back in one message, as quoted strings.
    bundled = False
    for message in conversation.messages:
        if message.role == "tool":
            yield from _result(message, bundled)
        else:
            bundled = len(message.calls) > 1 and conversation.shape != "openai-responses"
            yield from _said(message, line, channel, bundled)
        yield from images.spans(partial(images.openai, model), message)
    if conversation.choice == "named" and line == "gpt4":
        yield Span("framing", fitted="openai.named")
    yield Span("framing", tokens=REPLY, fitted="" if line == "gpt4" else "openai.reply_reasoning")


def layout(model: str) -> Layout | None:
    found = re.match(r"(?:ft:)?(?:chat)?(?:gpt-(\d)|(o\d\b|codex)|gpt-(?!oss)|computer-use)", model)
    if not found:
        return None
    generation = int(found[1] or 4)
    line: Line = "o" if found[2] else "gpt5" if generation >= 5 else "gpt4"
    unchecked = ""
    if generation > 5:
        unchecked = "no recording is of a model after GPT-5"
    elif not (found[1] or found[2]) or "search" in model:
        unchecked = "no recording vouches for a model of this kind"
    return Layout("openai", partial(_spans, model, line), unchecked, CACHE_MINIMUM, CACHE_STEP)
