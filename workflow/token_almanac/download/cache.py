"""The per-user cache, addressed by content. Every read checks the hash again."""

import os
import shutil
from pathlib import Path

import platformdirs

from token_almanac.core.files import remove, sha256_files, staged
from token_almanac.download.selection import Files


def root() -> Path:
    chosen = os.environ.get("ALMANAC_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("token-almanac")


def _place(sha256: str, layout: str) -> Path:
    """A lone file is kept under its hash. A set also needs its names, which `layout` stands for."""
    return root() / "sha256" / (f"{sha256}-{layout}" if layout else sha256)


def find(sha256: str, layout: str) -> Files | None:
    """The cached files, or None if they are absent or damaged."""
    place = _place(sha256, layout)
    try:
        if layout:
            inside = {p.relative_to(place).as_posix(): p for p in place.rglob("*") if p.is_file()}
            files = dict(sorted(inside.items()))
        else:
            files = {place.name: place}
        return files if files and sha256_files(files.values()) == sha256 else None
    except FileNotFoundError:
        return None


def store(files: Files, sha256: str, layout: str) -> Files:
    from filelock import FileLock

    place = _place(sha256, layout)
    place.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(root() / "lock"):
        if cached := find(sha256, layout):  # another run got there first
            return cached
        for stale in [place, *place.parent.glob(".staging-*")]:
            remove(stale)
        with staged(place) as temporary:
            for name, path in files.items():
                target = temporary / name if layout else temporary
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
    return {name: place / name if layout else place for name in files}
