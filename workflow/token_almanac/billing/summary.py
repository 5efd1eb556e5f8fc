"""Where a log's tokens and dollars go. Its size doesn't grow with the log."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from token_almanac.billing.apis.conversation import PARTS, Part
from token_almanac.billing.counting import RequestCount
from token_almanac.billing.prices.tariff import Cost
from token_almanac.billing.prompts.calibration import Error

LARGEST = 5


@dataclass
class Dollars:
    usd: float = 0  # for the requests that have a price
    requests: int = 0
    unpriced: int = 0  # requests

    def count(self, usd: float | None) -> None:
        self.usd += usd or 0
        self.requests += 1
        self.unpriced += usd is None


@dataclass
class Spend(Dollars):
    """Its own dollars are for input with nothing cached, on the standard tier."""

    tokens: int = 0
    paid: Dollars = field(default_factory=Dollars)  # for that input: as billed, where it was

    def add(self, tokens: int, usd: float | None, paid: float | None = None) -> None:
        self.tokens += tokens
        self.count(usd)
        self.paid.count(paid)


@dataclass
class ModelSpend(Spend):
    estimate: bool = False
    floors: int = 0  # requests with something uncounted
    ceilings: int = 0
    with_bill: int = 0  # requests that have a count of ours too
    billed: int = 0
    counted: int = 0  # our count of those requests
    cached: int = 0
    whole: Dollars = field(default_factory=Dollars)  # the bill, or without one, the input


@dataclass
class CountAndBill:
    """Our dollars and some others, over the requests that have both."""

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
    """Of the requests that have usage. Tokens and dollars are of those that also have a price."""

    cost: Cost = field(default_factory=Cost)
    tokens: Counter[str] = field(default_factory=Counter)  # by the kinds of `cost`
    projected: bool = False
    no_price: Counter[str] = field(default_factory=Counter)  # models, by requests
    by_tier: dict[str, Dollars] = field(default_factory=lambda: defaultdict(Dollars))
    today_usd: float = 0
    against_logged: CountAndBill = field(default_factory=CountAndBill)

    def add(self, count: RequestCount) -> None:
        usage, cost = count.usage, count.cost
        self.count(count.usd)
        self.projected |= count.projected
        self.by_tier[count.tier].count(count.usd)
        if not (usage and cost):
            self.no_price[count.model] += 1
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


class LogSummary:
    def __init__(self, counts: Iterable[RequestCount] = ()) -> None:
        self.total = ModelSpend()  # of the requests that didn't fail, as is all below
        self.failed = 0
        self.bill = Bill()
        self.beyond = Spend()  # input that bills show, and that a floor lacks
        self.unbilled = Dollars()  # the input of the requests that have no bill
        self.worst = Dollars()  # and their `worst_usd`
        self.against_logged = CountAndBill()
        self.against_stated = CountAndBill()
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
        self._largest: list[tuple[int, int, RequestCount]] = []
        for count in counts:
            self.add(count)

    @property
    def largest(self) -> list[RequestCount]:
        return [count for _, _, count in sorted(self._largest, reverse=True)]

    def add(self, count: RequestCount) -> None:
        def share(tokens: int) -> tuple[float | None, float | None]:
            """A request's dollars are spread evenly over its tokens."""
            plain = count.input_usd and count.input_usd * tokens / (count.tokens or 1)
            return plain, paid and paid * tokens / (count.tokens + beyond or 1)

        if count.failed:
            self.failed += 1
            return
        paid = count.cost.sent if count.cost else None
        beyond = 0
        if count.usage:
            self.bill.add(count)
            if count.uncounted or count.usage.passes or count.projected:
                beyond = max(count.usage.input - count.tokens, 0)
            if beyond:
                self.beyond.add(beyond, None, share(beyond)[1])
        else:
            self.unbilled.count(paid)
            self.worst.count(count.worst_usd)
        self.against_logged.add(count.cost, count.logged_usd)
        self.against_stated.add(count.cost, count.stated_usd)
        self.timed += bool(count.time)
        for spend in (self.total, self.by_model[count.model]):
            spend.add(count.tokens, count.input_usd, paid)
            spend.whole.count(count.cost.usd if count.cost else None)
            spend.estimate |= count.estimate
            spend.floors += bool(count.uncounted)
            spend.ceilings += bool(count.ceiling)
            spend.cached += count.cached
            if count.billed is not None and not count.parts["unsplit"]:
                spend.with_bill += 1
                spend.billed += count.billed
                spend.counted += count.tokens
        for part, tokens in count.parts.items():
            if tokens:
                self.by_part[part].add(tokens, *share(tokens))
        tools: Counter[str] = Counter()
        for (tool, part), tokens in count.by_tool.items():
            self.by_tool[tool].parts[part] += tokens
            tools[tool] += tokens
        for tool, tokens in tools.items():
            self.by_tool[tool].add(tokens, *share(tokens))
        for name, saving in (count.savings or {}).items():
            self.savings[name].add(*saving)
        self.called |= count.called
        self.formats.update(count.formats)
        self.uncounted.update(count.uncounted)
        self.ceiling.update(count.ceiling)
        self.unpriced.update(count.unpriced)
        self.remarks.update(count.remarks)
        self.extrapolated.update(count.extrapolated)
        if count.expected_error:
            self.errors[count.family, count.kind] = count.expected_error
        heapq.heappush(self._largest, (count.tokens, -self.total.requests, count))
        if len(self._largest) > LARGEST:
            heapq.heappop(self._largest)
