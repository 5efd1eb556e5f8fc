"""The records in a value, and the fields of each, however deep."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypeAlias

from token_almanac.core.parsers.json_text import Json

Scalar: TypeAlias = bool | int | Decimal | str
Field: TypeAlias = tuple[str | int, ...]  # the keys and positions that lead to a value
Record: TypeAlias = dict[Field, Scalar]


def leaves(value: Json, field: Field = ()) -> Iterator[tuple[Field, Scalar]]:
    """Without null and "", which a table can't tell from each other or from an absent key."""
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*field, step))
    elif value is not None and value != "":
        yield field, value


def _lists(value: Json, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, (*keys, key))
    elif isinstance(value, list) and sum(isinstance(item, dict) for item in value) > 1:
        yield keys, value


def longest_list(value: Json) -> tuple[tuple[str, ...], list[Any]]:
    """The keys that lead to the longest list of objects, and that list, or an empty one."""
    return max(_lists(value, ()), key=lambda found: len(found[1]), default=((), []))


def replaced(value: Any, keys: tuple[str, ...], part: Json) -> Json:
    return {**value, keys[0]: replaced(value[keys[0]], keys[1:], part)} if keys else part


def records_of(value: Json) -> list[Record]:
    """Data with no list of objects is one record."""
    return [dict(leaves(each)) for each in longest_list(value)[1] or [value]]


def is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)
