"""Bytes to text. A byte order mark decides the encoding, and otherwise the user does.

Tell, among the files of a folder, those that are not plain text.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import webencodings

from token_almanac.core.errors import UserError

BLOCK = 1 << 20


def _codec(start: bytes, encoding: str) -> codecs.CodecInfo:
    try:
        "".encode(encoding)
    except LookupError:
        raise UserError(f"'{encoding}' is not a text encoding. Try utf-16 or cp1252.") from None
    named = codecs.lookup(encoding)
    if named.name.startswith("utf-32"):  # its mark begins as UTF-16's does
        return named
    _, chosen = webencodings.decode(start, webencodings.Encoding(encoding, named), "ignore")
    codec: codecs.CodecInfo = chosen.codec_info
    return codec


def raw_blocks(
    stream: BinaryIO, name: str, encoding: str = "utf-8", errors: str = "strict", later: int = BLOCK
) -> Iterator[str]:
    """Decode a stream, keeping its BOM and line ends: one BLOCK, then `later` bytes at a time."""
    data, offset = stream.read(BLOCK), 0
    codec = _codec(data[:4], encoding)
    decoder = codec.incrementaldecoder(errors)
    while True:
        offset += len(data)
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            at = 0
            if isinstance(error, UnicodeDecodeError):
                at = offset - len(error.object) + error.start
            raise UserError(
                f"{name} is not {codec.name.upper()}: bad byte at offset {at}. If it is text, "
                "read it apart from other files with --encoding, or `encoding:` in its entry "
                "(such as cp1252 or utf-16-le)."
            ) from None
        if text:
            yield text
        if not data:
            return
        data = stream.read(later)


def clean_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """Drop a leading BOM and make every line end `\\n`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for index, block in enumerate(blocks):
        block = block if index else block.removeprefix("\ufeff")
        yield newlines.decode(block) if "\r" in block or newlines.getstate()[1] else block
    if last := newlines.decode("", final=True):
        yield last


def read_stream(stream: BinaryIO, name: str, encoding: str, limit_mb: int) -> str:
    """A whole stream as clean text, refused as soon as it passes the limit."""
    blocks = []
    for index, block in enumerate(clean_blocks(raw_blocks(stream, name, encoding))):
        if index >= limit_mb and block.strip():
            raise UserError(f"{name} is over the limit of {limit_mb} MB. Use a part of it.")
        blocks.append(block)
    return "".join(blocks)


def read_text(path: Path, encoding: str = "utf-8", limit_mb: int = 1024, name: str = "") -> str:
    if path.stat().st_size > limit_mb * BLOCK:
        raise UserError(f"{name or path} is over the limit of {limit_mb} MB. Use a part of it.")
    with path.open("rb") as stream:
        return read_stream(stream, name or str(path), encoding, limit_mb)


_START = 8192
# Binary files with these endings hold text all the same, which someone may mean to send.
_HOLD_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".pages", ".epub", ".msg"),
    *(".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".odp", ".parquet"),
    *(".txt", ".md", ".rst", ".tex", ".srt", ".po", ".log", ".prompt", ".j2", ".jinja"),
    *(".csv", ".tsv", ".json", ".jsonl", ".xml", ".html", ".yaml", ".yml", ".toml", ".ini"),
    *(".sql", ".py", ".js", ".ts", ".cs", ".java", ".c", ".h", ".cpp", ".go", ".rs", ".ps1"),
}


def check_encoding(encoding: str) -> None:
    """Refuse a misspelt encoding at once: it is no file's fault."""
    next(raw_blocks(io.BytesIO(), "", encoding), None)


def is_binary(path: Path, encoding: str) -> bool:
    """Whether it is a PDF, or has a NUL character near its start, which is git's rule."""
    with path.open("rb") as file:
        start = file.read(_START)
    if start.startswith(b"%PDF-"):
        return True
    try:  # in UTF-16, NUL bytes are parts of ordinary characters
        return b"\0" in start and "\0" in next(raw_blocks(io.BytesIO(start), "", encoding), "\0")
    except UserError:
        return True


def holds_text(path: Path) -> bool:
    """Whether a binary file's name says that there is text in it, as in report.pdf or a.txt.gz."""
    return not _HOLD_TEXT.isdisjoint(suffix.lower() for suffix in path.suffixes)
