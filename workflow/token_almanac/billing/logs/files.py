"""Turn a log file into JSON values, without ever holding much more than one record in memory.

A file is JSON Lines, or one JSON document. Short texts are parsed whole. A long line or document,
such as an export of a million spans, is streamed with ijson and split into small values of the
same shape, so the readers of each format need not know the difference.
"""

import gzip
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO, cast

from token_almanac.billing.logs.logged import Fields, Problem, problem_at
from token_almanac.core.decoding import clean_blocks, raw_blocks
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import MAX_DEPTH, loads

MAX_RECORD_MB = 64
STREAM_ABOVE = 4 << 20  # characters. Parsed JSON takes about ten times the memory of its text
BY_POSITION = 0  # in place of a line number, where requests are numbered by their position
SEE_DOCS = "docs/requests.md lists the logs that are read"
REQUEST_KEYS = {"model", "usage", "messages", "request"}  # an object with one is not a container

# The lists of records in an export, each with the lists inside its items.
_LISTS: Mapping[str, Any] = {
    "resourceSpans": {"scopeSpans": {"spans": {}}},
    "data": {"observations": {}},
    "observations": {},
    "requests": {},
    "events": {},
}
_LISTS_IN_AN_ITEM = {key: inner for key, inner in _LISTS.items() if key != "events"}
_BAD_BYTE = re.compile("[\udc80-\udcff]")  # as the error handler `surrogateescape` marks one
_BAD_BYTE_ADVICE = "a bad byte. If the file isn't UTF-8, give its --encoding"
_OTHER_FILES = {
    r"PAR1": "Parquet",
    r"PK\x03\x04": "a zip file or a spreadsheet",
    r"\x1f\udc8b": "gzip, under a name without .gz",
    r"\udcfd7zXZ|\(\udcb5/\udcfd|BZh": "a compressed file other than gzip",
    r"(data|event): ": "a streamed reply. Put its text under `response`, in a line of JSON",
    r"<": "XML or HTML",
    r'("?[\w .]+"?[,;\t]){2,}"?[\w .]+"?$': "CSV",
}

Values = Iterator[tuple[int, Any]]  # each JSON value, or a Problem, with its line number


def read_values(stream: BinaryIO, file: str, encoding: str = "utf-8") -> Values:
    """Yield each value of a file. A bad line is a Problem, and the lines after it are read."""
    if file.lower().endswith(".gz"):
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream))
    try:
        blocks = clean_blocks(raw_blocks(stream, file, encoding, errors="surrogateescape"))
        yield from _values(blocks, file)
    except UserError as error:
        yield BY_POSITION, Problem(str(error))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        yield BY_POSITION, Problem(f"{file} is not a whole gzip file: {error}.")


def _values(blocks: Iterator[str], file: str) -> Values:
    """Tell from the start of a file whether it is one document or has a value on each line."""
    start, is_long = _take(blocks, STREAM_ABOVE)
    first_line, _, rest = start.lstrip(" \t\n").partition("\n")
    if not (first_line or is_long):
        raise UserError(f"{file} is empty.")
    for pattern, what in _OTHER_FILES.items():
        if re.match(pattern, first_line[:2000].rstrip()):
            raise UserError(f"{file} is not JSON: it looks like {what}. {SEE_DOCS}.")
    blocks = itertools.chain([start], blocks)

    if _is_object(first_line):
        yield from _line_values(blocks, file)
    elif is_long:
        second_line = rest.lstrip().partition("\n")[0]
        is_list = re.match(r"\[\s*(\{|$)", first_line)
        is_indented = first_line.startswith("{") and rest and not _is_object(second_line)
        if is_list or is_indented:
            yield from _streamed(blocks, file, BY_POSITION)
        else:
            yield from _line_values(blocks, file)
    elif (document := _parsed(start, file, None)) == []:
        raise UserError(f"{file} holds no requests.")
    elif isinstance(document, list):
        yield from enumerate(document, start=1)
    elif isinstance(document, Problem) and any(map(_is_object, start.split("\n"))):
        yield from _line_values(blocks, file)  # JSON Lines, whose first line is bad
    else:
        yield BY_POSITION, document


def _take(pieces: Iterator[str], size: int) -> tuple[str, bool]:
    """Join pieces of text until they pass a size. Return the text, and whether they did."""
    taken = []
    for piece in pieces:
        taken.append(piece)
        if (size := size - len(piece)) < 0:
            break
    return "".join(taken), size < 0


def _is_object(line: str) -> bool:
    is_candidate = line.startswith("{") and len(line) <= STREAM_ABOVE
    return is_candidate and isinstance(_parsed(line, "", 1), dict)


def _parsed(text: str, file: str, line: int | None) -> Any:
    try:
        return loads(text, file, line)
    except UserError as error:
        if bad := _BAD_BYTE.search(text):
            return problem_at(file, line or text.count("\n", 0, bad.start()) + 1, _BAD_BYTE_ADVICE)
        advice = "many, put each on one line, as `jq -c` does"
        return Problem(str(error).replace("a value on each line, name it .jsonl", advice))


def _line_pieces(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the text with line numbers. A line that spans blocks comes in several pieces."""
    number = 1
    for block in blocks:
        *ended, rest = block.split("\n")
        yield from enumerate(ended, start=number)
        number += len(ended)
        yield number, rest


def _line_values(blocks: Iterable[str], file: str) -> Values:
    for number, group in itertools.groupby(_line_pieces(blocks), key=lambda pair: pair[0]):
        pieces = (piece for _, piece in group)
        text, is_long = _take(pieces, STREAM_ABOVE)
        if not is_long:
            if text.strip():
                yield number, _parsed(text, file, number)
            continue
        yield from _streamed(itertools.chain([text], pieces), file, number)
        # After an error, skip to the end of the line, unless that may be gigabytes away.
        unread = itertools.accumulate(map(len, pieces))
        if any(size > MAX_RECORD_MB << 20 for size in unread):
            raise UserError(f"{file}, line {number} doesn't end. The rest of the file is not read.")


def _streamed(pieces: Iterator[str], file: str, line: int) -> Values:
    """Stream one long JSON value. If it is a whole file, `line` is BY_POSITION."""
    import ijson  # type: ignore[import-untyped]

    try:
        for position, value in _Splitter(pieces).values():
            yield line if line > 1 else position, value
    except (ijson.JSONError, UserError, ValueError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0].removesuffix(".")[:200]
        if isinstance(error, UnicodeError) or "UTF8" in cause:
            cause = _BAD_BYTE_ADVICE
        elif not isinstance(error, UserError):
            cause = f"{cause}. Fix the JSON"
        where = f"{file}, line {line}" if line else file
        yield line, Problem(f"{where}: {cause}. The rest of this JSON value is not read.")


class _Splitter:
    """Split one JSON value at the lists in `_LISTS`.

    `{"data": [a, b], "meta": m}` becomes `{"data": [a]}`, `{"data": [b]}` and
    `{"data": [], "meta": m}`.
    """

    def __init__(self, pieces: Iterator[str]) -> None:
        import ijson

        self._pieces = filter(None, pieces)
        self._record_bytes = 0
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(self)

    def read(self, size: int) -> bytes:
        """Give ijson the next piece of text. It first asks for 0 bytes, to learn the type."""
        data = next(self._pieces, "").encode(errors="surrogateescape") if size else b""
        self._record_bytes += len(data)
        if self._record_bytes > MAX_RECORD_MB << 20:
            raise UserError(f"a record is over the limit of {MAX_RECORD_MB} MB")
        return data

    def values(self) -> Values:
        event, value = next(self._events)
        is_list = event == "start_array"
        items = enumerate(self._items(), start=1) if is_list else [(BY_POSITION, (event, value))]
        for position, start in items:
            for part in self._split(*start, _LISTS_IN_AN_ITEM if is_list else _LISTS):
                self._record_bytes = 0
                yield position, part
        next(self._events, None)  # so that ijson reports any text after the value

    def _items(self) -> Iterator[tuple[str, Any]]:
        """Yield the event that starts each item of the list that is being read."""
        return itertools.takewhile(lambda pair: pair[0] != "end_array", self._events)

    def _split(self, event: str, value: Any, lists: Mapping[str, Any]) -> Iterator[Any]:
        if event != "start_map" or not lists:
            yield self._build(event, value)
            return
        others: Fields = {}
        for event, key in self._events:
            if event == "end_map":
                break
            event, value = next(self._events)
            if event == "start_array" and key in lists and REQUEST_KEYS.isdisjoint(others):
                for start in self._items():
                    yield from (others | {key: [part]} for part in self._split(*start, lists[key]))
                others[key] = []
            else:
                others[key] = self._build(event, value)
        yield others

    def _build(self, event: str, value: Any, depth: int = 0) -> Any:
        """Read the whole value that this event starts."""
        if depth > MAX_DEPTH:
            raise UserError(f"nesting passes the limit of {MAX_DEPTH} levels")
        if event == "start_array":
            return [self._build(*start, depth + 1) for start in self._items()]
        if event != "start_map":
            return value
        built: Fields = {}
        for event, key in self._events:
            if event == "end_map":
                break
            if key in built:
                raise UserError(f"duplicate key {key!r:.60} in one object. Keep one of them")
            event, value = next(self._events)
            built[key] = value if value is not None else self._build(event, value, depth + 1)
        return built
