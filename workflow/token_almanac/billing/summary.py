"""Add up where a log's tokens and dollars go. A summary's size doesn't grow with the log."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from token_almanac.billing.counting import RequestCount
from token_almanac.billing.prices.tariff import Cost
from token_almanac.billing.prices.usage import TOTAL_IS_HIGHER, TOTAL_IS_LOWER
from token_almanac.billing.prompts.calibration import Error
from token_almanac.core.request_parts import PARTS, Part

LARGEST = 5
MAX_ROWS_NAMED = 100


@dataclass
class Dollars:
    """A sum of dollars over requests, some of which may have no price."""

    usd: float = 0  # for the requests that have a price
    requests: int = 0
    unpriced: int = 0  # requests

    def count(self, usd: float | None) -> None:
        self.usd += usd or 0
        self.requests += 1
        self.unpriced += usd is None


@dataclass
class Spend(Dollars):
    """Input tokens. `usd` prices them uncached on the standard tier, and `paid` as billed."""

    tokens: int = 0
    paid: Dollars = field(default_factory=Dollars)  # for that input: as billed, where it was

    def add(self, tokens: int, usd: float | None, paid: float | None = None) -> None:
        self.tokens += tokens
        self.count(usd)
        self.paid.count(paid)


@dataclass
class ModelSpend(Spend):
    estimate: bool = False
    lower_bounds: int = 0  # requests with something uncounted
    upper_bounds: int = 0
    with_bill: int = 0  # requests that have both a bill and a count of ours
    billed: int = 0
    counted: int = 0  # our count of those requests
    cached: int = 0
    whole: Dollars = field(default_factory=Dollars)  # the bill, or without one, the input

    def add_request(self, count: RequestCount) -> None:
        self.add(count.tokens, count.input_usd, count.cost.all_input if count.cost else None)
        self.whole.count(count.cost.usd if count.cost else None)
        self.estimate |= count.estimate
        self.lower_bounds += bool(count.uncounted)
        self.upper_bounds += bool(count.ceiling)
        self.cached += count.cached
        if count.billed is not None and not count.parts["unsplit"]:
            self.with_bill += 1
            self.billed += count.billed
            self.counted += count.tokens


@dataclass
class CostComparison:
    """Our dollars beside another figure, over the requests that have both."""

    requests: int = 0
    usd: float = 0
    reasoning: float = 0  # of `usd`
    other: float = 0

    def add(self, cost: Cost | None, other: float | None) -> None:
        if cost and other is not None:
            self.requests += 1
            self.usd += cost.usd
            self.reasoning += cost.reasoning
            self.other += other


@dataclass
class Bill(Dollars):
    """The requests that have a usage. Tokens and dollars cover those that also have a price."""

    cost: Cost = field(default_factory=Cost)
    tokens: Counter[str] = field(default_factory=Counter)  # by the kinds of `cost`
    projected: bool = False
    no_price: Counter[str] = field(default_factory=Counter)  # each reason, and its requests
    by_tier: dict[str, Dollars] = field(default_factory=lambda: defaultdict(Dollars))
    today_usd: float = 0
    against_logged: CostComparison = field(default_factory=CostComparison)

    def add(self, count: RequestCount) -> None:
        usage, cost = count.usage, count.cost
        self.count(count.usd)
        self.projected |= count.projected
        self.by_tier[count.tier].count(count.usd)
        if not (usage and cost):
            self.no_price.update(count.unpriced)
            return
        self.cost = self.cost.plus(cost)
        self.against_logged.add(cost, count.logged_usd)
        self.tokens["input"] += usage.input - usage.cache_read - usage.cache_write
        self.tokens["cache_read"] += usage.cache_read
        self.tokens["cache_write"] += usage.cache_write
        self.tokens["output"] += usage.output - usage.reasoning
        self.tokens["reasoning"] += usage.reasoning
        self.today_usd += cost.usd if count.today_usd is None else count.today_usd


@dataclass
class ToolSpend(Spend):
    parts: Counter[Part] = field(default_factory=Counter)


@dataclass
class Differences:
    """The requests in which our figure and the log's own differ. The first few are kept."""

    requests: int = 0
    first: list[RequestCount] = field(default_factory=list)

    def add(self, count: RequestCount) -> None:
        self.requests += 1
        if len(self.first) < MAX_ROWS_NAMED:
            self.first.append(count)


class LogSummary:
    """The sums over some requests. Failed requests are in `failed`, and in nothing else."""

    def __init__(self, counts: Iterable[RequestCount] = ()) -> None:
        self.total = ModelSpend()
        self.failed = 0
        self.bill = Bill()
        self.beyond = Spend()  # input that was billed, and that we couldn't count
        self.unbilled = Dollars()  # the input of the requests that have no bill
        self.worst = Dollars()  # and their `worst_usd`
        self.against_logged = CostComparison()
        self.against_stated = CostComparison()
        self.cost_differs = Differences()
        self.total_differs = Differences()
        self.assumed_hosts: Counter[str] = Counter()
        self.own_priced = 0  # requests at the user's own prices
        self.price_caveats: dict[str, str] = {}  # by model
        self.cache_lifetimes: set[int] = set()
        self.timed = 0  # requests
        self.by_part: dict[Part, Spend] = {part: Spend() for part in PARTS}
        self.by_model: dict[str, ModelSpend] = defaultdict(ModelSpend)
        self.by_tool: dict[str, ToolSpend] = defaultdict(ToolSpend)
        self.called: set[str] = set()
        self.savings: dict[str, Spend] = defaultdict(Spend)
        self.formats: Counter[str] = Counter()
        self.uncounted: Counter[str] = Counter()  # each cause, and its requests
        self.ceiling: Counter[str] = Counter()
        self.unpriced: Counter[str] = Counter()
        self.remarks: Counter[str] = Counter()
        self.extrapolated: Counter[str] = Counter()
        self.errors: dict[tuple[str, str], Error] = {}  # by family and kind of request
        self._largest: list[tuple[float, int, int, RequestCount]] = []
        for count in counts:
            self.add(count)

    @property
    def largest(self) -> list[RequestCount]:
        """The most expensive requests. Those with no price go last, by tokens."""
        return [count for *_, count in sorted(self._largest, reverse=True)]

    def add(self, count: RequestCount) -> None:
        if count.failed:
            self.failed += 1
            return
        if count.usage:
            self.bill.add(count)
        else:
            self.unbilled.count(count.cost.all_input if count.cost else None)
            self.worst.count(count.worst_usd)
        self.against_logged.add(count.cost, count.logged_usd)
        self.against_stated.add(count.cost, count.stated_usd)
        self.total.add_request(count)
        self.by_model[count.model].add_request(count)
        self._add_parts(count)
        self._add_savings(count)
        self._add_caveats(count)
        self.own_priced += count.own_price
        if count.price_caveat:
            self.price_caveats[count.model] = count.price_caveat
        usd = count.cost.usd if count.cost else 0
        heapq.heappush(self._largest, (usd, count.tokens, -self.total.requests, count))
        if len(self._largest) > LARGEST:
            heapq.heappop(self._largest)

    def _add_parts(self, count: RequestCount) -> None:
        """Spread a request's dollars for input evenly over its tokens, by part and by tool."""
        paid = count.cost.all_input if count.cost else None
        beyond = 0
        if count.usage and (count.uncounted or count.usage.passes or count.projected):
            beyond = max(count.usage.input - count.tokens, 0)

        def share(tokens: int) -> tuple[float | None, float | None]:
            uncached = count.input_usd and count.input_usd * tokens / (count.tokens or 1)
            return uncached, paid and paid * tokens / (count.tokens + beyond or 1)

        if beyond:
            self.beyond.add(beyond, None, share(beyond)[1])
        for part, tokens in count.parts.items():
            if tokens:
                self.by_part[part].add(tokens, *share(tokens))
        tools: Counter[str] = Counter()
        for (tool, part), tokens in count.by_tool.items():
            self.by_tool[tool].parts[part] += tokens
            tools[tool] += tokens
        for tool, tokens in tools.items():
            self.by_tool[tool].add(tokens, *share(tokens))
        self.called |= count.called

    def _add_savings(self, count: RequestCount) -> None:
        for name, saving in (count.savings or {}).items():
            self.savings[name].add(*saving)
        if count.snapshot_saving:
            self.savings["snapshot"].add(*count.snapshot_saving)
        if count.cache_lifetime:
            self.cache_lifetimes.add(count.cache_lifetime)
        self.formats.update(count.formats)

    def _add_caveats(self, count: RequestCount) -> None:
        self.timed += bool(count.time)
        self.uncounted.update(count.uncounted)
        self.ceiling.update(count.ceiling)
        self.remarks.update(count.remarks)
        self.extrapolated.update(count.extrapolated)
        if count.cost:  # without one, the reason is in `bill.no_price`
            self.unpriced.update(count.unpriced)
        if count.assumed_host:
            self.assumed_hosts[f"{count.model:.64} at {count.assumed_host}'s prices"] += 1
        if count.expected_error:
            self.errors[count.family, count.kind] = count.expected_error
        if count.stated_usd and count.usd is not None and not count.agrees_with_stated:
            self.cost_differs.add(count)
        if TOTAL_IS_HIGHER in count.unpriced or TOTAL_IS_LOWER in count.unpriced:
            self.total_differs.add(count)
