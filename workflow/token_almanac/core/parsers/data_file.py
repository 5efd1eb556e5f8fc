"""Read a data file in any supported format, by choosing the parser that its name calls for.

`read_value` is the entry point: it turns a file into one JSON-like value. The corpus readers use
its separate steps, which are `read_bytes` and then the functions for text, rows or nested data.
"""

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

# A file's "kind" is its format.
KINDS = ("json", "jsonl", "csv", "tsv", "yaml", "xlsx", "parquet")
TABLE_KINDS = ("jsonl", "csv", "tsv", "xlsx", "parquet")
_BINARY_KINDS = ("xlsx", "parquet")
_KIND_BY_SUFFIX = {
    "ndjson": "jsonl",
    "geojson": "json",
    "jsonc": "json",
    "arb": "json",
    "tab": "tsv",
    "yml": "yaml",
    "xlsm": "xlsx",
    "pot": "po",
    **dict.fromkeys(("xlf", "xlf2", "sdlxliff", "mqxliff", "mxliff", "txlf"), "xliff"),
}
# The formats that each option applies to.
_KINDS_BY_OPTION = {
    "delimiter": {"csv", "tsv"},
    "quotes": {"csv", "tsv"},
    "header": {"csv", "tsv", "xlsx"},
    "sheet": {"xlsx"},
    "encoding": {"json", "jsonl", "csv", "tsv", "yaml", "po", "lines"},
}

# A row's location for error messages, such as "line 3", and its cells by column name.
Row = tuple[str, Any]


@dataclass(frozen=True)
class Options:
    """How to read a file. An option that is None is worked out from the file."""

    kind: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    header: int | None = None
    sheet: str | None = None
    limit_mb: int = 256

    def unused_by(self, *kinds: str) -> list[str]:
        """List the options that the user set but that apply to none of these formats."""
        return [
            option
            for option, applies_to in _KINDS_BY_OPTION.items()
            if getattr(self, option) != getattr(Options, option) and applies_to.isdisjoint(kinds)
        ]


@dataclass(frozen=True)
class Data:
    """A parsed file."""

    value: Json
    text: str | None  # the original text, or None for a binary format


def read_value(path: Path, name: str = "", options: Options | None = None) -> Json:
    """Read a data file as one value. `name` gives its format, and is used in error messages."""
    name, options = name or str(path), options or Options()
    return parse(read_bytes(path, name, options.limit_mb), name, options).value


def kind_of(name: str) -> str:
    """Return the format that a file name implies, such as "yaml" for a.yml.gz, or ""."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix.lstrip(".")
    return _KIND_BY_SUFFIX.get(suffix, suffix)


def read_bytes(path: Path, name: str, limit_mb: int) -> bytes:
    """Read a file, decompressing it if `name` ends in .gz. The limit applies to the result."""
    is_gzipped = name.lower().endswith(".gz")
    limit = limit_mb << 20
    too_large = UserError(f"{name} is over the limit of {limit_mb} MB. Use a part of it.")
    if path.stat().st_size > limit:
        raise too_large
    try:
        with gzip.open(path) if is_gzipped else path.open("rb") as stream:
            data = stream.read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{name} is not a whole gzip file. Compress it again.") from None
    if len(data) > limit:
        raise too_large
    return data


def parse(data: bytes, name: str, options: Options) -> Data:
    """Parse a file's bytes. A table becomes a list with one dict for each row."""
    kind = options.kind or kind_of(name)
    if kind not in (*KINDS, "", "txt"):
        raise UserError(
            f"{name} is not named .{', .'.join(KINDS)} or one of those with .gz. Save it as one, "
            "or name its format with --from or `format:`."
        )
    text = None if kind in _BINARY_KINDS else decode(data, name, options)
    if text is not None and not text.strip():
        raise UserError(f"{name} is empty. Give it some data.")
    if kind not in KINDS:
        kind = _kind_from_content(text or "")
    for option in options.unused_by(kind):
        note(f"{name}: ignored `{option}`, which does not apply to {kind}")
    if kind not in TABLE_KINDS:
        return Data(parse_nested(text or "", name, kind, options), text)

    rows = [row for _, row in parse_rows(data, name, kind, options)]
    if not rows:
        raise UserError(f"{name} has a header and no rows. Add some.")
    if kind in _BINARY_KINDS:
        return Data(_to_json_values(rows, name, options.limit_mb), None)
    return Data(rows if kind == "jsonl" else records.convert_numeric_columns(rows), text)


def decode(data: bytes, name: str, options: Options) -> str:
    """Decode a file's bytes to clean text, and refuse NUL characters."""
    text = read_stream(io.BytesIO(data), name, options.encoding, options.limit_mb)
    if "\0" in text:
        raise UserError(
            f"{name} has NUL bytes. If it is UTF-16 without a byte order mark, say so with "
            "--encoding or `encoding:` (utf-16-le or utf-16-be)."
        )
    return text


def parse_rows(data: bytes, name: str, kind: str, options: Options) -> list[Row]:
    """Parse a file in one of the TABLE_KINDS. The cells of CSV and TSV stay text."""
    if kind == "parquet":
        rows = parquet.parse(data, name, options.limit_mb)
        return [(f"row {number}", row) for number, row in enumerate(rows, 1)]
    if kind == "xlsx":
        # A sheet's XML is about ten times the size of its text.
        limit_mb = min(10 * options.limit_mb, 1024)
        numbered_rows = xlsx.parse(data, name, limit_mb, options.sheet, options.header)
        return [(f"row {number}", row) for number, row in numbered_rows]
    text = decode(data, name, options)
    if kind == "jsonl":
        return [(f"line {number}", row) for number, row in json_text.load_lines(text, name)]
    default = "\t" if kind == "tsv" else ","
    table = delimited.parse(text, name, options.delimiter, default, options.quotes, options.header)
    return [
        (f"line {number}", dict(zip(table.header, cells, strict=True)))
        for number, cells in table.rows
    ]


def parse_nested(
    text: str, name: str, kind: str, options: Options, duplicates: list[str] | None = None
) -> Json:
    """Parse JSON or YAML. See `json_text.loads` for `duplicates`."""
    if kind == "json":
        return json_text.loads(text, name, duplicates=duplicates)
    from token_almanac.core.parsers import yaml_text  # PyYAML is slow to import

    return yaml_text.loads(text, name, options.limit_mb, duplicates)


def _kind_from_content(text: str) -> str:
    """Choose a format for standard input or a .txt file."""
    if re.match(r"\s*(\{.*\}|\[.*\])[ \t]*\n\s*[{\[]", text):
        return "jsonl"
    return "json" if re.match(r"\s*[{\[]", text) else "csv"


def _to_json_values(rows: list[Any], name: str, limit_mb: int) -> Json:
    """Convert the Python values of a binary format to JSON's types, by a round trip."""
    import simplejson

    encoder = simplejson.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_to_string)
    encoded_rows = []
    size = 0
    try:
        for row in rows:
            encoded_rows.append(encoder.encode(row))
            size += len(encoded_rows[-1])
            if size > limit_mb << 20:
                raise UserError(f"{name} is over the limit of {limit_mb} MB as JSON. Use a part.")
    except (TypeError, ValueError) as error:
        raise UserError(f"{name} has a value that JSON can't hold: {error}.") from None
    return json_text.loads(f"[{','.join(encoded_rows)}]", name)


def _to_string(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | uuid.UUID):
        return str(value)
    raise TypeError(f"a column holds {type(value).__name__}")
