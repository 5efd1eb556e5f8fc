"""almanac request: count and price whole requests, or logs of them, offline."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial

from token_almanac.billing.counting import RequestCount
from token_almanac.billing.logs.logged import Problem
from token_almanac.billing.logs.read import Log, file_source
from token_almanac.billing.model import Models
from token_almanac.billing.requests import AS_LOGGED, count_log
from token_almanac.billing.summary import LogSummary
from token_almanac.cli import options
from token_almanac.cli.output import json_text
from token_almanac.cli.request_notes import differences, price_caveats
from token_almanac.cli.request_output import print_summaries
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, describe, note
from token_almanac.core.progress import bar

MAX_NAMED = 100  # bad lines, and requests that don't fit
LONG_LOG = 2_000_000  # bytes. A shorter log gets a progress bar only in a terminal


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a request as JSON, a JSONL log, or - for stdin")
    add(
        "-m",
        "--model",
        action="append",
        default=[],
        help="estimate what the requests would cost on this model, or count them with this "
        "tokenizer's chat template; may be repeated",
    )
    add(
        "--nearest",
        action="store_true",
        help="if a model's tokenizer is unknown, fall back on the nearest one",
    )
    options.add_json(parser)
    add("--savings", action="store_true", help="measure what each change would save")
    add("--verbose", action="store_true", help="print every table and note, not just the summary")
    add("--window", type=int, metavar="N", help="exit 1 if any request has over N tokens")
    add(
        "--reserve",
        type=int,
        default=0,
        metavar="M",
        help="keep M tokens of the window free for the reply",
    )
    add("--budget", type=int, metavar="N", help="exit 1 if all requests come to over N tokens")
    options.add_encoding(parser)
    options.add_config(parser)


class _HeldErrors:
    """Lines for standard error, held until the progress bar has gone."""

    def __init__(self, what: str) -> None:
        self.what, self.count = what, 0
        self._first: list[str] = []

    def add(self, message: str) -> None:
        self.count += 1
        if self.count <= MAX_NAMED:
            self._first.append(message)

    def report(self) -> None:
        rest = [f"{self.count - MAX_NAMED:,} more {self.what}."] if self.count > MAX_NAMED else []
        for message in self._first + rest:
            print(describe(UserError(message)), file=sys.stderr)


def _size(file: str) -> int:
    with suppress(OSError):  # it is reported when the file is read
        return 0 if file == "-" else os.path.getsize(file)
    return 0


def _open_log(args: Namespace, stack: ExitStack) -> Log:
    """Make one log of all the files, with a progress bar that starts again at each pass."""
    sizes = [_size(file) for file in args.files]
    is_wanted = sys.stderr.isatty() or sum(sizes) > LONG_LOG
    hidden = not is_wanted or (args.json and sys.stdout.isatty())  # it would break up the JSON
    progress = stack.enter_context(bar("requests", sum(sizes) if all(sizes) else None, "B", hidden))

    def advance(start: int, bytes_read: int) -> None:
        if start + bytes_read < progress.n:
            progress.reset()
        progress.update(start + bytes_read - progress.n)

    sources = []
    for number, file in enumerate(args.files):
        path, on_progress = None if file == "-" else file, partial(advance, sum(sizes[:number]))
        sources.append(file_source(path, options.label(file), args.encoding, stack, on_progress))
    return Log(sources)


def _check(args: Namespace) -> None:
    if args.window is None and args.reserve:
        raise UserError("--reserve goes with --window. Add it.")
    if args.window is not None and not 0 <= args.reserve < args.window:
        raise UserError("the window must be larger than the reserve, and neither can be negative.")
    if args.budget is not None and args.budget < 1:
        raise UserError("the budget must be at least 1 token.")
    if AS_LOGGED in args.model:
        raise UserError("-m needs a model's name.")


def _over_window(count: RequestCount, args: Namespace) -> str:
    """Describe a request that doesn't fit the window, or return an empty string."""
    if args.window is None or count.tokens <= (usable := args.window - args.reserve):
        return ""
    if count.usage and count.usage.is_sum:  # it is several requests, of unknown lengths
        return ""
    return (
        f"{count.file}, line {count.line}: {count.tokens:,} tokens on {count.model}, "
        f"{count.tokens - usable:,} more than the {usable:,} that fit."
    )


def _over_budget(summaries: dict[str, LogSummary], budget: int | None) -> Iterator[str]:
    for target, summary in summaries.items():
        if budget is not None and (tokens := summary.total.tokens) > budget:
            where = f" on {target}" if target else ""
            yield f"{tokens:,} tokens{where}, {tokens - budget:,} over the budget of {budget:,}."


def _comparable(
    summaries: dict[str, LogSummary], asked: dict[str, LogSummary]
) -> dict[str, LogSummary]:
    """Leave out the logged models if fewer requests could be counted on them than on `-m`."""
    own = summaries[AS_LOGGED].total.requests
    if (missing := max(summary.total.requests for summary in asked.values()) - own) <= 0:
        return summaries
    if own:
        note(f"the logged models are left out, as {missing:,} of the requests fail on their own")
    return asked


def run(args: Namespace) -> int:
    """Return 2 if a line was bad, 1 if a limit was exceeded, and otherwise 0."""
    _check(args)
    config = load_files(args.configfile)
    asked = {target: LogSummary() for target in args.model or [AS_LOGGED]}
    summaries = asked if args.json else {AS_LOGGED: LogSummary()} | asked
    bad, over, rows = _HeldErrors("weren't counted"), _HeldErrors("don't fit"), 0
    with ExitStack() as stack:
        log = _open_log(args, stack)
        for target, result in count_log(
            log, Models(config, args.nearest), list(summaries), args.savings
        ):
            if isinstance(result, Problem):
                if target is None or target in asked:
                    bad.add(result.message)
                continue
            summaries[target or AS_LOGGED].add(result)
            if target in asked and (message := _over_window(result, args)):
                over.add(message)
            if args.json:
                print(",\n" if rows else "[\n", json_text(result.as_json(), None), end="")
                rows += 1
    if args.json:
        print("\n]" if rows else "[]")
    elif any(summary.total.requests or summary.failed for summary in asked.values()):
        print_summaries(_comparable(summaries, asked), config.prices_date, bad.count, args.verbose)
    sys.stdout.flush()
    for line in log.notes():
        note(line)
    if args.json:  # the summary has these among its own notes
        first = next(iter(summaries.values()))
        for line in (*price_caveats(summaries), *differences(first, args.verbose)):
            note(line)
    excess = _HeldErrors("are over the budget")
    for message in _over_budget(asked, args.budget):
        excess.add(message)
    for errors in (bad, over, excess):
        errors.report()
    checked = args.window is not None or args.budget is not None
    if checked and any(summary.total.lower_bounds for summary in asked.values()):
        note("some counts are lower bounds, so the real requests may exceed the limit")
    return 2 if bad.count else 1 if over.count or excess.count else 0
