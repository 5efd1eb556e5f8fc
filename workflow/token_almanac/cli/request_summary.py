"""What `almanac request` prints for people: the bill first, then where the input goes."""

import datetime
from collections.abc import Iterable, Iterator

from token_almanac.billing.summary import LogSummary
from token_almanac.cli import request_input
from token_almanac.cli.request_figures import dollars, mark, money, print_figures, requests, share
from token_almanac.cli.request_notes import bill_notes, count_notes
from token_almanac.core.errors import printable

_KINDS = {
    "input": "input, uncached",
    "cache_read": "cache reads",
    "cache_write": "cache writes",
    "output": "output, visible",
    "reasoning": "reasoning",
    "fees": "searches and fees",
}
_CAVEATS = {
    "formats": "Check that your model reads another format as well.",
    "unused_tools": "A tool counts as called only if a history or a logged response shows it.",
    "batch": "A batch may take a day to be answered.",
    "reasoning": "Less reasoning may give worse answers.",
}


def _print(lines: Iterable[str]) -> None:
    written = [printable(line) for line in lines]
    if written:
        print(*written, "", sep="\n")


def _bill(summaries: dict[str, LogSummary]) -> None:
    alone = len(summaries) == 1
    header, total = ["the bill"], ["whole bill"]
    rows: dict[str, list[object]] = {kind: [title] for kind, title in _KINDS.items()}
    for title, summary in summaries.items():
        bill = summary.bill
        header += ["tokens", "dollars", "share"] if alone else [title, "dollars"]
        for kind, usd in bill.cost._asdict().items():
            shares = [share(usd, bill.usd)] if alone else []
            rows[kind] += [bill.tokens[kind] or "", money(usd) if usd else "", *shares]
        whole = dollars(bill, mark(bill.unpriced, False, bill.projected))
        total += ["", f"{whole}*" if summary.unpriced else whole, *([""] if alone else [])]
    bills = [summary.bill for summary in summaries.values()]
    used = [k for k in _KINDS if any(b.tokens[k] or getattr(b.cost, k) for b in bills)]
    print_figures(header, [*(rows[kind] for kind in used), total])


def _others(summaries: dict[str, LogSummary]) -> None:
    first = next(iter(summaries.values()))
    rows = []
    for name, summary in summaries.items():
        total, pair = summary.total, summary.against_logged
        usd, base, thought = pair.usd, pair.other, pair.reasoning
        if not base and not (total.whole.unpriced or first.total.whole.unpriced):
            # The first column is the yardstick, where the logged models are left out.
            base = first.total.whole.usd if total.requests == first.total.requests else 0
            usd, thought = total.whole.usd, summary.bill.cost.reasoning
        elif summary is first and not base:
            usd = base = total.whole.usd
            thought = summary.bill.cost.reasoning
        ratios = [f"{each / base:.2f}x" if base else "" for each in (usd, usd - thought)]
        figures = request_input.marked_total(total, total.whole, summary)
        rows.append([name, total.requests, *figures, *ratios])
    cost = "dollars" if first.bill.requests else "input"
    header = ["the same traffic on", "requests", "tokens", cost, "cost", "with no reasoning"]
    width = 6 if first.bill.tokens["reasoning"] else 5
    print_figures(header[:width], [row[:width] for row in rows])


def _savings(title: str, summary: LogSummary) -> None:
    from token_almanac.billing.savings import TITLES

    is_billed = not (summary.unbilled.requests or summary.bill.projected)
    rows = []
    for name, spend in sorted(summary.savings.items(), key=lambda item: -item[1].usd):
        is_exact = name in ("batch", "reasoning") and is_billed
        marks = mark(estimate=summary.total.estimate and not is_exact)
        if spend.unpriced == spend.requests and not spend.tokens:
            rows.append([TITLES[name], "", "not known", ""])
        elif name != "reasoning" or summary.bill.requests:
            tokens = "" if name == "batch" else f"{marks}{spend.tokens:,}"
            rows.append(
                [
                    TITLES[name],
                    tokens,
                    dollars(spend, marks),
                    share(spend.usd, summary.total.whole.usd),
                ]
            )
    print_figures([f"savings ({title})", "tokens", "saved", "of the cost"], rows)
    _print(_savings_notes(summary))


def _savings_notes(summary: LogSummary) -> Iterator[str]:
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


def _savings_caveats(summary: LogSummary) -> Iterator[str]:
    savings, total = summary.savings, summary.total
    yield "Each saving is against what is paid now. They overlap, so don't add them."
    if savings["caching"].tokens and summary.timed < total.requests:
        untimed = requests(total.requests - summary.timed)
        yield f"The log has no time for {untimed}, so there the cache never expires."
    if savings["caching"].tokens and summary.timed:
        yield "A cache is taken to last five minutes from its last use."
    for name, caveat in _CAVEATS.items():
        if savings[name].tokens or savings[name].usd:
            yield caveat


def _heading(first: LogSummary, bad: int) -> str:
    every = first.total.requests + first.failed
    parts = [requests(every)]
    if 0 < first.bill.requests < first.total.requests:
        parts.append(f"{first.bill.requests:,} have a bill")
    if first.failed:
        parts.append(f"{first.failed:,} failed or reached no provider, and cost nothing")
    if bad:
        parts.append(f"{bad:,} more couldn't be counted, and are in no total")
    return "; ".join(parts) if every > 1 or len(parts) > 1 else ""


def print_summaries(by_target: dict[str, LogSummary], date: datetime.date, bad: int) -> None:
    """The first has the details. Those after it are the same traffic on other models."""
    summaries: dict[str, LogSummary] = {}
    for target, summary in by_target.items():
        own = next(iter(summary.by_model)) if len(summary.by_model) == 1 else "as logged"
        if summary.total.requests:
            summaries[target or ("as logged" if own in by_target else own[:64])] = summary
    first = next(iter((summaries or by_target).values()))
    heading = _heading(first, bad)
    if heading:
        print(heading, end="\n\n")
    if not summaries:
        return
    if first.bill.requests:
        _bill(summaries)
    if len(summaries) > 1:
        _others(summaries)
    _print(bill_notes(summaries, date))
    request_input.print_parts(summaries)
    if len(first.by_model) > 1 or first.total.with_bill:
        request_input.print_models(first)
    if first.by_tool:
        request_input.print_tools(first)
    if first.total.requests > 1:
        request_input.print_largest(first.largest)
    saving = {name: summary for name, summary in summaries.items() if summary.savings}
    for name, summary in saving.items():
        _savings(name, summary)
    _print(dict.fromkeys(line for each in saving.values() for line in _savings_caveats(each)))
    for line in count_notes(summaries):
        print(printable(line))
