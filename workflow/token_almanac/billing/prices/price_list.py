"""Describe a model's prices and context window on one date, for prices.csv and `almanac count`.

They come from the snapshot that ships inside genai-prices, or from the config, so nothing is
looked up live.
"""

import datetime
from dataclasses import dataclass, field

from token_almanac.billing.prices.hosts import at_endpoint
from token_almanac.billing.prices.tariff import Tariff, listing_for, noon
from token_almanac.config.known_models import ModelInfo

CAVEAT = "This is the price of equal text, not of equal quality or of equally long answers."
_KINDS = ("input", "cache_read", "cache_write", "output")


@dataclass(frozen=True)
class Tier:
    """Dollars per million tokens, for all of a request with more input than `above_tokens`."""

    above_tokens: int
    input: float | None
    cache_read: float | None
    cache_write: float | None
    output: float | None


@dataclass(frozen=True)
class Prices:
    provider: str
    date: datetime.date
    source: str
    tiers: tuple[Tier, ...]  # in rising order, the first from 0 tokens
    window: int | None
    window_source: str
    input_limit: int | None
    input_limit_source: str
    note: str
    tariff: Tariff | None = field(default=None, compare=False, repr=False)

    @property
    def is_own(self) -> bool:
        return bool(self.tariff and self.tariff.listing.is_own)

    @property
    def next_tariff(self) -> Tariff | None:
        """The prices after the next change that the price list knows of."""
        return self.tariff.listing.next_change(self.date) if self.tariff else None

    def input_usd(self, tokens: int) -> float:
        """Price one request of so many uncached input tokens."""
        limit = self.input_limit or self.window
        return self.tariff.plain_usd(tokens, input_limit=limit) if self.tariff else 0.0


def prices_of(model: ModelInfo, date: datetime.date) -> Prices | None:
    """Return the standard prices at noon UTC, or None if the model has no price for input."""
    found = look_up(model, date)
    return found if found and found.tiers[0].input is not None else None


def look_up(model: ModelInfo, date: datetime.date) -> Prices | None:
    """Do as `prices_of`, but also return a model that is listed without a price for input."""
    found = listing_for(model)
    if not found:
        return None
    if model.on_vertex:
        found = at_endpoint(found, address="", is_vertex=True)
    import genai_prices

    tariff = found.at(noon(date))
    tiers = _tiers(tariff)
    library = f"genai-prices {genai_prices.__version__}"
    window = model.window or found.model.context_window
    limit = model.input_limit if not window or (model.input_limit or 0) < window else None
    # genai-prices keeps retired tiers, for old bills. No new request can reach them.
    reached = [tier for tier in tiers if not window or tier.above_tokens < (limit or window)]
    notes = [_time_of_day_note(tariff)]
    notes += [f"This leaves out {what}." for what in found.unpriced]
    if found.lender:
        notes.append(f"It is {found.lender}'s list price. Some regions of this host cost more.")
    notes += [
        f"The price above {tier.above_tokens:,} tokens is left out: no request may be that long."
        for tier in tiers[len(reached) :]
    ]
    return Prices(
        provider=found.host.name,
        date=date,
        source="the config" if found.is_own else f"{library}, as {found.model.id}",
        tiers=tuple(reached),
        window=window,
        window_source=model.window_source or (library if window else ""),
        input_limit=limit,
        input_limit_source=model.input_limit_source if limit else "",
        note=" ".join(filter(None, notes)),
        tariff=tariff,
    )


def _tiers(tariff: Tariff) -> list[Tier]:
    prices = [getattr(tariff.prices, f"{kind}_mtok") for kind in _KINDS]
    starts = {0, *(tier.start for price in prices for tier in getattr(price, "tiers", ()))}
    return [
        Tier(start, *(tariff.rate(kind, start + 1) for kind in _KINDS)) for start in sorted(starts)
    ]


def _time_of_day_note(tariff: Tariff) -> str:
    """Say whether noon has the peak price, if the model's price varies during the day."""
    day = [tariff.time + datetime.timedelta(minutes=m) for m in range(-12 * 60, 12 * 60, 30)]
    price = {time: tariff.listing.at(time).rate("input") or 0 for time in day}
    if len({*price.values()}) == 1:
        return ""
    low, high = min(price.values()), max(price.values())
    which = "peak" if price[tariff.time] == high else "off-peak"
    return (
        f"The {which} price, as at 12:00 UTC. By the time of day, input costs from "
        f"${low:g} to ${high:g} a million tokens."
    )
