"""A user's file, of any kind that holds data, to its text, its rows or one JSON value."""

import datetime
import gzip
import io
import re
import uuid
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from token_almanac.core.decoding import read_stream
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import delimited, json_text, parquet, records, xlsx
from token_almanac.core.parsers.json_text import Json

KINDS = ("json", "jsonl", "csv", "tsv", "yaml", "xlsx", "parquet")
TABLES = ("jsonl", "csv", "tsv", "xlsx", "parquet")
BINARY = ("xlsx", "parquet")
_ALIASES = {
    "ndjson": "jsonl",
    "geojson": "json",
    "arb": "json",
    "tab": "tsv",
    "yml": "yaml",
    "xlsm": "xlsx",
    "pot": "po",
    **dict.fromkeys(("xlf", "xlf2", "sdlxliff", "mqxliff", "mxliff", "txlf"), "xliff"),
}
_SETTINGS = {
    "delimiter": ("csv", "tsv"),
    "quotes": ("csv", "tsv"),
    "header": ("csv", "tsv", "xlsx"),
    "sheet": ("xlsx",),
    "encoding": ("json", "jsonl", "csv", "tsv", "yaml", "po", "lines"),
}

Row = tuple[str, Any]  # the words that locate it, and its cells by column


@dataclass(frozen=True)
class Options:
    """How to read a file. What is None is found from the file."""

    kind: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    header: int | None = None
    sheet: str | None = None
    limit_mb: int = 256

    def unused_by(self, *kinds: str) -> list[str]:
        """The settings that were given, and mean nothing to any of these kinds of file."""
        given = (key for key in _SETTINGS if getattr(self, key) != getattr(Options, key))
        return [key for key in given if not {*kinds} & {*_SETTINGS[key]}]


@dataclass(frozen=True)
class Data:
    value: Json
    text: str | None  # as it was given, unless the file is binary


def kind_of(name: str) -> str:
    """The format that a file's name gives, or an empty string."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix.lstrip(".")
    return _ALIASES.get(suffix, suffix)


def read_bytes(path: Path, name: str, limit_mb: int) -> bytes:
    """The file's bytes, unpacked if it is named .gz. The limit holds for what comes out."""
    packed, limit = name.lower().endswith(".gz"), limit_mb << 20
    if path.stat().st_size <= limit:
        try:
            with gzip.open(path) if packed else path.open("rb") as stream:
                if len(data := stream.read(limit + 1)) <= limit:
                    return data
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise UserError(f"{name} is not a whole gzip file. Pack it again.") from None
    raise UserError(f"{name} is over the limit of {limit_mb} MB. Use a part of it.")


def text_of(data: bytes, name: str, options: Options) -> str:
    text = read_stream(io.BytesIO(data), name, options.encoding, options.limit_mb)
    if "\0" in text:
        raise UserError(
            f"{name} has NUL bytes. If it is UTF-16 without a byte order mark, say so with "
            "--encoding or `encoding:` (utf-16-le or utf-16-be)."
        )
    return text


def rows_of(data: bytes, name: str, kind: str, options: Options) -> list[Row]:
    """The rows of one of the TABLES, with no cell retyped."""
    if kind == "parquet":
        found = parquet.read(data, name, options.limit_mb)
        return [(f"row {number}", row) for number, row in enumerate(found, 1)]
    if kind == "xlsx":
        # A sheet's XML is some ten times the size of its text.
        limit_mb = min(10 * options.limit_mb, 1024)
        cells = xlsx.read(data, name, limit_mb, options.sheet, options.header)
        return [(f"row {number}", row) for number, row in cells]
    text = text_of(data, name, options)
    if kind == "jsonl":
        return [(f"line {number}", row) for number, row in json_text.load_lines(text, name)]
    usual = "\t" if kind == "tsv" else ","
    sheet = delimited.read(text, name, options.delimiter, usual, options.quotes, options.header)
    return [(f"line {n}", dict(zip(sheet.header, cells, strict=True))) for n, cells in sheet.rows]


def tree_of(
    text: str, name: str, kind: str, options: Options, repeats: list[str] | None = None
) -> Json:
    """The value of a JSON or YAML file."""
    if kind == "json":
        return json_text.loads(text, name, repeats=repeats)
    from token_almanac.core.parsers import yaml_text

    return yaml_text.loads(text, name, options.limit_mb, repeats)


def _spelled(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | uuid.UUID):
        return str(value)
    raise TypeError(f"a column holds {type(value).__name__}")


def _as_json(rows: list[Any], name: str, limit_mb: int) -> Json:
    import simplejson

    encoder = simplejson.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_spelled)
    texts, size = [], 0
    try:
        for row in rows:
            texts.append(encoder.encode(row))
            if (size := size + len(texts[-1])) > limit_mb << 20:
                raise UserError(f"{name} is over the limit of {limit_mb} MB as JSON. Use a part.")
    except (TypeError, ValueError) as error:
        raise UserError(f"{name} has a value that JSON can't hold: {error}.") from None
    return json_text.loads(f"[{','.join(texts)}]", name)


def _kind_by_content(text: str) -> str:
    if re.match(r"\s*(\{.*\}|\[.*\])[ \t]*\n\s*[{\[]", text):
        return "jsonl"
    return "json" if re.match(r"\s*[{\[]", text) else "csv"


def parse(data: bytes, name: str, options: Options) -> Data:
    kind = options.kind or kind_of(name)
    if kind not in (*KINDS, "", "txt"):
        raise UserError(
            f"{name} is not named .{', .'.join(KINDS)} or one of those with .gz. Save it as one, "
            "or name its format with --from or `format:`."
        )
    text = None if kind in BINARY else text_of(data, name, options)
    if text is not None and not text.strip():
        raise UserError(f"{name} is empty. Give it some data.")
    kind = kind if kind in KINDS else _kind_by_content(text or "")
    for key in options.unused_by(kind):
        note(f"{name}: ignored `{key}`, which means nothing for {kind}")
    if kind not in TABLES:
        return Data(tree_of(text or "", name, kind, options), text)
    rows = [row for _, row in rows_of(data, name, kind, options)]
    if not rows:
        raise UserError(f"{name} has a header and no rows. Add some.")
    if kind in BINARY:
        return Data(_as_json(rows, name, options.limit_mb), None)
    return Data(rows if kind == "jsonl" else records.typed(rows), text)


def read_value(path: Path, name: str = "", options: Options | None = None) -> Json:
    """The value in a file of any of the KINDS. `name` tells the kind, and stands in messages."""
    name, options = name or str(path), options or Options()
    return parse(read_bytes(path, name, options.limit_mb), name, options).value
