"""Simulate prompt caching over a log, by each model's rules in prices/cache_rules.py.

There are two questions, and a class for each. Show either one every request with `add`, in any
order of time, before asking about any. A log without times has a cache that never expires.

- `SharedPrefixes`: what could be cached? It compares the requests' prompts.
- `LoggedReads`: which of the cache reads that were billed would also happen on another model?
"""

import bisect
import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.counting import RequestCount, Saving, tokens_of
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.cache_rules import CacheRule, cache_rule
from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.billing.prompts.base import Span

_FAMILIES_WITH_RULES = ("openai", "claude", "gemini")
# No provider caches a prefix of fewer characters, so requests that differ within them share none.
_START_CHARS = 500


class Reuse(NamedTuple):
    """Lengths of a request's prompt prefix, in tokens."""

    read: int  # that an earlier request left in the cache, and that has not expired
    kept: int  # that a later request reads before it expires


class _Use(NamedTuple):
    """A request that has some prefix. These sort by time, and then by order in the log."""

    time: float  # 0 if the log has none
    position: int
    is_long: bool  # it asks for the long lifetime


def _use(logged: Logged, position: int) -> _Use:
    return _Use(logged.time.timestamp() if logged.time else 0, position, logged.uses_long_cache)


class SharedPrefixes:
    """The prompt prefixes that a log's requests share, each ending at a whole message or tool."""

    def __init__(self) -> None:
        self._uses: dict[int, list[_Use]] = defaultdict(list)  # by the prefix's hash
        self._is_sorted = False

    def add(self, logged: Logged, position: int, model: RequestModel) -> None:
        if (
            logged.conversation
            and not logged.failed
            and model.layout.family in _FAMILIES_WITH_RULES
        ):
            use = _use(logged, position)
            for prefix, _ in _prefixes(logged.conversation, model):
                self._uses[prefix].append(use)

    def reuse(self, logged: Logged, position: int, model: RequestModel, rule: CacheRule) -> Reuse:
        if not self._is_sorted:
            for uses in self._uses.values():
                uses.sort()
            self._is_sorted = True

        def lasts(earlier: _Use, later: _Use) -> bool:
            return later.time - earlier.time <= rule.lifetime_for(earlier.is_long)

        use = _use(logged, position)
        read = kept = length = 0
        for prefix, span in _prefixes(logged.conversation, model) if logged.conversation else ():
            uses = self._uses.get(prefix, [])
            at = bisect.bisect_left(uses, use)
            is_read = at > 0 and lasts(uses[at - 1], use)
            is_kept = at + 1 < len(uses) and lasts(use, uses[at + 1])
            if not (is_read or is_kept):
                break
            length += tokens_of(span, model)
            read = length if is_read else read
            kept = length if is_kept else kept
        return Reuse(read, kept)


def _prefixes(conversation: Conversation, model: RequestModel) -> Iterator[tuple[int, Span]]:
    """Yield each span, with a hash of the prompt up to its end."""
    prefix = hash(model.name)
    for span in model.layout.spans(conversation):
        prefix = hash((prefix, span))
        yield prefix, span


def saving(logged: Logged, count: RequestCount, reuse: Reuse, tariff: Tariff | None) -> Saving:
    """Return what caching every shared prefix would save, beyond what the bill shows as cached."""
    rule = cache_rule(tariff.listing.model.id) if tariff else None
    if not (tariff and rule and rule.minimum and tariff.has_rate("cache_read")):
        return Saving(0, None)
    now = count.usage or Usage(count.tokens)
    # Scale our count to the bill, so that our error is not reported as a saving. But a lower bound
    # lacks whole parts of the prompt, which may not be shared, so that is never scaled up.
    scale = now.input / (count.tokens or 1)
    scale = min(scale, 1) if count.uncounted else scale
    read = max(rule.cacheable(reuse.read * scale), now.cache_read)
    kept = max(rule.cacheable(reuse.kept * scale), now.cache_read + now.cache_write, read)
    rates = tariff.rates(now.input)
    write_rate = rates.cache_write_1h if logged.uses_long_cache else rates.cache_write
    gain = (read - now.cache_read) * (rates.input - rates.cache_read)
    surcharge = (kept - read - now.cache_write) * (write_rate - rates.input)
    return Saving(read - now.cache_read, round(gain - surcharge, 12))


class CacheUse(NamedTuple):
    """What a request does with another model's cache, in the logged model's tokens."""

    read: int = 0
    kept: int = 0
    is_long: bool = False


class _Billed(NamedTuple):
    use: _Use
    input: int
    cache_read: int
    model: str
    start: int | None  # a hash of the prompt's start, if the log has it


class LoggedReads:
    """Match each cache read in a log with an earlier request that could have written it.

    This works from the bills, since a log may lack the prompts, and a provider can cache a part of
    a message. The writer must be on the same model, long enough, and still in the cache. If the log
    has the prompts, it must also start alike. Of those, we take the shortest: in a conversation,
    that is the previous turn.
    """

    def __init__(self) -> None:
        self._requests: list[_Billed] = []

    def add(self, logged: Logged, position: int) -> None:
        if usage := logged.usage:
            use, start = _use(logged, position), _start(logged.conversation)
            self._requests.append(_Billed(use, usage.input, usage.cache_read, logged.model, start))

    def replay(self, rule: CacheRule) -> dict[int, CacheUse]:
        """Return each request's use of a cache with this rule, by position, if it has any."""
        uses: dict[int, CacheUse] = {}
        # The requests that are in the cache, as sorted (input, -order) pairs.
        alive: dict[tuple[str, int | None], list[tuple[int, int]]] = defaultdict(list)
        expiries: list[tuple[float, int]] = []
        requests = sorted(self._requests, key=lambda request: request.use)
        for order, request in enumerate(requests):
            while expiries and expiries[0][0] < request.use.time:
                _, old = heapq.heappop(expiries)
                for group in {
                    (requests[old].model, None),
                    (requests[old].model, requests[old].start),
                }:
                    alive[group].pop(bisect.bisect_left(alive[group], (requests[old].input, -old)))

            is_long = request.use.is_long
            writers = alive[request.model, request.start]
            at = bisect.bisect_left(writers, (request.cache_read, -order))
            if request.cache_read and at < len(writers):
                writer = requests[-writers[at][1]].use
                written = uses.get(writer.position, CacheUse(is_long=writer.is_long))
                uses[writer.position] = written._replace(kept=max(written.kept, request.cache_read))
                is_long = is_long or written.is_long  # a read renews the same lifetime
                uses[request.use.position] = CacheUse(request.cache_read, 0, is_long)

            for group in {(request.model, None), (request.model, request.start)}:
                bisect.insort(alive[group], (request.input, -order))
            heapq.heappush(expiries, (request.use.time + rule.lifetime_for(is_long), order))
        return uses


def _start(conversation: Conversation | None) -> int | None:
    """Hash the start of a prompt. Return None if the log doesn't show enough of it."""
    if conversation is None or conversation.uncounted:
        return None
    text = ""
    for message in conversation.messages:
        text += message.text[:_START_CHARS]
        if len(text) >= _START_CHARS:
            break
    # Tools come first in a prompt, and may be all that was cached.
    return hash(conversation.tools[0].name if conversation.tools else text[:_START_CHARS])
