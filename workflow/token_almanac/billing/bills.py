"""A logged request with its whole cost: on its own model, or moved to another."""

import datetime
import functools
import itertools
from collections.abc import Iterable
from dataclasses import replace

from token_almanac.billing import repricing
from token_almanac.billing.counting import Priced, RequestCount, count, unsplit
from token_almanac.billing.logs.logged import Logged, Problem
from token_almanac.billing.model import Models, RequestModel
from token_almanac.billing.prices.hosts import find_listing
from token_almanac.billing.prices.tariff import STANDARD, Cost, PriceListing, Tariff, noon
from token_almanac.billing.prices.usage import Usage
from token_almanac.core.errors import UserError

_LOOK_AHEAD = 1000  # requests, before a target that we don't know is called a mistake
_TIERS = {
    "batch": "batch",
    "flex": "flex",
    "priority": "priority",
    "fast": "fast",
    "ultrafast": "fast",
}


class Bills:
    def __init__(self, models: Models) -> None:
        self.models = models
        self._today = noon(models.config.prices_date)
        self._listing = functools.lru_cache(1024)(functools.partial(find_listing, models.config))

    def name_of(self, logged: Logged) -> str:
        return self.models.name_of(logged.model, logged.answered)

    def _is_tokenizer(self, target: str) -> bool:
        """As opposed to a model. A folder's or a repository's name is no name in a price list."""
        if self.models.info(target):
            return False
        try:
            return bool(self.models.get(target))
        except UserError:
            return False

    def _listing_of(self, target: str) -> PriceListing | None:
        return None if self._is_tokenizer(target) else self._listing(target)

    def check(self, target: str, log: Iterable[Logged | Problem]) -> None:
        """A bill can move to a model with only a price, or to the one that it was billed by."""
        if self._listing_of(target):
            return
        try:
            self.models.get(target)
        except UserError:
            first = (
                each for each in itertools.islice(log, _LOOK_AHEAD) if isinstance(each, Logged)
            )
            if not any(each.usage and target in (each.model, each.answered) for each in first):
                raise

    def bills_writes(self, target: str) -> bool:
        listing = self._listing_of(target)
        return bool(listing and listing.at(self._today).rate("cache_write", 0) is not None)

    def _counted(
        self, logged: Logged, name: str, given: bool, as_logged: bool
    ) -> tuple[RequestCount, RequestModel | None]:
        model = None
        try:
            model = self.models.get(name) if given else self.models.logged(name)
            return count(logged, model, as_logged), model
        except UserError as error:
            if not (logged.failed or (logged.usage and name)):
                raise
            return unsplit(logged, name, logged.why_no_body or str(error)), model

    def own(self, logged: Logged) -> Priced:
        """At the prices of the request's own time."""
        found, model = self._counted(logged, self.name_of(logged), given=False, as_logged=True)
        listing = self._listing(logged.model, logged.answered, logged.host)
        return self._as_billed(logged, found, model, listing)

    def _as_billed(
        self,
        logged: Logged,
        found: RequestCount,
        model: RequestModel | None,
        listing: PriceListing | None,
    ) -> Priced:
        tariff = listing.at(logged.time or self._today, logged.tier) if listing else None
        found = self._priced(logged, found, logged.usage, tariff)
        today = None
        if tariff and logged.usage and logged.time:
            now = tariff.listing.at(self._now(logged), logged.tier)
            today = now.cost(logged.usage).usd if vars(now.prices) != vars(tariff.prices) else None
        if today is not None or logged.stated_usd:
            found = replace(found, today_usd=today, stated_usd=logged.stated_usd)
        return Priced(found, model, tariff)

    def _now(self, logged: Logged) -> datetime.datetime:
        """The config's date, at the request's time of day, which some prices turn on."""
        return datetime.datetime.combine(self._today, (logged.time or self._today).timetz())

    def on(
        self, logged: Logged, target: str, alone: bool, own: Priced | None, later: int | None
    ) -> Priced:
        """Where a request names no model, as Gemini's don't, a target that is `alone` is its own.
        `later` is the opening that the target's cache would keep for a later request, if known."""
        name = self.name_of(logged)
        names = filter(None, (name, logged.model, logged.answered))
        is_own = any(self.models.same(each, target) for each in names) if name else alone
        found, model = self._counted(logged, target, given=True, as_logged=is_own)
        listing = self._listing_of(target)
        if is_own:
            was = self._listing(logged.model or target, logged.answered, logged.host)
            is_as_named = target in (logged.model, logged.answered) or not name
            if is_as_named or (was and listing and was.model is listing.model):
                return self._as_billed(logged, found, model, was)
        # A move is a decision about the future, so it is at the prices of the config's date.
        tariff = listing.at(self._now(logged), logged.tier) if listing else None
        usage = logged.usage
        if usage and not is_own:
            own = own or Priced(unsplit(logged, name, ""), None, None)
            found, usage = repricing.move(logged, usage, own, Priced(found, model, tariff), later)
        return Priced(self._priced(logged, found, usage, tariff), model, tariff)

    def _priced_as(self, name: str, listing: PriceListing) -> tuple[str, ...]:
        """Where the name alone wouldn't lead a reader to the price that was used."""
        usual = self._listing(name) if self.models.info(name) else None
        if name == listing.model.id and not usual:
            return ()
        if usual and usual.model is listing.model:
            return ()
        return (f"{name:.80} is priced as {listing.host.name}'s {listing.model.id}",)

    def _priced(
        self, logged: Logged, found: RequestCount, usage: Usage | None, tariff: Tariff | None
    ) -> RequestCount:
        remarks, input_usd = (*logged.remarks, *found.remarks), found.input_usd
        cost, worst, unpriced = None, None, []
        if logged.failed:
            cost, worst, input_usd, remarks = Cost(), 0.0, 0.0, ()
        elif tariff:
            cost = tariff.cost(usage) if usage else Cost(tariff.plain_usd(found.tokens))
            unpriced = tariff.unpriced(usage) if usage else []
            if tariff.tier != logged.tier:
                unpriced.append(f"the {logged.tier} tier, for which the standard price stands in")
            if logged.max_output:
                worst = tariff.plain_usd(found.tokens, logged.max_output)
            if found.parts["unsplit"]:
                input_usd = tariff.listing.at(self._today).plain_usd(found.tokens)
            remarks += self._priced_as(found.model, tariff.listing)
        return replace(
            found,
            input_usd=input_usd,
            usage=usage,
            cost=cost,
            worst_usd=worst,
            tier=_TIERS.get(logged.tier, STANDARD),
            time=logged.time,
            failed=logged.failed,
            unpriced=tuple(dict.fromkeys(unpriced)),
            remarks=remarks,
        )
