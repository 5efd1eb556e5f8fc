"""Closed models, counted by their providers' endpoints.

Providers' counts, kept in the cache under a hash of the request: no text and no key.
"""

import os
import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json
from token_almanac.download import cache
from token_almanac.tokenization.base import CountsOnly, Info
from token_almanac.tokenization.provider_client import CountingClient, countable
from token_almanac.tokenization.safe_splits import Seam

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


# One token each in any vocabulary: what a request costs beyond that is its framing.
PROBES = ("a", "1", ".")


def _sendable(text: str) -> tuple[str, int]:
    """The text to send, and the tokens that it gained. Whitespace alone would be refused."""
    return (text, 0) if text.replace("\ufeff", "").strip() else (f"1{text}1", 2)


class ProviderTokenizer(CountsOnly):
    """Gives estimates: the count of a one-message request, less the measured framing."""

    seam: Seam | None = None

    def __init__(self, name: str, entry: TokenizerEntry) -> None:
        self.name = name
        self._entry = entry
        self._provider = str(entry.provider)
        self._model: str = getattr(entry, self._provider)
        algorithm = f"closed, counted by {self._provider}"
        self.info = Info(algorithm, None, None, estimate=True, asks_provider=True, has_pieces=False)
        self._replies = CountCache(self._provider, self._model)
        self._client = CountingClient(name, self._provider, self._model)
        self._sent = 0
        self._next_at = 0.0

    def announce(self, texts: Iterable[str]) -> None:
        """Say how many requests the texts need, and refuse before the first if over the cap."""
        sent = (_sendable(text)[0] for part in (PROBES, texts) for text in part if text)
        requests = map(self._request, sent)
        needed = len({sha256_json(r) for r in requests if self._replies.get(r) is None})
        self._check_cap(needed)
        note(f"{self.name} needs {needed:,} requests to {self._provider}")

    def count(self, text: str) -> int:
        if not text:
            return 0
        framing = min(self._ask(self._request(probe)) for probe in PROBES) - 1
        sent, gained = _sendable(text)
        return max(0, self._ask(self._request(sent)) - framing - gained)

    def count_request(self, request: Mapping[str, Any]) -> int:
        """The provider's count of a whole request, with its system prompt and tools."""
        if request.get("model", self._model) != self._model:
            note(f"the request names {request['model']}; counting it for {self._model}")
        return self._ask(countable(self._provider, request, *self._client.fields()))

    def _request(self, text: str) -> dict[str, Any]:
        field = "messages" if self._provider == "anthropic" else "input"
        return {field: [{"role": "user", "content": text}]}

    def _check_cap(self, more: int) -> None:
        if self._sent + more > self._entry.max_requests:
            raise UserError(
                f"{self.name} needs {self._sent + more:,} requests, over its cap of "
                f"{self._entry.max_requests:,}. Raise `max_requests:` in its entry."
            )

    def _ask(self, request: dict[str, Any]) -> int:
        count = self._replies.get(request)
        if count is None:
            self._check_cap(1)
            if self._entry.requests_per_minute:
                time.sleep(max(0.0, self._next_at - time.monotonic()))
                self._next_at = time.monotonic() + 60 / self._entry.requests_per_minute
            self._sent += 1
            count = self._client.count(request)
            self._replies.put(request, count)
        return count
