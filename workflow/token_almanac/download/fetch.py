"""Get a config entry's files: from the cache, or else from the first source that has them.

Whatever the source, the files must have the entry's `sha256:` if it has one. Downloads go into the
cache, and local files are used where they are.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from token_almanac.config.base import SOURCE_KINDS, Entry, Source
from token_almanac.config.texts import CorpusEntry, DocumentsEntry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.files import sha256_files, sha256_json
from token_almanac.download import cache, selection
from token_almanac.download.naming import public_label
from token_almanac.download.pool import Downloads, downloads
from token_almanac.download.selection import Files, below_fixed_folder, from_path

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@dataclass(frozen=True)
class Fetched:
    files: Files
    sha256: str
    pinned: tuple[int, Source] | None = None  # which source gave them, with its exact version
    licence: str = ""


def _skipped_kinds() -> set[str]:
    kinds = set(os.environ.get("ALMANAC_SKIP_SOURCES", "").lower().replace(",", " ").split())
    for kind in kinds - set(SOURCE_KINDS):
        raise UserError(f"ALMANAC_SKIP_SOURCES lists '{kind}'. {suggest(kind, SOURCE_KINDS)}")
    return kinds


def is_local(entry: Entry) -> bool:
    return bool(entry.candidates) and all(source.path for source in entry.candidates)


def _single_file_name(entry: Entry, source: Source) -> str | None:
    """Return the name of the source's only file, or None if it may have several."""
    if source.files:
        is_single = len(source.files) == 1 and not selection.is_pattern(source.files[0])
        return Path(source.files[0]).name if is_single else None
    if source.hub:
        return "rows.jsonl" if isinstance(entry, CorpusEntry | DocumentsEntry) else "vocabulary"
    return Path(unquote(urlsplit(source.address).path)).name or "download"


def _layout(entry: Entry) -> tuple[str | None, str]:
    """Return how the entry is cached: (its file's name, ""), or (None, a tag for its names)."""
    source = next((source for source in entry.candidates if not source.path), entry.candidates[0])
    if name := _single_file_name(entry, source):
        return name, ""
    return None, sha256_json(below_fixed_folder(source.files)[1])[:8]


def _obtain(entry: Entry, source: Source, pool: Downloads) -> tuple[Files, Source, str]:
    """Get one source's files. Return them, the source with its exact version, and any licence."""
    if source.path:
        return selection.from_path(source, pool.scratch()), source, ""
    if source.hub:
        from token_almanac.download import hub, hub_rows

        note(f"fetching {public_label(source)}")
        if isinstance(entry, CorpusEntry | DocumentsEntry) and not source.files:
            return hub_rows.download(source, entry, pool.scratch())
        if source.files and Path(source.address).is_dir():
            copy = source.model_copy(update={"hub": None, "path": source.hub})
            return selection.from_path(copy, pool.scratch()), source, ""
        repo_type = "model" if isinstance(entry, TokenizerEntry) else "dataset"
        return hub.download(source, repo_type, pool.scratch())
    path, exact = pool.get(source)
    source = source.model_copy(update={source.via: exact})
    if source.files:
        return selection.from_archive(path, source, pool.scratch()), source, ""
    name = str(_single_file_name(entry, source))
    if not entry.sha256 and selection.is_web_page(path) and ".htm" not in name:
        raise UserError("it answered with a web page, perhaps a proxy's login")
    return {name: path}, source, ""


def _is_lfs_pointer(path: Path) -> bool:
    return path.stat().st_size < 1024 and path.read_bytes().startswith(_LFS_POINTER)


def _verified_hash(entry: Entry, files: Files) -> str:
    """Return the files' SHA-256. Raises UserError if they are not what the entry pins."""
    pointers = [name for name, path in files.items() if _is_lfs_pointer(path)]
    for name in pointers:
        problem = f"{name} is a Git LFS pointer, not the file: run `git lfs pull` in its repository"
        if not isinstance(entry, DocumentsEntry) or len(files) == 1:
            raise UserError(problem)
        note(problem)  # perhaps only a picture among many documents
    sha256 = sha256_files(files.values())
    if entry.sha256 and sha256 != entry.sha256:
        hint = selection.page_hint(next(iter(files.values()))) if len(files) == 1 else ""
        raise UserError(f"its SHA-256 is {sha256}, not the pinned {entry.sha256}{hint}")
    return sha256


def _store(entry: Entry, files: Files) -> Files:
    """Check the files against the entry's pin and put them in the cache."""
    name, layout = _layout(entry)
    stored = cache.store(files, _verified_hash(entry, files), layout)
    return {name: next(iter(stored.values()))} if name else stored


def fetch(label: str, entry: Entry, pool: Downloads | None = None) -> Fetched:
    """Return the entry's files. If every source fails, the error gives each one's reason."""
    if entry.sha256 and not is_local(entry):
        name, layout = _layout(entry)
        if cached := cache.find(entry.sha256, layout):
            return Fetched({name: cached[entry.sha256]} if name else cached, entry.sha256)
    if pool is None:
        with downloads() as pool:
            return fetch(label, entry, pool)
    failures = []
    skipped = _skipped_kinds()
    for index, source in enumerate(entry.candidates):
        try:
            if source.via in skipped:
                raise UserError("skipped by ALMANAC_SKIP_SOURCES")
            files, pinned, licence = _obtain(entry, source, pool)
            sha256 = _verified_hash(entry, files)
        except UserError as error:
            where = f"path {source.path}" if source.path else public_label(source)
            failures.append(f"{where}: {str(error).rstrip('.')}")
            continue
        if source.path:
            if source.files and Path(source.path).expanduser().is_file():
                # The members of a local archive must outlive the scratch folder.
                files = cache.store(files, sha256, sha256_json(list(files))[:8])
        elif source.hub and pinned.files != source.files:  # we chose the files, perhaps several
            files = _store(Entry(hub=source.hub, files=pinned.files), files)
        else:
            files = _store(entry, files)
        return Fetched(files, sha256, (index, pinned), licence)
    fix = _how_to_fix(label, entry, failures[-1])
    raise UserError(f"can't get {label}: {'; '.join(failures)}. {fix}")


def _how_to_fix(label: str, entry: Entry, last_failure: str) -> str:
    if is_local(entry):
        if "git lfs pull" in last_failure:
            return ""
        return "Correct its `path:`" + (" or its `sha256:`." if entry.sha256 else ".")
    if entry.sha256:
        return f"To supply it by hand: almanac fetch {label} --from FILE_OR_ARCHIVE"
    return "Correct the entry, or download the file by hand and use `path:`."


def supply(label: str, entry: Entry, path: Path, pool: Downloads) -> None:
    """Put a copy that the user downloaded into the cache, if it has the pinned hash.

    `path` is the file itself, or the archive of any of the entry's sources, packed or unpacked.
    """
    if not entry.sha256:
        raise UserError(f"{label} has no `sha256:` to check a copy by. Use `path:` in its entry.")
    path.stat()  # raises if it is missing
    layouts = [Source(path=str(path))] + [
        Source(path=str(path), files=files, exclude=source.exclude)
        for source in entry.candidates
        for files in (source.files, below_fixed_folder(source.files)[1])
    ]
    for layout in layouts:
        with suppress(UserError):
            _store(entry, from_path(layout, pool.scratch()))
            return
    raise UserError(f"{path} doesn't hold the bytes of {label}, whose SHA-256 is {entry.sha256}.")
