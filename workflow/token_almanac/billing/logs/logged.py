"""The types that the readers of logs produce, and their helpers for loosely typed JSON.

Each tool's reader turns its own records into *plain lines*: dicts in the format that
docs/requests.md calls "your own log". entry.py turns a plain line into a `Logged`.
"""

import datetime
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.prices.hosts import NO_HOST, Host
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

Fields = dict[str, Any]
NO_USAGE = "this call to a model has no usage, and no request as it was sent"


@dataclass(frozen=True)
class Logged:
    """One call to a model, whichever tool logged it."""

    file: str
    line: int  # in a file that is one list or trace, the request's position in it
    model: str
    conversation: Conversation | None  # None only if there is a usage, or the request failed
    usage: Usage | None = None
    called: frozenset[str] = frozenset()  # the tools that the reply calls, or was forced to call
    answered: str = ""  # the model, as the reply names it
    host: Host = NO_HOST
    time: datetime.datetime | None = None
    tier: str = STANDARD
    failed: bool = False  # or was not billed for another reason
    max_output: int | None = None
    stated_usd: float | None = None  # what the log itself says that it cost
    reply: Any = None  # or whatever else shows what kind of text the call was about
    why_no_body: str = ""
    remarks: tuple[str, ...] = ()
    cache_ttl: str = ""  # what the request asks of the cache: "", "off", or a lifetime like "1h"

    @property
    def uses_long_cache(self) -> bool:
        return self.cache_ttl == "1h" or bool(self.usage and self.usage.cache_write_1h)

    def all_called(self) -> frozenset[str]:
        """Return the tools that are called in the reply or in the request's history."""
        messages = self.conversation.messages if self.conversation else ()
        answered = (message.name for message in messages if message.role == "tool")
        return self.called.union(answered, (call.name for m in messages for call in m.calls))


@dataclass(frozen=True)
class Problem:
    """A line or a file that couldn't be counted. The message names it."""

    message: str


class Skipped(NamedTuple):
    """A record that is not a call to a model."""

    what: str  # in the plural


class Page(NamedTuple):
    """An API's statement of how many records the whole export has."""

    total: int


class TraceSpan(NamedTuple):
    """A record's place in a trace: OpenTelemetry's span, or Langfuse's observation."""

    trace: str
    id: str
    parent: str
    is_agent: bool = False  # it is no call itself, so its usage is the sum of the calls under it


class Record(NamedTuple):
    """One record of a log, which may be a call, a part of one, or something else."""

    content: Fields | Skipped | Page | UserError | Problem
    span: TraceSpan | None = None


def problem_at(file: str, line: int, error: object) -> Problem:
    return Problem(f"{file}, line {line}: {str(error).removesuffix('.')}.")


def dig(value: Any, *keys: str) -> Any:
    """Follow keys through nested objects. Return None if one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first(fields: Fields, *keys: str) -> Any:
    """Return the value of the first of these keys that is not null or empty."""
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", {})), None)


def objects(value: Any) -> list[Fields]:
    """Return the objects in a list, or none if the value is no list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def parsed(value: Any) -> Any:
    """Parse a string that holds JSON, as logs' fields often do. Leave any other value alone."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(UserError):
            return loads(value)
    return value
