"""Lay out the prompt of Google's Gemini, as the Gemini API bills it.

Each generation is billed for a tool in its own way: as the bare strings of its schema up to 2.0,
as a Python function on 2.5, and in Gemma's notation from 3 on.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from token_almanac.billing.apis.conversation import (
    PART_OF,
    Conversation,
    Message,
    Schema,
    Tool,
    compact,
)
from token_almanac.billing.apis.draft import ENCRYPTED
from token_almanac.billing.prompts import images
from token_almanac.billing.prompts.base import (
    Layout,
    References,
    Span,
    as_schema,
    cached_by_tool,
    listed,
)
from token_almanac.core.request_parts import Part

_QUOTE = "\ufdd0"  # stands for the control token on each side of a string
_AROUND = 2  # a control token opens each declaration, call and result, and another closes it
_ONE_TOKEN = "0"  # stands for a type, a number or a truth value
_PYTHON = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def _schema_strings(schema: Schema, titles: bool = False) -> Iterator[str]:
    """Yield what is billed of a schema up to 2.0: its names and words, and a token per type."""
    keys = ("title", "description", "format") if titles else ("description", "format")
    yield from (str(schema[key]) for key in keys if key in schema)
    if "type" in schema:
        yield _ONE_TOKEN
    for key in ("enum", "required", "property_ordering", "propertyOrdering"):
        yield from map(str, listed(schema.get(key)))
    for name, field in as_schema(schema.get("properties")).items():
        yield name
        yield from _schema_strings(as_schema(field), titles)
    if items := as_schema(schema.get("items")):
        yield from _schema_strings(items, titles)


def _value_strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key
            yield from _value_strings(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _value_strings(inner)
    else:
        yield value if isinstance(value, str) else _ONE_TOKEN


class _PythonWriter:
    """Writes a tool as 2.5's bills suggest: a function, and a class for each nested object."""

    def __init__(self, root: Schema) -> None:
        self.references, self.classes = References(root), ""

    def inner(self, value: Any, name: str) -> str:
        with self.references.followed(value) as schema:
            return self.kind(schema, name)

    def kind(self, schema: Schema, name: str) -> str:
        if values := listed(schema.get("enum")):
            return f"Literal[{', '.join(map(compact, values))}]"
        if options := listed(schema.get("anyOf") or schema.get("oneOf")):
            return " | ".join(self.inner(option, name) for option in options)
        if as_schema(schema.get("properties")):
            fields, about = self.fields(schema, name, schema.get("description"), "Attributes")
            body = "".join(f"  {field}\n" for field in fields)
            self.classes += f"@dataclasses.dataclass(kw_only=True)\nclass {name}:\n{about}{body}\n"
            return name
        kind = str(schema.get("type")).lower()
        if kind == "array":
            return f"list[{self.inner(schema.get('items'), name)}]"
        return _PYTHON.get(kind, "dict")

    def fields(self, schema: Schema, name: str, about: Any, heading: str) -> tuple[list[str], str]:
        fields, lines = [], ""
        for key, value in as_schema(schema.get("properties")).items():
            with self.references.followed(value) as field:
                kind = self.kind(field, name + key.title())
            optional = "" if key in listed(schema.get("required")) else " | None = None"
            fields.append(f"{key}: {kind}{optional}")
            lines += f"    {key}: {field.get('description', '')}\n"
        return fields, f'  """{about or ""}\n\n  {heading}:\n{lines}  """\n'


@cached_by_tool
def as_python(tool: Tool) -> Span:
    writer = _PythonWriter(tool.parameters)
    name = tool.name.title().replace("_", "")
    fields, about = writer.fields(tool.parameters, name, tool.description, "Args")
    arguments = "".join(f"    {field},\n" for field in fields)
    text = f"{writer.classes}def {tool.name}(\n{arguments}) -> dict:\n{about}"
    return Span("tool_definitions", text, tool=tool.name, doubt=writer.references.doubt)


def _as_gemma(value: Any) -> str:
    """Write a value as Gemma's templates do: like JSON, but with bare keys."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_as_gemma(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_as_gemma, value)) + "]"
    return f"{_QUOTE}{value}{_QUOTE}" if isinstance(value, str) else compact(value)


def _gemma_schema(schema: Any) -> Any:
    """Put types in capitals, and drop whatever is empty."""
    if isinstance(schema, list):
        return [_gemma_schema(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: value.upper() if key == "type" and isinstance(value, str) else _gemma_schema(value)
        for key, value in schema.items()
        if key != "additionalProperties" and value not in ({}, [], "")
    }


def _strings(part: Part, name: str, strings: Iterable[str]) -> Iterator[Span]:
    return (Span(part, text, tool=name) for text in (name, *strings))


def _gemma(part: Part, label: str, name: str, value: Any) -> Iterator[Span]:
    pieces = f"{label}:{name}{_as_gemma(value)}".split(_QUOTE)
    yield Span(part, tokens=_AROUND + len(pieces) - 1, tool=name)
    yield from (Span(part, piece, tool=name) for piece in pieces)


def _tool(version: float, tool: Tool) -> Iterator[Span]:
    if version < 2.5:
        strings = (tool.description, *_schema_strings(tool.parameters))
        yield from _strings("tool_definitions", tool.name, strings)
    elif version < 3:
        yield as_python(tool)
    else:
        value = {"description": tool.description, "parameters": tool.parameters}
        shown = _gemma_schema(value)
        if not (tool.description or tool.parameters.get("properties")):
            yield Span("tool_definitions", doubt="a bare tool, billed at times by its name alone")
        yield from _gemma("tool_definitions", "declaration", tool.name, shown)


def _call_or_result(
    version: float, part: Part, label: str, name: str, value: Any
) -> Iterator[Span]:
    if version < 2.5:
        yield from _strings(part, name, _value_strings(value))
    else:
        yield from _gemma(part, label, name, value)


def _message(version: float, message: Message) -> Iterator[Span]:
    if message.role == "tool":
        value = json.loads(message.text) if message.structured else {"result": message.text}
        yield from _call_or_result(version, "tool_results", "response", message.name, value)
        return
    yield from (Span(PART_OF[message.role], text) for text in message.texts)
    for call in message.calls:
        yield from _call_or_result(version, "tool_calls", "call", call.name, call.values())


def _spans(version: float, conversation: Conversation) -> Iterator[Span]:
    for tool in conversation.tools:
        yield from _tool(version, tool)
    output = conversation.output
    if output and output.native and version < 2.5:  # the bills show no other output schema
        strings = _schema_strings(output.parameters, titles=True)
        yield from _strings("output_schema", "", strings)
    # Vertex AI bills nothing for a turn, and may not read a signature. A lower bound must hold
    # there too.
    turns = version >= 2.5 and ENCRYPTED not in conversation.uncounted
    for message in conversation.messages:
        if turns:
            yield Span("framing", fitted="gemini.turn")
        yield from _message(version, message)
        yield from images.spans(partial(images.gemini, version), message)


def layout(model: str) -> Layout | None:
    """Return a Gemini model's layout, or None for any other model."""
    if "gemini-" not in model:
        return None
    number = re.search(r"gemini-(\d(?:\.\d)?)\b", model)
    version = float(number[1]) if number else 3  # as in gemini-flash-latest
    return Layout(
        "gemini",
        partial(_spans, version),
        unchecked="no recording is of a model after Gemini 3" if version >= 4 else "",
    )
