"""A tool as the TypeScript type that OpenAI's models are shown.

OpenAI describes the notation in its guide to the harmony format.
"""

from textwrap import indent
from typing import Any

from token_almanac.billing.apis.conversation import Schema, Tool, compact
from token_almanac.billing.prompts.base import References, Span, as_schema, listed, once_for_each

_NAMES = {"integer": "number", "object": "object", "array": "any[]"}


def comment(text: Any) -> str:
    """The bills show no blank lines in it, and no indentation."""
    lines = (line.strip() for line in str(text or "").split("\n"))
    return "".join(f"// {line}\n" for line in lines if line)


def _about(schema: Schema) -> str:
    return comment(schema.get("title")) + comment(schema.get("description"))


def _inner(value: Any, references: References) -> str:
    with references.followed(value) as schema:
        return _type(schema, references)


def _type(schema: Schema, references: References) -> str:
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
    return " | ".join(_NAMES.get(kind, kind) for kind in map(str, kinds))


def _fields(schema: Schema, references: References) -> list[str]:
    required, lines = listed(schema.get("required")), []
    for name, value in as_schema(schema.get("properties")).items():
        with references.followed(value) as field:
            kind, default = _type(field, references), field.get("default")
        shown = default if isinstance(default, str) else compact(default)
        remark = f" // default: {shown}" if "default" in field else ""
        lines.append(f"{_about(field)}{name}{'' if name in required else '?'}: {kind},{remark}\n")
    return lines


@once_for_each
def declaration(tool: Tool) -> Span:
    references, argument = References(tool.parameters), ""
    with references.followed(tool.parameters) as schema:
        if fields := _fields(schema, references):
            body = "\n" + "".join(fields)
            if "//" not in body:  # the bills show that fields without comments share a line
                body = body.replace("\n", " ").removesuffix(", ") + " "
            argument = f"_: {_about(schema)}{{{body}}}"
    text = f"{comment(tool.description)}type {tool.name} = ({argument}) => any;\n\n"
    return Span("tool_definitions", text, 0, "openai.tool", tool.name, references.doubt)
