"""Decode bytes to text, and tell text files from binary ones.

All decoding is one call to `webencodings.iter_decode`. It uses the encoding of a byte order mark
(BOM) if there is one, and otherwise the encoding that the user named. Nothing is guessed.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import webencodings

from token_almanac.core.errors import UserError

BLOCK = 1 << 20  # bytes

_BOM = "\ufeff"
_BINARY_CHECK_BYTES = 8192
# A binary file with one of these suffixes still contains text that a user may want counted.
_SUFFIXES_WITH_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".pages", ".epub", ".msg"),
    *(".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".odp", ".parquet"),
    *(".txt", ".md", ".rst", ".tex", ".srt", ".po", ".log", ".prompt", ".j2", ".jinja"),
    *(".csv", ".tsv", ".json", ".jsonl", ".xml", ".html", ".yaml", ".yml", ".toml", ".ini"),
    *(".sql", ".py", ".js", ".ts", ".cs", ".java", ".c", ".h", ".cpp", ".go", ".rs", ".ps1"),
}


def check_encoding(encoding: str) -> None:
    """Raise a UserError unless `encoding` names a text encoding that can be read."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(f"'{encoding}' is not a text encoding. Try utf-16 or cp1252.") from None
    # The decoder would mistake UTF-32's BOM for UTF-16's, and silently return the wrong text.
    if codecs.lookup(encoding).name.startswith("utf-32"):
        raise UserError("UTF-32 is not supported. Convert the file: iconv -f UTF-32 -t UTF-8.")


def raw_blocks(
    stream: BinaryIO, name: str, encoding: str = "utf-8", errors: str = "strict", later: int = BLOCK
) -> Iterator[str]:
    """Decode a stream block by block, keeping its BOM and its line endings.

    The first block is BLOCK bytes long, and the following ones `later` bytes. `name` is the
    stream's name in error messages.
    """
    check_encoding(encoding)
    named = webencodings.Encoding(encoding, codecs.lookup(encoding))
    bytes_read = 0

    def chunks() -> Iterator[bytes]:
        nonlocal bytes_read
        while chunk := stream.read(later if bytes_read else BLOCK):
            bytes_read += len(chunk)
            yield chunk

    try:
        blocks, used = webencodings.iter_decode(chunks(), named, errors)
        bom = "" if used is named else _BOM  # the decoder removes it, but --raw must count it
        if first := bom + next(blocks, ""):
            yield first
        yield from blocks
    except UnicodeError as error:
        raise _decoding_error(error, name, encoding, bytes_read) from None


def _decoding_error(error: UnicodeError, name: str, encoding: str, bytes_read: int) -> UserError:
    offset = 0
    if isinstance(error, UnicodeDecodeError):
        offset = bytes_read - len(error.object) + error.start
        if error.encoding.startswith("utf"):  # a BOM may have overridden the named encoding
            encoding = error.encoding
    return UserError(
        f"{name} is not {encoding.upper()}: bad byte at offset {offset}. If it is text, read it "
        "separately with --encoding, or `encoding:` in its entry (such as cp1252 or utf-16-le)."
    )


def clean_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """Drop a leading BOM, and convert every line ending to `\\n`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for index, block in enumerate(blocks):
        if index == 0:
            block = block.removeprefix(_BOM)
        # Most blocks have no carriage return, and passing them through saves a copy.
        pending_carriage_return = newlines.getstate()[1]
        yield newlines.decode(block) if "\r" in block or pending_carriage_return else block
    if last := newlines.decode("", final=True):
        yield last


def read_stream(stream: BinaryIO, name: str, encoding: str, limit_mb: int) -> str:
    """Read a whole stream as clean text. Stop with an error as soon as it passes the limit."""
    blocks = []
    for megabytes_read, block in enumerate(clean_blocks(raw_blocks(stream, name, encoding))):
        if megabytes_read >= limit_mb and block.strip():
            raise UserError(f"{name} is over the limit of {limit_mb} MB. Use a part of it.")
        blocks.append(block)
    return "".join(blocks)


def read_text(path: Path, encoding: str = "utf-8", limit_mb: int = 1024, name: str = "") -> str:
    """Read a whole file as clean text. `name` replaces the path in error messages."""
    if path.stat().st_size > limit_mb * BLOCK:
        raise UserError(f"{name or path} is over the limit of {limit_mb} MB. Use a part of it.")
    with path.open("rb") as stream:
        return read_stream(stream, name or str(path), encoding, limit_mb)


def is_binary(path: Path, encoding: str) -> bool:
    """Tell whether a file is a PDF or has a NUL character near its start, which is git's rule."""
    with path.open("rb") as file:
        start = file.read(_BINARY_CHECK_BYTES)
    if start.startswith(b"%PDF-"):
        return True
    if b"\0" not in start:
        return False
    # In UTF-16, NUL bytes are parts of ordinary characters, so look at the decoded text.
    try:
        return "\0" in next(raw_blocks(io.BytesIO(start), "", encoding), "\0")
    except UserError:
        return True


def holds_text(path: Path) -> bool:
    """Tell whether a binary file's name suggests text inside, as report.pdf or a.txt.gz do."""
    return not _SUFFIXES_WITH_TEXT.isdisjoint(suffix.lower() for suffix in path.suffixes)
