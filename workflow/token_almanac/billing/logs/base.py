"""What the readers of traces share."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from token_almanac.core.errors import UserError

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
