"""The one rule for writing among a user's files.

1. A file is replaced or deleted only if the user named it, or if we wrote it and it is unchanged.
2. Nothing is written into a published run's data, even if the user named it.

A command calls `check` before any long work, and `write` once it has the contents:

    outputs.check([out, pattern_file], named=[out])
    ...
    outputs.write({out: ranks, pattern_file: pattern}, named=[out])

For each file that the user didn't name, `write` records a SHA-256 in a hidden folder beside it:
`ext/.almanac-written/tokenizer.json.sha256` for `ext/tokenizer.json`. The record holds no path, so
it stays valid when the folder is copied or moved.
"""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from token_almanac.core.errors import UserError
from token_almanac.core.files import (
    errors_naming,
    remove_abandoned_staging,
    sha256_files,
    staging_folder,
    write_synced,
)

RECORDS = ".almanac-written"

_RUN_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{12}")
# Names in a run's folder, in lower case because some file systems ignore case.
_RUN_DATA = {"manifest.json", "config.yaml", "tables"}
# Publishing keeps these up to date, but they are never a place for a command's `--out`.
_RUN_METADATA = {"citation.cff", "citation.bib", "about.yaml", "corrections.yaml", "index.html"}

# Says, from its contents alone, whether a file that has no record is an unchanged file of ours.
Recogniser: TypeAlias = Callable[[Path], bool]


def check(
    targets: Iterable[Path],
    *,
    named: Collection[Path] = (),
    inputs: Iterable[str | Path] = (),
    recognise: Recogniser | None = None,
) -> None:
    """Raise a UserError unless every target may be written or deleted. Change nothing.

    `named` lists the targets whose own paths the user gave. Naming a folder doesn't name the files
    in it. `inputs` lists the files that the command reads, none of which may be a target.
    """
    input_paths = {_real(Path(file).expanduser()) for file in inputs}
    for target in targets:
        check_outside_runs(target, is_named=target in named)
        if _real(target) in input_paths:
            raise UserError(f"{target} is one of the inputs. Choose another output path.")
        if target.exists() and not target.is_file():
            raise UserError(f"{target} is not a plain file. Move it, or choose another path.")
        if target not in named and os.path.lexists(target) and not is_ours(target, recognise):
            what = "has changed since almanac wrote it"
            if not _record_of(target).exists():
                what = "is in the way, and almanac has no record of writing it"
            raise UserError(f"{target} {what}. Move or delete it, or choose another output path.")
        _check_writable(target)


def write(
    files: Mapping[Path, str | bytes],
    *,
    named: Collection[Path] = (),
    remove: Iterable[Path] = (),
    recognise: Recogniser | None = None,
) -> None:
    """Write all of the files, or none of them. Text is written as UTF-8, and folders are created.

    `remove` lists outdated files to delete in the same step. A file that already has the right
    contents is left untouched. Everything else must pass `check`.
    """
    contents = {
        path: content.encode() if isinstance(content, str) else content
        for path, content in files.items()
    }
    changed = [path for path, data in contents.items() if not _has_contents(path, data)]
    outdated = [path for path in remove if path not in files and os.path.lexists(path)]
    check([*changed, *outdated], named=named, recognise=recognise)

    # Each record comes before its file, so a process that is killed leaves no file unrecorded.
    changes: dict[Path, bytes | None] = {}
    for path in outdated:
        changes[_real(_record_of(path))] = None
        changes[_real(path.parent) / path.name] = None
    for path, data in contents.items():
        record = hashlib.sha256(data).hexdigest().encode() + b"\n"
        is_recorded = _has_contents(_record_of(path), record)
        if path not in named and not is_recorded and (path in changed or _record_of(path).exists()):
            changes[_real(_record_of(path).parent) / _record_of(path).name] = record
        if path in changed:
            changes[_real(path)] = data
    for folder in {_real(path).parent for path in [*files, *outdated]}:
        remove_abandoned_staging(folder)
    _apply(changes)


def is_ours(path: Path, recognise: Recogniser | None = None) -> bool:
    """Return whether we wrote this file and it is unchanged. We never write symbolic links."""
    if path.is_symlink() or not path.is_file():
        return False
    record = _record_of(path)
    if record.is_file():
        return record.read_bytes().strip() == sha256_files([path]).encode()
    return recognise is not None and recognise(path)


def check_outside_runs(path: Path, *, is_named: bool = True) -> None:
    """Raise a UserError if a file or folder is part of a published run's data, wherever that is."""
    protected = _RUN_DATA | _RUN_METADATA if is_named else _RUN_DATA
    # A symbolic link may lead into a run, and a run's own files may be links that lead out of it.
    for spelling in (_real(path), _real(path.parent) / path.name, Path(os.path.abspath(path))):
        for part in (spelling, *spelling.parents):
            if part.name.lower() in protected and _is_run(part.parent):
                raise UserError(
                    f"{path} is part of the published run {part.parent.name}, which must not "
                    "change. Choose a path outside it."
                )


def _real(path: Path) -> Path:
    """Resolve symbolic links and `..`. Unlike Path.resolve, this doesn't raise on a link loop."""
    return Path(os.path.realpath(path))


def _record_of(path: Path) -> Path:
    return path.parent / RECORDS / f"{path.name}.sha256"


def _has_contents(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _is_run(folder: Path) -> bool:
    """Recognise a run by its name (it may be damaged) or by its manifest (it may be renamed)."""
    if _RUN_NAME.fullmatch(folder.name) and folder.is_dir():
        return True
    try:
        manifest = json.loads((folder / "manifest.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(manifest, dict) and {"digest", "inputs", "tables"} <= manifest.keys()


def _check_writable(target: Path) -> None:
    nearest = next(parent for parent in _real(target).parents if os.path.lexists(parent))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UserError(f"can't write {target}: {error.strerror}. Choose another path.") from None


@contextmanager
def _created(folder: Path) -> Iterator[None]:
    """Create a folder and its missing parents. If the block fails, remove them again."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        raise


def _apply(changes: Mapping[Path, bytes | None]) -> None:
    """Give each path its new contents, or delete it for None. Undo everything on a failure.

    All new files are staged first. Then the old files move out and the new ones move in, so even
    a kill in the middle leaves no old file beside a new one.
    """
    move_out: list[tuple[Path, Path]] = []
    move_in: list[tuple[Path, Path]] = []
    with ExitStack() as stack:
        staging: dict[Path, Path] = {}  # one for each folder, as a rename can't cross file systems
        for number, (path, data) in enumerate(changes.items()):
            if data is None and not os.path.lexists(path):
                continue
            folder = path.parent.parent if path.parent.name == RECORDS else path.parent
            with errors_naming(folder if path.parent.name == RECORDS else path):
                stack.enter_context(_created(path.parent))
                if folder not in staging:
                    staging[folder] = stack.enter_context(staging_folder(folder))
                if data is not None:
                    new = staging[folder] / f"new-{number}"
                    write_synced(new, data)
                    move_in.append((new, path))
            # One file alone is replaced by a single atomic rename.
            if os.path.lexists(path) and (len(changes) > 1 or data is None):
                move_out.append((path, staging[folder] / f"old-{number}"))
        _rename_all([*reversed(move_out), *move_in])


def _rename_all(moves: Iterable[tuple[Path, Path]]) -> None:
    done: list[tuple[Path, Path]] = []
    try:
        for source, destination in moves:
            with errors_naming(destination):
                source.replace(destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            destination.replace(source)
        raise
