"""A model's name, and what a log says of its host, to the price list that its bill is from."""

import datetime

from token_almanac.billing.prices.tariff import STANDARD, PriceListing, Tariff, listing_of, noon
from token_almanac.config.schema import Config
from token_almanac.tokenization.models import find_model

MAX_NAME = 500


def _by_name(name: str, config: Config, host: str | None) -> PriceListing | None:
    if not name or len(name) > MAX_NAME:
        return None
    info = find_model(name, config)
    spellings = [name, name.partition("/")[2], name.rpartition("/")[2]]
    if info and not info.provider and not host:  # fine-tuned, or open and hosted by many
        return None
    if info and info.provider:
        own = info.priced_as or info.name
        spellings = [own] if host in (None, info.provider) else [*spellings, own]
        host = host or info.provider
    elif not host:
        # A model too new or too rare for our own list. A prefix is its host, or else unknown.
        prefix, _, rest = name.partition("/")
        host, spellings = (prefix, [rest]) if rest else (None, [name])
    if name.startswith("ft:") or ".ft-" in name:
        spellings = [name]
    listings = (listing_of(spelling, host) for spelling in spellings if spelling)
    return next(filter(None, listings), None)


def find_listing(
    config: Config, asked: str, answered: str = "", host: str | None = None
) -> PriceListing | None:
    """The price is that of the model that answered, on the host that the request went to."""
    entry = config.models.get(asked)
    if entry and (entry.provider or entry.model):
        found = _by_name(asked, config, entry.provider or host)
    else:
        found = _by_name(asked, config, host)
        # A reply doesn't say who served it. On Bedrock it also drops the region, which has a price.
        host = host or (found.host.id if found else None)
        if not (found and host == "aws") and not _is_ours_without_a_price(asked, config, found):
            found = _by_name(answered, config, host) or found
    return found if found and found.at(noon(config.prices_date)).rate("input", 0) else None


def _is_ours_without_a_price(asked: str, config: Config, found: PriceListing | None) -> bool:
    """Such as a model on a host that has no list. The reply's name would lead to the maker's."""
    info = None if found else find_model(asked[:MAX_NAME], config)
    return info is not None and ("/" in asked or info.provider == "aws")


def tariff_of(
    name: str, config: Config, tier: str = STANDARD, time: datetime.datetime | None = None
) -> Tariff | None:
    """By the name alone, and by default at the config's `prices_date`. None without a price."""
    listing = find_listing(config, name)
    return listing.at(time or noon(config.prices_date), tier) if listing else None
