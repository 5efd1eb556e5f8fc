"""almanac.lock: the pins of remote entries that came without one.

Give an entry the SHA-256 of its files, fetching as little as that takes.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import yaml
from filelock import FileLock

from token_almanac.config.base import Entry
from token_almanac.core.errors import UserError
from token_almanac.core.files import sha256_json, write_text
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.download import cache
from token_almanac.download.fetch import fetch, is_local
from token_almanac.download.naming import public_entry

E = TypeVar("E", bound=Entry)
LOCK = Path("almanac.lock")
_HEADER = "# Pins of remote entries, made on first use. `almanac update` moves them.\n"
# The keys that decide which bytes come. A change to any other key leaves the pin alone.
_REQUEST = {
    *("path", "url", "pypi", "npm", "hub", "revision", "files", "exclude", "sources"),
    *("subset", "split", "rows", "text", "language", "unit"),
    *("columns", "reference_text", "skip_if", "clusters", "quotes", "header"),
}


def read() -> dict[str, dict[str, Any]]:
    pins = (read_yaml(LOCK) if LOCK.exists() else None) or {}
    keys = {"entry", "request", "sha256", "bytes", "source", "exact", "licence"}
    if not isinstance(pins, dict) or not all(
        isinstance(pin, dict) and keys <= pin.keys() for pin in pins.values()
    ):
        raise UserError(f"{LOCK} is damaged. Restore it, or delete it to pin afresh.")
    return pins


def request(entry: Entry) -> str:
    return sha256_json({k: v for k, v in entry.plain().items() if k in _REQUEST})[:16]


def resolve(label: str, entry: Entry) -> dict[str, Any]:
    """Fetch what the entry names now, and record it as its pin."""
    fetched = fetch(label, entry)
    assert fetched.pinned, "an entry without a pin is never served from the cache"
    index, source = fetched.pinned
    pin = {
        "entry": public_entry(entry),
        "request": request(entry),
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
    with FileLock(cache.root() / "pins.lock"):  # entries are fetched side by side
        write_text(LOCK, _HEADER + yaml.safe_dump({**read(), label: pin}, allow_unicode=True))
    return pin


def pinned(label: str, entry: E) -> tuple[E, int]:
    """The entry with its pin filled in, and the size of its files."""
    pin = read().get(label)
    if not pin or pin["request"] != request(entry):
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


@dataclass(frozen=True)
class Pinned(Generic[E]):
    entry: E
    size: int = 0  # in bytes; 0 where only a download would tell
    detail: str = ""  # a digest of what the hash misses, such as the names of local files


def pin(label: str, entry: E) -> Pinned[E]:
    if is_local(entry):
        fetched = fetch(label, entry)
        sizes = {name: path.stat().st_size for name, path in fetched.files.items()}
        entry = entry.model_copy(update={"sha256": fetched.sha256})
        return Pinned(entry, sum(sizes.values()), sha256_json(sizes))
    return Pinned(entry) if entry.sha256 else Pinned(*pinned(label, entry))
