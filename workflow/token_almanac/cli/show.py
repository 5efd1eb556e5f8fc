"""`almanac show`: print a text's tokens and their ids."""

import itertools
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from token_almanac.cli import options
from token_almanac.cli.output import describe_loss, print_json, print_table
from token_almanac.core.errors import UserError, printable
from token_almanac.tokenization.base import Piece

MAX_MB = 1
_BACKGROUNDS = (153, 223, 158, 218)  # pale, under black text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text, or - for standard input")
    options.add_tokenizers(parser)
    options.add_json(parser)
    options.add_encoding(parser)
    parser.add_argument(
        "--color",
        choices=("auto", "always", "never"),
        default="auto",
        help="highlight tokens in colour (default: on a terminal)",
    )


def _highlighted(pieces: Sequence[Piece], coloured: bool) -> str:
    """Return the text with its tokens on alternating colours, or else separated by bars."""
    texts = [printable(piece.text) for piece in pieces]
    if not coloured:
        return "│".join(["", *texts, ""])
    shades = itertools.cycle(_BACKGROUNDS)
    return "".join(
        f"\x1b[30;48;5;{shade}m{text}\x1b[0m" for shade, text in zip(shades, texts, strict=False)
    )


def run(args: Namespace) -> int:
    text = options.whole_text("-", args.encoding, MAX_MB) if args.text == "-" else args.text
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise UserError("the text is not UTF-8. Pipe it in as - and name its --encoding.")
    on_terminal = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    coloured = args.color == "always" or (args.color == "auto" and on_terminal)
    results = [
        (tokenizer.name, tokenizer.pieces(text), tokenizer.measure(text))
        for tokenizer in options.tokenizers(args)
    ]
    if args.json:
        print_json(
            [
                {
                    "tokenizer": name,
                    "tokens": measure.tokens,
                    "pieces": [vars(piece) for piece in pieces],
                }
                | {"valid": measure.valid, "preserves_text": measure.preserved}
                for name, pieces, measure in results
            ]
        )
        return 0
    for index, (name, pieces, measure) in enumerate(results):
        warning = describe_loss(measure.valid, measure.preserved)
        heading = f"{printable(name)}: {measure.tokens:,} token{'' if measure.tokens == 1 else 's'}"
        if index:
            print()
        print(heading + (f" ({warning})" if warning else ""))
        print(_highlighted(pieces, coloured))
        rows = [
            (f'"{piece.text}"', len(piece.ids), " ".join(map(str, piece.ids))) for piece in pieces
        ]
        print_table(("piece", "tokens", "ids"), rows, "<><")
    return 0
