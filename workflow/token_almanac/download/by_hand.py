"""Put a copy that the user downloaded into the cache, if it has the pinned bytes."""

from contextlib import suppress
from pathlib import Path

from token_almanac.config.base import Entry, Source
from token_almanac.core.errors import UserError
from token_almanac.download.fetch import Downloads, keep
from token_almanac.download.selection import below_fixed_folder, from_path


def supply(label: str, entry: Entry, path: Path, pool: Downloads) -> None:
    """`path` is the file itself, the archive of any of the entry's sources, or it unpacked."""
    if not entry.sha256:
        raise UserError(f"{label} has no `sha256:` to check a copy by. Use `path:` in its entry.")
    path.stat()
    layouts = [Source(path=str(path))] + [
        Source(path=str(path), files=files, exclude=source.exclude)
        for source in entry.candidates
        for files in (source.files, below_fixed_folder(source.files)[1])
    ]
    for layout in layouts:
        with suppress(UserError):
            keep(entry, from_path(layout, pool.scratch()))
            return
    raise UserError(f"{path} doesn't hold the bytes of {label}, whose SHA-256 is {entry.sha256}.")
