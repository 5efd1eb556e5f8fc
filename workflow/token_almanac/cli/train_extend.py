"""almanac train --extend: what is checked before the training, and said and saved after it."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from token_almanac.config.load import load_files
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, printable
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.pretokenize import Floor
from token_almanac.tokenization.special_tokens import Framing, framing_of
from token_almanac.training import folder
from token_almanac.training.base import Base, checked_first_id, refusal
from token_almanac.training.bases import AnyBase, Extended, base_of
from token_almanac.training.extension import Extension

RARE = 10  # a model learns little of a token that it meets fewer times than this
NEAR_FLOOR = 1.1


def entry_of(args: Namespace) -> TokenizerEntry:
    entry = find_entry(args.extend, load_files(args.configfile), args.split)
    if entry.estimate:
        raise refusal(args.extend, "an estimate")
    if args.split is not None and entry.pattern != args.split:
        raise UserError(f"{args.extend} is extended with its own pattern. Drop --pattern.")
    return entry


def prepare(
    args: Namespace, entry: TokenizerEntry, inputs: Sequence[str]
) -> tuple[AnyBase, Framing | None, int | None]:
    """The base, its framing if a folder is to be written, and the first new id."""
    if args.out_dir:
        for path in filter(None, [*inputs, entry.path, args.out]):
            if Path(path).expanduser().resolve().is_relative_to(args.out_dir.resolve()):
                raise UserError(f"{path} would be replaced with --out-dir. Choose another folder.")
        folder.check(args.out_dir)
    base = base_of(load_entry(args.extend, entry))
    if args.out and not isinstance(base, Base):
        raise UserError(f"--out writes a rank file, and {base.name} is none. Use --out-dir FOLDER.")
    if not args.out_dir:
        return base, None, args.first_id
    framing = framing_of(base.tokenizer, entry)
    free_id = max(base.free_id, max(framing.added, default=0) + 1)
    return base, framing, checked_first_id(base.name, free_id, args.first_id)


def _floor(base: AnyBase, floor: Floor, reached: int) -> str:
    said = f"{base.cutter} sets a floor of {floor.tokens:,} tokens, and {reached:,} were reached."
    if floor.pattern_is_cause:
        said += (
            f" It cuts words at vowel signs and other marks, {floor.cuts_at_marks:,} times, which "
            "no amount of text can mend."
        )
    return said


def note_limits(model: Extended, words: Mapping[str, int], args: Namespace) -> None:
    base, floor = model.base, model.base.floor(words)
    if len(model.merges) < args.merges:
        note(f"the pairs ran out after {len(model.merges):,} of the {args.merges:,} merges")
    note(f"on the training text, {_floor(base, floor, model.cost)}")
    dropped = 0 if isinstance(base, Base) else base.dropped_bytes(words)
    if dropped:
        note(f"{base.name} has no token for {dropped:,} of the text's bytes, which are still lost")


def print_floors(
    base: AnyBase, texts: Mapping[str, list[str]], curves: Mapping[str, list[int]]
) -> None:
    print()
    for name, own in texts.items():
        floor, reached = base.floor(base.count_words(own)), curves[name][-1]
        said = f"On {name}, {_floor(base, floor, reached)}"
        if reached < NEAR_FLOOR * floor.tokens:
            said += " More text or more merges can save little."
        print(printable(said))


def _note_lacks(name: str, framing: Framing, args: Namespace) -> None:
    if not framing.added and args.first_id is None:
        note(f"{name} names no special tokens. If its model has some, give --first-id")
    elif "eos_token" not in framing.roles:
        note(f"no file of {name} says which token ends a text. Add eos_token to the settings")
    if not framing.templates:
        note(
            f"{name} comes with no chat template. For a chat model, extend the model's own folder "
            "or repository, which has its template and the token that ends a turn"
        )


def save(model: Extended, framing: Framing | None, args: Namespace) -> None:
    name, added = model.base.name, len(model.merges)
    ids = f", ids {model.first_id:,} to {model.newest:,}" if added else ""
    if framing:
        folder.save(model, framing, args.out_dir)
        print(f"{args.out_dir}: {added:,} new tokens{ids}, listed in {folder.NEW_TOKENS}")
        _note_lacks(name, framing, args)
    if args.out and isinstance(model, Extension):
        if not framing and args.first_id is None and not model.base.tokenizer.info.special_tokens:
            note(f"{name} names no special tokens. If its model has some, give --first-id")
        folder.save_rank_files(model, args.out)
        print(f"{args.out}: {added:,} new tokens{ids}, {len(model.ranks()):,} in all")
        print(f"{folder.json_beside(args.out)}: the same ids, for Hugging Face")
        if not framing:
            note("for transformers, --out-dir also keeps the special tokens and the chat template")
    if args.out or framing:
        rare = sum(model.uses.get(model.first_id + n, 0) < RARE for n in range(added))
        if rare:
            note(
                f"{rare:,} of the {added:,} new tokens stand fewer than {RARE} times in the "
                "training text, too rare for a model to learn. Use more text, or fewer merges"
            )
        note("a model must be trained on the new tokens before it can use them")
