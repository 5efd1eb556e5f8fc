"""What a reader of `almanac request`'s tables must know."""

import datetime
from collections import Counter
from collections.abc import Iterator

from token_almanac.billing.prices.price_list import CAVEAT
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.summary import LogSummary
from token_almanac.cli.request_figures import dollars, mark, money, requests

MAX_CAUSES = 8
_FAMILIES = {"openai": "OpenAI", "claude": "Claude", "gemini": "Gemini", "mistral": "Mistral"}
_NOTE_KINDS = {"text": "text alone", "schema": "an output schema"}


def _causes(found: Counter[str]) -> str:
    named = [f"{what:.120} ({requests(n)})" for what, n in found.most_common(MAX_CAUSES)]
    rest = [f"and {len(found) - MAX_CAUSES:,} more"] if len(found) > MAX_CAUSES else []
    return "; ".join(named + rest)


def _titled(summaries: dict[str, LogSummary]) -> Iterator[tuple[str, LogSummary]]:
    for title, summary in summaries.items():
        yield f" ({title})" if len(summaries) > 1 else "", summary


def _unbilled(on: str, summary: LogSummary) -> str:
    unbilled, worst, total = summary.unbilled, summary.worst, summary.total
    marks = mark(total.floors or unbilled.unpriced, total.ceilings, total.estimate)
    line = f"With no bill{on}, {requests(unbilled.requests)}: {dollars(unbilled, marks)} of input."
    if worst.unpriced == worst.requests:
        return f"{line} Output is extra, and no request limits it."
    most = f"{mark(estimate=total.estimate)}{money(worst.usd)}"
    if worst.unpriced:
        limited = worst.requests - worst.unpriced
        return f"{line} The {limited:,} that limit their output cost {most} at worst."
    return f"{line} With the most output allowed, {most}."


def _of_the_bill(first: LogSummary, date: datetime.date) -> Iterator[str]:
    bill, stated = first.bill, first.against_stated
    if bill.by_tier.keys() - {STANDARD}:
        tiers = (
            f"{tier} {dollars(s)} ({requests(s.requests)})" for tier, s in bill.by_tier.items()
        )
        yield f"By tier: {'; '.join(tiers)}."
    if stated.requests:
        yield (
            f"The log's own figure for {requests(stated.requests)} is {money(stated.other)}, "
            f"where ours is {money(stated.usd)}."
        )
    if abs(bill.today_usd - bill.usd) > 0.005 * bill.usd:
        yield f"Prices have changed: at those of {date} the logged bill is {money(bill.today_usd)}."


def bill_notes(summaries: dict[str, LogSummary], date: datetime.date) -> Iterator[str]:
    first = next(iter(summaries.values()))
    yield from _of_the_bill(first, date)
    for on, summary in _titled(summaries):
        if summary.unbilled.unpriced < summary.unbilled.requests:
            yield _unbilled(on, summary)
        if summary.unpriced:
            yield f"* Not priced{on}: {_causes(summary.unpriced)}."
        if summary.bill.no_price:
            yield f"No price is known{on} for {_causes(summary.bill.no_price)}."
        if 0 < summary.unbilled.unpriced < summary.total.requests:
            left_out = requests(summary.unbilled.unpriced)
            yield f"Dollars{on} leave out {left_out} with no price or bill."
        if 0 < summary.against_logged.requests < summary.total.requests:
            compared = requests(summary.against_logged.requests)
            yield f"The ratio{on} is over the {compared} priced on both."
    if any(summary.bill.projected for summary in summaries.values()):
        thought = first.bill.tokens["reasoning"]
        as_long = (
            f"for as many tokens as the log shows, {thought:,}"
            if thought
            else "no more than the log shows, not at all"
        )
        yield f"Another model is taken to reason {as_long}. Only running it can tell."
        yield "It caches the same share of the input, where its prices and its minimum allow."
    if any(s.total.whole.unpriced < s.total.requests for s in summaries.values()):
        when = f"of each request's own time, or else of {date}" if first.timed else f"of {date}"
        others = (
            f" Other models are at those of {date}." if first.timed and len(summaries) > 1 else ""
        )
        yield f"Dollars are at the list prices {when}.{others}"
        if len(summaries) > 1:
            yield CAVEAT


def count_notes(summaries: dict[str, LogSummary]) -> Iterator[str]:
    every = summaries.values()
    errors = {key: error for summary in every for key, error in summary.errors.items()}
    if any(summary.bill.requests for summary in every):
        yield "A request's dollars for input, cached or not, are spread evenly over its parts."
    if any(summary.total.estimate for summary in every):
        yield "≈ marks an estimate, and its parts are estimates too."
    elif any(s.by_part["unsplit"].requests < s.total.requests for s in every):
        yield "Exact: the prompt of the model's chat template, with its control tokens."
    for (family, kind), error in sorted(errors.items()):
        yield f"  {_FAMILIES.get(family, family)} with {_NOTE_KINDS.get(kind, kind)}: {error}."
    if errors and any(summary.extrapolated for summary in every):
        yield "  The error may be larger where a count is extrapolated."
    for on, summary in _titled(summaries):
        for what, count in summary.extrapolated.most_common():
            yield f"Extrapolated{on}, in {requests(count)}: {what}."
        if summary.uncounted:
            yield f"≥ marks a floor. Uncounted{on}: {_causes(summary.uncounted)}."
        if summary.ceiling:
            yield f"≤ marks a ceiling{on}: {_causes(summary.ceiling)}."
        for what, count in summary.remarks.most_common(MAX_CAUSES):
            yield f"In {requests(count)}{on}, {what}."
        if len(summary.remarks) > MAX_CAUSES:
            yield f"There are {len(summary.remarks) - MAX_CAUSES:,} more such notes{on}."
