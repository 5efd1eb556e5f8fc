"""What one host charges for one model at one time, on one service tier, by genai-prices."""

import datetime
import functools
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from token_almanac.billing.prices.usage import Usage

if TYPE_CHECKING:
    from genai_prices import types

STANDARD = "standard"
# genai-prices lends a host the maker's price where it has none of its own. Only these hosts sell
# at the maker's price, and not the open models, which the maker doesn't sell at all.
_AT_THE_MAKERS_PRICE = {("azure", "openai"), ("azure", "anthropic"), ("google", "anthropic")}
_SELF_HOSTED = r"ollama|vllm|lm_studio|llamafile|llama.cpp"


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
    def sent(self) -> float:
        return self.input + self.cache_read + self.cache_write

    def plus(self, other: "Cost") -> "Cost":
        return Cost(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class PriceListing:
    """A model in a host's price list."""

    host: "types.Provider"
    model: "types.ModelInfo"
    lender: str = ""  # the maker, if the price is theirs

    def at(self, time: datetime.datetime, tier: str = STANDARD) -> "Tariff":
        standard = self.model.get_prices(time)
        if tier == STANDARD:
            return Tariff(self, time, tier, standard)
        context = {"processing": tier, "service_tier": tier, "speed": tier}
        variants = [
            variant
            for variant in ([] if self.lender else self.model.price_variants or [])
            if variant.when.items() <= context.items()
        ]
        if any(not v.constraint or v.constraint.active(time) for v in variants):
            return Tariff(self, time, tier, self.model.get_prices(time, context))
        # A tier's price is dated from the day that it was looked up. It is taken to hold earlier
        # too, for as long as the standard price was the same.
        starts = sorted(filter(None, (getattr(v.constraint, "start_date", None) for v in variants)))
        if starts and self.model.get_prices(noon(starts[0])) == standard:
            return Tariff(self, time, tier, self.model.get_prices(noon(starts[0]), context))
        return Tariff(self, time, STANDARD, standard)


@dataclass(frozen=True, eq=False)
class Tariff:
    listing: PriceListing
    time: datetime.datetime
    tier: str  # standard, if the one that was asked for has no price
    prices: "types.ModelPrice"

    def rate(self, kind: str, sent: int) -> float | None:
        """Dollars for a million tokens. The length of a request's input sets all of its rates."""
        from genai_prices.types import calc_unit_price

        price = vars(self.prices).get(f"{kind}_mtok")
        return None if price is None else float(calc_unit_price(price, 1, sent, 1))

    def rates(self, sent: int) -> Rates:
        def rate(kind: str, otherwise: float) -> float:
            found = self.rate(kind, sent)
            return otherwise if found is None else found / 1e6

        plain, output = rate("input", 0), rate("output", 0)
        write = rate("cache_write", plain)
        reasoning, hour = rate("output_reasoning", output), rate("cache_write_1h", write)
        return Rates(plain, rate("cache_read", plain), write, output, reasoning, hour)

    def plain_usd(self, sent: int, output: int = 0, input_limit: int | None = None) -> float:
        """Price a request of plain text, with nothing cached.

        A text over `input_limit` has the rates of the longest request that the model accepts.
        """
        length = min(sent, input_limit or sent)
        millions = sent * (self.rate("input", length) or 0)
        millions += output * (self.rate("output", length) or 0)
        return round(millions / 1e6, 12)

    def cost(self, usage: Usage) -> Cost:
        """genai-prices gives the sums for input and output, which are then split by kind."""
        import genai_prices

        if usage.passes:
            return functools.reduce(Cost.plus, map(self.cost, usage.passes))
        try:
            found = self.prices.calc_price(genai_prices.Usage(**_with_overlaps(usage.units())))
        except ValueError:
            if not usage.other:
                raise
            # The counts by modality contradict the totals, which are what a host bills by.
            return self.cost(replace(usage, other={}))
        sent, made, total = (
            float(found["input_price"]),
            float(found["output_price"]),
            float(found["total_price"]),
        )
        rates, hour = self.rates(usage.input), usage.cache_write_1h
        read = usage.cache_read * rates.cache_read
        written = (usage.cache_write - hour) * rates.cache_write + hour * rates.cache_write_1h
        thought = usage.reasoning * rates.reasoning
        fees = total - sent - made if usage.fee_usd is None else usage.fee_usd
        kinds = sent - read - written, read, written, made - thought, thought, fees
        return Cost(*(round(usd, 12) + 0.0 for usd in kinds))  # adding 0.0 mends a -0.0

    def unpriced(self, usage: Usage) -> list[str]:
        """What this usage holds that has no price of its own here."""
        lacking = list(usage.unpriced)
        if usage.cache_read and self.rate("cache_read", 0) is None:
            lacking.append("the discount on cache reads")
        if usage.cache_write_1h and self.rate("cache_write_1h", 0) is None:
            lacking.append("the surcharge for an hour's cache")
        if usage.output and self.rate("output", 0) is None:
            lacking.append("output")
        for unit, count in usage.other.items():
            if count and not unit.endswith("_tokens") and f"{unit}_kcount" not in vars(self.prices):
                lacking.append(f"the fee for {unit.replace('_', ' ')}")
        for modality in ("audio", "image"):
            kind = f"output_{modality}"
            if usage.other.get(f"{kind}_tokens") and self.rate(kind, 0) is None:
                lacking.append(f"{modality} output at a rate of its own")
        return lacking


def _with_overlaps(units: dict[str, int]) -> dict[str, int]:
    """genai-prices must be told that, unless the bill says so, no cached token is audio."""
    if not any(unit.startswith("input_") and unit != "input_tokens" for unit in units):
        return units
    modalities = ("audio", "image", "video")
    return {f"cache_{m}_{way}_tokens": 0 for m in modalities for way in ("read", "write")} | units


def noon(date: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(date, datetime.time(12), datetime.UTC)


@functools.lru_cache(1024)
def listing_of(name: str, provider: str | None) -> PriceListing | None:
    """With no provider, the maker that the name suggests. It is never another host's price."""
    from genai_prices.data_snapshot import get_snapshot

    if "us-gov." in name:  # GovCloud is dearer than the regions whose price genai-prices gives it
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


@functools.lru_cache(256)
def provider_at(address: str) -> str | None:
    """The id of the host at this address, which is only ever matched, and never called."""
    from genai_prices.data_snapshot import get_snapshot

    url = "https://" + re.sub(r"^\w+://", "", address.lower())
    if url.startswith("https://bedrock-"):
        return "aws"
    return next((p.id for p in get_snapshot().providers if re.match(p.api_pattern, url)), None)


@functools.lru_cache(256)
def provider_called(label: str) -> str | None:
    """The id of a host, from its name in LiteLLM's or OpenTelemetry's logs."""
    from genai_prices.data_snapshot import find_provider_by_id, get_snapshot

    if re.search(_SELF_HOSTED, label.lower()):
        return "self-hosted"  # which has no price list
    first = re.split(r"[._]", label.lower())[0]
    short = {"gcp": "google", "az": "azure", "x": "x-ai"}.get(first, first)
    providers = get_snapshot().providers
    found = find_provider_by_id(providers, short) or find_provider_by_id(providers, label)
    # Any server that speaks OpenAI's protocol is logged under its name.
    return found.id if found and found.id != "openai" else None
