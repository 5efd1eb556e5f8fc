"""The tables that `almanac request` prints, and how it writes their numbers.

Most functions take `summaries`: a summary for each column, by its title. The first is the log on
its own models, and any others are the same requests on the models of `-m`.
"""

from collections.abc import Sequence

from token_almanac.billing.counting import RequestCount
from token_almanac.billing.summary import Dollars, LogSummary, ModelSpend
from token_almanac.cli.output import print_table
from token_almanac.core.request_parts import PART_NAMES, PARTS, Part

MAX_TOOLS = 15
BRIEF_SAVINGS = 4
_TOOL_PARTS: tuple[Part, ...] = ("tool_definitions", "tool_calls", "tool_results")
_KINDS = {
    "input": "input, uncached",
    "cache_read": "cache reads",
    "cache_write": "cache writes",
    "output": "output, visible",
    "reasoning": "reasoning",
    "fees": "searches and fees",
}


def money(usd: float) -> str:
    places = 2 if abs(usd) >= 10 or not usd else 4 if abs(usd) >= 0.01 else 6
    return f"{'-' if usd < 0 else ''}${abs(usd):,.{places}f}"


def dollars(spend: Dollars, marks: str = "") -> str:
    if spend.unpriced and spend.unpriced == spend.requests:
        return "no price"
    return marks + money(spend.usd)


def mark(lower: object = False, upper: object = False, estimate: object = False) -> str:
    """Return the signs for a bound and an estimate. A sum of both kinds of bound is neither."""
    if lower and upper:
        return "≈"
    bound = "≥" if lower else "≤" if upper else ""
    return f"{bound}≈" if estimate else bound


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else ""


def requests(count: int) -> str:
    return "1 request" if count == 1 else f"{count:,} requests"


def _print_figures(header: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> None:
    print_table(header, rows, "<" * left + ">" * (len(header) - left))
    print()


def _marked_total(spend: ModelSpend, usd: Dollars, summary: LogSummary) -> list[str]:
    """Write tokens and dollars with their marks. A bill includes what our count misses."""
    of_count = mark(spend.lower_bounds, spend.upper_bounds, spend.estimate)
    if summary.unbilled.requests:
        of_usd = mark(usd.unpriced or spend.lower_bounds, spend.upper_bounds, spend.estimate)
    else:
        of_usd = mark(usd.unpriced, estimate=summary.bill.projected)
    return [f"{of_count}{spend.tokens:,}", dollars(usd, of_usd)]


def print_bill(summaries: dict[str, LogSummary]) -> None:
    """Print the bill by kind of charge."""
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
    _print_figures(header, [*(rows[kind] for kind in used), total])


def print_other_models(summaries: dict[str, LogSummary]) -> None:
    """Print each model's cost, and its ratio to the first, with and without reasoning."""
    first = next(iter(summaries.values()))
    rows = []
    for name, summary in summaries.items():
        total, pair = summary.total, summary.against_logged
        usd, base, thought = pair.usd, pair.other, pair.reasoning
        if not base and not (total.whole.unpriced or first.total.whole.unpriced):
            # The logged models are left out, so the first column is the baseline.
            base = first.total.whole.usd if total.requests == first.total.requests else 0
            usd, thought = total.whole.usd, summary.bill.cost.reasoning
        elif summary is first and not base:
            usd = base = total.whole.usd
            thought = summary.bill.cost.reasoning
        ratios = [f"{each / base:.2f}x" if base else "" for each in (usd, usd - thought)]
        tokens, whole = _marked_total(total, total.whole, summary)
        rows.append([name, total.requests, tokens, whole + "*" * bool(summary.unpriced), *ratios])
    cost = "dollars" if first.bill.requests else "input"
    header = ["the same traffic on", "requests", "tokens", cost, "cost", "with no reasoning"]
    width = 6 if first.bill.tokens["reasoning"] else 5
    _print_figures(header[:width], [row[:width] for row in rows])


def print_savings(title: str, summary: LogSummary, verbose: bool) -> None:
    """Print the savings by size. Unless `verbose`, print only the largest few."""
    from token_almanac.billing.savings import TITLES

    is_billed = not (summary.unbilled.requests or summary.bill.projected)
    rows = []
    for name, spend in sorted(summary.savings.items(), key=lambda item: -item[1].usd):
        changes_price_only = name in ("batch", "snapshot")
        is_exact = is_billed and (changes_price_only or name == "reasoning")
        marks = mark(estimate=summary.total.estimate and not is_exact)
        if not (verbose or spend.tokens or spend.usd):
            continue
        if spend.unpriced == spend.requests and not spend.tokens:
            rows.append([TITLES[name], "", "not known", ""])
        elif name != "reasoning" or summary.bill.requests:
            tokens = "" if changes_price_only else f"{marks}{spend.tokens:,}"
            of_the_cost = share(spend.usd, summary.total.whole.usd)
            rows.append([TITLES[name], tokens, dollars(spend, marks), of_the_cost])
    if rows:
        header = [f"savings ({title})", "tokens", "saved", "of the cost"]
        _print_figures(header, rows if verbose else rows[:BRIEF_SAVINGS])
    else:
        print("No saving was found. Most need the requests' bodies.\n")


def print_parts(summaries: dict[str, LogSummary]) -> None:
    """Print the input by part of the prompt."""
    header, alone = ["part"], len(summaries) == 1
    rows: dict[str, list[object]] = {part: [PART_NAMES[part]] for part in PARTS}
    rows["total"] = ["total"]
    beyond: list[object] = ["billed, not counted"]
    for title, summary in summaries.items():
        header += [title, "share", "input"] if alone else [title, "input"]
        for part, spend in summary.by_part.items():
            shares = [share(spend.tokens, summary.total.tokens)] if alone else []
            rows[part] += [spend.tokens, *shares, dollars(spend.paid) if spend.tokens else ""]
        extra = summary.beyond
        cells = [f"+{extra.tokens:,}", dollars(extra.paid)] if extra.tokens else ["", ""]
        beyond += [cells[0], "", cells[1]] if alone else cells
        tokens, usd = _marked_total(summary.total, summary.total.paid, summary)
        rows["total"] += [tokens, "", usd] if alone else [tokens, usd]
    used = [p for p in PARTS if any(s.by_part[p].tokens for s in summaries.values())]
    _print_figures(
        header,
        [*(rows[name] for name in used), *([beyond] if any(beyond[1:]) else []), rows["total"]],
    )


def _billed(spend: ModelSpend) -> list[object]:
    """Compare our count with the billed one."""
    if not spend.with_bill:
        return [""] * 4
    gap = f"{spend.counted / spend.billed - 1:+.1%}" if spend.billed else ""
    return [spend.with_bill, spend.billed, spend.counted, gap]


def print_models(summary: LogSummary) -> None:
    """Print the cost by model, and our count beside the billed one."""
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
            *_marked_total(spend, spend.whole, summary),
            *_billed(spend),
        ]
        for name, spend in spends
    ]
    width = len(header) if summary.total.with_bill else 4
    _print_figures(header[:width], [row[:width] for row in rows])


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
    _print_figures(
        ["tool", "requests", "definition", "calls", "results", "input", "call seen"], rows
    )


def print_largest(counts: list[RequestCount]) -> None:
    rows = [
        [
            f"{count.file}:{count.line}",
            count.model[:64],
            max(count.parts, key=count.parts.__getitem__).replace("_", " "),
            f"{mark(count.uncounted, count.ceiling, count.estimate)}{count.tokens:,}",
            money(count.cost.usd) if count.cost else "no price",
        ]
        for count in counts
    ]
    _print_figures(["largest requests", "model", "largest part", "tokens", "cost"], rows, left=3)
