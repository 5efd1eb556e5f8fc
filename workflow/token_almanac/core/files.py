"""Hashing, and writing so that a failure leaves nothing half-written."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from token_almanac.core.decoding import BLOCK
from token_almanac.core.decoding import clean_blocks as clean_blocks
from token_almanac.core.decoding import raw_blocks as raw_blocks
from token_almanac.core.decoding import read_stream as read_stream
from token_almanac.core.decoding import read_text as read_text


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
