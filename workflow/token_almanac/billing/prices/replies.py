"""Price one chat reply from its raw `usage` object, as `almanac request` prices a logged one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage, read_usage, stated_cost


class ReplyCost(NamedTuple):
    usage: Usage | None  # None if the reply has no count of input tokens
    listed_usd: float | None  # by the price list. None without a usage or a price
    stated_usd: float | None  # what the reply itself says that it cost, as OpenRouter's do

    @property
    def usd(self) -> float | None:
        """Return the higher of the two costs, which is the safe one for a spending limit."""
        known = [usd for usd in (self.listed_usd, self.stated_usd) if usd is not None]
        return max(known, default=None)


def price_reply(reported: Mapping[str, Any], model: str, tariff: Tariff | None) -> ReplyCost:
    """Price a reply's `usage` object. `hosts.tariff_of` finds the tariff by the model's name.

    Raises UserError if a count is not a whole number.
    """
    usage = read_usage(reported, model)
    listed_usd = tariff.cost(usage).usd if tariff and usage else None
    return ReplyCost(usage, listed_usd, stated_cost(reported))
