"""Files of tool definitions, and a fair choice of a few of them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from token_almanac.billing.apis.conversation import Tool, compact
from token_almanac.billing.apis.draft import Node
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import load_lines, loads

MAX_FILE_MB = 16
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_PYTHON_TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def _json_types(schema: Any) -> Any:
    """Some collections write Python's names for types, which no API takes."""
    if isinstance(schema, list):
        return [_json_types(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _PYTHON_TYPES.get(value, value)
        if key == "type" and isinstance(value, str)
        else _json_types(value)
        for key, value in schema.items()
    }


def _definitions(text: str, name: str) -> Iterator[Any]:
    """JSON or JSON Lines, in which a value is a tool, a list of them, or has them under `tools`."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    is_lines = all(line[0] == "{" and line[-1] == "}" for line in lines)
    for value in [v for _, v in load_lines(text, name)] if is_lines else [loads(text, name)]:
        value = value.get("tools", value) if isinstance(value, dict) else value
        yield from value if isinstance(value, list) else [value]


def _tool(definition: Any) -> Tool:
    if not isinstance(definition, dict):
        raise UserError("it must be an object")
    node = Node(definition)
    node = node.child("function") if node.has("function") else node
    tool = node.tool(next(filter(node.has, _SCHEMA_KEYS), "parameters"))
    return Tool(tool.name, tool.description, _json_types(tool.parameters))


def read_tools(label: str, files: Mapping[str, Path], encoding: str = "utf-8") -> Iterator[Tool]:
    for file, path in files.items():
        name, number = f"{label}: {file}", 0
        text = read_text(path, encoding, MAX_FILE_MB, name)
        for number, definition in enumerate(_definitions(text, name), start=1):
            try:
                yield _tool(definition)
            except UserError as error:
                raise UserError(f"{name}, tool {number}: {error}.") from None
        if not number:
            raise UserError(f"{name} defines no tool.")


def spread(tools: Sequence[Tool], size: int) -> tuple[Tool, ...]:
    """Evenly spaced by length, so that a few are like the whole, and one is the median."""
    by_size = sorted(tools, key=lambda tool: (len(compact(tool.as_function())), tool.name))
    return tuple(by_size[(2 * place + 1) * len(by_size) // (2 * size)] for place in range(size))
