"""Give an entry the SHA-256 of its files, fetching as little as that takes."""

from dataclasses import dataclass
from typing import Generic

from token_almanac.core.files import sha256_json
from token_almanac.download import lock
from token_almanac.download.fetch import fetch, is_local
from token_almanac.download.lock import E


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
    return Pinned(entry) if entry.sha256 else Pinned(*lock.pinned(label, entry))
