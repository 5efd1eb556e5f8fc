"""What the readers of request bodies share.

`Node` gives typed access to a body's fields. `Draft` collects the conversation as it is read,
with a list of whatever can't be counted.
"""

import base64
import io
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from token_almanac.billing.apis.conversation import (
    Call,
    Choice,
    Conversation,
    Image,
    Message,
    Role,
    Shape,
    Tool,
    compact,
)
from token_almanac.core.errors import UserError

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")  # what the providers take
T = TypeVar("T")
# Reasons why a count is only a bound.
HELD = "state held by the provider"
ENCRYPTED = "encrypted reasoning"
REASONING = "earlier reasoning"
EDITED = "history that the provider may clear or compact"
# A tool's schema, as each API and MCP call it.
_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parameters_json_schema")
_RETURNED = ("output_schema", "outputSchema", "response", "response_json_schema")
_ABOUT_A_TOOL = {
    *("type", "name", "description", "cache_control", "allowed_callers", "behavior"),
    *("input_examples", *_SCHEMAS, *_RETURNED),
}
_KINDS: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
_MEDIA = {"image": "image", "audio": "audio", "video": "video", "file": "file", "document": "file"}


def inline_image(data: object, detail: str = "") -> Image | None:
    """Read the size of an image in base64, bare or in a `data:` URL.

    Return None for a truncated image, and for any other URL, which is never fetched.
    """
    if not isinstance(data, str):
        return None
    encoded = data.partition(",")[2] if data.startswith("data:") else data
    if not encoded or ":" in encoded[:20]:
        return None
    import PIL.Image

    try:
        # Google's SDKs write the URL-safe alphabet, and some programs leave the padding out.
        content = base64.urlsafe_b64decode(encoded + "==")
        # Only the header is read, so Pillow's warning about many pixels doesn't apply.
        with warnings.catch_warnings(action="ignore"):
            width, height = PIL.Image.open(io.BytesIO(content), formats=_FORMATS).size
    except (ValueError, OSError, PIL.Image.DecompressionBombError):
        return None
    return Image(width, height, detail.lower(), hash(content))


@dataclass(frozen=True)
class Node:
    """A JSON object that knows its place in the request, for error messages."""

    data: dict[str, Any]
    path: str = ""

    def at(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def get(self, key: str, kind: type[T]) -> T:
        """Return a field, or an empty value of its type. SDKs write null for what is not set."""
        value = self.data.get(key)
        if value is None:
            return kind()
        if type(value) is not kind:
            raise UserError(f"`{self.at(key)}` must be {_KINDS[kind]}")
        return value

    def text(self, key: str) -> str:
        return self.get(key, str)

    def needed(self, key: str) -> str:
        """Return a string that must not be empty."""
        if not (value := self.text(key)):
            raise UserError(f"`{self.at(key)}` is missing")
        return value

    def block_text(self) -> str:
        """Return a block's `text`. If the key is missing, its words are somewhere we don't read."""
        return self.text("text") if "text" in self.data else self.needed("text")

    def child(self, key: str) -> "Node":
        return Node(self.get(key, dict), self.at(key))

    def each(self, key: str) -> Iterator["Node"]:
        """Yield the objects of a list. A bare string stands for a text block, as in most APIs."""
        value = self.data.get(key)
        items = [value] if isinstance(value, (str, dict)) else self.get(key, list)
        for index, item in enumerate(items):
            path = f"{self.at(key)}[{index}]"
            if not isinstance(item, (str, dict)):
                raise UserError(f"`{path}` must be an object")
            yield Node({"type": "text", "text": item} if isinstance(item, str) else item, path)

    def tool(self, schema_key: str) -> Tool:
        """Read a tool's definition. Its schema may also be under another API's key."""
        schema = self.get(next(filter(self.has, (schema_key, *_SCHEMAS)), schema_key), dict)
        strict = self.data.get("strict") is True
        return Tool(self.needed("name"), self.text("description"), schema, strict=strict)

    def role(self, known: dict[str, Role]) -> Role:
        if (name := self.text("role")) not in known:
            roles = ", ".join(filter(None, known))
            raise UserError(f"`{self.at('role')}` must be one of {roles}, not {name!r:.30}")
        return known[name]


def media(kind: str) -> str:
    """Name the kind of a block that isn't text, from its type or its MIME type."""
    return next((name for word, name in _MEDIA.items() if word in kind), f"{kind:.40} block")


@dataclass
class Draft:
    """A conversation that is being read."""

    shape: Shape
    messages: list[Message] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    output: Tool | None = None
    choice: Choice = "auto"
    json_mode: bool = False
    ceiling: list[str] = field(default_factory=list)
    _images: list[Image] = field(default_factory=list)  # of the message that is being read
    _uncounted: dict[str, None] = field(default_factory=dict)
    _called: dict[str, str] = field(default_factory=dict)  # a call's id to its tool

    def skip(self, what: str) -> None:
        """Record something that is billed and can't be counted."""
        self._uncounted[what] = None

    def skip_unknown(self, node: Node, known: Collection[str]) -> None:
        """Record the fields that we don't know, since they may hold a part of the prompt."""
        for key, value in node.data.items():
            if key not in known and value and isinstance(value, str | list | dict):
                self.skip(f"unknown field: {key:.40}")

    def tool(self, node: Node, schema_key: str, as_sent: dict[str, Any] | None = None) -> None:
        self.tools.append(replace(node.tool(schema_key), as_sent=as_sent))
        self.skip_unknown(node, _ABOUT_A_TOOL)
        if any(map(node.data.get, _RETURNED)):
            self.skip("a tool's response schema")
        if node.data.get("input_examples"):
            self.skip("a tool's input examples")

    def image(self, data: object, detail: str = "") -> None:
        if found := inline_image(data, detail):
            self._images.append(found)
        else:
            self.skip("image")

    def other_block(self, block: Node, kind: str) -> None:
        """Read a block that isn't text. Of these, only an image can be counted."""
        if kind == "image":
            self.image(block.child("source").data.get("data"))
        elif kind in ("image_url", "input_image"):
            if isinstance(block.data.get("image_url"), dict):
                block = block.child("image_url")
            self.image(block.data.get("url") or block.data.get("image_url"), block.text("detail"))
        else:
            self.skip(media(kind))

    def add(self, message: Message) -> None:
        """Add a message, with the images that were read since the last one."""
        if self._images:
            message = replace(message, images=tuple(self._images))
            self._images.clear()
        self.messages.append(message)

    def end_turn(self, role: Role, texts: list[str], calls: list[Call], results: int) -> None:
        """Add a turn's message, unless the turn held only tool results."""
        if texts or calls or self._images or not results:
            self.add(Message(role, tuple(texts), tuple(calls)))

    def texts(self, node: Node, key: str) -> tuple[str, ...]:
        """Return the texts of a field that is a string or a list of blocks."""
        if isinstance(value := node.data.get(key), str):
            return (value,)
        found = []
        for block in node.each(key):
            kind = block.text("type") or ("text" if block.has("text") else "untyped")
            if kind in ("text", "input_text", "output_text"):
                found.append(block.block_text())
            elif kind == "refusal":
                found.append(block.text("refusal"))
            else:
                self.other_block(block, kind)
        return tuple(found)

    def call(self, node: Node, key: str, id: str) -> Call:
        """Read a tool call whose arguments, under `key`, are JSON text or an object."""
        name = self._called[id] = node.needed("name")
        if isinstance(value := node.data.get(key), str):
            return Call(name, value, id)
        return Call(name, compact(value or {}), id, structured=True)

    def result(self, texts: tuple[str, ...], call_id: str, name: str = "") -> None:
        """Add a tool's result. If it doesn't name the tool, the call's id does."""
        name = name or self._called.get(call_id, "")
        self.add(Message("tool", texts, name=name, call_id=call_id))

    def done(self) -> Conversation:
        if not (self.messages or self._uncounted):
            raise UserError("the request has no messages")
        return Conversation(
            self.shape,
            tuple(self.messages),
            tuple(self.tools),
            self.output,
            self.choice,
            json_mode=self.json_mode,
            uncounted=tuple(self._uncounted),
            ceiling=tuple(self.ceiling),
        )
