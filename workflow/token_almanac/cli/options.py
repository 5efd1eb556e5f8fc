"""The options that several subcommands share, and helpers that act on them."""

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
        "--configfile",
        action="append",
        default=[],
        metavar="FILE",
        help="a YAML file that overrides the default config; may be repeated",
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
        "--pattern",
        help="the pre-tokenizer for a rank file or a merges.txt: "
        "a regex, or a name such as cl100k_base",
    )
    parser.add_argument(
        "--lowercase",
        action=BooleanOptionalAction,
        help="whether a vocab.txt lowercases text first",
    )
    add_config(parser)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", help="the input's character encoding (default: utf-8)"
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_runs(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, help="a run's folder, a prefix of its digest, or `latest`")
    parser.add_argument(
        "--reports", type=Path, default=Path("reports"), help="the folder that holds the runs"
    )


def tokenizers(args: Namespace) -> list["Tokenizer"]:
    """Load the tokenizer for each -t, applying --pattern and --lowercase."""
    from token_almanac.api import DEFAULT_TOKENIZER
    from token_almanac.config.load import load_files
    from token_almanac.tokenization.find import find_entry, share_pin
    from token_almanac.tokenization.load import load_entry

    config = load_files(args.configfile)
    names = args.tokenizer or [DEFAULT_TOKENIZER]
    entries = {name: find_entry(name, config, args.pattern) for name in names}
    if args.pattern and all(entry.pattern != args.pattern for entry in entries.values()):
        raise UserError("--pattern is for a rank file. Name one with -t, or drop --pattern.")
    if (lowercase := getattr(args, "lowercase", None)) is not None:
        # A pinned or titled entry comes from a config, which has its own `lowercase:`.
        files = [
            name
            for name, entry in entries.items()
            if (entry.path or entry.hub) and not (entry.sha256 or entry.title)
        ]
        if not files:
            raise UserError("--lowercase is for a vocab.txt. Name one with -t, or drop it.")
        for name in files:
            entries[name] = entries[name].model_copy(update={"lowercase": lowercase})
    return [load_entry(name, share_pin(entry, config)) for name, entry in entries.items()]


def label(file: str) -> str:
    """Return a file argument's name for messages."""
    return "standard input" if file == "-" else file


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    """Open a file argument for reading bytes. "-" is standard input."""
    if file == "-":
        yield sys.stdin.buffer
    else:
        with open(file, "rb") as stream:
            yield stream


def whole_text(file: str, encoding: str, limit_mb: int) -> str:
    if file == "-":
        return read_stream(sys.stdin.buffer, label(file), encoding, limit_mb)
    return read_text(Path(file), encoding, limit_mb)
