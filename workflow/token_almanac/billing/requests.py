"""Counting a request or a log: what the command, the API and the study all call."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from token_almanac.billing.bills import Bills
from token_almanac.billing.caching import Cache
from token_almanac.billing.counting import Priced, RequestCount
from token_almanac.billing.logs.logged import Logged, Problem, problem_at
from token_almanac.billing.logs.read import entries, read_log
from token_almanac.billing.model import Models
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads

AS_LOGGED = ""  # in place of a model's name: each request's own
Log = Callable[[], Iterable[Logged | Problem]]  # called twice for savings, and for some moves


class RequestOutcome(NamedTuple):
    target: str | None  # the model that was asked for; None for a line that couldn't be read
    result: RequestCount | Problem


def _from_python(value: object) -> Any:
    def dumped(part: object) -> object:
        """An SDK's message object, which programs append to a history as it is."""
        if hasattr(part, "model_dump"):
            return part.model_dump(mode="json", exclude_none=True)
        raise TypeError(f"it holds a {type(part).__name__}")

    try:
        text = json.dumps(value, default=dumped)
    except (TypeError, ValueError, RecursionError) as error:
        raise UserError(f"the request is not a JSON value: {error}") from None
    return loads(text, "the request")


def log_of(source: str | Path | Iterable[object], encoding: str = "utf-8") -> Log:
    """A file, or requests that are already Python values."""

    def values(requests: Iterable[object]) -> Iterator[tuple[int, Any]]:
        for line, value in enumerate(requests, start=1):
            try:
                yield line, _from_python(value)
            except UserError as error:
                yield line, problem_at("the requests", line, error)

    def read() -> Iterator[Logged | Problem]:
        if isinstance(source, str | Path):
            with open(source, "rb") as stream:
                yield from read_log(stream, str(source), encoding)
        else:
            yield from entries(values(source), "the requests")

    return read


class _Counter:
    """Holds what a first reading of the log found, where one is needed."""

    def __init__(self, log: Log, models: Models, targets: Sequence[str], savings: bool) -> None:
        self.bills = Bills(models)
        self._targets = targets
        self._named = [target for target in targets if target]
        for target in self._named:
            self.bills.check(target, log())
        self._savings = None
        if savings:
            from token_almanac.billing.savings import Savings

            self._savings = Savings()
        self._caches: dict[str, Cache] = {}

    def survey(self, log: Log) -> None:
        wanted = [t for t in self._targets if self._savings or (t and self.bills.bills_writes(t))]
        self._caches = {target: Cache() for target in wanted}
        models = self.bills.models
        for place, logged in enumerate(log() if wanted else ()):
            if isinstance(logged, Problem):
                continue
            if self._savings:
                self._savings.meet(logged)
            for target, cache in self._caches.items() if self._savings or logged.usage else ():
                with suppress(UserError):  # it is reported when the request is counted
                    name = self.bills.name_of(logged)
                    cache.meet(logged, place, models.get(target) if target else models.logged(name))

    def _moved(self, logged: Logged, place: int, target: str, own: Priced | None) -> Priced:
        later, cache = None, self._caches.get(target)
        if cache and logged.usage and logged.conversation:
            with suppress(UserError):  # it has no tokenizer
                model = self.bills.models.get(target)
                if logged.model not in cache.in_use:
                    later = 0
                elif model.layout.cache_minimum:
                    later = cache.reuse(logged, place, model).later
        found = self.bills.on(logged, target, len(self._named) == 1, own, later)
        if own and own.count.cost:
            return replace(found, count=replace(found.count, logged_usd=own.count.cost.usd))
        return found

    def outcomes(
        self, logged: Logged, place: int
    ) -> Iterator[tuple[str, RequestCount | UserError]]:
        own = refusal = None
        if logged.usage or AS_LOGGED in self._targets:
            try:
                own = self.bills.own(logged)
            except UserError as error:
                refusal = error
        for target in self._targets:
            try:
                priced = self._moved(logged, place, target, own) if target else own
                if not priced:
                    yield target, refusal or UserError()
                elif self._savings:
                    cache, model = self._caches[target], priced.model
                    is_counted = model and not priced.count.parts["unsplit"] and not logged.failed
                    reuse = cache.reuse(logged, place, model) if model and is_counted else None
                    yield target, self._savings.add(priced, logged, reuse)
                else:
                    yield target, priced.count
            except UserError as error:
                yield target, error


def count_log(
    log: Log, models: Models, targets: Sequence[str] = (AS_LOGGED,), savings: bool = False
) -> Iterator[RequestOutcome]:
    """Each request on each target, in the log's order. One request is in memory at a time."""
    counter = _Counter(log, models, targets, savings)
    counter.survey(log)
    for place, logged in enumerate(log()):
        if isinstance(logged, Problem):
            yield RequestOutcome(None, logged)
            continue
        for target, found in counter.outcomes(logged, place):
            if isinstance(found, UserError):
                yield RequestOutcome(target, problem_at(logged.file, logged.line, found))
            else:
                yield RequestOutcome(target, found)


def count_request(
    request: object, model: str | None, config: Config, nearest: bool = False
) -> RequestCount:
    """A body, a log's line as a dict, or the file at a `Path`. By default, on its own model."""
    if isinstance(request, Path):
        name, found = str(request), log_of(request)()
    else:
        name, found = "the request", entries(iter([(1, _from_python(request))]), "the request")
    logged, *more = itertools.islice(found, 2)
    if isinstance(logged, Problem):
        raise UserError(logged.message.removeprefix("the request, line 1: "))
    if more:
        raise UserError(f"{name} holds several requests. Use count_requests.")
    counter = _Counter(
        lambda: [logged], Models(config, nearest), [model or AS_LOGGED], savings=False
    )
    ((_, result),) = counter.outcomes(logged, 0)
    if isinstance(result, UserError):
        raise result
    return result


def count_requests(
    source: str | Path | Iterable[object],
    model: str | None,
    config: Config,
    savings: bool = False,
    encoding: str = "utf-8",
) -> Iterator[RequestCount]:
    if isinstance(source, dict):
        raise UserError("this takes a file or a list of requests. For one, use count_request.")
    if (savings or model) and not isinstance(source, str | Path):
        source = list(source)  # it may be read twice
    log, first, bad = log_of(source, encoding), "", 0
    for _, result in count_log(log, Models(config), [model or AS_LOGGED], savings):
        if isinstance(result, Problem):
            first, bad = first or result.message, bad + 1
        else:
            yield result
    if bad:
        raise UserError(f"{first} {bad - 1:,} more couldn't be counted." if bad > 1 else first)
