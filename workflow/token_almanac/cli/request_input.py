"""What `almanac request` prints of the input: by part, by model, by tool and by request."""

from token_almanac.billing.apis.conversation import PARTS, Part
from token_almanac.billing.counting import RequestCount
from token_almanac.billing.summary import Dollars, LogSummary, ModelSpend
from token_almanac.cli.request_figures import dollars, mark, money, print_figures, share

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
