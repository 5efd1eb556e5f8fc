"""What a provider's prompt cache would save on the openings that a log's requests share.

It is a ceiling: a log has no clock that we read, so nothing is taken to expire.
"""

from collections.abc import Iterator

from token_almanac.conversations.conversation import Conversation
from token_almanac.conversations.counting import Saving
from token_almanac.conversations.families.base import Span
from token_almanac.conversations.model import RequestModel
from token_almanac.conversations.tally import tokens_of


def _prefixes(conversation: Conversation, model: RequestModel) -> Iterator[tuple[int, Span]]:
    """Each span, with a hash of the prompt up to its end."""
    prefix = hash(model.name)
    for span in model.layout.spans(conversation):
        yield (prefix := hash((prefix, span))), span


def can_cache(model: RequestModel) -> bool:
    priced = model.prices and model.prices.tiers[0].cache_read is not None
    return bool(priced and model.layout.cache_minimum)


class Cache:
    """Show it every request with `meet`, and then ask for each one's `saving`, in order."""

    def __init__(self) -> None:
        self._shared: dict[int, bool] = {}  # whether a prefix is in more than one request
        self._written: set[int] = set()

    def meet(self, conversation: Conversation, model: RequestModel) -> None:
        if can_cache(model):
            for prefix, _ in _prefixes(conversation, model):
                self._shared[prefix] = prefix in self._shared

    def saving(self, conversation: Conversation, model: RequestModel, tokens: int) -> Saving:
        if not (model.prices and can_cache(model)):
            return Saving(0, None)
        read = shared = 0
        for prefix, span in _prefixes(conversation, model):
            if not self._shared.get(prefix):
                break
            shared += tokens_of(span, model)
            read = shared if prefix in self._written else read
            self._written.add(prefix)
        minimum, step = model.layout.cache_minimum or 0, model.layout.cache_step
        read, shared = (size - size % step if size >= minimum else 0 for size in (read, shared))
        tiers = model.prices.tiers
        tier = next((t for t in reversed(tiers) if tokens > t.above_tokens), tiers[0])
        plain = tier.input or 0
        gain = read * (plain - (plain if tier.cache_read is None else tier.cache_read))
        surcharge = (shared - read) * max((tier.cache_write or plain) - plain, 0)
        return Saving(read, round((gain - surcharge) / 1e6, 12))
