"""almanac count"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from token_almanac.cli import options
from token_almanac.cli.folders import text_files
from token_almanac.cli.output import loss, print_json, print_table
from token_almanac.encodings.base import Tokenizer
from token_almanac.encodings.file_count import count_file
from token_almanac.errors import UserError, note
from token_almanac.files import raw_blocks
from token_almanac.progress import bar

Row = dict[str, Any]
MAX_REQUEST_MB = 32


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder, or - for stdin")
    options.add_tokenizers(parser)
    options.add_json(parser)
    options.add_encoding(parser)
    parser.add_argument("--raw", action="store_true", help="keep a BOM and CRLF line ends")
    parser.add_argument("--window", type=int, metavar="N", help="exit 1 unless all the text fits")
    parser.add_argument("--reserve", type=int, default=0, metavar="M", help="kept for the reply")
    parser.add_argument("--each", action="store_true", help="fit each file into the window alone")
    parser.add_argument("--request", metavar="FILE", help="a provider's whole request, as JSON")


def _count_files(args: Namespace, tokenizers: list[Tokenizer]) -> Iterator[Row]:
    files = text_files(args.files, args.encoding)
    total = None if "-" in files else sum(os.path.getsize(file) for file in files)
    with bar("counting", total, "B") as progress:
        for file in files:
            with options.opened(file) as stream:
                blocks = raw_blocks(stream, options.label(file), args.encoding)
                counted = count_file(blocks, tokenizers, args.raw, progress.update)
            for text in counted.notes:
                note(f"{options.label(file)}: {text}")
            for tokenizer, found in zip(tokenizers, counted.measures, strict=True):
                if args.json and (warning := loss(found.valid, found.preserved)):
                    note(f"{options.label(file)} on {tokenizer.name}: {warning}")
                row = _row(file, tokenizer, found.tokens, counted.chars, counted.size)
                known = None if tokenizer.info.estimate else found.preserved
                yield row | {"valid": found.valid, "preserves_text": known}


def _count_request(args: Namespace, tokenizers: list[Tokenizer]) -> Iterator[Row]:
    import json

    from token_almanac.encodings.providers import ProviderTokenizer
    from token_almanac.readers.json_text import loads

    text = options.whole_text(args.request, args.encoding, MAX_REQUEST_MB)
    if not isinstance(loads(text, options.label(args.request)), dict):
        raise UserError(f"{args.request} must hold a JSON object: the body of the request.")
    for tokenizer in tokenizers:
        if not isinstance(tokenizer, ProviderTokenizer):
            raise UserError(
                "only a provider counts a request. Add -t anthropic:MODEL or openai:MODEL."
            )
        tokens = tokenizer.count_request(json.loads(text))
        row = _row(args.request, tokenizer, tokens, len(text), len(text.encode()))
        yield row | {"valid": True, "preserves_text": None}


def _row(file: str, tokenizer: Tokenizer, tokens: int, chars: int, size: int) -> Row:
    return {
        "file": file,
        "tokenizer": tokenizer.name,
        "tokens": tokens,
        "chars": chars,
        "bytes": size,
        "len4_error": round((chars / 4 - tokens) / tokens, 4) if tokens else None,
        "estimate": tokenizer.info.estimate,
    }


def _total(rows: list[Row], tokenizer: Tokenizer) -> Row:
    own = [row for row in rows if row["tokenizer"] == tokenizer.name]
    sums = (sum(row[key] for row in own) for key in ("tokens", "chars", "bytes"))
    return _row("total", tokenizer, *sums) | {
        "valid": all(row["valid"] for row in own),
        "preserves_text": all(row["preserves_text"] is not False for row in own),
    }


def _print(rows: list[Row], usable: int | None) -> None:
    header = ["file", "tokenizer", "tokens", "chars", "bytes", "len/4 is off by"]
    lines = [
        [
            *(row[key] for key in header[:5]),
            "" if row["len4_error"] is None else f"{row['len4_error']:+.0%}",
            *([f"{row['tokens'] / usable:.1%}"] if usable else []),
            "estimate" if row["estimate"] else loss(row["valid"], row["preserves_text"]),
        ]
        for row in rows
    ]
    shares = [f"of {usable:,} usable"] if usable else []
    print_table([*header, *shares, ""], lines, "<<>>>>" + ">" * len(shares) + "<")


def run(args: Namespace) -> int:
    if bool(args.files) == bool(args.request):
        raise UserError("name the files to count (- for standard input), or else one --request.")
    if args.window is None and (args.reserve or args.each):
        raise UserError("--reserve and --each go with --window. Add it.")
    if args.window is not None and not 0 <= args.reserve < args.window:
        raise UserError("the window must be larger than the reserve, and neither can be negative.")
    tokenizers = options.tokenizers(args)
    rows = list((_count_request if args.request else _count_files)(args, tokenizers))
    totals = [_total(rows, each) for each in tokenizers] if len(rows) > len(tokenizers) else []
    usable = args.window - args.reserve if args.window else None
    if args.json:
        print_json(
            [r | {"window_share": round(r["tokens"] / usable, 4)} if usable else r for r in rows]
        )
    else:
        _print(rows + totals, usable)
    guarded = rows if args.each or not totals else totals
    over = [row for row in guarded if usable and row["tokens"] > usable]
    for row in over:
        print(
            f"{options.label(row['file'])} doesn't fit on {row['tokenizer']}: "
            f"{row['tokens']:,} tokens, and {usable:,} are usable",
            file=sys.stderr,
        )
    return 1 if over else 0
