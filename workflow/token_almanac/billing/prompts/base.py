"""The types that describe a prompt, and helpers for writing out tools' JSON schemas.

A model's `Layout` turns a conversation into `Span`s, in the order in which the model reads them.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import Conversation, Schema, Tool, compact
from token_almanac.core.errors import UserError
from token_almanac.core.request_parts import Part

MAX_REFERENCES, MAX_REFERENCES_MB, MAX_SCHEMA_DEPTH = 10_000, 16, 64
_REMEMBERED_TOOLS, _LONGEST_REMEMBERED = 1000, 50_000


class Span(NamedTuple):
    """A piece of a prompt. Its tokens are those of its text, plus `tokens` and `fitted`."""

    part: Part
    text: str = ""  # to be counted with the model's tokenizer
    tokens: int = 0  # besides the text's: control tokens, or a published figure
    fitted: str = ""  # a name in calibration.FITTED, whose tokens are added too
    tool: str = ""  # the tool that these tokens are spent on
    doubt: str = ""  # why no recorded bill confirms this span's count
    dropped: str = ""  # what the request holds here that we can't count
    identity: int = 0  # tells apart images that cost the same


@dataclass(frozen=True)
class Layout:
    """How one model's prompt is put together."""

    family: str
    spans: Callable[[Conversation], Iterable[Span]]
    unchecked: str = ""  # why no recorded bill confirms this layout, if none does


def as_schema(value: Any) -> Schema:
    """Return a schema as a dict. It can also be `true`, or a mistake, and is then empty."""
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def cached_by_tool(write: Callable[[Tool], Span]) -> Callable[[Tool], Span]:
    """Cache a function that writes out a tool, since a log repeats its tools."""
    known: dict[str, Span] = {}

    def written(tool: Tool) -> Span:
        key = repr((tool.name, tool.description, tool.parameters))
        if (span := known.get(key)) is None:
            span = write(tool)
            if len(known) >= _REMEMBERED_TOOLS:
                known.clear()
            if len(key) + len(span.text) <= _LONGEST_REMEMBERED:
                known[key] = span
        return span

    return written


class References:
    """Writes each `$ref` of one tool out in place, as providers do."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._open: list[object] = []
        self._followed = self._size = 0
        self.doubt = ""

    def _target(self, reference: str) -> Schema:
        self._followed += 1
        if self._followed > MAX_REFERENCES:
            raise UserError(f"a tool's schema passes the limit of {MAX_REFERENCES:,} references")
        target = self._root
        for key in reference.split("/")[1:]:
            target = as_schema(target.get(key))
        self._size += len(compact(target))
        if self._size > MAX_REFERENCES_MB << 20:
            raise UserError(f"a tool's references pass the limit of {MAX_REFERENCES_MB} MB")
        return target

    @contextmanager
    def followed(self, value: Any) -> Iterator[Schema]:
        """Step into a schema, following its `$ref`. Every step comes here, so this limits depth."""
        schema = as_schema(value)
        reference = schema.get("$ref")
        if len(self._open) >= MAX_SCHEMA_DEPTH:
            raise UserError(f"a tool's schema passes the limit of {MAX_SCHEMA_DEPTH} levels")
        if isinstance(reference, str) and reference in self._open:
            self.doubt = "a recursive schema, which providers unroll to a depth of their own"
        elif isinstance(reference, str):
            schema = self._target(reference) | {k: v for k, v in schema.items() if k != "$ref"}
        self._open.append(reference)
        yield schema
        self._open.pop()
