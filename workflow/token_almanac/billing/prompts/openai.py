"""Lay out the prompt of OpenAI's GPT and o-series models.

These models see a tool as a TypeScript type, in the notation of OpenAI's guide to the harmony
format. The first half of this module writes that, and the second half the messages.
"""

import re
from collections.abc import Iterator
from functools import partial
from textwrap import indent
from typing import Any, Literal

from token_almanac.billing.apis.conversation import (
    PART_OF,
    Conversation,
    Message,
    Schema,
    Tool,
    compact,
)
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import (
    Layout,
    References,
    Span,
    as_schema,
    cached_by_tool,
    listed,
)

_TYPESCRIPT_NAMES = {"integer": "number", "object": "object", "array": "any[]"}
# From the OpenAI Cookbook's "How to count tokens with tiktoken": three control tokens and the role
# around each message, one more before a speaker's name, and three that open the reply.
MESSAGE, NAME, REPLY = 4, 1, 3
_OPEN = "# Tools\n\n## functions\n\nnamespace functions {\n\n"
_CLOSE = "} // namespace functions"
_ENFORCED = ("required", "additionalProperties")
_ENFORCED_IF_STRICT = (
    *("$schema", "format", "pattern", "minItems", "maxItems", "minimum", "maximum"),
    *("exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "multipleOf"),
)
Series = Literal["gpt4", "o", "gpt5"]  # GPT-4.5 and before; the o-series; GPT-5 and after


def _comment(text: Any) -> str:
    """Write a TypeScript comment. The bills show that it has no blank lines or indentation."""
    lines = (line.strip() for line in str(text or "").split("\n"))
    return "".join(f"// {line}\n" for line in lines if line)


def _schema_comment(schema: Schema) -> str:
    return _comment(schema.get("title")) + _comment(schema.get("description"))


def _inner(value: Any, references: References) -> str:
    with references.followed(value) as schema:
        return _type(schema, references)


def _type(schema: Schema, references: References) -> str:
    """Write a schema as a TypeScript type, such as `"a" | "b"` or `string[]`."""
    if "const" in schema:
        return compact(schema["const"])
    if values := listed(schema.get("enum")):
        return " | ".join(map(compact, values))
    if options := listed(schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")):
        return " | ".join(_inner(option, references) for option in options)
    if fields := _fields(schema, references):
        return "{\n" + indent("".join(fields), "  ") + "}"
    if items := as_schema(schema.get("items")):
        return _inner(items, references) + "[]"
    kinds = listed(schema.get("type")) or [schema.get("type", "any")]
    return " | ".join(_TYPESCRIPT_NAMES.get(kind, kind) for kind in map(str, kinds))


def _fields(schema: Schema, references: References) -> list[str]:
    required, lines = listed(schema.get("required")), []
    for name, value in as_schema(schema.get("properties")).items():
        with references.followed(value) as field:
            kind, default = _type(field, references), field.get("default")
        shown = default if isinstance(default, str) else compact(default)
        remark = f" // default: {shown}" if "default" in field else ""
        lines.append(
            f"{_schema_comment(field)}{name}{'' if name in required else '?'}: {kind},{remark}\n"
        )
    return lines


@cached_by_tool
def declaration(tool: Tool) -> Span:
    """Write a tool as `type name = (_: { city: string }) => any;`."""
    references, argument = References(tool.parameters), ""
    with references.followed(tool.parameters) as schema:
        if fields := _fields(schema, references):
            body = "\n" + "".join(fields)
            if "//" not in body:  # the bills show that fields without comments share a line
                body = body.replace("\n", " ").removesuffix(", ") + " "
            argument = f"_: {_schema_comment(schema)}{{{body}}}"
    text = f"{_comment(tool.description)}type {tool.name} = ({argument}) => any;\n\n"
    return Span("tool_definitions", text, 0, "openai.tool", tool.name, references.doubt)


def _without_keywords(schema: Any, hidden: tuple[str, ...]) -> Any:
    """Drop the keywords of an output schema that decoding enforces, which aren't billed."""
    if isinstance(schema, list):
        return [_without_keywords(item, hidden) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: _without_keywords(field, hidden) for name, field in value.items()}
        if key == "properties" and isinstance(value, dict)
        else _without_keywords(value, hidden)
        for key, value in schema.items()
        if key not in hidden
    }


def _preamble(conversation: Conversation, series: Series) -> str:
    """Return the name of the fitted constant for the instruction that comes with tools."""
    responses = conversation.shape == "openai-responses"
    if series != "gpt5":
        return "openai.tools_responses" if responses else ""
    if responses and conversation.parallel:
        return "openai.tools_gpt5_responses"
    return "openai.tools_gpt5"


def _tools_and_schema(conversation: Conversation, series: Series) -> Iterator[Span]:
    """Lay out the tools and the output schema. In Chat, they join the first system message."""
    if not (conversation.tools or conversation.output):
        return
    responses = conversation.shape == "openai-responses"
    if not responses and conversation.messages[:1] and conversation.messages[0].role != "system":
        yield Span("framing", tokens=MESSAGE)
    if conversation.tools:
        yield Span("tool_definitions", _OPEN)
        yield from map(declaration, conversation.tools)
        yield Span("tool_definitions", _CLOSE, fitted=_preamble(conversation, series))
    for _ in range(conversation.tools_added):
        yield Span("tool_definitions", fitted="openai.tools_added")
    if output := conversation.output:
        hidden = _ENFORCED + _ENFORCED_IF_STRICT if output.strict else _ENFORCED
        heading = f"# Response Formats\n\n## {output.name}\n\n{_comment(output.description)}"
        text = heading + compact(_without_keywords(output.parameters, hidden))
        yield Span("output_schema", text, fitted="" if series == "gpt5" else "openai.output")


def _result(message: Message, bundled: bool) -> Iterator[Span]:
    if bundled:
        yield Span("tool_results", compact(message.text), tool=message.name)
        return
    yield Span("framing", tokens=MESSAGE)
    yield Span("tool_results", message.name, tool=message.name)
    yield Span("tool_results", message.text, tool=message.name)


def _message(message: Message, series: Series, channel: str, bundled: bool) -> Iterator[Span]:
    if any(message.texts) or not message.calls:
        marked = channel if message.role == "assistant" else ""
        overhead = MESSAGE + NAME if message.name else MESSAGE
        yield Span("framing", message.name, overhead, marked)
        yield Span(PART_OF[message.role], "".join(message.texts))
    if bundled:
        yield Span("framing", fitted="openai.bundle")
    for call in message.calls:
        fitted = "openai.call_gpt5" if series == "gpt5" else "openai.call"
        yield Span("framing", tokens=MESSAGE)
        yield Span(
            "tool_calls",
            call.name,
            fitted="openai.call_bundled" if bundled else fitted,
            tool=call.name,
        )
        yield Span("tool_calls", call.arguments, tool=call.name)


def _spans(model: str, series: Series, conversation: Conversation) -> Iterator[Span]:
    yield from _tools_and_schema(conversation, series)
    channel = ""
    if series == "gpt5":
        channel = "openai.channel_json" if conversation.output else "openai.channel"
    # In Chat, the calls of one turn become one call of a tool that takes a list. The results come
    # back in one message, as quoted strings.
    bundled = False
    for message in conversation.messages:
        if message.role == "tool":
            yield from _result(message, bundled)
        else:
            bundled = len(message.calls) > 1 and conversation.shape != "openai-responses"
            yield from _message(message, series, channel, bundled)
        yield from images.spans(partial(images.openai, model), message)
    if conversation.choice == "named" and series == "gpt4":
        yield Span("framing", fitted="openai.named")
    yield Span("framing", tokens=REPLY, fitted="" if series == "gpt4" else "openai.reply_reasoning")


def layout(model: str) -> Layout | None:
    """Return an OpenAI model's layout, or None for any other model."""
    found = re.match(r"(?:ft:)?(?:chat)?(?:gpt-(\d)|(o\d\b|codex)|gpt-(?!oss)|computer-use)", model)
    if not found:
        return None
    generation = int(found[1] or 4)
    series: Series = "o" if found[2] else "gpt5" if generation >= 5 else "gpt4"
    unchecked = ""
    if generation > 5:
        unchecked = "no recording is of a model after GPT-5"
    elif not (found[1] or found[2]) or "search" in model:
        unchecked = "no recording is of a model of this kind"
    return Layout("openai", partial(_spans, model, series), unchecked)
