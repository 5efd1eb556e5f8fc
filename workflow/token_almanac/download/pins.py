"""Pin an entry: find the SHA-256 of its files, fetching as little as possible.

A local entry is hashed every time. A remote entry without a `sha256:` is fetched once, and its hash
and exact version are recorded in almanac.lock in the working directory.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import yaml
from filelock import FileLock

from token_almanac.config.base import Entry
from token_almanac.core.errors import UserError
from token_almanac.core.files import sha256_json, write_text
from token_almanac.core.outputs import check_outside_runs
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.download import cache
from token_almanac.download.fetch import fetch, is_local
from token_almanac.download.naming import public_entry

E = TypeVar("E", bound=Entry)
LOCK = Path("almanac.lock")
_HEADER = "# Pins of remote entries, made on first use. `almanac update` moves them.\n"
# Changing any other key of an entry leaves its pin alone.
_KEYS_THAT_SELECT_BYTES = {
    *("path", "url", "pypi", "npm", "hub", "revision", "files", "exclude", "sources"),
    *("subset", "split", "rows", "text", "language", "unit"),
    *("columns", "reference_text", "skip_if", "clusters", "quotes", "header"),
}


@dataclass(frozen=True)
class Pinned(Generic[E]):
    """An entry whose `sha256` is filled in."""

    entry: E
    size: int = 0  # in bytes; 0 if only a download would tell
    detail: str = ""  # a hash of what `sha256` doesn't cover, such as the names of local files


def read_lock() -> dict[str, dict[str, Any]]:
    """Return the pins in almanac.lock, by label, such as "corpora.udhr"."""
    pins = (read_yaml(LOCK) if LOCK.exists() else None) or {}
    keys = {"entry", "request", "sha256", "bytes", "source", "exact", "licence"}
    if not isinstance(pins, dict) or not all(
        isinstance(pin, dict) and keys <= pin.keys() for pin in pins.values()
    ):
        raise UserError(f"{LOCK} is damaged. Restore it, or delete it to pin afresh.")
    return pins


def request_hash(entry: Entry) -> str:
    """Return a short hash of what the entry asks for, which tells whether its pin still applies."""
    asked = {key: value for key, value in entry.plain().items() if key in _KEYS_THAT_SELECT_BYTES}
    return sha256_json(asked)[:16]


def resolve(label: str, entry: Entry) -> dict[str, Any]:
    """Fetch the entry's current files, and record their pin in almanac.lock."""
    check_outside_runs(LOCK)
    fetched = fetch(label, entry)
    assert fetched.pinned, "an entry without a pin is never served from the cache"
    index, source = fetched.pinned
    pin = {
        "entry": public_entry(entry),
        "request": request_hash(entry),
        "sha256": fetched.sha256,
        "bytes": sum(path.stat().st_size for path in fetched.files.values()),
        "source": index,
        "exact": {
            key: value
            for key, value in source.plain().items()
            if key in ("pypi", "npm", "revision", "files")
        },
        "licence": fetched.licence,
    }
    with FileLock(cache.writable_folder() / "pins.lock"):  # jobs fetch in parallel
        write_text(LOCK, _HEADER + yaml.safe_dump({**read_lock(), label: pin}, allow_unicode=True))
    return pin


def _from_lock(label: str, entry: E) -> tuple[E, int]:
    """Return the entry with its pin from almanac.lock filled in, and the size of its files."""
    pin = read_lock().get(label)
    if not pin or pin["request"] != request_hash(entry):
        pin = resolve(label, entry)
    update = {"sha256": pin["sha256"], "licence": entry.licence or pin["licence"]}
    if entry.sources:
        update["sources"] = [
            source.model_copy(update=pin["exact"]) if index == pin["source"] else source
            for index, source in enumerate(entry.sources)
        ]
    else:
        update |= pin["exact"]
    return entry.model_copy(update=update), pin["bytes"]


def pin(label: str, entry: E) -> Pinned[E]:
    """Fill in the entry's `sha256`. `label` names it in messages and in almanac.lock."""
    if is_local(entry):
        fetched = fetch(label, entry)
        sizes = {name: path.stat().st_size for name, path in fetched.files.items()}
        entry = entry.model_copy(update={"sha256": fetched.sha256})
        return Pinned(entry, sum(sizes.values()), sha256_json(sizes))
    return Pinned(entry) if entry.sha256 else Pinned(*_from_lock(label, entry))
