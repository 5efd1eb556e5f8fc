"""Providers' counts, kept in the cache under a hash of the request: no text and no key."""

import re
from pathlib import Path

from token_almanac.files import sha256_json
from token_almanac.sources import cache

# The full stop shows that a line was written whole.
_LINE = re.compile(r"^([0-9a-f]{64}) (\d+)\.$", re.MULTILINE)


class Replies:
    def __init__(self, provider: str, model: str) -> None:
        self._path: Path = cache.root() / "replies" / f"{provider}-{sha256_json(model)[:16]}"
        text = self._path.read_text("ascii", "replace") if self._path.exists() else ""
        self._counts = {key: int(count) for key, count in _LINE.findall(text)}

    def get(self, request: object) -> int | None:
        return self._counts.get(sha256_json(request))

    def put(self, request: object, count: int) -> None:
        key = sha256_json(request)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="ascii") as file:
            file.write(f"\n{key} {count}.")
        self._counts[key] = count
