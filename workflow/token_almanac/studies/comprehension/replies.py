"""A model's reply, and the cache of replies. It holds no key, and a request only as a hash."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.files import write_text
from token_almanac.download import cache


@dataclass(frozen=True)
class Reply:
    text: str = ""
    finish: str = ""  # the server's `finish_reason`, or "refusal"
    input_tokens: int | None = None  # with the cached ones; None if the server gave no usage
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0  # with reasoning
    error: str = ""  # in our own words, since a server's may quote the data
    passing: bool = False  # whether the error may go away if the request is sent again

    def usd(self, tariff: Tariff | None) -> float | None:
        if tariff is None or self.input_tokens is None:
            return None
        cached = self.cache_read_tokens, self.cache_write_tokens
        return tariff.cost(Usage(self.input_tokens, *cached, self.output_tokens)).usd


class ReplyCache:
    def __init__(self, recorded: Mapping[str, Reply] | None = None) -> None:
        """Those `recorded` in a run come first, so that the run is reproduced."""
        self._recorded = recorded or {}
        self._folder = cache.root() / "answers"

    def get(self, request: str) -> Reply | None:
        if request in self._recorded:
            return self._recorded[request]
        try:
            return Reply(**json.loads((self._folder / f"{request}.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):  # a damaged one is asked again
            return None

    def prepare(self) -> None:
        """Replies quote the user's data, so only the user may read them."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def put(self, request: str, reply: Reply) -> None:
        if not reply.error:
            write_text(self._folder / f"{request}.json", json.dumps(asdict(reply)))
