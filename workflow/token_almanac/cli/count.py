"""`almanac count`: count the tokens in files, price them, and check them against a window."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from token_almanac.cli import folders, options
from token_almanac.cli.count_output import CountRow, Pricing, print_counts, total, with_subtotals
from token_almanac.cli.output import print_json
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.progress import bar
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.counting import FileCount, count_file
from token_almanac.tokenization.find import find_fallback_tokenizer
from token_almanac.tokenization.load import load_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder, or - for stdin")
    options.add_tokenizers(parser)
    parser.add_argument(
        "--nearest",
        action="store_true",
        help="if a model's tokenizer is unknown, estimate with the nearest known one",
    )
    options.add_json(parser)
    parser.add_argument(
        "--total", action="store_true", help="print only the total number of tokens"
    )
    parser.add_argument("--depth", type=int, metavar="N", help="list only N levels of a folder")
    folders.add_filters(parser)
    options.add_encoding(parser)
    parser.add_argument("--raw", action="store_true", help="keep a BOM and CRLF line ends")
    parser.add_argument(
        "--window",
        type=int,
        metavar="N",
        help="exit 1 unless the text fits a context window of N tokens",
    )
    parser.add_argument(
        "--reserve",
        type=int,
        default=0,
        metavar="M",
        help="tokens of the window to keep for the reply",
    )
    parser.add_argument(
        "--each", action="store_true", help="check each file against the window separately"
    )
    parser.add_argument(
        "--request", metavar="FILE", help="count a whole API request, given as JSON"
    )


def _check_arguments(args: Namespace) -> None:
    if bool(args.files) == bool(args.request):
        raise UserError("name the files to count (- for standard input), or else one --request.")
    if args.window is None and (args.reserve or args.each):
        raise UserError("--reserve and --each go with --window. Add it.")
    if args.window is not None and not 0 <= args.reserve < args.window:
        raise UserError("the window must be larger than the reserve, and neither can be negative.")
    if args.json + args.total + (args.depth is not None) > 1:
        raise UserError("--json, --total and --depth each choose what is printed. Keep one.")
    if args.depth is not None and args.depth < 0:
        raise UserError("--depth must be 0 or more.")
    if args.request and (args.gitignore or args.exclude):
        raise UserError("--gitignore and --exclude are for files, not for --request. Drop them.")


def _tokenizers(args: Namespace) -> tuple[list[Tokenizer], dict[str, str]]:
    """Load a tokenizer for each -t. Also return the fallback's name for each model using one."""
    if not (args.nearest and args.tokenizer):
        return options.tokenizers(args), {}
    config, names = load_files(args.configfile), list(dict.fromkeys(args.tokenizer))
    fallbacks = {name: found for name in names if (found := find_fallback_tokenizer(name, config))}
    loaded = {name: load_entry(name, found.entry) for name, found in fallbacks.items()}
    if others := [name for name in names if name not in fallbacks]:
        established = options.tokenizers(Namespace(**vars(args) | {"tokenizer": others}))
        loaded |= zip(others, established, strict=True)
    return [loaded[name] for name in names], {name: found.name for name, found in fallbacks.items()}


def _count_files(args: Namespace, listing: folders.FileListing) -> Iterator[CountRow]:
    tokenizers, fallbacks = _tokenizers(args)
    with bar("counting", None if "-" in listing.files else listing.size, "B") as progress:

        def count(file: str) -> FileCount:
            blocks = listing.blocks(file)
            return count_file(blocks, tokenizers, args.raw, progress.update, listing.size)

        for file, counted in listing.read(count):
            for text in counted.notes:
                note(f"{options.label(file)}: {text}")
            for tokenizer, measure in zip(tokenizers, counted.measures, strict=True):
                fallback = fallbacks.get(tokenizer.name, "")
                estimate = tokenizer.info.estimate or bool(fallback)
                yield CountRow(
                    file=file,
                    tokenizer=tokenizer.name,
                    tokens=measure.tokens,
                    chars=counted.chars,
                    size=counted.size,
                    estimate=estimate,
                    valid=measure.valid,
                    preserves_text=None if estimate else measure.preserved,
                    fallback=fallback,
                )


def _print_totals_only(totals: list[CountRow]) -> None:
    for row in totals:
        if row.remark:
            note(f"{row.tokenizer}: {row.remark}")
        print(row.tokens)


def _window_failures(checked: list[CountRow], usable: int, unread: list[str]) -> Iterator[str]:
    """Yield a message for each count that doesn't, or may not, fit the usable window."""
    for row in checked:
        if row.tokens > usable:
            guess = f" ({row.remark})" if row.fallback else ""
            yield (
                f"{options.label(row.file)} doesn't fit on {row.tokenizer}: "
                f"{row.tokens:,} tokens{guess}, and {usable:,} are usable"
            )
        elif row.uncounted:
            yield (
                f"{options.label(row.file)} may not fit on {row.tokenizer}: "
                "its count is a lower bound"
            )
    if unread:
        yield (
            f"the text may not fit, since {', '.join(unread)} could not be read. "
            "Convert or --exclude what was left out"
        )


def run(args: Namespace) -> int:
    _check_arguments(args)
    if args.request:
        from token_almanac.cli.count_request import count_request

        rows, tops, unread = list(count_request(args)), {}, []
    else:
        listing = folders.FileListing(args.files, args.encoding, args.gitignore, args.exclude)
        rows, tops, unread = list(_count_files(args, listing)), listing.tops, listing.unread
    usable = args.window - args.reserve if args.window else None
    together = bool(usable) and not args.each
    show_prices = bool(args.tokenizer or args.request) and not args.total
    pricing = Pricing(rows, args.configfile, show_prices)
    rows = pricing.priced(rows, together)
    totals = total("total", rows)
    several_files = len(rows) > len(totals)
    if args.total:
        _print_totals_only(totals)
    elif args.json:
        for row in rows:
            if row.loss:
                note(f"{options.label(row.file)} on {row.tokenizer}: {row.loss}")
        for name, caveat in pricing.caveats().items():
            note(f"{name}: {caveat}.")
        print_json([row.as_json(usable) for row in rows])
    else:
        shown = list(with_subtotals(rows, tops, args.depth))
        print_counts(shown + (totals if several_files or not shown else []), usable)
        for line in pricing.footnotes():
            print(printable(line))
    checked = totals if together and several_files else rows
    failures = list(_window_failures(checked, usable, unread)) if usable else []
    for line in failures:
        print(printable(line), file=sys.stderr)
    return 1 if failures else 0
