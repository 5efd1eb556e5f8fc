"""A provider's prompt cache, played over the openings that a log's requests share."""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.counting import RequestCount, Saving, tokens_of
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.billing.prompts.base import Span

LIFETIME = 300  # seconds since its last use: Anthropic's default, and the least that OpenAI states
_Moment = tuple[float, int]  # a request's time, or 0 if it has none, and its place in the log


class Reuse(NamedTuple):
    """Lengths of a request's opening, in tokens."""

    earlier: int  # that a request shortly before it also had
    later: int  # that one shortly after it has


def _prefixes(conversation: Conversation, model: RequestModel) -> Iterator[tuple[int, Span]]:
    """Each span, with a hash of the prompt up to its end."""
    prefix = hash(model.name)
    for span in model.layout.spans(conversation):
        prefix = hash((prefix, span))
        yield prefix, span


def _moment(logged: Logged, place: int) -> _Moment:
    return logged.time.timestamp() if logged.time else 0, place


def cacheable(tokens: float, model: RequestModel | None) -> int:
    """How much of an opening of this length the model's cache takes."""
    minimum, step = (model.layout.cache_minimum, model.layout.cache_step) if model else (0, 1)
    size = round(tokens)
    return size - size % step if size >= (minimum or 0) else 0


class Cache:
    """Show it every request with `meet`, in any order of time, before asking about any."""

    def __init__(self) -> None:
        self.in_use: set[str] = set()  # the logged models whose bills show a read
        self._uses: dict[int, list[_Moment]] = {}
        self._is_sorted = False

    def meet(self, logged: Logged, place: int, model: RequestModel) -> None:
        if logged.usage and logged.usage.cache_read:
            self.in_use.add(logged.model)
        if logged.conversation and not logged.failed and model.layout.cache_minimum:
            moment = _moment(logged, place)
            for prefix, _ in _prefixes(logged.conversation, model):
                self._uses.setdefault(prefix, []).append(moment)

    def reuse(self, logged: Logged, place: int, model: RequestModel) -> Reuse:
        if not self._is_sorted:
            for uses in self._uses.values():
                uses.sort()
            self._is_sorted = True
        moment = _moment(logged, place)
        earlier = later = length = 0
        for prefix, span in _prefixes(logged.conversation, model) if logged.conversation else ():
            uses = self._uses.get(prefix, [])
            at = bisect.bisect_left(uses, moment)
            before = at > 0 and moment[0] - uses[at - 1][0] <= LIFETIME
            after = at + 1 < len(uses) and uses[at + 1][0] - moment[0] <= LIFETIME
            if not (before or after):
                break
            length += tokens_of(span, model)
            earlier = length if before else earlier
            later = length if after else later
        return Reuse(earlier, later)


def saving(count: RequestCount, reuse: Reuse, model: RequestModel, tariff: Tariff | None) -> Saving:
    """Of reading all that could be read, over what the bill shows to be read and written now."""
    if not (tariff and tariff.rate("cache_read", 0) is not None and model.layout.cache_minimum):
        return Saving(0, None)
    now = count.usage or Usage(count.tokens)
    # An error in our count is no saving. But a floor lacks whole pieces, which may not be shared.
    scale = now.input / (count.tokens or 1)
    scale = min(scale, 1) if count.uncounted else scale
    read = max(cacheable(reuse.earlier * scale, model), now.cache_read)
    kept = max(cacheable(reuse.later * scale, model), now.cache_read + now.cache_write, read)
    rates = tariff.rates(now.input)
    gain = (read - now.cache_read) * (rates.input - rates.cache_read)
    surcharge = (kept - read - now.cache_write) * (rates.cache_write - rates.input)
    return Saving(read - now.cache_read, round(gain - surcharge, 12))
