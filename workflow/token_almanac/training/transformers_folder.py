"""Save an extension as a folder that transformers loads with `AutoTokenizer.from_pretrained`."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.tokenization.special_tokens import SpecialTokens
from token_almanac.tokenization.tokenizer_json import Spec
from token_almanac.training import to_tokenizer_json
from token_almanac.training.extending.extension import Extension
from token_almanac.training.transformers_defaults import effective_settings

GENERIC_CLASS = "PreTrainedTokenizerFast"
NEW_TOKENS = "new_tokens.json"
TOKENIZER = "tokenizer.json"
SETTINGS = "tokenizer_config.json"
# Settings of the base that the new tokenizer.json now holds, or that would make transformers
# rebuild the tokenizer from the base's other files.
_DROPPED_SETTINGS = {
    *("add_bos_token", "add_eos_token", "add_prefix_space", "added_tokens_decoder", "auto_map"),
    *("backend", "from_slow", "is_local", "legacy", "merges_file", "name_or_path"),
    *("sp_model_kwargs", "special_tokens_map_file", "tokenizer_file", "vocab_file", "vocab_size"),
}


def check(folder: Path, other_files: Iterable[str] = ()) -> None:
    """Raise a UserError unless the folder can be written, and holds only unchanged files of ours.

    Any other file would be taken as part of the new tokenizer. Hidden files, such as .git, are
    allowed. `other_files` are further paths that will be written in it, such as chat templates.
    """
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--out-dir takes a folder, and {folder} is a file.")
    outputs.check(_visible_files(folder))
    outputs.check(folder / name for name in (TOKENIZER, SETTINGS, NEW_TOKENS, *other_files))


def check_outside(folder: Path, paths: Iterable[str | Path | None]) -> None:
    """Raise a UserError if one of a command's other files is in the folder."""
    for path in filter(None, paths):
        if path != "-" and Path(path).expanduser().resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{path} would be replaced with --out-dir. Choose another folder.")


def save(extension: Extension, special_tokens: SpecialTokens, folder: Path) -> None:
    """Write all of the folder's files or none, in place of those of an earlier extension."""
    spec = _with_special_tokens(extension.base.name, extension.spec(), special_tokens)
    entries = (json.dumps(entry, ensure_ascii=False) for entry in _new_token_entries(extension))
    texts = special_tokens.template_files | {
        SETTINGS: json.dumps(_settings(extension, special_tokens), indent=2) + "\n",
        NEW_TOKENS: "[\n" + ",\n".join(entries) + "\n]\n",
        TOKENIZER: to_tokenizer_json.dumps(spec),  # last, so that a partial folder doesn't load
    }
    write(folder, texts)


def write(folder: Path, texts: Mapping[str, str]) -> None:
    """Replace the folder's files with these texts, which are given by file name."""
    files = {folder / name: text for name, text in texts.items()}
    outputs.write(files, remove=list(_visible_files(folder)))


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def _with_special_tokens(name: str, spec: Spec, special_tokens: SpecialTokens) -> Spec:
    """Add the base's special tokens and post-processor, which its other files may declare."""
    added = {token["id"]: token for token in spec["added_tokens"]}
    tokens = {number: token for token, number in spec["model"]["vocab"].items()}
    for number, declared in special_tokens.added.items():
        is_another_token = tokens.get(number, declared["content"]) != declared["content"]
        if is_another_token and number not in added:
            raise UserError(
                f"the settings of {name} give the id {number:,} to {declared['content']!r:.60}, "
                "and its vocabulary gives it to another token. Are they from the same model?"
            )
        # An ordinary added token stays as it is, so that the folder counts as the training did.
        if number not in added or added[number]["special"]:
            added[number] = declared
            if is_another_token:  # a placeholder held its id
                del tokens[number]
    return spec | {
        "added_tokens": list(added.values()),
        "post_processor": special_tokens.post_processor,
        "model": spec["model"] | {"vocab": {token: number for number, token in tokens.items()}},
    }


def _settings(extension: Extension, special_tokens: SpecialTokens) -> Spec:
    settings = effective_settings(extension.base.tokenizer, special_tokens)
    kept = {key: value for key, value in settings.items() if key not in _DROPPED_SETTINGS}
    # The generic class runs tokenizer.json as it is. A model's own class builds its own
    # pre-tokenizer: GPT2Tokenizer, for one, drops SmolLM2's rule for digits.
    return kept | {"tokenizer_class": GENERIC_CLASS}


def _new_token_entries(extension: Extension) -> Iterator[Spec]:
    """Describe each new token, with the base's ids that spell it, to initialise its embedding."""
    base_ids: dict[int, list[int]] = {}
    for number, (parts, seen) in enumerate(extension.merges, extension.first_id):
        base_ids[number] = [old for part in parts for old in base_ids.get(part, [part])]
        yield {
            "id": number,
            "text": extension.spell(number),
            "base_ids": base_ids[number],
            "count": extension.uses.get(number, 0),
            "seen": seen,
        }
