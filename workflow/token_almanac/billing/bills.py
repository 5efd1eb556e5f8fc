"""Price one logged request: on its own model, or as it would be on another."""

import datetime
import functools
import itertools
from collections.abc import Iterable
from dataclasses import replace

from token_almanac.billing.caching import CacheUse
from token_almanac.billing.counting import Priced, RequestCount, count, unsplit
from token_almanac.billing.logs.logged import Logged, Problem
from token_almanac.billing.model import Models, RequestModel
from token_almanac.billing.prices.cache_rules import PRICED_LIFETIMES, cache_rule
from token_almanac.billing.prices.hosts import NO_HOST, Host, find_listing, is_host_assumed
from token_almanac.billing.prices.tariff import (
    LENGTH_UNKNOWN,
    STANDARD,
    Cost,
    PriceListing,
    Tariff,
    noon,
)
from token_almanac.billing.prices.usage import Usage
from token_almanac.billing.repricing import reprice
from token_almanac.core.errors import UserError

_LOOK_AHEAD = 1000  # requests that are searched for an unknown `-m`, before it is called a mistake
# The tiers that the JSON reports. Any other is reported as standard.
_TIERS = {tier: tier for tier in ("batch", "flex", "priority", "fast")} | {"ultrafast": "fast"}


class Bills:
    """Prices requests. A *target* is a model that the user asked to reprice them on."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._today = noon(models.config.prices_date)
        self._listing = functools.lru_cache(1024)(functools.partial(find_listing, models.config))
        self._caveat = functools.lru_cache(1024)(
            functools.partial(PriceListing.caveat, date=models.config.prices_date)
        )

    def name_of(self, logged: Logged) -> str:
        return self.models.name_of(logged.model, logged.answered)

    def listing_of(self, target: str) -> PriceListing | None:
        return None if self._is_tokenizer(target) else self._listing(target)

    def check(self, target: str, log: Iterable[Logged | Problem]) -> None:
        """Refuse a target that has no price and no tokenizer, unless the log was billed on it."""
        if self.listing_of(target):
            return
        try:
            self.models.get(target)
        except UserError:
            start = (
                each for each in itertools.islice(log, _LOOK_AHEAD) if isinstance(each, Logged)
            )
            if not any(each.usage and target in (each.model, each.answered) for each in start):
                raise

    def as_logged(self, logged: Logged) -> Priced:
        """Price a request on its own model and host, at the prices of its own time."""
        counted, model = self._count(logged, self.name_of(logged), is_target=False, is_own=True)
        listing = self._listing(logged.model, logged.answered, logged.host)
        return self._as_billed(logged, counted, model, listing)

    def on_target(
        self, logged: Logged, target: str, is_only_target: bool, own: Priced | None, cache: CacheUse
    ) -> Priced:
        """Price a request on a target, given how it was priced on its `own` model.

        If the request names no model, as Gemini's don't, the only target is taken to be its own.
        """
        name = self.name_of(logged)
        names = filter(None, (name, logged.model, logged.answered))
        is_own = any(self.models.same(each, target) for each in names) if name else is_only_target
        counted, model = self._count(logged, target, is_target=True, is_own=is_own)
        listing = self.listing_of(target)
        if is_own:
            billed_by = self._listing(logged.model or target, logged.answered, logged.host)
            is_as_named = target in (logged.model, logged.answered) or not name
            if is_as_named or (billed_by and listing and billed_by.model is listing.model):
                return self._as_billed(logged, counted, model, billed_by)
        # Changing models is a decision about the future, so it is at the config's date.
        tariff = listing.at(self._same_time_today(logged), logged.tier) if listing else None
        usage = logged.usage
        if usage and not is_own:
            own = own or Priced(unsplit(logged, name, ""), None, None)
            counted, usage = reprice(logged, usage, own, Priced(counted, model, tariff), cache)
        return Priced(self._with_cost(logged, counted, usage, tariff, NO_HOST), model, tariff)

    def _is_tokenizer(self, target: str) -> bool:
        """Tell a tokenizer from a model, so that a folder's name is not sought in a price list."""
        if self.models.info(target):
            return False
        try:
            return bool(self.models.get(target))
        except UserError:
            return False

    def _count(
        self, logged: Logged, name: str, is_target: bool, is_own: bool
    ) -> tuple[RequestCount, RequestModel | None]:
        """Count a request's input. If that fails and it has a bill, take the billed input."""
        model = None
        try:
            model = self.models.get(name) if is_target else self.models.logged(name)
            return count(logged, model, is_own), model
        except UserError as error:
            if not (logged.failed or (logged.usage and name)):
                raise
            return unsplit(logged, name, logged.why_no_body or str(error)), model

    def _as_billed(
        self,
        logged: Logged,
        counted: RequestCount,
        model: RequestModel | None,
        listing: PriceListing | None,
    ) -> Priced:
        tariff = listing.at(logged.time or self._today, logged.tier) if listing else None
        today_usd = None
        if tariff and logged.usage and logged.time:
            today = tariff.listing.at(self._same_time_today(logged), logged.tier)
            if today.prices != tariff.prices:
                today_usd = today.cost(logged.usage).usd
        if today_usd is not None or logged.stated_usd:
            counted = replace(counted, today_usd=today_usd, stated_usd=logged.stated_usd)
        priced = self._with_cost(logged, counted, logged.usage, tariff, logged.host)
        if LENGTH_UNKNOWN in priced.unpriced and priced.agrees_with_stated:
            # The tool that summed the requests saw each one's length, and its cost is ours.
            rest = tuple(reason for reason in priced.unpriced if reason != LENGTH_UNKNOWN)
            priced = replace(priced, unpriced=rest)
        return Priced(priced, model, tariff)

    def _same_time_today(self, logged: Logged) -> datetime.datetime:
        """Return the config's date at the request's time of day, which some prices depend on."""
        return datetime.datetime.combine(self._today, (logged.time or self._today).timetz())

    def _with_cost(
        self,
        logged: Logged,
        counted: RequestCount,
        usage: Usage | None,
        tariff: Tariff | None,
        host: Host,
    ) -> RequestCount:
        remarks, input_usd = (*logged.remarks, *counted.remarks), counted.input_usd
        cost, worst_usd, unpriced, assumed_host = None, None, [], ""
        if logged.failed:
            cost, worst_usd, input_usd, remarks = Cost(), 0.0, 0.0, ()
        elif tariff:
            listing = tariff.listing
            cost = tariff.cost(usage) if usage else Cost(tariff.plain_usd(counted.tokens))
            unpriced = [*(tariff.unpriced(usage) if usage else ()), *listing.unpriced]
            if tariff.tier != logged.tier:
                unpriced.append(f"the {logged.tier} tier, for which the standard price is used")
            if logged.max_output:
                worst_usd = _worst_usd(logged, counted.tokens, tariff)
            if not usage and logged.cache_ttl not in PRICED_LIFETIMES:
                unpriced.append(f"the surcharge for a cache that lasts {logged.cache_ttl}")
            if counted.parts["unsplit"] or not self._is_usual_host(counted.model, listing):
                input_usd = listing.at(self._today).plain_usd(counted.tokens)
            if is_host_assumed(counted.model, host, listing):
                assumed_host = listing.host.name
            remarks += self._priced_as(counted.model, listing)
        else:
            input_usd = None if host.label else input_usd
            where = f" on {host.label:.60}" if host.label else ""
            unpriced = [f"{counted.model:.80}{where}, which has no known price"] if usage else []
        return replace(
            counted,
            input_usd=input_usd,
            usage=usage,
            cost=cost,
            worst_usd=worst_usd,
            tier=_TIERS.get(logged.tier, STANDARD),
            time=logged.time,
            failed=logged.failed,
            unpriced=tuple(dict.fromkeys(unpriced)),
            remarks=remarks,
            assumed_host=assumed_host,
            own_price=bool(tariff and tariff.listing.is_own),
            price_caveat=self._caveat(tariff.listing) if tariff else "",
        )

    def _is_usual_host(self, name: str, listing: PriceListing) -> bool:
        """Tell whether a listing is from the price list that the model's name alone leads to."""
        usual = self._listing(name)
        is_adjusted = listing.frozen_on or listing.multiplier != 1
        return bool(usual and usual.host.id == listing.host.id and not is_adjusted)

    def _priced_as(self, name: str, listing: PriceListing) -> tuple[str, ...]:
        """Name the price that was used, if a reader couldn't tell from the model's name."""
        if listing.is_own:
            return ()
        usual = self._listing(name) if self.models.info(name) else None
        if (usual.model is listing.model) if usual else (name == listing.model.id):
            return ()
        return (f"{name:.80} is priced as {listing.host.name}'s {listing.model.id}",)


def _worst_usd(logged: Logged, tokens: int, tariff: Tariff) -> float:
    """Price the most output allowed, and a cache miss: all input is written if any may be."""
    rule = cache_rule(tariff.listing.model.id)
    may_write = logged.cache_ttl != "off" and (rule.is_automatic or logged.cache_ttl)
    usd = tariff.plain_usd(tokens, logged.max_output or 0)
    if may_write and tariff.has_rate("cache_write") and rule.cacheable(tokens):
        rates = tariff.rates(tokens)
        write_rate = rates.cache_write_1h if logged.uses_long_cache else rates.cache_write
        usd += tokens * max(write_rate - rates.input, 0)
    return round(usd, 12)
