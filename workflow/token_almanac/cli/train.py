"""`almanac train`: train a BPE tokenizer, or add tokens to an existing one with --extend."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, get_args

from token_almanac.cli import options
from token_almanac.cli.folders import text_files
from token_almanac.cli.output import print_table
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.progress import bar
from token_almanac.training import bpe, rank_files
from token_almanac.training.settings import Settings, Ties, Units

if TYPE_CHECKING:
    from token_almanac.training.extending.extension import Extension

TrainedModel: TypeAlias = "bpe.Model | Extension"

MAX_MB = 200
PROGRESS_STEP = 10  # merges between updates of the progress bar
MAX_WORDS_SHOWN = (
    40  # the trace of a text with so few words, all this short, ends with their tokens
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")
    add("--merges", type=int, required=True, metavar="N", help="learn at most this many merges")
    add(
        "--out",
        type=Path,
        metavar="X.tiktoken",
        help="write this rank file, and its pattern to X.tiktoken.json",
    )
    add(
        "--out-dir",
        type=Path,
        metavar="FOLDER",
        help="with --extend: write a folder that transformers loads",
    )
    add("--trace", action="store_true", help="print each merge as it is learned")
    add(
        "--eval",
        action="append",
        default=[],
        metavar="FILE",
        help="print this held-out file's or folder's tokens as merges are added; may be repeated",
    )
    add(
        "--extend",
        metavar="TOKENIZER",
        help="add the merges to this BPE tokenizer; --out then also writes X.tokenizer.json",
    )
    add(
        "--first-id",
        type=int,
        metavar="N",
        help="with --extend: the id of the first new token (default: the first free id)",
    )
    add(
        "--units",
        choices=get_args(Units),
        default=Settings.units,
        help="what the starting alphabet is made of (default: %(default)s)",
    )
    add(
        "--split",
        "--pattern",
        help="how to split text into words: none, words, a known pattern's name, or a regex "
        f"(default: {Settings.split}, or the pattern of the tokenizer to extend)",
    )
    add(
        "--ties",
        choices=get_args(Ties),
        default=Settings.ties,
        help="which of several equally frequent pairs to merge (default: %(default)s)",
    )
    add(
        "--end-marker",
        default="",
        metavar="TEXT",
        help="with --units characters: a symbol to append to each word",
    )
    add("--min-count", type=int, default=1, metavar="N", help="stop at pairs rarer than this")
    options.add_config(parser)
    options.add_encoding(parser)


def run(args: Namespace) -> int:
    _check_flags(args)
    args.files = text_files(args.files, args.encoding)
    eval_files = {name: text_files([name], args.encoding) for name in args.eval}
    inputs = [*args.files, *(file for files in eval_files.values() for file in files)]
    if args.out:
        rank_files.check(args.out, with_tokenizer_json=args.extend is not None, inputs=inputs)
    held_out = _read_held_out(eval_files, args)  # first, so that a bad file wastes no training
    model = _train(args) if args.extend is None else _extend(args, inputs)
    if held_out:
        curves = {name: model.curve(texts) for name, texts in held_out.items()}
        if args.out or args.out_dir or args.trace:
            print()
        _print_curves(curves, len(model.merges))
        if not isinstance(model, bpe.Model):
            from token_almanac.cli import train_extend

            train_extend.print_lower_bounds(model.base, held_out, curves)
    return 0


def _check_flags(args: Namespace) -> None:
    if args.extend is None:
        if args.first_id is not None or args.configfile or args.out_dir:
            raise UserError(
                "--out-dir, --first-id and --configfile go with --extend. Add it, or drop them."
            )
    elif (args.units, args.ties, args.end_marker) != (Settings.units, Settings.ties, ""):
        raise UserError("--extend takes no --units, --ties or --end-marker. Drop them.")
    if not (args.out or args.out_dir or args.trace or args.eval):
        out = "--out-dir FOLDER" if args.extend else "--out X.tiktoken"
        raise UserError(f"nothing would be saved or shown. Add {out}, --trace or --eval FILE.")
    if args.out and args.units != "bytes":
        raise UserError("a rank file holds bytes, not characters. Use --trace without --out.")


def _read_texts(files: Sequence[str], args: Namespace) -> Iterator[str]:
    return (options.whole_text(file, args.encoding, MAX_MB) for file in files)


def _read_held_out(eval_files: dict[str, list[str]], args: Namespace) -> dict[str, list[str]]:
    """Return the texts of each --eval argument, by the label of its column."""
    training_files = {Path(file).resolve() for file in args.files}
    held_out = {}
    for name, files in eval_files.items():
        if name == "-" and "-" in args.files:
            raise UserError("standard input can be read only once. Name a file with --eval.")
        label, texts = options.label(name), list(_read_texts(files, args))
        if not any(texts):
            raise UserError(f"{label} is empty. Give --eval some text.")
        if not training_files.isdisjoint(Path(file).resolve() for file in files):
            note(f"{name} is also trained on, so its curve is better than new text's would be")
        held_out[label] = texts
    return held_out


def _train(args: Namespace) -> bpe.Model:
    split = Settings.split if args.split is None else args.split
    settings = Settings(args.units, split, args.ties, args.end_marker, args.min_count)
    words = bpe.count_words(_read_texts(args.files, args), settings)
    with _progress(args) as on_merge:
        model = bpe.train(words, args.merges, settings, on_merge)
    _note_if_pairs_ran_out(model, args)
    if args.trace and len(words) <= MAX_WORDS_SHOWN and max(map(len, words)) <= MAX_WORDS_SHOWN:
        print()
        for word, count in words.items():
            print(f"{count:>5}x " + printable("│".join(model.pieces(word))))
    if args.out:
        model.save(args.out)
        sizes = f"{len(model.merges):,} merges, {len(model.vocabulary):,} tokens"
        print(printable(f"{args.out}: {sizes}"))
    return model


def _extend(args: Namespace, inputs: list[str]) -> "Extension":
    # Imported here, because plain training needs none of the tokenizer libraries.
    from token_almanac.cli import train_extend
    from token_almanac.training.extending.extension import extend

    base, special_tokens, first_id = train_extend.prepare(args, inputs)
    words = base.count_words(_read_texts(args.files, args))
    with _progress(args) as on_merge:
        extension = extend(base, words, args.merges, args.min_count, first_id, on_merge)
    _note_if_pairs_ran_out(extension, args)
    train_extend.note_limits(extension, words)
    train_extend.save(extension, special_tokens, args)
    return extension


@contextmanager
def _progress(args: Namespace) -> Iterator[Callable[[TrainedModel, int], None]]:
    """Yield a callback for the trainer, which prints the trace or advances a progress bar."""

    def on_merge(model: TrainedModel, tokens_left: int) -> None:
        if args.trace:
            parts, seen = model.merges[-1]
            *old, new = (f'"{printable(model.spell(token))}"' for token in (*parts, model.newest))
            merge = f"{' + '.join(old)} -> {new}"
            print(f"{len(model.merges):>5}  {merge}  seen {seen:,}  tokens left {tokens_left:,}")
        elif len(model.merges) % PROGRESS_STEP == 0:
            progress.update(PROGRESS_STEP)

    with bar("training", args.merges, " merges") as progress:
        yield on_merge


def _note_if_pairs_ran_out(model: TrainedModel, args: Namespace) -> None:
    if len(model.merges) < args.merges:
        note(f"the pairs ran out after {len(model.merges):,} of the {args.merges:,} merges")


def _print_curves(curves: dict[str, list[int]], last: int) -> None:
    """Print each held-out text's tokens at 0, 1, 2, 5, 10, 20, 50, ... merges, and at the last."""
    steps = (digit * 10**power for power in range(len(str(last))) for digit in (1, 2, 5))
    rows = []
    for budget in sorted({0, last, *(step for step in steps if step < last)}):
        row: list[object] = [budget]
        for tokens in curves.values():
            row += [tokens[budget], f"{tokens[budget] / (tokens[0] or 1):.1%}"]
        rows.append(row)
    header = ["merges", *(title for name in curves for title in (name, "of start"))]
    print("Held-out tokens at each budget:")
    print_table(header, rows, ">" * len(header))
