"""The example requests that every model counts, and the tools that they are given.

The chat is model-written, in English. The tools come from the config's files of definitions.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from token_almanac.billing.apis.conversation import Conversation, Message, Role, Tool, compact
from token_almanac.billing.apis.draft import Node
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import load_lines, loads

MAX_FILE_MB = 16
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_PYTHON_TYPES = {"dict": "object", "float": "number", "tuple": "array"}
SIZES = (1, 5, 20, 100)
QUESTION = "Which trains leave for Lyon on Friday morning, and what does a ticket cost?"
SYSTEM = (
    "You help the customers of a railway. Answer briefly and politely, give times on the 24-hour "
    "clock and prices in euros, and never book or cancel without asking first."
)
TURNS = (
    QUESTION,
    "Three trains leave on Friday morning, at 06:50, 08:20 and 10:55. Each takes about two hours. "
    "A standard ticket costs from 39 to 74 euros, and the earliest train is the cheapest.",
    "I have a meeting near the old town at eleven. Is the second one early enough?",
    "Yes. It arrives at 10:22, and the metro reaches the old town in about fifteen minutes. If a "
    "delay would be a problem, the earlier train leaves you more room.",
    "I'll risk it. Can I take a bicycle?",
    "A folding bicycle travels free as luggage. Any other needs a reserved place, which costs 10 "
    "euros, and two places are left on that train.",
    "It folds. What about coming back the same evening?",
    "The last three trains back leave at 18:04, 19:34 and 21:04. The first is nearly full. The "
    "other two have seats from 45 euros.",
    "Could I change the return if the meeting runs late?",
    "With a flexible ticket you can change it free until the train leaves. It costs 20 euros more. "
    "A standard ticket can be changed until the day before, for a fee of 19 euros.",
    "Flexible, then, on the middle one. Do I get anything off with a business card?",
    "The card takes 30% off flexible fares, so the return would cost 45.50 euros. It doesn't apply "
    "to the standard fare on the way out.",
    "Good. I'd like a quiet seat with a table and a socket both ways.",
    "Coach 4 is the quiet coach, and all of its seats have sockets. I can offer seat 61, at a "
    "table by the window, in both directions.",
    "That's fine. How much is it altogether?",
    "The outward ticket is 58 euros and the return is 45.50, which makes 103.50 euros. The seats "
    "are included. Shall I book them?",
    "Yes, please, on the card that I used last time.",
    "Both tickets are booked, and I have sent them to your email address. Please have your "
    "business card with you on the way back.",
    "Thank you. Can you also send an invoice in my company's name?",
)


def _json_types(schema: Any) -> Any:
    """Replace Python's names for types, which some collections use and no API takes."""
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
    """Read JSON or JSON Lines, where a value is a tool, a list of tools, or has `tools`."""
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
    """Pick tools evenly spaced by length, so that they are typical and one is the median."""
    by_size = sorted(tools, key=lambda tool: (len(compact(tool.as_function())), tool.name))
    return tuple(by_size[(2 * place + 1) * len(by_size) // (2 * size)] for place in range(size))


def examples(tools: Iterable[Tool]) -> Iterator[tuple[str, Conversation]]:
    """Yield one message, the tenth request of a chat, and that one message with tools."""
    asked = (Message("user", (QUESTION,)),)
    roles: tuple[Role, ...] = ("user", "assistant")
    turns = (Message(role, (text,)) for role, text in zip(cycle(roles), TURNS))
    yield "message", Conversation("openai-chat", asked)
    yield "chat", Conversation("openai-chat", (Message("system", (SYSTEM,)), *turns))
    distinct = list({tool.name: tool for tool in tools}.values())  # a request names each once
    for size in sorted({min(size, len(distinct)) for size in SIZES} - {0}):
        yield "tools", Conversation("openai-chat", asked, spread(distinct, size))
