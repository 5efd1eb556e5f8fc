"""Print the summary of `almanac request`: one screen by default, and everything with --verbose."""

import datetime
from collections.abc import Iterable, Iterator

from token_almanac.billing.summary import LogSummary
from token_almanac.cli import request_notes as notes
from token_almanac.cli import request_tables as tables
from token_almanac.cli.request_tables import money, requests, share
from token_almanac.core.errors import printable
from token_almanac.core.request_parts import PART_NAMES

MAX_SHARES = 3  # the parts or models that are named in a line of the short summary


def print_summaries(
    by_target: dict[str, LogSummary], date: datetime.date, bad_lines: int, verbose: bool
) -> None:
    """Print the first summary in detail, and the others as the same requests on other models."""
    summaries: dict[str, LogSummary] = {}
    for target, summary in by_target.items():
        own = next(iter(summary.by_model)) if len(summary.by_model) == 1 else "as logged"
        if summary.total.requests:
            summaries[target or ("as logged" if own in by_target else own[:64])] = summary
    if heading := _heading(next(iter((summaries or by_target).values())), bad_lines):
        print(heading, end="\n\n")
    if summaries:
        (_print_in_full if verbose else _print_briefly)(summaries, date)


def _print_briefly(summaries: dict[str, LogSummary], date: datetime.date) -> None:
    title, first = next(iter(summaries.items()))
    if first.bill.requests:
        tables.print_bill({title: first})
    else:
        tables.print_parts({title: first})
    _print_paragraph(_where_it_goes(first))
    if first.savings:
        tables.print_savings(title, first, verbose=False)
    if len(summaries) > 1:
        tables.print_other_models(summaries)
    for line in (*notes.warnings(summaries, verbose=False), *notes.brief_notes(summaries, date)):
        print(printable(line))


def _print_in_full(summaries: dict[str, LogSummary], date: datetime.date) -> None:
    first = next(iter(summaries.values()))
    if first.bill.requests:
        tables.print_bill(summaries)
    if len(summaries) > 1:
        tables.print_other_models(summaries)
    _print_paragraph([*notes.warnings(summaries, verbose=True), *notes.bill_notes(summaries, date)])

    with_savings = {title: summary for title, summary in summaries.items() if summary.savings}
    for title, summary in with_savings.items():
        tables.print_savings(title, summary, verbose=True)
        _print_paragraph(notes.savings_notes(summary))
    caveats = (line for each in with_savings.values() for line in notes.savings_caveats(each))
    _print_paragraph(dict.fromkeys(caveats))

    tables.print_parts(summaries)
    if len(first.by_model) > 1 or first.total.with_bill:
        tables.print_models(first)
    if first.by_tool:
        tables.print_tools(first)
    if first.total.requests > 1:
        tables.print_largest(first.largest)
    for line in notes.count_notes(summaries):
        print(printable(line))


def _where_it_goes(summary: LogSummary) -> Iterator[str]:
    """Yield a line each for the most expensive models, parts of the input, and request."""
    total = summary.total
    if len(summary.by_model) > 1 and total.whole.usd:
        by_model = {name[:40]: spend.whole.usd for name, spend in summary.by_model.items()}
        yield f"By model: {_largest_shares(by_model, total.whole.usd)}"
    if (
        summary.bill.requests
        and summary.by_part["unsplit"].tokens < total.tokens
        and total.paid.usd
    ):
        by_part = {PART_NAMES[part]: s.paid.usd for part, s in summary.by_part.items()}
        by_part["billed, not counted"] = summary.beyond.paid.usd
        yield f"Input's cost by part: {_largest_shares(by_part, total.paid.usd)}"
    largest = summary.largest[0]
    if total.requests > 1 and largest.cost:
        yield f"Most expensive request: {largest.file}:{largest.line}, {money(largest.cost.usd)}"


def _largest_shares(dollars: dict[str, float], whole: float) -> str:
    largest = sorted(filter(dollars.__getitem__, dollars), key=lambda name: -dollars[name])
    return ", ".join(f"{name} {share(dollars[name], whole)}" for name in largest[:MAX_SHARES])


def _heading(first: LogSummary, bad_lines: int) -> str:
    every = first.total.requests + first.failed
    parts = [requests(every)]
    if 0 < first.bill.requests < first.total.requests:
        parts.append(f"{first.bill.requests:,} have a bill")
    if first.failed:
        parts.append(f"{first.failed:,} failed or reached no provider, and cost nothing")
    if bad_lines:
        parts.append(f"{bad_lines:,} more couldn't be counted, and are in no total")
    return "; ".join(parts) if every > 1 or len(parts) > 1 else ""


def _print_paragraph(lines: Iterable[str]) -> None:
    if written := [printable(line) for line in lines]:
        print(*written, "", sep="\n")
