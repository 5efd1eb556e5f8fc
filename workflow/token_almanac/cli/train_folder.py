"""`almanac train --out-dir` for a new tokenizer: the checks before training, and saving it."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from token_almanac.core.errors import printable
from token_almanac.training import bpe, new_folder, transformers_folder
from token_almanac.training.settings import Settings


def check(args: Namespace, settings: Settings, inputs: Sequence[str]) -> None:
    """Find what could stop the saving, by making the files of a model with no merges."""
    transformers_folder.check_outside(args.out_dir, [*inputs, args.out])
    untrained = bpe.Model(settings, bpe.alphabet([], settings))
    special_tokens = new_folder.parse_special_tokens(args.special)
    files = new_folder.files(untrained, _name(args.out_dir), special_tokens)
    transformers_folder.check(args.out_dir, files)


def save(model: bpe.Model, args: Namespace) -> None:
    name, special_tokens = _name(args.out_dir), new_folder.parse_special_tokens(args.special)
    transformers_folder.write(args.out_dir, new_folder.files(model, name, special_tokens))
    ids = new_folder.special_token_ids(model, special_tokens)
    sizes = f"{len(model.merges):,} merges, {len(model.vocabulary) + len(ids):,} tokens"
    print(printable(f"{args.out_dir}: {sizes}, for transformers; tiktoken loads {name}.tiktoken"))
    for role, text in special_tokens:
        print(printable(f"  {role} token {text}: id {ids[text]}"))


def _name(folder: Path) -> str:
    """Name the tokenizer after its folder, but never as a hidden file."""
    return os.path.basename(os.path.abspath(folder)).lstrip(".") or "tokenizer"
