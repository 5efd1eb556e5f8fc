"""The per-user cache of downloads, addressed by content. Every read checks the hash again.

A single file is stored as sha256/HASH. A set of files is the folder sha256/HASH-LAYOUT. The hash
covers only the files' bytes, so `layout` is a short tag that stands for their names.
"""

import os
import shutil
import tempfile
from pathlib import Path

import platformdirs

from token_almanac.core.errors import UserError
from token_almanac.core.files import remove, sha256_files, staged
from token_almanac.core.outputs import check_outside_runs
from token_almanac.download.selection import Files


def root() -> Path:
    """Return the cache's folder, which may not exist yet."""
    chosen = os.environ.get("ALMANAC_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("token-almanac")


def writable_folder(name: str = "", mode: int = 0o777) -> Path:
    """Create a folder in the cache and return it. Raises UserError if we can't write there."""
    folder = root() / name
    check_outside_runs(folder)
    try:
        folder.mkdir(mode=mode, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"can't write to the cache at {root()} ({error.strerror}). "
            "Set ALMANAC_CACHE to a folder that you can write to."
        ) from None
    return folder


def find(sha256: str, layout: str) -> Files | None:
    """Return the cached files, or None if they are missing, unreadable or damaged."""
    path = _path(sha256, layout)
    try:
        if layout:
            members = (member for member in path.rglob("*") if member.is_file())
            files = dict(
                sorted((member.relative_to(path).as_posix(), member) for member in members)
            )
        else:
            files = {path.name: path}
        return files if files and sha256_files(files.values()) == sha256 else None
    except OSError:
        return None


def store(files: Files, sha256: str, layout: str) -> Files:
    """Copy the files into the cache, and return the copies."""
    from filelock import FileLock

    folder = writable_folder("sha256")
    path = _path(sha256, layout)
    with FileLock(root() / "lock"):
        if cached := find(sha256, layout):  # another process stored them first
            return cached
        for leftover in [path, *folder.glob(".staging-*")]:
            remove(leftover)
        with staged(path) as temporary:
            for name, source in files.items():
                target = temporary / name if layout else temporary
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
    return {name: path / name if layout else path for name in files}


def _path(sha256: str, layout: str) -> Path:
    return root() / "sha256" / (f"{sha256}-{layout}" if layout else sha256)
