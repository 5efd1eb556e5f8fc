"""Google's Gemini, as the Gemini API bills it."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from token_almanac.billing.apis.conversation import PART_OF, Conversation, Message, Part, Tool
from token_almanac.billing.apis.draft import ENCRYPTED
from token_almanac.billing.prompts import gemini_tools, images
from token_almanac.billing.prompts.base import Layout, Span

AROUND = 2  # a control token opens each declaration, call and result, and another closes it


def _strings(part: Part, name: str, strings: Iterable[str]) -> Iterator[Span]:
    return (Span(part, text, tool=name) for text in (name, *strings))


def _gemma(part: Part, label: str, name: str, value: Any) -> Iterator[Span]:
    pieces = f"{label}:{name}{gemini_tools.as_gemma(value)}".split(gemini_tools.QUOTE)
    yield Span(part, tokens=AROUND + len(pieces) - 1, tool=name)
    yield from (Span(part, piece, tool=name) for piece in pieces)


def _tool(version: float, tool: Tool) -> Iterator[Span]:
    if version < 2.5:
        strings = (tool.description, *gemini_tools.schema_strings(tool.parameters))
        yield from _strings("tool_definitions", tool.name, strings)
    elif version < 3:
        yield gemini_tools.as_python(tool)
    else:
        value = {"description": tool.description, "parameters": tool.parameters}
        shown = gemini_tools.gemma_schema(value)
        if not (tool.description or tool.parameters.get("properties")):
            yield Span("tool_definitions", doubt="a bare tool, billed at times by its name alone")
        yield from _gemma("tool_definitions", "declaration", tool.name, shown)


def _exchanged(version: float, part: Part, label: str, name: str, value: Any) -> Iterator[Span]:
    if version < 2.5:
        yield from _strings(part, name, gemini_tools.value_strings(value))
    else:
        yield from _gemma(part, label, name, value)


def _message(version: float, message: Message) -> Iterator[Span]:
    if message.role == "tool":
        value = json.loads(message.text) if message.structured else {"result": message.text}
        yield from _exchanged(version, "tool_results", "response", message.name, value)
        return
    yield from (Span(PART_OF[message.role], text) for text in message.texts)
    for call in message.calls:
        yield from _exchanged(version, "tool_calls", "call", call.name, call.values())


def _spans(version: float, conversation: Conversation) -> Iterator[Span]:
    for tool in conversation.tools:
        yield from _tool(version, tool)
    output = conversation.output
    if output and output.native and version < 2.5:  # the bills show no other output schema
        strings = gemini_tools.schema_strings(output.parameters, titles=True)
        yield from _strings("output_schema", "", strings)
    # Vertex AI bills nothing for a turn, and may not read a signature. A floor must hold there too.
    turns = version >= 2.5 and ENCRYPTED not in conversation.uncounted
    for message in conversation.messages:
        if turns:
            yield Span("framing", fitted="gemini.turn")
        yield from _message(version, message)
        yield from images.spans(partial(images.gemini, version), message)


def layout(model: str) -> Layout | None:
    if "gemini-" not in model:
        return None
    number = re.search(r"gemini-(\d(?:\.\d)?)\b", model)
    version = float(number[1]) if number else 3  # as in gemini-flash-latest
    return Layout(
        "gemini",
        partial(_spans, version),
        unchecked="no recording is of a model after Gemini 3" if version >= 4 else "",
        # From the Gemini API's "Context caching".
        cache_minimum=4096 if version >= 3 else 2048 if version >= 2.5 else None,
    )
