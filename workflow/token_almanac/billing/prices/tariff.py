"""Price a usage with genai-prices' price lists.

A `PriceListing` is one model in one host's list. Its `Tariff` holds the prices at one time and on
one service tier, and turns a `Usage` into a `Cost`.
"""

import datetime
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from token_almanac.billing.prices.usage import Usage
from token_almanac.config.known_models import ModelInfo
from token_almanac.config.models import OwnPrices

if TYPE_CHECKING:
    from genai_prices import types

STANDARD = "standard"
LENGTH_UNKNOWN = "any higher price for long prompts, in a record that sums several requests"
# genai-prices lends a host the maker's price where it has none of its own. Only these hosts sell
# at the maker's price, and not the open models, which the maker doesn't sell at all.
_AT_THE_MAKERS_PRICE = {("azure", "openai"), ("azure", "anthropic"), ("google", "anthropic")}
_OWN_HOST = "own"
_MODALITIES = ("audio", "image", "video")


class Rates(NamedTuple):
    """Dollars for one token. A kind with no price of its own has that of input, or of output."""

    input: float
    cache_read: float
    cache_write: float
    output: float
    reasoning: float
    cache_write_1h: float


class Cost(NamedTuple):
    """Dollars by kind. Unlike the tokens of a Usage, the kinds don't overlap."""

    input: float = 0
    cache_read: float = 0
    cache_write: float = 0
    output: float = 0
    reasoning: float = 0
    fees: float = 0  # for searches, or for the request itself

    @property
    def usd(self) -> float:
        return round(sum(self), 12)

    @property
    def all_input(self) -> float:
        """The dollars for input, cached or not."""
        return self.input + self.cache_read + self.cache_write

    def plus(self, other: "Cost") -> "Cost":
        return Cost(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class PriceListing:
    """A model in a host's price list. hosts.py sets the last three fields, for an endpoint."""

    host: "types.Provider"
    model: "types.ModelInfo"
    lender: str = ""  # the maker, if the price is theirs
    multiplier: Decimal = Decimal(1)  # on the price of every token, as at a regional endpoint
    frozen_on: datetime.date | None = None  # later changes to the list don't apply
    unpriced: tuple[str, ...] = ()  # what the endpoint may add to these prices

    def at(self, time: datetime.datetime, tier: str = STANDARD) -> "Tariff":
        """Return the tariff at a time. If the tier has no price, it is the standard tier's."""
        listed_at = min(time, noon(self.frozen_on)) if self.frozen_on else time
        prices = self._tier_prices(listed_at, tier) if tier != STANDARD else None
        if prices is None:
            prices, tier = self.model.get_prices(listed_at), STANDARD
        if self.multiplier != 1:
            prices = _with_token_prices(prices, lambda price: _times(price, self.multiplier))
        return Tariff(self, time, tier, prices)

    @property
    def is_own(self) -> bool:
        """Whether the prices are the user's own, from the config."""
        return self.host.id == _OWN_HOST

    def next_change(self, date: datetime.date) -> "Tariff | None":
        """Return the tariff on the first later day when input or output has another price."""
        dated = self.model.prices if isinstance(self.model.prices, list) else []
        starts = (getattr(each.constraint, "start_date", None) for each in dated)
        now = self.at(noon(date))
        for start in sorted(start for start in starts if start and start > date):
            later = self.at(noon(start))
            if any(later.rate(kind) != now.rate(kind) for kind in ("input", "output")):
                return later
        return None

    def caveat(self, date: datetime.date) -> str:
        """Say, without a full stop, that the prices are the user's own or are about to change."""
        if self.is_own:
            return "The prices are your own, from the config"
        if not (later := self.next_change(date)):
            return ""
        now = self.at(noon(date))
        changes = [
            f"{kind} goes from {format_rate(now.rate(kind))} to {format_rate(later.rate(kind))}"
            for kind in ("input", "output")
            if later.rate(kind) != now.rate(kind)
        ]
        return f"On {later.time.date()}, {' and '.join(changes)} a million tokens"

    def _tier_prices(self, time: datetime.datetime, tier: str) -> "types.ModelPrice | None":
        context = {"processing": tier, "service_tier": tier, "speed": tier}
        variants = [
            variant
            for variant in ([] if self.lender else self.model.price_variants or [])
            if variant.when.items() <= context.items()
        ]
        if any(not v.constraint or v.constraint.active(time) for v in variants):
            return self.model.get_prices(time, context)
        # A tier's price is dated from the day that it was looked up. We assume that it held
        # earlier too, for as long as the standard price was the same.
        starts = sorted(filter(None, (getattr(v.constraint, "start_date", None) for v in variants)))
        if starts and self.model.get_prices(noon(starts[0])) == self.model.get_prices(time):
            return self.model.get_prices(noon(starts[0]), context)
        return None


@dataclass(frozen=True, eq=False)
class Tariff:
    listing: PriceListing
    time: datetime.datetime
    tier: str
    prices: "types.ModelPrice"

    def rate(self, kind: str, input_tokens: int = 0) -> float | None:
        """Return dollars per million tokens. A request's input length selects all of its rates."""
        from genai_prices.types import calc_unit_price

        price = vars(self.prices).get(f"{kind}_mtok")
        return None if price is None else float(calc_unit_price(price, 1, input_tokens, 1))

    def has_rate(self, kind: str) -> bool:
        return vars(self.prices).get(f"{kind}_mtok") is not None

    def rates(self, input_tokens: int) -> Rates:
        def rate(kind: str, otherwise: float) -> float:
            found = self.rate(kind, input_tokens)
            return otherwise if found is None else found / 1e6

        plain, output = rate("input", 0), rate("output", 0)
        write = rate("cache_write", plain)
        return Rates(
            input=plain,
            cache_read=rate("cache_read", plain),
            cache_write=write,
            output=output,
            reasoning=rate("output_reasoning", output),
            cache_write_1h=rate("cache_write_1h", write),
        )

    def plain_usd(self, sent: int, output: int = 0, input_limit: int | None = None) -> float:
        """Price a request of plain text, with nothing cached.

        A text over `input_limit` has the rates of the longest request that the model accepts.
        """
        length = min(sent, input_limit or sent)
        millions = sent * (self.rate("input", length) or 0)
        millions += output * (self.rate("output", length) or 0)
        return round(millions / 1e6, 12)

    def cost(self, usage: Usage) -> Cost:
        """Price a usage. genai-prices gives the sums for input and output, and we split them."""
        if usage.passes:
            costs = (tariff.cost(each) for each, tariff in self._passes(usage) if tariff)
            return functools.reduce(Cost.plus, costs, Cost())
        if usage.is_sum:
            short_prompts = _with_token_prices(self.prices, lambda p: getattr(p, "base", p))
            return replace(self, prices=short_prompts).cost(replace(usage, is_sum=False))
        sums = self._sums(usage) or self._sums(_without_modalities(usage))
        if sums is None:
            raise ValueError(f"genai-prices refuses {usage}")
        input_usd, output_usd, total_usd = sums
        rates = self.rates(usage.input)
        read = usage.cache_read * rates.cache_read
        written = (usage.cache_write - usage.cache_write_1h) * rates.cache_write
        written += usage.cache_write_1h * rates.cache_write_1h
        reasoning = usage.reasoning * rates.reasoning
        fees = total_usd - input_usd - output_usd
        if usage.fee_usd is not None:  # it replaces the listed fee for a request
            fees += usage.fee_usd - float(vars(self.prices).get("requests_kcount") or 0) / 1000
        kinds = input_usd - read - written, read, written, output_usd - reasoning, reasoning, fees
        return Cost(*(round(usd, 12) + 0.0 for usd in kinds))  # adding 0.0 turns -0.0 into 0.0

    def unpriced(self, usage: Usage) -> list[str]:
        """List what a usage holds that has no price of its own in this tariff."""
        reasons = list(usage.unpriced)
        for each, tariff in self._passes(usage) if usage.passes else [(usage, self)]:
            if tariff:
                reasons += tariff._missing_rates(each)
            else:
                reasons.append(f"a pass on {each.model:.60}, which has no known price")
        return reasons

    def _missing_rates(self, usage: Usage) -> Iterator[str]:
        if usage.cache_read and not self.has_rate("cache_read"):
            yield "the discount on cache reads"
        is_claude = "claude" in self.listing.model.id  # most other makers' writes are free
        if usage.cache_write and is_claude and not self.has_rate("cache_write"):
            yield "the surcharge for cache writes"
        if usage.cache_write_1h and not self.has_rate("cache_write_1h"):
            yield "the surcharge for an hour's cache"
        if usage.output and not self.has_rate("output"):
            yield "output"
        if usage.is_sum and self.rate("input", usage.input) != self.rate("input"):
            yield LENGTH_UNKNOWN
        for unit, count in usage.other.items():
            if count and not unit.endswith("_tokens") and f"{unit}_kcount" not in vars(self.prices):
                yield f"the fee for {unit.replace('_', ' ')}"
        for modality in _MODALITIES:
            kind = f"output_{modality}"
            if usage.other.get(f"{kind}_tokens") and not self.has_rate(kind):
                yield f"{modality} output at a rate of its own"
        if usage.other and self._sums(usage) is None:
            yield "counts of audio, images or video that contradict the totals"

    def _passes(self, usage: Usage) -> Iterator[tuple[Usage, "Tariff | None"]]:
        """Pair each pass with the tariff of the model that ran it, on this host and tier."""
        for each in usage.passes:
            if not each.model:
                yield each, self
            elif found := listing_of(each.model, self.listing.host.id):
                listing = replace(self.listing, model=found.model, lender=found.lender)
                yield each, listing.at(self.time, self.tier)
            else:
                yield each, None

    def _sums(self, usage: Usage) -> tuple[float, float, float] | None:
        """Return the dollars for input, for output and in all, or None if the counts conflict."""
        import genai_prices

        units = usage.units()
        if any(unit.startswith("input_") for unit in usage.other):
            # genai-prices must be told that no cached token is audio, unless the usage says so.
            ways = ("read", "write")
            units = {f"cache_{m}_{way}_tokens": 0 for m in _MODALITIES for way in ways} | units
        try:
            usd = self.prices.calc_price(genai_prices.Usage(**units))
        except ValueError:
            return None
        return float(usd["input_price"]), float(usd["output_price"]), float(usd["total_price"])


def noon(date: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(date, datetime.time(12), datetime.UTC)


def format_rate(dollars: float | None) -> str:
    """Format a price per million tokens to the cent, or with all of its digits if it has more."""
    dollars = dollars or 0
    return f"${dollars:.2f}" if round(dollars, 2) == dollars else f"${dollars:g}"


def listing_for(model: ModelInfo) -> PriceListing | None:
    """Return the user's own prices for a model, or else its provider's."""
    listed = listing_of(model.priced_as or model.name, model.provider) if model.provider else None
    if not model.prices:
        return listed
    # The listed model still has its context window, and by its id, its rules for caching.
    if listed:
        return _own_listing(listed.model.id, listed.model.context_window, model.prices)
    return _own_listing(model.name, None, model.prices)


@functools.lru_cache(256)
def _own_listing(model_id: str, window: int | None, prices: OwnPrices) -> PriceListing:
    from genai_prices import types

    rates = {f"{kind}_mtok": Decimal(str(usd)) for kind, usd in prices.plain().items()}
    model = types.ModelInfo(
        model_id,
        types.ClauseEquals(model_id),
        context_window=window,
        prices=types.ModelPrice(**rates),
    )
    return PriceListing(types.Provider(_OWN_HOST, "the user's own price", api_pattern=""), model)


@functools.lru_cache(1024)
def listing_of(name: str, provider: str | None) -> PriceListing | None:
    """Find a model in a provider's list, or with no provider, in its maker's.

    The result is never another host's price, unless this host is known to charge the same.
    """
    from genai_prices.data_snapshot import get_snapshot

    if "us-gov." in name:  # GovCloud costs more than the regions whose price genai-prices gives it
        return None
    snapshot = get_snapshot()
    try:
        host, model = snapshot.find_provider_model(name, None, provider, None)
    except LookupError:
        return None
    owner = next(p for p in snapshot.providers if any(model is own for own in p.models))
    if owner is host:
        return PriceListing(host, model)
    is_resold = (host.id, owner.id) in _AT_THE_MAKERS_PRICE and "gpt-oss" not in model.id
    return PriceListing(host, model, owner.name) if is_resold else None


def _without_modalities(usage: Usage) -> Usage:
    """Drop the counts by modality, and keep those that have a fee, such as searches."""
    fees = {unit: count for unit, count in usage.other.items() if not unit.endswith("_tokens")}
    return replace(usage, other=fees)


def _with_token_prices(
    prices: "types.ModelPrice", change: Callable[[Any], Any]
) -> "types.ModelPrice":
    """Apply a change to each price of tokens, and leave the fees alone."""
    changed = {
        key: change(price) if price is not None and key.endswith("_mtok") else price
        for key, price in vars(prices).items()
    }
    return type(prices)(**changed)


def _times(price: "Decimal | types.TieredPrices", factor: Decimal) -> Any:
    if isinstance(price, Decimal):
        return price * factor
    tiers = [replace(tier, price=tier.price * factor) for tier in price.tiers]
    return replace(price, base=price.base * factor, tiers=tiers)
