"""Find the records in a JSON value, and flatten each one to its fields.

The records are the items of the value's longest list of objects. A field is the path to a scalar:
{"ship": {"box": [7]}} has the one field ("ship", "box", 0).
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypeAlias

from token_almanac.core.parsers.json_text import Json

Scalar: TypeAlias = bool | int | Decimal | str
Field: TypeAlias = tuple[str | int, ...]
Record: TypeAlias = dict[Field, Scalar]


def is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def leaves(value: Json, field: Field = ()) -> Iterator[tuple[Field, Scalar]]:
    """Yield each field with its value. Skip null and "", which in CSV look like an absent key."""
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        for step, inner in children:
            yield from leaves(inner, (*field, step))
    elif value is not None and value != "":
        yield field, value


def records_of(value: Json) -> list[Record]:
    """Return the flattened records. A value with no list of objects is one record."""
    _, items = longest_list(value)
    return [dict(leaves(item)) for item in items or [value]]


def longest_list(value: Json) -> tuple[tuple[str, ...], list[Any]]:
    """Return the keys that lead to the longest list of objects, and the list (empty if none)."""
    return max(_lists_of_objects(value, ()), key=lambda found: len(found[1]), default=((), []))


def _lists_of_objects(
    value: Json, keys: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists_of_objects(inner, (*keys, key))
    elif isinstance(value, list) and sum(isinstance(item, dict) for item in value) > 1:
        yield keys, value


def replace_at(value: Any, keys: tuple[str, ...], replacement: Json) -> Json:
    """Return a copy of `value` that has `replacement` at the place that `keys` lead to."""
    if not keys:
        return replacement
    return {**value, keys[0]: replace_at(value[keys[0]], keys[1:], replacement)}
