"""A model's reply to one prompt, and where replies are kept so that none is paid for twice."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from token_almanac.download.replies import ReplyCache

Ending = Literal["normal", "cut_off", "refused", "failed"]
# What each `finish_reason` means, in lower case. Servers that translate another API into Chat
# Completions often pass on that API's own words. Any reason that is not here is a failure.
_ENDINGS: dict[str, Ending] = {
    "stop": "normal",
    "stop_sequence": "normal",
    "end_turn": "normal",
    "eos": "normal",
    "eos_token": "normal",
    "complete": "normal",
    "length": "cut_off",
    "max_tokens": "cut_off",
    "model_length": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
    "content_filter": "refused",
    "safety": "refused",
}


@dataclass(frozen=True)
class Reply:
    text: str = ""
    finish: str = ""  # the server's `finish_reason`, or "refusal"
    input_tokens: int | None = None  # including cached tokens; None if the server gave no usage
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0  # including reasoning
    raw_usage: dict[str, Any] | None = None  # as the server sent it, with any cost that it states
    error: str = ""  # why there is no completion, in our words, since a server's may quote the data
    is_retryable: bool = False  # whether a later run may succeed where this request failed

    @property
    def ending(self) -> Ending:
        return "failed" if self.error else _ENDINGS.get(self.finish.lower(), "failed")

    @property
    def failure(self) -> str:
        """Say why the request failed, or return an empty string if it didn't."""
        if self.ending != "failed":
            return ""
        return self.error or f"its finish_reason is {self.finish or None!r:.40}, not a normal end"


class ReplyStore:
    """Finds replies by the hash of their request: first in published runs, then in the cache."""

    def __init__(self, published: Mapping[str, Reply] | None = None) -> None:
        self._published = published or {}
        self._cache = ReplyCache("answers")

    def get(self, request_hash: str) -> Reply | None:
        if request_hash in self._published:
            return self._published[request_hash]
        stored = self._cache.get(request_hash)
        if not isinstance(stored, dict):
            return None
        reply = Reply(**{key: stored[key] for key in stored.keys() & asdict(Reply())})
        return None if reply.failure else reply

    def prepare(self) -> None:
        """Create the cache's folder. Call this before sending, so that no paid reply is lost."""
        self._cache.prepare()

    def put(self, request_hash: str, reply: Reply) -> None:
        """Cache a reply, unless it failed and so should be requested again."""
        if not reply.failure:
            self._cache.put(request_hash, asdict(reply))
