"""Count tokens for a closed model by asking its provider's API, and cache the answers."""

import re
import time
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json
from token_almanac.download import cache
from token_almanac.download.replies import ReplyCache
from token_almanac.tokenization.base import CountsOnly, Info
from token_almanac.tokenization.provider_client import CountingClient
from token_almanac.tokenization.provider_requests import counting_request
from token_almanac.tokenization.safe_splits import SafeSplit

# Each is one token in any vocabulary, so the rest of its request's count is message overhead.
_PROBES = ("a", "1", ".")


def _cache_name(provider: str, model: str) -> str:
    return f"replies/{provider}-{sha256_json(model)[:16]}"


def _reply_cache(provider: str, model: str) -> ReplyCache:
    return ReplyCache(f"{_cache_name(provider, model)}.counts")


def _counts_saved_by_1_1(provider: str, model: str) -> dict[str, int]:
    """Read the counts that versions up to 1.1 cached, as "HASH COUNT." lines in one file."""
    path = cache.root() / _cache_name(provider, model)
    text = path.read_text("ascii", "replace") if path.is_file() else ""
    return {key: int(count) for key, count in re.findall(r"(?m)^([0-9a-f]{64}) (\d+)\.$", text)}


def fingerprint(entry: TokenizerEntry) -> str:
    """Return a string that changes only when a provider's cached replies are deleted.

    The workflow uses it to count again. It differs between machines, so keep it out of a digest.
    """
    if not entry.provider:
        return ""
    return f"replies-{_reply_cache(entry.provider, getattr(entry, entry.provider)).identity()}"


def _sendable(text: str) -> tuple[str, int]:
    """Return the text to send and the tokens added to it. The API refuses whitespace alone."""
    is_blank = not text.replace("\ufeff", "").strip()
    return (f"1{text}1", 2) if is_blank else (text, 0)


class ProviderTokenizer(CountsOnly):
    """Estimates a text's tokens as the count of a one-message request, less its overhead."""

    safe_split: SafeSplit | None = None

    def __init__(self, name: str, entry: TokenizerEntry) -> None:
        self.name = name
        self._entry = entry
        self._provider = str(entry.provider)
        self._model: str = getattr(entry, self._provider)
        algorithm = f"closed, counted by {self._provider}"
        self.info = Info(algorithm, None, None, estimate=True, asks_provider=True, has_pieces=False)
        self._replies = _reply_cache(self._provider, self._model)
        self._counts = _counts_saved_by_1_1(self._provider, self._model)  # by request hash
        self._client = CountingClient(self._provider, self._model)
        self._requests_sent = 0
        self._next_request_at = 0.0

    def announce(self, texts: Iterable[str]) -> None:
        """Say how many requests the texts need. Refuse now if that is over `max_requests`."""
        sendable = (_sendable(text)[0] for text in chain(_PROBES, texts) if text)
        hashes = {sha256_json(self._one_message(text)) for text in sendable}
        needed = sum(self._cached(request_hash) is None for request_hash in hashes)
        self._check_cap(needed)
        note(f"{self.name} needs {needed:,} requests to {self._provider}")

    def count(self, text: str) -> int:
        if not text:
            return 0
        overhead = min(self._ask(self._one_message(probe)) for probe in _PROBES) - 1
        sendable, added = _sendable(text)
        return max(0, self._ask(self._one_message(sendable)) - overhead - added)

    def count_request(self, request: Mapping[str, Any]) -> int:
        """Return the provider's count of a whole request, with its system prompt and tools."""
        if request.get("model", self._model) != self._model:
            note(f"the request names {request['model']}; counting it for {self._model}")
        return self._ask(counting_request(self._provider, request, *self._client.fields()))

    def _one_message(self, text: str) -> dict[str, Any]:
        field = "messages" if self._provider == "anthropic" else "input"
        return {field: [{"role": "user", "content": text}]}

    def _check_cap(self, more: int) -> None:
        if self._requests_sent + more > self._entry.max_requests:
            raise UserError(
                f"{self.name} needs {self._requests_sent + more:,} requests, over its cap of "
                f"{self._entry.max_requests:,}. Raise `max_requests:` in its entry."
            )

    def _cached(self, request_hash: str) -> int | None:
        if request_hash not in self._counts:
            stored = self._replies.get(request_hash)
            if isinstance(stored, int):
                self._counts[request_hash] = stored
        return self._counts.get(request_hash)

    def _ask(self, request: dict[str, Any]) -> int:
        """Return a request's count from the cache, or else from the provider."""
        request_hash = sha256_json(request)
        count = self._cached(request_hash)
        if count is None:
            self._check_cap(1)
            self._replies.prepare()
            if self._entry.requests_per_minute:
                time.sleep(max(0.0, self._next_request_at - time.monotonic()))
                self._next_request_at = time.monotonic() + 60 / self._entry.requests_per_minute
            self._requests_sent += 1
            count = self._counts[request_hash] = self._client.count(request)
            self._replies.put(request_hash, count)
        return count
