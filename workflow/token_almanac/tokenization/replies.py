"""Providers' counts, kept in the cache under a hash of the request: no text and no key."""

import os
import re
from pathlib import Path

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.files import sha256_json
from token_almanac.download import cache

# The full stop shows that a line was written whole.
_LINE = re.compile(r"^([0-9a-f]{64}) (\d+)\.$", re.MULTILINE)


def _place(provider: str, model: str) -> Path:
    return cache.root() / "replies" / f"{provider}-{sha256_json(model)[:16]}"


def _append(path: Path, line: str) -> None:
    """A new file starts with a random line, which tells it from any that was deleted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="ascii") as file:
        file.write(("" if file.tell() else os.urandom(8).hex()) + f"\n{line}")


def fingerprint(entry: TokenizerEntry) -> str:
    """Stays the same while a provider's replies are added to, and changes once they are deleted.

    It differs from one cache to another, so it must stay out of a run's digest.
    """
    if not entry.provider:
        return ""
    path = _place(entry.provider, getattr(entry, entry.provider))
    if not path.exists() or not path.stat().st_size:
        _append(path, "")
    with path.open("rb") as file:
        return f"replies-{file.readline(16).strip().hex()}"


class CountCache:
    def __init__(self, provider: str, model: str) -> None:
        self._path = _place(provider, model)
        text = self._path.read_text("ascii", "replace") if self._path.exists() else ""
        self._counts = {key: int(count) for key, count in _LINE.findall(text)}

    def get(self, request: object) -> int | None:
        return self._counts.get(sha256_json(request))

    def put(self, request: object, count: int) -> None:
        key = sha256_json(request)
        _append(self._path, f"{key} {count}.")
        self._counts[key] = count
