"""Hash files, and write them atomically, so that a failure leaves nothing half-written.

These functions replace whatever is in their way. They are for our own caches and scratch folders.
Anything that is written among a user's files goes through `core.outputs`.
"""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from token_almanac.core.decoding import BLOCK
from token_almanac.core.decoding import clean_blocks as clean_blocks
from token_almanac.core.decoding import raw_blocks as raw_blocks
from token_almanac.core.decoding import read_stream as read_stream
from token_almanac.core.decoding import read_text as read_text

_STAGING_NAME = re.compile(r"\.staging-[0-9a-f]{32}")
_STAGING_LOCK = "lock"
_STAGING_MARKER = "made-by-almanac"


def sha256_files(paths: Iterable[Path]) -> str:
    """Return the SHA-256 of the files' bytes, concatenated in the order given."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(BLOCK):
                digest.update(block)
    return digest.hexdigest()


def sha256_json(value: object) -> str:
    """Return the SHA-256 of a value as JSON. The order of a dict's keys doesn't matter."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def remove(path: Path) -> None:
    """Delete a file or a whole folder, if it exists."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink(missing_ok=True)


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """Make a temporary folder in `parent`, and delete it on exit.

    The folder is locked while it is in use. The system frees the lock if the process is killed,
    which is how `remove_abandoned_staging` tells a leftover from a folder that is in use.
    """
    from filelock import FileLock  # slow to import, and most commands write nothing

    folder = parent / f".staging-{uuid.uuid4().hex}"
    folder.mkdir()
    try:
        with FileLock(folder / _STAGING_LOCK):
            (folder / _STAGING_MARKER).touch()  # only now, so that no cleanup takes the lock first
            yield folder
    finally:
        remove(folder)


def remove_abandoned_staging(parent: Path) -> None:
    """Delete the staging folders that killed processes left in `parent`, and nothing else."""
    for folder in parent.glob(".staging-*"):
        with suppress(OSError):  # it is in use (a lock's Timeout is an OSError), or another user's
            if _STAGING_NAME.fullmatch(folder.name) and (folder / _STAGING_MARKER).exists():
                from filelock import FileLock

                with FileLock(folder / _STAGING_LOCK, timeout=0):
                    pass
                remove(folder)


@contextmanager
def errors_naming(target: Path) -> Iterator[None]:
    """Make an OSError name `target` instead of a staging path, which means nothing to the user."""
    try:
        yield
    except OSError as error:
        if error.filename is None or _STAGING_NAME.search(str(error.filename)):
            error.filename = str(target)
        raise


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a temporary path. On success, rename the file or folder made there to `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with errors_naming(target), staging_folder(target.parent) as folder:
        yield folder / "new"
        (folder / "new").replace(target)


def write_synced(path: Path, data: bytes) -> None:
    """Write a file and flush it to disk, so that it is whole before anything renames it."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_text(target: Path, text: str) -> None:
    """Write UTF-8 with `\\n` line endings. The file appears whole or not at all."""
    with staged(target) as temporary:
        write_synced(temporary, text.encode())
