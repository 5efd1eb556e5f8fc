"""Reading text, hashing, and writing so that a failure leaves nothing half-written."""

import codecs
import hashlib
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from token_almanac.errors import UserError

BLOCK = 1 << 20


def sha256_files(paths: Iterable[Path]) -> str:
    """The SHA-256 of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(BLOCK):
                digest.update(block)
    return digest.hexdigest()


def sha256_json(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink(missing_ok=True)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a fresh path beside `target`. The file or folder made there is renamed into place."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".staging-{uuid.uuid4().hex}")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        if error.filename is None or str(temporary) in str(error.filename):
            error.filename = str(target)
        raise
    finally:
        remove(temporary)


def write_text(target: Path, text: str) -> None:
    """Write UTF-8 with `\\n` line ends. The file appears whole or not at all."""
    with staged(target) as temporary, temporary.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())


def raw_blocks(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Decode a stream block by block, keeping its BOM and line ends."""
    try:
        "".encode(encoding)
    except LookupError:
        raise UserError(f"'{encoding}' is not a text encoding. Try utf-16 or cp1252.") from None
    decoder = codecs.getincrementaldecoder(encoding)()
    offset = 0
    while True:
        data = stream.read(BLOCK)
        offset += len(data)
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            at = 0
            if isinstance(error, UnicodeDecodeError):
                at = offset - len(error.object) + error.start
            raise UserError(
                f"{name} is not {encoding.upper()}: bad byte at offset {at}. If it is text, read "
                "it apart from other files with --encoding, or `encoding:` in its entry (such as "
                "cp1252 or utf-16)."
            ) from None
        if text:
            yield text
        if not data:
            return


def clean_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """Drop a leading BOM and make every line end `\\n`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for index, block in enumerate(blocks):
        yield newlines.decode(block if index else block.removeprefix("\ufeff"))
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
