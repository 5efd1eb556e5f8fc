"""Pick the wanted files of a folder or an archive, and name them the same way in both.

A file's name is its path below the fixed folder of the patterns, so `package/data/*.json` in a
tarball and `~/copy/*.json` on disk give the same names, and hence the same order and hash.
"""

import fnmatch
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

Files = dict[str, Path]
LANGUAGE = "{language}"
MAX_UNPACKED = 8 << 30
_WILD = re.compile(r"[*?\[]|\{language\}")


def is_pattern(text: str) -> bool:
    return bool(_WILD.search(text))


def below_fixed_folder(patterns: Sequence[str]) -> tuple[str, list[str]]:
    """The folder that all the patterns start in, and what is left of each."""
    folder = posixpath.commonprefix([_WILD.split(pattern)[0] for pattern in patterns])
    folder = folder[: folder.rfind("/") + 1]
    return folder, [pattern[len(folder) :] for pattern in patterns]


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not parts or not pattern:
        return not parts and not pattern
    if pattern[0] == "**":
        return any(_matches(parts[skip:], pattern[1:]) for skip in range(len(parts) + 1))
    return fnmatch.fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def matches(name: str, patterns: Sequence[str]) -> bool:
    parts = name.split("/")
    return any(_matches(parts, p.replace(LANGUAGE, "*").split("/")) for p in patterns)


def _namer(source: Source) -> Callable[[str], str | None]:
    folder, patterns = below_fixed_folder(source.files)

    def name_of(member: str) -> str | None:
        member = member.removeprefix("./")
        name = member[len(folder) :]
        safe = not name.startswith("/") and ".." not in name.split("/")
        wanted = member.startswith(folder) and matches(name, patterns)
        return name if safe and wanted and not matches(name, source.exclude) else None

    return name_of


def from_folder(root: Path, patterns: Sequence[str], exclude: Sequence[str]) -> Files:
    folder, rest = below_fixed_folder(patterns)
    base = root / folder
    names = {
        name
        for pattern in rest
        for name in glob.glob(pattern.replace(LANGUAGE, "*"), root_dir=base, recursive=True)
    }
    return {n: base / n for n in sorted(names) if (base / n).is_file() and not matches(n, exclude)}


def from_path(source: Source, scratch: Path) -> Files:
    """A file, a glob, a folder, or with `files:` the members of a folder or an archive."""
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


def from_archive(archive: Path, source: Source, scratch: Path) -> Files:
    """Unpack only the wanted members, into `scratch`."""
    name_of, found, total = _namer(source), {}, 0
    try:
        for member, size, opener in _members(archive):
            if (name := name_of(member)) and (stream := opener()):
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
    return " (it is a web page, perhaps a proxy's login)" if is_web_page(path) else ""
