"""Options that several subcommands share."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from token_almanac.core.errors import UserError
from token_almanac.core.files import read_stream, read_text

if TYPE_CHECKING:
    from token_almanac.tokenization.base import Tokenizer


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--configfile", action="append", default=[], metavar="FILE", help="laid over the defaults"
    )


def add_tokenizers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-t",
        "--tokenizer",
        action="append",
        metavar="NAME",
        help="a name from `almanac tokenizers --all`, a model, a vocabulary's file or folder, "
        "hub:OWNER/NAME, anthropic:MODEL or openai:MODEL; may be repeated (default: o200k_base)",
    )
    parser.add_argument(
        "--pattern", help="how a rank file or a merges.txt splits text: a regex, or a known name"
    )
    parser.add_argument(
        "--lowercase", action=BooleanOptionalAction, help="whether a vocab.txt lowers text first"
    )
    add_config(parser)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_runs(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, help="a run's folder, a prefix of its digest, or `latest`")
    parser.add_argument("--reports", type=Path, default=Path("reports"), help="where the runs are")


def tokenizers(args: Namespace) -> list["Tokenizer"]:
    from token_almanac.api import DEFAULT_TOKENIZER
    from token_almanac.config.load import load_files
    from token_almanac.tokenization.find import find_entry
    from token_almanac.tokenization.load import load_entry

    config = load_files(args.configfile)
    entries = {
        n: find_entry(n, config, args.pattern) for n in args.tokenizer or [DEFAULT_TOKENIZER]
    }
    if args.pattern and all(entry.pattern != args.pattern for entry in entries.values()):
        raise UserError("--pattern is for a rank file. Name one with -t, or drop --pattern.")
    if (lowercase := getattr(args, "lowercase", None)) is not None:
        files = [n for n, e in entries.items() if (e.path or e.hub) and not (e.sha256 or e.title)]
        if not files:
            raise UserError("--lowercase is for a vocab.txt. Name one with -t, or drop it.")
        entries |= {n: entries[n].model_copy(update={"lowercase": lowercase}) for n in files}
    return [load_entry(name, entry) for name, entry in entries.items()]


def label(file: str) -> str:
    return "standard input" if file == "-" else file


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    if file == "-":
        yield sys.stdin.buffer
    else:
        with open(file, "rb") as stream:
            yield stream


def whole_text(file: str, encoding: str, limit_mb: int) -> str:
    if file == "-":
        return read_stream(sys.stdin.buffer, label(file), encoding, limit_mb)
    return read_text(Path(file), encoding, limit_mb)
