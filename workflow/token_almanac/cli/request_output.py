"""What `almanac request` prints for people: the bill first, then where the input goes.

How `almanac request` writes its numbers.

What `almanac request` prints of the input: by part, by model, by tool and by request.

What a reader of `almanac request`'s tables must know.
"""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from token_almanac.billing.apis.conversation import PARTS, Part
from token_almanac.billing.counting import RequestCount
from token_almanac.billing.prices.price_list import CAVEAT
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.summary import Dollars, LogSummary, ModelSpend
from token_almanac.cli.output import print_table
from token_almanac.core.errors import printable


def money(usd: float) -> str:
    places = 2 if abs(usd) >= 10 or not usd else 4 if abs(usd) >= 0.01 else 6
    return f"{'-' if usd < 0 else ''}${abs(usd):,.{places}f}"


def dollars(spend: Dollars, marks: str = "") -> str:
    if spend.unpriced and spend.unpriced == spend.requests:
        return "no price"
    return marks + money(spend.usd)


def mark(floor: object = False, ceiling: object = False, estimate: object = False) -> str:
    """A sum of floors and ceilings is bounded on neither side."""
    if floor and ceiling:
        return "≈"
    bound = "≥" if floor else "≤" if ceiling else ""
    return f"{bound}≈" if estimate else bound


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else ""


def requests(count: int) -> str:
    return "1 request" if count == 1 else f"{count:,} requests"


def print_figures(header: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> None:
    print_table(header, rows, "<" * left + ">" * (len(header) - left))
    print()


MAX_TOOLS = 15
_TOOL_PARTS: tuple[Part, ...] = ("tool_definitions", "tool_calls", "tool_results")


def marked_total(spend: ModelSpend, usd: Dollars, summary: LogSummary) -> list[str]:
    """Tokens and dollars. A bill, even a moved one, holds what a floor or a ceiling misses."""
    of_count = mark(spend.floors, spend.ceilings, spend.estimate)
    if summary.unbilled.requests:
        of_usd = mark(usd.unpriced or spend.floors, spend.ceilings, spend.estimate)
    else:
        of_usd = mark(usd.unpriced, estimate=summary.bill.projected)
    return [f"{of_count}{spend.tokens:,}", dollars(usd, of_usd)]


def print_parts(summaries: dict[str, LogSummary]) -> None:
    header, alone = ["part"], len(summaries) == 1
    rows: dict[str, list[object]] = {name: [name.replace("_", " ")] for name in (*PARTS, "total")}
    beyond: list[object] = ["billed, not counted"]
    for title, summary in summaries.items():
        header += [title, "share", "input"] if alone else [title, "input"]
        for part, spend in summary.by_part.items():
            shares = [share(spend.tokens, summary.total.tokens)] if alone else []
            rows[part] += [spend.tokens, *shares, dollars(spend.paid) if spend.tokens else ""]
        extra = summary.beyond
        cells = [f"+{extra.tokens:,}", dollars(extra.paid)] if extra.tokens else ["", ""]
        beyond += [cells[0], "", cells[1]] if alone else cells
        tokens, usd = marked_total(summary.total, summary.total.paid, summary)
        rows["total"] += [tokens, "", usd] if alone else [tokens, usd]
    used = [p for p in PARTS if any(s.by_part[p].tokens for s in summaries.values())]
    print_figures(
        header,
        [*(rows[name] for name in used), *([beyond] if any(beyond[1:]) else []), rows["total"]],
    )


def _billed(spend: ModelSpend) -> list[object]:
    if not spend.with_bill:
        return [""] * 4
    gap = f"{spend.counted / spend.billed - 1:+.1%}" if spend.billed else ""
    return [spend.with_bill, spend.billed, spend.counted, gap]


def print_models(summary: LogSummary) -> None:
    spends = sorted(
        summary.by_model.items(), key=lambda item: (-item[1].whole.usd, -item[1].tokens)
    )
    spends += [("total", summary.total)] if len(spends) > 1 else []
    cost = "cost" if summary.bill.requests else "input"
    header = ["model", "requests", "tokens", cost, "checked", "billed", "ours", "gap"]
    rows = [
        [
            name[:64],
            spend.requests,
            *marked_total(spend, spend.whole, summary),
            *_billed(spend),
        ]
        for name, spend in spends
    ]
    width = len(header) if summary.total.with_bill else 4
    print_figures(header[:width], [row[:width] for row in rows])


def print_tools(summary: LogSummary) -> None:
    spends = sorted(summary.by_tool.items(), key=lambda item: -item[1].tokens)
    rows = [
        [
            name[:64],
            spend.requests,
            *(spend.parts[part] for part in _TOOL_PARTS),
            dollars(spend.paid),
        ]
        + ["yes" if name in summary.called else "no"]
        for name, spend in spends[:MAX_TOOLS]
    ]
    if rest := [spend for _, spend in spends[MAX_TOOLS:]]:
        sums = [sum(spend.parts[part] for spend in rest) for part in _TOOL_PARTS]
        keys = ("usd", "requests", "unpriced")
        together = Dollars(*(sum(getattr(spend.paid, key) for spend in rest) for key in keys))
        rows.append([f"({len(rest):,} more)", "", *sums, dollars(together), ""])
    own = [sum(spend.parts[part] for _, spend in spends) for part in _TOOL_PARTS]
    shared = [summary.by_part[part].tokens - n for part, n in zip(_TOOL_PARTS, own, strict=True)]
    if any(shared):
        rows.append(["(preamble, and unnamed)", "", *shared, "", ""])
    print_figures(
        ["tool", "requests", "definition", "calls", "results", "input", "call seen"], rows
    )


def print_largest(counts: list[RequestCount]) -> None:
    rows = [
        [
            f"{count.file}:{count.line}",
            count.model[:64],
            max(count.parts, key=count.parts.__getitem__).replace("_", " "),
            f"{mark(count.uncounted, count.ceiling, count.estimate)}{count.tokens:,}",
            money(count.cost.sent) if count.cost else "no price",
        ]
        for count in counts
    ]
    print_figures(["largest requests", "model", "largest part", "tokens", "input"], rows, left=3)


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
        figures = marked_total(total, total.whole, summary)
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
    print_parts(summaries)
    if len(first.by_model) > 1 or first.total.with_bill:
        print_models(first)
    if first.by_tool:
        print_tools(first)
    if first.total.requests > 1:
        print_largest(first.largest)
    saving = {name: summary for name, summary in summaries.items() if summary.savings}
    for name, summary in saving.items():
        _savings(name, summary)
    _print(dict.fromkeys(line for each in saving.values() for line in _savings_caveats(each)))
    for line in count_notes(summaries):
        print(printable(line))
