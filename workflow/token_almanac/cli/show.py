"""almanac show"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from token_almanac.cli import options
from token_almanac.cli.output import loss, print_json, print_table
from token_almanac.core.errors import UserError, printable
from token_almanac.tokenization.base import Piece

MAX_MB = 1
_BACKGROUNDS = (153, 223, 158, 218)  # pale, under black text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text, or - for standard input")
    options.add_tokenizers(parser)
    options.add_json(parser)
    options.add_encoding(parser)
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")


def _line(pieces: Sequence[Piece], coloured: bool) -> str:
    texts = [printable(piece.text) for piece in pieces]
    if not coloured:
        return "│".join(["", *texts, ""])
    shades = (_BACKGROUNDS[at % len(_BACKGROUNDS)] for at in range(len(texts)))
    return "".join(f"\x1b[30;48;5;{s}m{text}\x1b[0m" for s, text in zip(shades, texts, strict=True))


def run(args: Namespace) -> int:
    text = options.whole_text("-", args.encoding, MAX_MB) if args.text == "-" else args.text
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise UserError("the text is not UTF-8. Pipe it in as - and name its --encoding.")
    on_terminal = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    coloured = args.color == "always" or (args.color == "auto" and on_terminal)
    results = [(t.name, t.pieces(text), t.measure(text)) for t in options.tokenizers(args)]
    if args.json:
        print_json(
            [
                {"tokenizer": name, "tokens": found.tokens, "pieces": [vars(p) for p in pieces]}
                | {"valid": found.valid, "preserves_text": found.preserved}
                for name, pieces, found in results
            ]
        )
        return 0
    for index, (name, pieces, found) in enumerate(results):
        warning = loss(found.valid, found.preserved)
        heading = f"{printable(name)}: {found.tokens:,} token{'s' * (found.tokens != 1)}"
        print("\n" * bool(index) + heading + (f" ({warning})" if warning else ""))
        print(_line(pieces, coloured))
        rows = [(f'"{p.text}"', len(p.ids), " ".join(map(str, p.ids))) for p in pieces]
        print_table(("piece", "tokens", "ids"), rows, "<><")
    return 0
