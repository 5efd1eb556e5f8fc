"""The notes that `almanac request` prints under its tables."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator

from token_almanac.billing.prices.price_list import CAVEAT
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.repricing import CACHE_MISS
from token_almanac.billing.summary import Differences, LogSummary
from token_almanac.cli.request_tables import dollars, mark, money, requests

MAX_CAUSES = 8
BRIEF_CAUSES = 3  # and rows that differ, without --verbose
_FAMILIES = {"openai": "OpenAI", "claude": "Claude", "gemini": "Gemini", "mistral": "Mistral"}
_REQUEST_KINDS = {"text": "text alone", "schema": "an output schema"}
_CAVEATS = {
    "formats": "Check that your model reads another format as well.",
    "unused_tools": "A tool counts as called only if a history or a logged response shows it.",
    "snapshot": "A newer snapshot may answer differently.",
    "batch": "A batch may take a day to be answered.",
    "reasoning": "Less reasoning may give worse answers.",
}


def warnings(summaries: dict[str, LogSummary], verbose: bool) -> Iterator[str]:
    """Yield what the totals leave out or may have wrong. The short summary prints these too."""
    most = MAX_CAUSES if verbose else BRIEF_CAUSES
    first = next(iter(summaries.values()))
    if verbose:
        lines = [f"{line}{on}." for on, each in _titled(summaries) for line in _gaps(each, most)]
    else:
        # Other models mostly lack what the logged ones lack, so each line is said once.
        models: dict[str, list[str]] = defaultdict(list)
        for title, summary in summaries.items():
            for line in _gaps(summary, most, None if summary is first else first):
                models[line] += [] if summary is first else [title]
        lines = [
            f"{line} (on {', '.join(on)})." if on else f"{line}." for line, on in models.items()
        ]
    yield from lines
    yield from price_caveats(summaries)
    yield from differences(first, verbose)


def price_caveats(summaries: dict[str, LogSummary]) -> Iterator[str]:
    """Name the models whose prices are the user's own, or are about to change."""
    models: dict[str, dict[str, None]] = defaultdict(dict)
    for summary in summaries.values():
        for model, caveat in summary.price_caveats.items():
            models[caveat][f"{model:.80}"] = None
    for caveat, names in models.items():
        yield f"{', '.join(names)}: {caveat}."


def _list_prices(summaries: dict[str, LogSummary]) -> str:
    """Return what to call the prices that are not the user's own, or "" if none was used."""
    every = summaries.values()
    if all(summary.own_priced == summary.total.requests for summary in every):
        return ""
    return "Other prices are list prices" if any(s.own_priced for s in every) else "List prices"


def _gaps(summary: LogSummary, most: int, already_said: LogSummary | None = None) -> Iterator[str]:
    """Yield what one summary's dollars leave out, as sentences without a full stop."""
    unbilled = summary.unbilled
    if unbilled.unpriced < unbilled.requests and not already_said:
        yield _unbilled(summary)
    if unpriced := _not_in(summary.unpriced, already_said.unpriced if already_said else Counter()):
        yield f"* Not priced: {_causes(unpriced, most)}"
    if summary.bill.no_price:
        models = Counter({why.rpartition(", ")[0]: n for why, n in summary.bill.no_price.items()})
        yield f"No price is known for {_causes(models, most)}"
    if 0 < unbilled.unpriced < summary.total.requests:
        yield f"Dollars leave out {requests(unbilled.unpriced)} with no price or bill"
    if summary.assumed_hosts:
        yield f"No host is named, so this takes {_causes(summary.assumed_hosts, most)}"
    if lost := summary.remarks[CACHE_MISS]:
        yield f"Cache reads are lost in {requests(lost)}, where no earlier write is still cached"
    if 0 < summary.against_logged.requests < summary.total.requests:
        yield f"The ratio is over the {requests(summary.against_logged.requests)} priced on both"


def differences(summary: LogSummary, verbose: bool) -> Iterator[str]:
    """Compare our figures with the log's own, and name the rows that differ."""
    stated = summary.against_stated
    if summary.cost_differs.requests or (verbose and stated.requests):
        line = (
            f"The log's own figure for {requests(stated.requests)} is {money(stated.other)}, "
            f"where ours is {money(stated.usd)}."
        )
        if summary.cost_differs.requests:
            line += f" They differ by over 1% in {_rows(summary.cost_differs, verbose)}."
        yield line
    if summary.total_differs.requests:
        rows = _rows(summary.total_differs, verbose)
        yield f"The usage's own total is not the sum of its counts in {rows}."


def brief_notes(summaries: dict[str, LogSummary], date: datetime.date) -> Iterator[str]:
    """Yield the short summary's last lines, which stand for the notes that --verbose prints."""
    first = next(iter(summaries.values()))
    if not first.bill.requests:  # the counts are then all that there is
        if first.uncounted:
            yield f"≥ marks a lower bound. Uncounted: {_causes(first.uncounted, BRIEF_CAUSES)}."
        if first.ceiling:
            yield f"≤ marks an upper bound: {_causes(first.ceiling, BRIEF_CAUSES)}."
        if first.extrapolated:
            yield f"Extrapolated: {_causes(first.extrapolated, BRIEF_CAUSES)}."
        elif len(first.errors) == 1:
            yield f"For such requests, {next(iter(first.errors.values()))}."
    sentences = []
    if prices := _list_prices(summaries):
        sentences.append(
            f"{prices} at each request's time." if first.timed else f"{prices} of {date}."
        )
    shows_counts = first.savings or len(summaries) > 1 or not first.bill.requests
    if shows_counts and any(summary.total.estimate for summary in summaries.values()):
        sentences.append("≈ is an estimate.")
    if first.savings:
        sentences.append("Savings overlap.")
    yield " ".join([*sentences, "--verbose has the details."])


def bill_notes(summaries: dict[str, LogSummary], date: datetime.date) -> Iterator[str]:
    """Yield the assumptions behind the dollars."""
    first = next(iter(summaries.values()))
    bill = first.bill
    if bill.by_tier.keys() - {STANDARD}:
        tiers = (
            f"{tier} {dollars(s)} ({requests(s.requests)})" for tier, s in bill.by_tier.items()
        )
        yield f"By tier: {'; '.join(tiers)}."
    if abs(bill.today_usd - bill.usd) > 0.005 * bill.usd:
        yield f"Prices have changed: at those of {date} the logged bill is {money(bill.today_usd)}."
    if any(summary.bill.projected for summary in summaries.values()):
        if reasoning := bill.tokens["reasoning"]:
            assumed = f"for as many tokens as the log shows, {reasoning:,}"
        else:
            assumed = "no more than the log shows, not at all"
        yield f"Another model is assumed to reason {assumed}. Only running it can tell."
        yield "It keeps a cache read only if an earlier request is still in its own cache."
    if any(s.total.whole.unpriced < s.total.requests for s in summaries.values()):
        when = f"of each request's own time, or else of {date}" if first.timed else f"of {date}"
        others = (
            f" Other models are at those of {date}." if first.timed and len(summaries) > 1 else ""
        )
        if _list_prices(summaries):
            has_own = any(summary.own_priced for summary in summaries.values())
            which = "Other dollars" if has_own else "Dollars"
            yield f"{which} are at the list prices {when}.{others}"
        if len(summaries) > 1:
            yield CAVEAT


def count_notes(summaries: dict[str, LogSummary]) -> Iterator[str]:
    """Yield how far to trust the counts of tokens."""
    every = summaries.values()
    errors = {key: error for summary in every for key, error in summary.errors.items()}
    if any(summary.bill.requests for summary in every):
        yield "A request's dollars for input, cached or not, are spread evenly over its parts."
    if any(summary.total.estimate for summary in every):
        yield "≈ marks an estimate, and its parts are estimates too."
    elif any(s.by_part["unsplit"].requests < s.total.requests for s in every):
        yield "Exact: the prompt of the model's chat template, with its control tokens."
    for (family, kind), error in sorted(errors.items()):
        yield f"  {_FAMILIES.get(family, family)} with {_REQUEST_KINDS.get(kind, kind)}: {error}."
    if errors and any(summary.extrapolated for summary in every):
        yield "  The error may be larger where a count is extrapolated."
    for on, summary in _titled(summaries):
        for what, count in summary.extrapolated.most_common():
            yield f"Extrapolated{on}, in {requests(count)}: {what}."
        if summary.uncounted:
            yield f"≥ marks a lower bound. Uncounted{on}: {_causes(summary.uncounted)}."
        if summary.ceiling:
            yield f"≤ marks an upper bound{on}: {_causes(summary.ceiling)}."
        for what, count in summary.remarks.most_common(MAX_CAUSES):
            yield f"In {requests(count)}{on}, {what}."
        if len(summary.remarks) > MAX_CAUSES:
            yield f"There are {len(summary.remarks) - MAX_CAUSES:,} more such notes{on}."


def savings_notes(summary: LogSummary) -> Iterator[str]:
    """Yield the formats that were chosen, and the requests that a saving leaves out."""
    savings = summary.savings
    if summary.formats:
        chosen = ", ".join(f"{name} ({n:,})" for name, n in summary.formats.most_common(4))
        yield f"Cheapest formats, with their numbers of results: {chosen}."
    if savings["caching"].unpriced:
        missing = requests(savings["caching"].unpriced)
        yield f"Caching leaves out {missing}, with no count, or no known cache price or minimum."
    if savings["batch"].unpriced:
        missing = requests(savings["batch"].unpriced)
        yield f"The batch tier leaves out {missing}, with no such price."


def savings_caveats(summary: LogSummary) -> Iterator[str]:
    """Yield the assumptions behind the savings."""
    savings, total = summary.savings, summary.total
    yield "Each saving is against what is paid now. They overlap, so don't add them."
    if savings["caching"].tokens and summary.timed < total.requests:
        untimed = requests(total.requests - summary.timed)
        yield f"The log has no time for {untimed}, so there the cache never expires."
    if summary.cache_lifetimes and summary.timed:
        lifetimes = " or ".join(map(_duration, sorted(summary.cache_lifetimes)))
        yield f"A cache is assumed to last {lifetimes} from its last use, by each model's rules."
    for name, caveat in _CAVEATS.items():
        if name in savings and (savings[name].tokens or savings[name].usd):
            yield caveat


def _titled(summaries: dict[str, LogSummary]) -> Iterator[tuple[str, LogSummary]]:
    """Yield each summary with a suffix that names it, if there are several."""
    for title, summary in summaries.items():
        yield f" ({title})" if len(summaries) > 1 else "", summary


def _unbilled(summary: LogSummary) -> str:
    """Describe the requests that have no usage."""
    unbilled, worst, total = summary.unbilled, summary.worst, summary.total
    marks = mark(total.lower_bounds or unbilled.unpriced, total.upper_bounds, total.estimate)
    line = f"With no bill, {requests(unbilled.requests)}: {dollars(unbilled, marks)} of input."
    if worst.unpriced == worst.requests:
        return f"{line} Output is extra, and no request limits it"
    most = f"{mark(estimate=total.estimate)}{money(worst.usd)}"
    if worst.unpriced:
        limited = worst.requests - worst.unpriced
        return f"{line} The {limited:,} that limit their output cost {most} at worst"
    return f"{line} At worst, with any cache write and the most output, {most}"


def _causes(found: Counter[str], most: int = MAX_CAUSES) -> str:
    named = [f"{what:.120} ({requests(n)})" for what, n in found.most_common(most)]
    rest = [f"and {len(found) - most:,} more"] if len(found) > most else []
    return "; ".join(named + rest)


def _not_in(causes: Counter[str], others: Counter[str]) -> Counter[str]:
    return Counter({cause: count for cause, count in causes.items() if cause not in others})


def _rows(found: Differences, verbose: bool) -> str:
    rows = [f"{count.file}:{count.line}" for count in found.first]
    rows = rows if verbose else rows[:BRIEF_CAUSES]
    rest = f" and {found.requests - len(rows):,} more" if found.requests > len(rows) else ""
    return ", ".join(rows) + rest


def _duration(seconds: int) -> str:
    return f"{seconds // 60} minutes" if seconds <= 3600 else f"{seconds // 3600} hours"
