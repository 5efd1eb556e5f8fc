"""A file of requests: one as JSON, a list of them, or a log with one on each line."""

import gzip
import itertools
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, cast

from token_almanac.billing.logs.detect import READ, lines_of, other_file
from token_almanac.billing.logs.entry import read_entry
from token_almanac.billing.logs.logged import Logged, Passed, Problem, problem_at
from token_almanac.core.decoding import clean_blocks, raw_blocks
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

MAX_REQUEST_MB = 64
_LIMIT = MAX_REQUEST_MB << 20
_GIVE_UP = 2 * _LIMIT  # a line this long is not read to its end, which may be gigabytes away
_BAD_BYTE = re.compile("[\udc80-\udcff]")  # as the error handler `surrogateescape` marks one


def _too_long(file: str, line: int | None) -> str:
    return f"{file}, line {line}: over the limit of {MAX_REQUEST_MB} MB for a request."


def _lines(blocks: Iterable[str], file: str) -> Iterator[str | None]:
    """Each line, or None for one over the limit, which is never held whole."""
    held: list[str] = []
    size, number = 0, 1
    for block in itertools.chain(blocks, "\n"):
        *ended, rest = block.split("\n")
        for end in ended:
            yield "".join([*held, end]) if size + len(end) <= _LIMIT else None
            held, size, number = [], 0, number + 1
        size += len(rest)
        if size > _GIVE_UP:
            raise UserError(f"{_too_long(file, number)} The rest of the file was not read.")
        held = [*held, rest] if size <= _LIMIT else []


def _parsed(text: str | None, file: str, line: int | None) -> Any:
    if text is None:
        return Problem(_too_long(file, line))
    try:
        return loads(text, file, line)
    except UserError as error:
        if bad := _BAD_BYTE.search(text):
            at = line or text.count("\n", 0, bad.start()) + 1
            return problem_at(file, at, "a bad byte. If the file isn't UTF-8, give its --encoding")
        advice = "put each on one line, as `jq -c` does"
        return Problem(
            str(error).replace("a value on each line, name it .jsonl", f"many, {advice}")
        )


def _is_whole_line(text: str | None) -> bool:
    return bool(text and text.startswith("{")) and isinstance(_parsed(text, "", 1), dict)


def _values(lines: Iterator[str | None], file: str) -> Iterator[tuple[int, Any]]:
    head: list[str | None] = []
    size = 0
    for text in lines:  # until it is plain that this is a log, or the file ends
        head.append(text)
        first = not size
        if first and (what := other_file(text or "")):
            raise UserError(f"{file} is not JSON: it looks like {what}. {READ}.")
        size += _LIMIT + 1 if text is None else len(text.strip())
        if size > _LIMIT or (first and _is_whole_line(text)):
            break
    else:
        if not size:
            raise UserError(f"{file} is empty.")
        whole = _parsed("\n".join(cast(list[str], head)), file, None)
        if not isinstance(whole, Problem) or not any(map(_is_whole_line, head)):
            if whole == []:
                raise UserError(f"{file} holds no requests.")
            yield from enumerate(whole if isinstance(whole, list) else [whole], start=1)
            return
    if None not in head and not any(map(_is_whole_line, head)):
        raise UserError(f"{file} is over {MAX_REQUEST_MB} MB. Put each request on one line.")
    for number, text in enumerate(itertools.chain(head, lines), start=1):
        if text is None or text.strip():
            yield number, _parsed(text, file, number)


def _file_values(stream: BinaryIO, file: str, encoding: str) -> Iterator[tuple[int, Any]]:
    if file.lower().endswith(".gz"):
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream))
    try:
        blocks = clean_blocks(raw_blocks(stream, file, encoding, errors="surrogateescape"))
        yield from _values(_lines(blocks, file), file)
    except UserError as error:
        yield 0, Problem(str(error))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        yield 0, Problem(f"{file} is not a whole gzip file: {error}.")


def entries(
    values: Iterator[tuple[int, Any]], file: str, passed: Counter[str] | None = None
) -> Iterator[Logged | Problem]:
    """Where a file is one value that holds many requests, each is numbered by its place."""
    head = list(itertools.islice(values, 2))
    skipped: Counter[str] = Counter()
    found = 0
    for line, value in itertools.chain(head, values):
        for each in [value] if isinstance(value, Problem) else lines_of(value):
            if isinstance(each, Passed):
                skipped[each.what] += 1
                continue
            found += 1
            yield _entry(each, file, line if len(head) > 1 or line > 1 else found)
    if head and not found:
        only = f", only {' and '.join(skipped)}" if skipped else ""
        yield Problem(f"{file} holds no requests{only}.")
    if passed is not None:
        passed.update(skipped)


def _entry(found: object, file: str, line: int) -> Logged | Problem:
    if isinstance(found, Problem):
        return found
    if isinstance(found, UserError):
        return problem_at(file, line, found)
    try:
        return read_entry(found, file, line)
    except UserError as error:
        return problem_at(file, line, error)


def read_log(
    stream: BinaryIO, file: str, encoding: str = "utf-8", passed: Counter[str] | None = None
) -> Iterator[Logged | Problem]:
    """Every request in turn. A bad line is a Problem, and the lines after it are still read.
    Records that are no request, such as a trace's other spans, are added up in `passed`."""
    return entries(_file_values(stream, file, encoding), file, passed)
