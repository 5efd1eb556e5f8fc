"""Select files from a folder or an archive by glob, and name them the same way in both.

A file's name is its path below the part of the patterns that has no wildcard. So
`package/data/*.json` in a tarball and `~/copy/*.json` on disk give the same names, and hence the
same order and hash.
"""

import glob
import posixpath
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from token_almanac.config.base import Source
from token_almanac.core.errors import UserError
from token_almanac.core.globs import LANGUAGE, matches

Files = dict[str, Path]  # each file's name, and where it is on disk
MAX_UNPACKED = 8 << 30
_WILDCARD = re.compile(r"[*?\[]|\{language\}")


def is_pattern(text: str) -> bool:
    return bool(_WILDCARD.search(text))


def below_fixed_folder(patterns: Sequence[str]) -> tuple[str, list[str]]:
    """Split off the folder that all the patterns share.

    ["data/a/*.txt", "data/b.txt"] gives ("data/", ["a/*.txt", "b.txt"]).
    """
    folder = posixpath.commonprefix([_WILDCARD.split(pattern)[0] for pattern in patterns])
    folder = folder[: folder.rfind("/") + 1]
    return folder, [pattern[len(folder) :] for pattern in patterns]


def from_folder(root: Path, patterns: Sequence[str], exclude: Sequence[str]) -> Files:
    """Return the files under `root` that match a pattern and are not excluded, sorted by name."""
    folder, rest = below_fixed_folder(patterns)
    base = root / folder
    names = {
        name
        for pattern in rest
        for name in glob.glob(pattern.replace(LANGUAGE, "*"), root_dir=base, recursive=True)
    }
    return {
        name: base / name
        for name in sorted(names)
        if (base / name).is_file() and not matches(name, exclude)
    }


def from_path(source: Source, scratch: Path) -> Files:
    """Return a `path:` source's files. It may be a file, a glob, a folder or an archive."""
    path = Path(source.address).expanduser()
    if path.is_dir():
        found = from_folder(path, source.files or ["**"], source.exclude)
    elif path.is_file():
        return from_archive(path, source, scratch) if source.files else {path.name: path}
    else:
        found = from_folder(Path(), [path.as_posix()], source.exclude)
    if not found:
        raise UserError("no such file")
    return found


def _members(archive: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None]]]:
    """Yield each file in a zip or tar archive: its name, its size, and a function to open it."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, lambda: zipped.open(info)  # noqa: B023
    else:
        with tarfile.open(archive, "r|*") as tar:
            for member in tar:
                if member.isfile():
                    yield member.name, member.size, lambda: tar.extractfile(member)  # noqa: B023


def _wanted_name(member: str, source: Source) -> str | None:
    """Return an archive member's name, or None if it is unwanted or would escape the folder."""
    folder, patterns = below_fixed_folder(source.files)
    member = member.removeprefix("./")
    name = member[len(folder) :]
    is_safe = not name.startswith("/") and ".." not in name.split("/")
    is_wanted = member.startswith(folder) and matches(name, patterns)
    return name if is_safe and is_wanted and not matches(name, source.exclude) else None


def from_archive(archive: Path, source: Source, scratch: Path) -> Files:
    """Unpack only the wanted members, into `scratch`."""
    found: Files = {}
    total = 0
    try:
        for member, size, opener in _members(archive):
            if (name := _wanted_name(member, source)) and (stream := opener()):
                total += size
                if total > MAX_UNPACKED:
                    raise UserError(f"its members pass the limit of {MAX_UNPACKED >> 30} GB")
                found[name] = scratch / name
                found[name].parent.mkdir(parents=True, exist_ok=True)
                with stream, found[name].open("wb") as out:
                    shutil.copyfileobj(stream, out)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        raise UserError(f"not a whole zip or tar archive{page_hint(archive)}") from None
    if not found:
        raise UserError(f"no member matches {', '.join(source.files)}")
    return dict(sorted(found.items()))


def is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(512).lstrip().lower().startswith((b"<!doctype html", b"<html"))


def page_hint(path: Path) -> str:
    """Return a remark for an error message, if the file is a web page."""
    return " (it is a web page, perhaps a proxy's login)" if is_web_page(path) else ""
