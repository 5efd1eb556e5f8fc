"""`almanac train`: train a BPE tokenizer, or add tokens to an existing one with --extend."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, get_args

from token_almanac.cli import options, train_texts
from token_almanac.cli.output import print_table
from token_almanac.cli.train_texts import TextFile
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.progress import bar
from token_almanac.tokenization.pretokenize import PretokenizerLimit, pretokenizer_limit
from token_almanac.training import bpe, rank_files
from token_almanac.training.settings import Settings, Ties, Units

if TYPE_CHECKING:
    from token_almanac.training.extending.extension import Extension

TrainedModel: TypeAlias = "bpe.Model | Extension"

NEAR_LIMIT = 1.1  # times the pre-tokenizer limit
PROGRESS_STEP = 10  # merges between updates of the progress bar
# The trace of a text with so few words, all this short, ends with their tokens.
MAX_WORDS_SHOWN = 40


class Evaluation(NamedTuple):
    """The result on one held-out text."""

    curve: list[int]  # its tokens after 0, 1, 2, ... merges
    limit: PretokenizerLimit
    splitter: str  # what sets the limit


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")
    add(
        "--text",
        metavar="COLUMN",
        help="read this column of Parquet, JSON Lines or CSV files, also for --eval",
    )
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
        help="write a folder that transformers loads; without --extend, tiktoken loads it too",
    )
    add(
        "--special",
        action="append",
        default=[],
        metavar="ROLE=TEXT",
        help="add a special token to a new tokenizer's --out-dir, as in eos='<|end|>'; ROLE is "
        "bos, eos, pad, unk, sep, cls, mask or extra; may be repeated",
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
    training = train_texts.find(args.files, args.encoding, args.text)
    held_out = _find_held_out(args, training)
    all_files = [*training, *(file for files in held_out.values() for file in files)]
    if args.text is not None and all(file.column is None for file in all_files):
        raise UserError("--text reads a column of a table, and no file is one. Drop --text.")
    inputs = [file.name for file in all_files]
    if args.out:
        rank_files.check(args.out, with_tokenizer_json=args.extend is not None, inputs=inputs)
    train = _train if args.extend is None else _extend
    if evaluations := train(args, training, held_out, inputs):
        if args.out or args.out_dir or args.trace:
            print()
        _print_curves({name: each.curve for name, each in evaluations.items()})
        _print_limits(evaluations)
    return 0


def _check_flags(args: Namespace) -> None:
    if args.extend is None:
        if args.first_id is not None or args.configfile:
            raise UserError("--first-id and --configfile go with --extend. Add it, or drop them.")
    elif (args.units, args.ties, args.end_marker) != (Settings.units, Settings.ties, ""):
        raise UserError("--extend takes no --units, --ties or --end-marker. Drop them.")
    if args.special and args.extend is not None:
        raise UserError("--extend keeps the special tokens of its tokenizer. Drop --special.")
    if args.special and not args.out_dir:
        raise UserError("special tokens are saved only in a folder. Add --out-dir FOLDER.")
    if not (args.out or args.out_dir or args.trace or args.eval):
        raise UserError(
            "nothing would be saved or shown. Add --out-dir FOLDER, --trace or --eval FILE."
        )
    if (args.out or args.out_dir) and args.units != "bytes":
        raise UserError(
            "a rank file holds bytes, not characters. Use --trace without --out or --out-dir."
        )


def _find_held_out(args: Namespace, training: list[TextFile]) -> dict[str, list[TextFile]]:
    """Return the files of each --eval argument, by the label of its column."""
    training_paths = {Path(file.name).resolve() for file in training}
    held_out = {}
    for name in args.eval:
        if name == "-" and "-" in args.files:
            raise UserError("standard input can be read only once. Name a file with --eval.")
        files = held_out[options.label(name)] = train_texts.find([name], args.encoding, args.text)
        if not training_paths.isdisjoint(Path(file.name).resolve() for file in files):
            note(f"{name} is also trained on, so its curve is better than new text's would be")
    return held_out


def _check_not_empty(has_text: Mapping[str, bool]) -> None:
    for label, is_filled in has_text.items():
        if not is_filled:
            raise UserError(f"{label} is empty. Give --eval some text.")


def _train(
    args: Namespace, files: list[TextFile], held_out: dict[str, list[TextFile]], inputs: list[str]
) -> dict[str, Evaluation]:
    """Train and save a new tokenizer."""
    split = Settings.split if args.split is None else args.split
    settings = Settings(args.units, split, args.ties, args.end_marker, args.min_count)
    if args.out_dir:
        from token_almanac.cli import train_folder  # it loads the tokenizers library

        train_folder.check(args, settings, inputs)
    # The held-out text comes first, so that a bad file wastes no training.
    held_out_words = {
        label: bpe.count_words(train_texts.stream(each), settings)
        for label, each in held_out.items()
    }
    _check_not_empty({label: bool(words) for label, words in held_out_words.items()})

    words = bpe.count_words(train_texts.stream(files), settings)
    with _progress(args) as on_merge:
        model = bpe.train(words, args.merges, settings, on_merge)
    _note_if_pairs_ran_out(model, args)
    if args.trace and len(words) <= MAX_WORDS_SHOWN and max(map(len, words)) <= MAX_WORDS_SHOWN:
        print()
        for word, count in words.items():
            print(f"{count:>5}x " + printable("│".join(model.pieces(word))))
    splitter = f"the pattern {split}" if split.isidentifier() else "the pattern"
    if args.out or args.out_dir:
        described = pretokenizer_limit(words).describe(splitter, model.training_tokens)
        note(f"on the training text, {described}")
    if args.out_dir:
        train_folder.save(model, args)
    if args.out:
        model.save(args.out)
        sizes = f"{len(model.merges):,} merges, {len(model.vocabulary):,} tokens"
        print(printable(f"{args.out}: {sizes}"))
    return {
        label: Evaluation(model.curves([each])[0], pretokenizer_limit(each), splitter)
        for label, each in held_out_words.items()
    }


def _extend(
    args: Namespace, files: list[TextFile], held_out: dict[str, list[TextFile]], inputs: list[str]
) -> dict[str, Evaluation]:
    """Add tokens to an existing tokenizer, and save it."""
    # Imported here, because plain training needs none of the tokenizer libraries.
    from token_almanac.cli import train_extend
    from token_almanac.training.extending.extension import extend

    held_out_texts = {
        label: list(train_texts.whole_texts(each)) for label, each in held_out.items()
    }
    _check_not_empty({label: any(texts) for label, texts in held_out_texts.items()})
    base, special_tokens, first_id = train_extend.prepare(args, inputs)
    words = base.count_words(train_texts.whole_texts(files))
    with _progress(args) as on_merge:
        extension = extend(base, words, args.merges, args.min_count, first_id, on_merge)
    _note_if_pairs_ran_out(extension, args)
    train_extend.note_limits(extension, words)
    train_extend.save(extension, special_tokens, args)
    return {
        label: Evaluation(
            extension.curve(texts), base.lower_bound(base.count_words(texts)), base.word_splitter
        )
        for label, texts in held_out_texts.items()
    }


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


def _print_curves(curves: dict[str, list[int]]) -> None:
    """Print each held-out text's tokens at 0, 1, 2, 5, 10, 20, 50, ... merges, and at the last."""
    last = len(next(iter(curves.values()))) - 1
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


def _print_limits(evaluations: dict[str, Evaluation]) -> None:
    print()
    for name, (curve, limit, splitter) in evaluations.items():
        line = f"On {name}, {limit.describe(splitter, curve[-1])}"
        if curve[-1] < NEAR_LIMIT * limit.tokens:
            line += " More text or more merges can save little."
        print(printable(line))
