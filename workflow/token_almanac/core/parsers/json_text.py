"""JSON and JSON Lines, with every number kept as it was typed."""

import itertools
import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn, Self, TypeAlias

from token_almanac.core.errors import UserError

MAX_DEPTH = 64
MAX_DIGITS = 1000
Json: TypeAlias = "bool | int | Decimal | str | list[Any] | dict[str, Any] | None"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Number(Decimal):
    """An exact number that prints as it was typed: 1.10 stays 1.10, and 1e5 stays 1e5."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


def _number(text: str) -> int | Number:
    if len(text) > MAX_DIGITS:
        raise UserError(f"a number is over the limit of {MAX_DIGITS} digits. Quote it")
    try:
        return int(text) if text.lstrip("-").isdigit() and text != "-0" else Number(text)
    except InvalidOperation:
        raise UserError(f"the exponent of {text:.40} is too large. Quote it") from None


def _constant(name: str) -> NoReturn:
    raise UserError(f"{name} is not JSON. Write null, or quote it")


def _decoder(repeats: list[str] | None) -> json.JSONDecoder:
    def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            twice = [a for a, b in itertools.pairwise(keys) if a == b]
            if repeats is None:
                raise UserError(f"duplicate key {twice[0]!r:.60} in one object. Keep one of them")
            repeats.extend(twice)
        return result

    return json.JSONDecoder(
        parse_float=_number, parse_int=_number, parse_constant=_constant, object_pairs_hook=build
    )


_DECODER = _decoder(None)
_TOO_DEEP = f"nesting passes the limit of {MAX_DEPTH} levels. Flatten the data"


def _check(value: Json) -> None:
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, str):
                if not item.isascii() and _SURROGATE.search(item):
                    raise UserError("a string holds half of a surrogate pair. Mend its \\u escape")
            elif isinstance(item, dict):
                below += [*item, *item.values()]
            elif isinstance(item, list):
                below += item
        if not (level := below):
            return
    raise UserError(_TOO_DEEP)


def loads(
    text: str, name: str = "the text", line: int | None = None, repeats: list[str] | None = None
) -> Json:
    """One JSON value. `line` is its line in a file of many. A duplicate key is an error, unless
    there is a list of `repeats` to add it to: then its last value holds."""
    try:
        value: Json = (_DECODER if repeats is None else _decoder(repeats)).decode(text)
        _check(value)
    except json.JSONDecodeError as error:
        lines = error.msg == "Extra data" and not line
        fix = "If it has a value on each line, name it .jsonl" if lines else "Mend the JSON"
        where = f"line {line or error.lineno}, column {error.colno}"
        raise UserError(f"{name}, {where}: {error.msg.removesuffix(' at')}. {fix}.") from None
    except (UserError, RecursionError) as error:
        cause = error if isinstance(error, UserError) else _TOO_DEEP
        raise UserError(f"{name}{f', line {line}' if line else ''}: {cause}.") from None
    return value


def load_lines(text: str, name: str = "the text") -> Iterator[tuple[int, Json]]:
    """Each value with its line number. Only a line feed ends a line: U+2028 is text."""
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield number, loads(line, name, number)
