"""almanac train"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from token_almanac.cli import options
from token_almanac.cli.folders import text_files
from token_almanac.encodings.rank_file import companion
from token_almanac.errors import UserError, note, printable
from token_almanac.progress import bar
from token_almanac.training import bpe
from token_almanac.training.settings import Settings, Ties, Units

MAX_MB = 200
WORDS_SHOWN = 40  # a trace of a text this small ends with each word's pieces


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")
    add("--merges", type=int, required=True, metavar="N", help="the most merges to learn")
    add("--out", type=Path, metavar="X.tiktoken", help="the rank file to write")
    add("--trace", action="store_true", help="print each merge as it is learned")
    add("--units", choices=get_args(Units), default=Settings.units, help="default: %(default)s")
    add(
        "--split",
        "--pattern",
        default=Settings.split,
        help="none, words, a known pattern's name, or a regex (default: %(default)s)",
    )
    add("--ties", choices=get_args(Ties), default=Settings.ties, help="default: %(default)s")
    add("--end-marker", default="", metavar="TEXT", help="ends each word, with --units characters")
    add("--min-count", type=int, default=1, metavar="N", help="stop at pairs rarer than this")
    options.add_encoding(parser)


def _check_output(out: Path | None, args: Namespace) -> None:
    if out is None:
        if not args.trace:
            raise UserError("nothing would be kept. Add --out X.tiktoken, or --trace.")
        return
    if args.units != "bytes":
        raise UserError("a rank file holds bytes, not characters. Use --trace without --out.")
    for path in (out, companion(out)) if out.name else (out,):
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a plain file. Name one with --out.")
        if path.resolve() in {Path(file).resolve() for file in args.files}:
            raise UserError(f"{path} is one of the training files. Choose another --out.")
    try:
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise UserError(f"can't write {out}: {error.strerror}. Choose another --out.") from None


def run(args: Namespace) -> int:
    settings = Settings(args.units, args.split, args.ties, args.end_marker, args.min_count)
    args.files = text_files(args.files, args.encoding)
    _check_output(args.out, args)
    texts = (options.whole_text(file, args.encoding, MAX_MB) for file in args.files)
    words = bpe.count_words(texts, settings)

    def on_merge(model: bpe.Model, cost: int) -> None:
        if args.trace:
            (left, right), seen = model.merges[-1]
            a, b, both = (
                printable(model.spell(t)) for t in (left, right, len(model.vocabulary) - 1)
            )
            merge = f'"{a}" + "{b}" -> "{both}"'
            print(f"{len(model.merges):>5}  {merge}  seen {seen:,}  tokens left {cost:,}")
        else:
            progress.update()

    with bar("training", args.merges, " merges") as progress:
        model = bpe.train(words, args.merges, settings, on_merge)
    learned = len(model.merges)
    if learned < args.merges:
        note(f"the pairs ran out after {learned:,} of the {args.merges:,} merges")
    if args.trace and len(words) <= WORDS_SHOWN and max(map(len, words)) <= WORDS_SHOWN:
        print()
        for word, count in words.items():
            print(f"{count:>5}x " + printable("│".join(model.pieces(word))))
    if args.out:
        model.save(args.out)
        print(f"{args.out}: {learned:,} merges, {len(model.vocabulary):,} tokens")
    return 0
