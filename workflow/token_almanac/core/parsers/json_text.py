"""Parse JSON and JSON Lines strictly, keeping every number exactly as it was written."""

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

_TOO_DEEP = f"nesting passes the limit of {MAX_DEPTH} levels. Flatten the data"
_SURROGATE = re.compile("[\ud800-\udfff]")
# In these two patterns, the first alternative skips over everything that must be kept.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf'(?:[^"/]++|{_STRING})++|(?P<drop>//[^\n]*|/\*.*?\*/)|/\*.*', re.DOTALL)
_TRAILING_COMMA = re.compile(rf'(?:[^",]++|{_STRING}|,(?!\s*+[}}\]]))++|(?P<drop>,)', re.DOTALL)


class Number(Decimal):
    """An exact number that prints as it was written: 1.10 stays 1.10, and 1e5 stays 1e5."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


def loads(
    text: str, name: str = "the text", line: int | None = None, duplicates: list[str] | None = None
) -> Json:
    """Parse one JSON value. `name` and `line` locate it in error messages.

    A duplicate key is an error. If a `duplicates` list is given, the key is appended to that
    instead, and its last value wins.
    """
    decoder = _STRICT_DECODER if duplicates is None else _make_decoder(duplicates)
    try:
        value: Json = decoder.decode(text)
        _check_depth_and_strings(value)
    except json.JSONDecodeError as error:
        fix = "Fix the JSON"
        if error.msg == "Extra data" and not line:
            fix = "If it has a value on each line, name it .jsonl"
        where = f"line {line or error.lineno}, column {error.colno}"
        raise UserError(f"{name}, {where}: {error.msg.removesuffix(' at')}. {fix}.") from None
    except (UserError, RecursionError) as error:
        cause = error if isinstance(error, UserError) else _TOO_DEEP
        where = f"{name}, line {line}" if line else name
        raise UserError(f"{where}: {cause}.") from None
    return value


def load_lines(text: str, name: str = "the text") -> Iterator[tuple[int, Json]]:
    """Parse JSON Lines, yielding each value with its line number.

    Only a line feed ends a line. U+2028, which `splitlines` also splits on, is text.
    """
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield number, loads(line, name, number)


def strip_comments(text: str) -> str:
    """Turn "JSON with comments" into JSON, by blanking its comments and trailing commas.

    They become spaces, so that an error still has the right line and column.
    """

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match["drop"] else match[0]

    return _TRAILING_COMMA.sub(blank, _COMMENT.sub(blank, text))


def _parse_number(text: str) -> int | Number:
    if len(text) > MAX_DIGITS:
        raise UserError(f"a number is over the limit of {MAX_DIGITS} digits. Quote it")
    try:
        return int(text) if text.lstrip("-").isdigit() and text != "-0" else Number(text)
    except InvalidOperation:
        raise UserError(f"the exponent of {text:.40} is too large. Quote it") from None


def _refuse_constant(name: str) -> NoReturn:
    raise UserError(f"{name} is not JSON. Write null, or quote it")


def _make_decoder(duplicates: list[str] | None) -> json.JSONDecoder:
    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            repeated = [key for key, following in itertools.pairwise(keys) if key == following]
            if duplicates is None:
                raise UserError(
                    f"duplicate key {repeated[0]!r:.60} in one object. Keep one of them"
                )
            duplicates.extend(repeated)
        return result

    return json.JSONDecoder(
        parse_float=_parse_number,
        parse_int=_parse_number,
        parse_constant=_refuse_constant,
        object_pairs_hook=build_object,
    )


_STRICT_DECODER = _make_decoder(None)


def _check_depth_and_strings(value: Json) -> None:
    """Refuse deep nesting, and lone surrogates, which can't be encoded as UTF-8."""
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH + 1):
        next_level: list[Any] = []
        for item in level:
            if isinstance(item, str):
                if not item.isascii() and _SURROGATE.search(item):
                    raise UserError("a string holds half of a surrogate pair. Fix its \\u escape")
            elif isinstance(item, dict):
                next_level += [*item, *item.values()]
            elif isinstance(item, list):
                next_level += item
        if not next_level:
            return
        level = next_level
    raise UserError(_TOO_DEEP)
