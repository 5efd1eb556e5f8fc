"""Count and price a request or a log. The command, the API and the study all start here."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from token_almanac.billing.bills import Bills
from token_almanac.billing.caching import CacheUse, LoggedReads, SharedPrefixes
from token_almanac.billing.counting import Priced, RequestCount
from token_almanac.billing.logs.logged import Logged, Problem, problem_at
from token_almanac.billing.logs.read import Log, file_source, list_source
from token_almanac.billing.model import Models
from token_almanac.billing.prices.cache_rules import cache_rule
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError

AS_LOGGED = ""  # in place of a target's name: each request's own model
Calls = Iterable[Logged | Problem]  # a Log or a list, since it is iterated over more than once


class RequestOutcome(NamedTuple):
    target: str | None  # the model that was asked for; None for a line that couldn't be read
    result: RequestCount | Problem


def count_log(
    log: Calls, models: Models, targets: Sequence[str] = (AS_LOGGED,), savings: bool = False
) -> Iterator[RequestOutcome]:
    """Yield each request on each target, in the log's order, holding one request at a time."""
    pricer = _LogPricer(log, models, targets, savings)
    for position, logged in enumerate(log):
        if isinstance(logged, Problem):
            yield RequestOutcome(None, logged)
            continue
        for target, result in pricer.results(logged, position):
            if isinstance(result, UserError):
                yield RequestOutcome(target, problem_at(logged.file, logged.line, result))
            else:
                yield RequestOutcome(target, result)


def count_request(
    request: object, model: str | None, config: Config, nearest: bool = False
) -> RequestCount:
    """Count a body, a log's line as a dict, or the file at a `Path`. See docs/api.md."""
    with ExitStack() as stack:
        if isinstance(request, Path):
            request.stat()  # a missing file is an OSError
            source = file_source(request, str(request), "utf-8", stack)
        else:
            source = list_source([request], "the request")
        logged, *more = itertools.islice(Log([source]), 2)
    if isinstance(logged, Problem):
        raise UserError(logged.message.removeprefix("the request, line 1: "))
    if more:
        raise UserError(f"{source.name} holds several requests. Use count_requests.")
    pricer = _LogPricer([logged], Models(config, nearest), [model or AS_LOGGED], savings=False)
    ((_, result),) = pricer.results(logged, 0)
    if isinstance(result, UserError):
        raise result
    return result


def count_requests(
    requests: str | Path | Iterable[object],
    model: str | None,
    config: Config,
    savings: bool = False,
    encoding: str = "utf-8",
) -> Iterator[RequestCount]:
    """Count each request of a file or an iterable. Bad ones raise UserError after the rest."""
    if isinstance(requests, dict):
        raise UserError("this takes a file or a list of requests. For one, use count_request.")
    first_problem, problems = "", 0
    with ExitStack() as stack:
        if isinstance(requests, str | Path):
            Path(requests).stat()  # a missing file is an OSError
            source = file_source(Path(requests), str(requests), encoding, stack)
        else:
            source = list_source(requests, "the requests")
        for _, result in count_log(Log([source]), Models(config), [model or AS_LOGGED], savings):
            if isinstance(result, Problem):
                first_problem, problems = first_problem or result.message, problems + 1
            else:
                yield result
    if problems:
        more = f" {problems - 1:,} more couldn't be counted." if problems > 1 else ""
        raise UserError(first_problem + more)


class _LogPricer:
    """Prices a log's requests. For savings and for repricing, it first surveys the whole log."""

    def __init__(self, log: Calls, models: Models, targets: Sequence[str], savings: bool) -> None:
        self._bills = Bills(models)
        self._targets = targets
        self._other_models = [target for target in targets if target != AS_LOGGED]
        for target in self._other_models:
            self._bills.check(target, log)
        self._savings = None
        if savings:
            from token_almanac.billing.savings import Savings  # which loads every format

            self._savings = Savings()
        self._prefixes = {target: SharedPrefixes() for target in targets if savings}
        self._cache_uses: dict[str, dict[int, CacheUse]] = {}
        if savings or self._other_models:
            self._survey(log)

    def results(
        self, logged: Logged, position: int
    ) -> Iterator[tuple[str, RequestCount | UserError]]:
        own, refusal = None, UserError()
        if logged.usage or AS_LOGGED in self._targets:
            try:
                own = self._bills.as_logged(logged)
            except UserError as error:
                refusal = error
        for target in self._targets:
            try:
                priced = self._on_target(logged, position, target, own) if target else own
                if priced and self._savings:
                    yield target, self._savings.of(priced, logged, position, self._prefixes[target])
                else:
                    yield target, priced.count if priced else refusal
            except UserError as error:
                yield target, error

    def _survey(self, log: Calls) -> None:
        models, reads = self._bills.models, LoggedReads()
        for position, logged in enumerate(log):
            if isinstance(logged, Problem):
                continue
            if self._other_models:
                reads.add(logged, position)
            if self._savings:
                self._savings.note_calls(logged)
            for target, prefixes in self._prefixes.items():
                with suppress(UserError):  # it is reported when the request is counted
                    name = self._bills.name_of(logged)
                    model = models.get(target) if target else models.logged(name)
                    prefixes.add(logged, position, model)
        for target in self._other_models:
            listing = self._bills.listing_of(target)
            self._cache_uses[target] = reads.replay(cache_rule(listing.model.id if listing else ""))

    def _on_target(self, logged: Logged, position: int, target: str, own: Priced | None) -> Priced:
        cache = self._cache_uses[target].get(position, CacheUse())
        priced = self._bills.on_target(logged, target, len(self._other_models) == 1, own, cache)
        if own and own.count.cost:
            return replace(priced, count=replace(priced.count, logged_usd=own.count.cost.usd))
        return priced
