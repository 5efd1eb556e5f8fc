"""almanac train"""

import tempfile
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
from token_almanac.tokenization.rank_file import companion
from token_almanac.training import bpe
from token_almanac.training.settings import Settings, Ties, Units

if TYPE_CHECKING:
    from token_almanac.training.bases import Extended

Trained: TypeAlias = "bpe.Model | Extended"
MAX_MB = 200
PROGRESS_STEP = 10
WORDS_SHOWN = 40  # a trace of a text this small ends with each word's pieces


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a file, a folder, or - for standard input")
    add("--merges", type=int, required=True, metavar="N", help="the most merges to learn")
    add("--out", type=Path, metavar="X.tiktoken", help="the rank file to write")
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
        help="print what this held-out file or folder costs at each budget; may be repeated",
    )
    add(
        "--extend",
        metavar="TOKENIZER",
        help="add the merges to this BPE tokenizer; --out also writes X.tokenizer.json",
    )
    add("--first-id", type=int, metavar="N", help="with --extend (default: the first free id)")
    add("--units", choices=get_args(Units), default=Settings.units, help="default: %(default)s")
    add(
        "--split",
        "--pattern",
        help=f"none, words, a known pattern's name, or a regex (default: {Settings.split}, or "
        "that of the tokenizer to extend)",
    )
    add("--ties", choices=get_args(Ties), default=Settings.ties, help="default: %(default)s")
    add("--end-marker", default="", metavar="TEXT", help="ends each word, with --units characters")
    add("--min-count", type=int, default=1, metavar="N", help="stop at pairs rarer than this")
    options.add_config(parser)
    options.add_encoding(parser)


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
        raise UserError(f"nothing would be kept. Add {out}, --trace or --eval FILE.")


def _check_output(out: Path, args: Namespace, inputs: Sequence[str]) -> None:
    if args.units != "bytes":
        raise UserError("a rank file holds bytes, not characters. Use --trace without --out.")
    written = [out, companion(out)] if out.name else [out]
    if out.name and args.extend:
        from token_almanac.training.folder import json_beside

        written.append(json_beside(out))
    for path in written:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a plain file. Name one with --out.")
        if path.resolve() in {Path(file).resolve() for file in args.files}:
            raise UserError(f"{path} is one of the training files. Choose another --out.")
        if path.resolve() in {Path(file).expanduser().resolve() for file in inputs}:
            raise UserError(f"{path} is one of the inputs. Choose another --out.")
    try:
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise UserError(f"can't write {out}: {error.strerror}. Choose another --out.") from None


def _texts(files: Sequence[str], args: Namespace) -> Iterator[str]:
    return (options.whole_text(file, args.encoding, MAX_MB) for file in files)


def _held_out(named: dict[str, list[str]], args: Namespace) -> dict[str, list[str]]:
    """Read before the training, so that a bad file wastes none of it."""
    texts, training = {}, {Path(file).resolve() for file in args.files}
    for name, files in named.items():
        if name == "-" and "-" in args.files:
            raise UserError("standard input can be read only once. Name a file with --eval.")
        texts[options.label(name)] = found = list(_texts(files, args))
        if not any(found):
            raise UserError(f"{options.label(name)} is empty. Give --eval some text.")
        if not training.isdisjoint(Path(file).resolve() for file in files):
            note(f"{name} is also trained on, so its curve is better than new text's would be")
    return texts


@contextmanager
def _watching(args: Namespace) -> Iterator[Callable[[Trained, int], None]]:
    def on_merge(model: Trained, cost: int) -> None:
        if args.trace:
            parts, seen = model.merges[-1]
            *old, new = (f'"{printable(model.spell(token))}"' for token in (*parts, model.newest))
            merge = f"{' + '.join(old)} -> {new}"
            print(f"{len(model.merges):>5}  {merge}  seen {seen:,}  tokens left {cost:,}")
        elif len(model.merges) % PROGRESS_STEP == 0:
            progress.update(PROGRESS_STEP)

    with bar("training", args.merges, " merges") as progress:
        yield on_merge


def _train(args: Namespace) -> bpe.Model:
    split = Settings.split if args.split is None else args.split
    settings = Settings(args.units, split, args.ties, args.end_marker, args.min_count)
    words = bpe.count_words(_texts(args.files, args), settings)
    with _watching(args) as on_merge:
        model = bpe.train(words, args.merges, settings, on_merge)
    if len(model.merges) < args.merges:
        note(f"the pairs ran out after {len(model.merges):,} of the {args.merges:,} merges")
    if args.trace and len(words) <= WORDS_SHOWN and max(map(len, words)) <= WORDS_SHOWN:
        print()
        for word, count in words.items():
            print(f"{count:>5}x " + printable("│".join(model.pieces(word))))
    if args.out:
        model.save(args.out)
        sizes = f"{len(model.merges):,} merges, {len(model.vocabulary):,} tokens"
        print(printable(f"{args.out}: {sizes}"))
    return model


def _print_curves(curves: dict[str, list[int]], last: int) -> None:
    """At 0, 1, 2, 5, 10, 20, 50, ... merges, and at the last."""
    steps = (digit * 10**power for power in range(len(str(last))) for digit in (1, 2, 5))
    rows = []
    for budget in sorted({0, last, *(step for step in steps if step < last)}):
        row: list[object] = [budget]
        for costs in curves.values():
            row += [costs[budget], f"{costs[budget] / (costs[0] or 1):.1%}"]
        rows.append(row)
    header = ["merges", *(title for name in curves for title in (name, "of start"))]
    print_table(header, rows, ">" * len(header))


def _extend(args: Namespace, inputs: list[str]) -> "Extended":
    from token_almanac.cli import train_extend
    from token_almanac.training.bases import extend

    entry = train_extend.entry_of(args)
    if args.out and entry.path:
        _check_output(args.out, args, [entry.path])
    base, framing, first_id = train_extend.prepare(args, entry, inputs)
    words = base.count_words(_texts(args.files, args))
    with _watching(args) as on_merge:
        model = extend(base, words, args.merges, args.min_count, first_id, on_merge)
    train_extend.note_limits(model, words, args)
    train_extend.save(model, framing, args)
    return model


def run(args: Namespace) -> int:
    _check_flags(args)
    args.files = text_files(args.files, args.encoding)
    named = {name: text_files([name], args.encoding) for name in args.eval}
    evaluated = [file for files in named.values() for file in files]
    if args.out:
        _check_output(args.out, args, evaluated)
    held_out = _held_out(named, args)
    model = _train(args) if args.extend is None else _extend(args, [*args.files, *evaluated])
    if held_out:
        curves = {name: model.curve(texts) for name, texts in held_out.items()}
        if args.out or args.out_dir or args.trace:
            print()
        print("Held-out tokens at each budget:")
        _print_curves(curves, len(model.merges))
        if not isinstance(model, bpe.Model):
            from token_almanac.cli.train_extend import print_floors

            print_floors(model.base, held_out, curves)
    return 0
