"""`almanac train --extend`: the checks before training, and the files and notes after it."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from token_almanac.config.load import load_files
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, printable
from token_almanac.tokenization.find import find_entry, share_pin
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.special_tokens import SpecialTokens, special_tokens_of
from token_almanac.training import rank_files, to_tokenizer_json, transformers_folder
from token_almanac.training.extending.base_tokenizer import (
    BaseTokenizer,
    cannot_extend,
    choose_first_id,
)
from token_almanac.training.extending.extension import Extension, base_of
from token_almanac.training.extending.rank_file_base import RankFileBase
from token_almanac.training.transformers_defaults import effective_settings

RARE_COUNT = 10  # a model learns little about a token that it sees fewer times than this


def prepare(
    args: Namespace, inputs: Sequence[str]
) -> tuple[BaseTokenizer, SpecialTokens | None, int | None]:
    """Check the outputs, and load the base.

    Return it, its special tokens if --out-dir needs them, and the first new id if that is known.
    """
    entry = _find_base(args)
    if args.out and entry.path:
        rank_files.check(args.out, with_tokenizer_json=True, inputs=[entry.path])
    if args.out_dir:
        transformers_folder.check_outside(args.out_dir, [*inputs, entry.path, args.out])
        transformers_folder.check(args.out_dir)

    base = base_of(load_entry(args.extend, entry))
    if args.out and not isinstance(base, RankFileBase):
        raise UserError(
            f"--out writes a rank file, and {base.name} is not one. Use --out-dir FOLDER."
        )
    if not args.out_dir:
        return base, None, args.first_id
    special_tokens = special_tokens_of(base.tokenizer, entry)
    transformers_folder.check(args.out_dir, special_tokens.template_files)
    first_free_id = max(base.first_free_id, max(special_tokens.added, default=0) + 1)
    return base, special_tokens, choose_first_id(base.name, first_free_id, args.first_id)


def _find_base(args: Namespace) -> TokenizerEntry:
    config = load_files(args.configfile)
    entry = find_entry(args.extend, config, args.split)
    if entry.estimate:
        raise cannot_extend(args.extend, "an estimate")
    if args.split is not None and entry.pattern != args.split:
        raise UserError(f"{args.extend} is extended with its own pattern. Drop --pattern.")
    return share_pin(entry, config)


def note_limits(extension: Extension, words: Mapping[str, int]) -> None:
    """Say what no extension of this base can improve on the training text."""
    base = extension.base
    described = base.lower_bound(words).describe(base.word_splitter, extension.cost)
    note(f"on the training text, {described}")
    if dropped := base.dropped_bytes(words):
        note(f"{base.name} has no token for {dropped:,} of the text's bytes, which are still lost")


def save(extension: Extension, special_tokens: SpecialTokens | None, args: Namespace) -> None:
    """Write --out-dir and --out, whichever were given, and say what the user should do next."""
    count = len(extension.merges)
    summary = f"{count:,} new tokens"
    if count:
        summary += f", ids {extension.first_id:,} to {extension.newest:,}"
    if special_tokens:
        transformers_folder.save(extension, special_tokens, args.out_dir)
        print(printable(f"{args.out_dir}: {summary}, listed in {transformers_folder.NEW_TOKENS}"))
        _note_what_the_base_lacks(extension.base, special_tokens, args)
    if args.out:
        _save_rank_files(extension, args.out)
        print(printable(f"{args.out}: {summary}, {len(extension.ranks()):,} in all"))
        json_path = rank_files.tokenizer_json_beside(args.out)
        print(printable(f"{json_path}: the same ids, for Hugging Face"))
    if args.out and not special_tokens:
        if args.first_id is None and not extension.base.tokenizer.info.special_tokens:
            _note_no_special_tokens(extension.base)
        note("for transformers, --out-dir also keeps the special tokens and the chat template")
    if args.out or special_tokens:
        rare = sum(extension.uses.get(new.id, 0) < RARE_COUNT for new in extension.new_tokens)
        if rare:
            note(
                f"{rare:,} of the {count:,} new tokens occur fewer than {RARE_COUNT} times in the "
                "training text, too rarely for a model to learn. Use more text, or fewer merges"
            )
        note("a model must be trained on the new tokens before it can use them")


def _save_rank_files(extension: Extension, path: Path) -> None:
    try:
        tokenizer_json = to_tokenizer_json.dumps(extension.spec())
    except UserError:
        extension.save(path)  # the ranks are useful without it
        raise
    extension.save(path, tokenizer_json)


def _note_no_special_tokens(base: BaseTokenizer) -> None:
    note(f"{base.name} names no special tokens. If its model has some, give --first-id")


def _note_what_the_base_lacks(
    base: BaseTokenizer, special_tokens: SpecialTokens, args: Namespace
) -> None:
    if not special_tokens.added and args.first_id is None:
        _note_no_special_tokens(base)
    elif not effective_settings(base.tokenizer, special_tokens).get("eos_token"):
        note(
            f"no file of {base.name} says which token ends a text. Add eos_token to "
            "tokenizer_config.json"
        )
    if not special_tokens.templates:
        note(
            f"{base.name} comes with no chat template. For a chat model, extend the model's own "
            "folder or repository, which has its template and the token that ends a turn"
        )
