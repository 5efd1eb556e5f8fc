"""almanac request: whole requests, or logs of them, counted and priced offline."""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from token_almanac.billing.counting import RequestCount
from token_almanac.billing.logs.logged import Logged, Problem
from token_almanac.billing.logs.read import read_log
from token_almanac.billing.model import Models
from token_almanac.billing.requests import AS_LOGGED, Log, count_log
from token_almanac.billing.summary import LogSummary
from token_almanac.cli import options
from token_almanac.cli.output import json_text
from token_almanac.cli.request_output import print_summaries
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, describe, note
from token_almanac.core.progress import bar

MAX_NAMED = 100  # bad lines, and requests that don't fit
LONG_LOG = 2_000_000  # bytes


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a request as JSON, a JSONL log, or - for stdin")
    add(
        "-m",
        "--model",
        action="append",
        default=[],
        help="count and price for this model, or a tokenizer with a chat template, in place of "
        "each request's own; may be repeated",
    )
    add("--nearest", action="store_true", help="where a tokenizer is unknown, take the nearest")
    options.add_json(parser)
    add("--savings", action="store_true", help="measure what each change would save")
    add("--window", type=int, metavar="N", help="exit 1 if any request has over N tokens")
    add("--reserve", type=int, default=0, metavar="M", help="of the window, kept for the reply")
    add("--budget", type=int, metavar="N", help="exit 1 if all requests come to over N tokens")
    options.add_encoding(parser)
    options.add_config(parser)


class _Complaints:
    """Lines for standard error, held until the progress bar has gone."""

    def __init__(self, what: str) -> None:
        self.what, self.count = what, 0
        self._first: list[str] = []

    def add(self, message: str) -> None:
        self.count += 1
        if self.count <= MAX_NAMED:
            self._first.append(message)

    def tell(self) -> None:
        rest = [f"{self.count - MAX_NAMED:,} more {self.what}."] if self.count > MAX_NAMED else []
        for message in self._first + rest:
            print(describe(UserError(message)), file=sys.stderr)


def _size(file: str) -> int:
    with suppress(OSError):  # it is reported when the file is read
        return 0 if file == "-" else os.path.getsize(file)
    return 0


def _log(args: Namespace, stack: ExitStack, passed: Counter[str]) -> Log:
    copies: dict[str, BinaryIO] = {}  # of pipes, since savings and moves may take two readings

    @contextmanager
    def opened(file: str) -> Iterator[BinaryIO]:
        if file not in copies:
            with options.opened(file) as stream:
                if not (args.savings or args.model) or (file != "-" and stream.seekable()):
                    yield stream
                    return
                copies[file] = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(stream, copies[file])
        copies[file].seek(0)
        yield copies[file]

    def read() -> Iterator[Logged | Problem]:
        passed.clear()
        sizes = [_size(file) for file in args.files]
        total = sum(sizes) if all(sizes) else None
        # It would break into lines of JSON, and a CI job's short log has no use for it.
        shown = sys.stderr.isatty() or sum(sizes) > LONG_LOG
        hidden = not shown or (args.json and sys.stdout.isatty())
        with bar("requests", total, "B" if total else "", hidden) as progress:
            for file in args.files:
                try:
                    with opened(file) as stream:
                        done = 0
                        for entry in read_log(stream, options.label(file), args.encoding, passed):
                            now = stream.tell() if total else done + 1
                            progress.update(now - done)
                            done = now
                            yield entry
                except OSError as error:
                    yield Problem(describe(error).removeprefix("almanac: "))

    return read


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
    if args.window is None or count.tokens <= (usable := args.window - args.reserve):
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
    """Other models stand beside the logged ones only if those cover the same requests."""
    own = summaries[AS_LOGGED].total.requests
    if (missing := max(summary.total.requests for summary in asked.values()) - own) <= 0:
        return summaries
    if own:
        note(f"the logged models are left out, as {missing:,} of the requests fail on their own")
    return asked


def run(args: Namespace) -> int:
    _check(args)
    config = load_files(args.configfile)
    asked = {target: LogSummary() for target in args.model or [AS_LOGGED]}
    summaries = asked if args.json else {AS_LOGGED: LogSummary()} | asked
    bad, over, rows = _Complaints("weren't counted"), _Complaints("don't fit"), 0
    passed: Counter[str] = Counter()
    with ExitStack() as stack:
        log = _log(args, stack, passed)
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
        print_summaries(_comparable(summaries, asked), config.prices_date, bad.count)
    sys.stdout.flush()
    for what, records in passed.items():
        note(f"passed over {what}: {records:,}")
    excess = _Complaints("are over the budget")
    for message in _over_budget(asked, args.budget):
        excess.add(message)
    for complaints in (bad, over, excess):
        complaints.tell()
    checked = args.window is not None or args.budget is not None
    if checked and any(summary.total.floors for summary in asked.values()):
        note("some counts are floors, so the real requests may pass a limit that these don't")
    return 2 if bad.count else 1 if over.count or excess.count else 0
