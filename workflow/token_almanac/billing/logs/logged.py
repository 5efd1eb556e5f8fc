"""One request of a log, whichever tool wrote the log.

What the readers of traces share.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.errors import UserError


@dataclass(frozen=True)
class Logged:
    file: str
    line: int  # in a list of requests, its place in the list
    model: str
    conversation: Conversation | None  # None only beside a bill or a failure
    usage: Usage | None = None
    called: frozenset[str] = frozenset()  # the tools that its reply calls, as logged or as forced
    answered: str = ""  # the model, as its reply names it
    host: str | None = None  # by its id in genai-prices
    time: datetime.datetime | None = None
    tier: str = STANDARD
    failed: bool = False  # or for another reason not billed
    max_output: int | None = None
    stated_usd: float | None = None  # what the log itself says that it cost
    words: Any = None  # its reply, or whatever else shows what kind of text it is
    why_no_body: str = ""
    remarks: tuple[str, ...] = ()

    def all_called(self) -> frozenset[str]:
        """With the tools that its history shows."""
        messages = self.conversation.messages if self.conversation else ()
        answered = (message.name for message in messages if message.role == "tool")
        return self.called.union(answered, (call.name for m in messages for call in m.calls))


@dataclass(frozen=True)
class Problem:
    """A line or a file that couldn't be counted. The message names it."""

    message: str


def problem_at(file: str, line: int, error: object) -> Problem:
    return Problem(f"{file}, line {line}: {str(error).removesuffix('.')}.")


Fields = dict[str, Any]
NO_USAGE = "this call to a model has no usage, and no request as it was sent"


class Passed(NamedTuple):
    """A record that is no request to a model."""

    what: str  # in the plural


Found = Fields | Passed | UserError


class TraceStep(NamedTuple):
    """A span or an observation."""

    id: str
    parent: str
    fields: Fields


def objects(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first(fields: Fields, *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", {})), None)


def each_call_once(
    steps: list[TraceStep], read: Callable[[Fields], Fields | Passed]
) -> Iterator[Found]:
    """A framework and the SDK under it may both record one call, as a parent and its child."""
    found: list[Found] = []
    below: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for step in steps:
        try:
            found.append(line := read(step.fields))
        except UserError as error:
            found.append(error)
            continue
        if isinstance(line, dict) and line.get("usage") and step.parent:
            below[step.parent].append((line["usage"].input, line["usage"].output))
    for step, each in zip(steps, found, strict=True):
        usage = each.get("usage") if isinstance(each, dict) else None
        sums = tuple(map(sum, zip(*below.get(step.id, ()), strict=True)))
        if sums and (
            isinstance(each, UserError) or (usage and sums == (usage.input, usage.output))
        ):
            yield Passed("records that only repeat the calls under them")
        else:
            yield each
