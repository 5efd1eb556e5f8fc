"""A JSON, JSON Lines, CSV or TSV file to one JSON value."""

import re
from pathlib import PurePath
from typing import Any

from token_almanac.errors import UserError, suggest
from token_almanac.readers import delimited, json_text
from token_almanac.readers.json_text import Json, Number

KINDS = ("json", "jsonl", "csv", "tsv")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")


def kind_of(name: str) -> str:
    """The format that a file's name gives, or an empty string."""
    suffix = PurePath(name).suffix.lower().lstrip(".")
    return {"ndjson": "jsonl", "geojson": "json", "tab": "tsv"}.get(suffix, suffix)


def parse(text: str, name: str, kind: str | None = None, delimiter: str | None = None) -> Json:
    if not text.strip():
        raise UserError(f"{name} is empty. Give it some data.")
    kind = kind or kind_of(name)
    if kind not in KINDS:
        if kind not in ("", "txt"):
            raise UserError(f"{name} is not named .json, .jsonl, .csv or .tsv. Save it as one.")
        lines = re.match(r"\s*(\{.*\}|\[.*\])[ \t]*\n\s*[{\[]", text)
        kind = "jsonl" if lines else "json" if re.match(r"\s*[{\[]", text) else "csv"
    if kind == "json":
        return json_text.loads(text, name)
    if kind == "jsonl":
        return [value for _, value in json_text.load_lines(text, name)]
    sheet = delimited.read(text, name, delimiter, "\t" if kind == "tsv" else ",")
    if not sheet.rows:
        raise UserError(f"{name} has a header and no rows. Add some.")
    columns = [_typed(column) for column in zip(*(cells for _, cells in sheet.rows), strict=True)]
    return [dict(zip(sheet.header, row, strict=True)) for row in zip(*columns, strict=True)]


def _typed(column: tuple[str, ...]) -> list[Any]:
    """Numbers, if every filled cell is a JSON number that prints back as typed; else text."""
    numbers: list[Any] = []
    for cell in column:
        if not cell:
            numbers.append(cell)
        elif _INTEGER.fullmatch(cell):
            numbers.append(int(cell))
        elif _DECIMAL.fullmatch(cell) and repr(float(cell)) == cell:
            numbers.append(Number(cell))
        else:
            return list(column)
    return numbers


def select(value: Json, pointer: str, name: str) -> Json:
    """The part of a value that a JSON Pointer names."""
    for step in pointer.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            known = suggest(key, value) if isinstance(value, dict) else "Correct `select:`."
            raise UserError(f"{name} has nothing at '{key}' of {pointer}. {known}")
    return value
