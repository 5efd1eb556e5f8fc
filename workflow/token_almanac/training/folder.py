"""An extension's files: a folder that transformers loads, or a rank file and its companions."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from token_almanac.core.errors import UserError
from token_almanac.core.files import write_text
from token_almanac.tokenization.rank_file import companion
from token_almanac.tokenization.special_tokens import Framing
from token_almanac.tokenization.tokenizer_json import Spec
from token_almanac.training import json_file
from token_almanac.training.bases import Extended
from token_almanac.training.extension import Extension

NEW_TOKENS = "new_tokens.json"
_OURS = {NEW_TOKENS, "tokenizer.json", "tokenizer_config.json"}
_TEMPLATES = {"chat_template.jinja", "additional_chat_templates"}
# tokenizer.json now says these, or they would have transformers rebuild it in the base's way.
_OUTDATED = {
    *("add_bos_token", "add_eos_token", "add_prefix_space", "added_tokens_decoder", "auto_map"),
    *("backend", "from_slow", "is_local", "legacy", "merges_file", "name_or_path"),
    *("sp_model_kwargs", "special_tokens_map_file", "tokenizer_file", "vocab_file", "vocab_size"),
}


def new_tokens(model: Extended) -> Iterator[Spec]:
    spelled: dict[int, list[int]] = {}
    for number, (parts, seen) in enumerate(model.merges, model.first_id):
        spelled[number] = [old for part in parts for old in spelled.get(part, [part])]
        yield {
            "id": number,
            "text": model.spell(number),
            "base_ids": spelled[number],
            "count": model.uses.get(number, 0),
            "seen": seen,
        }


def check(folder: Path) -> None:
    """Refuse, before any work, a folder that can't be written or holds a file of the user's."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--out-dir takes a folder, and {folder} is a file.")
    if folder.resolve() == Path.cwd():
        raise UserError("--out-dir is replaced whole, so it can't be the working directory.")
    names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    for name in sorted(names - _OURS - _TEMPLATES if NEW_TOKENS in names else names):
        raise UserError(f"{folder / name} is in the way. Choose a new or empty --out-dir.")
    nearest = next(parent for parent in folder.resolve().parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UserError(
            f"can't write {folder}: {error.strerror}. Choose another --out-dir."
        ) from None


def _framed(name: str, spec: Spec, framing: Framing) -> Spec:
    added = {token["id"]: token for token in spec["added_tokens"]}
    ordinary = {n: token for token, n in spec["model"]["vocab"].items() if n not in added}
    for number, token in framing.added.items():
        if ordinary.get(number, token["content"]) != token["content"]:
            raise UserError(
                f"the settings of {name} give the id {number:,} to {token['content']!r:.60}, and "
                "its vocabulary gives it to another token. Are they of the same model?"
            )
    # A token that is only declared beside a SentencePiece model is found as its file has it.
    kept = {n: token for n, token in added.items() if not token["special"]}
    added |= framing.added | kept
    vocab = {token: n for n, token in ordinary.items()}
    return spec | {
        "added_tokens": list(added.values()),
        "post_processor": framing.post_processor,
        "model": spec["model"] | {"vocab": vocab},
    }


def _settings(framing: Framing) -> Spec:
    kept = {key: value for key, value in framing.settings.items() if key not in _OUTDATED}
    # A model's own class builds its own pre-tokenizer: GPT2Tokenizer drops SmolLM2's Digits.
    return {
        "clean_up_tokenization_spaces": False,
        "model_input_names": ["input_ids", "attention_mask"],
        **kept,
        "tokenizer_class": "PreTrainedTokenizerFast",
    }


def save(model: Extended, framing: Framing, folder: Path) -> None:
    """The folder appears whole, in place of an earlier one, or not at all."""
    folder = folder.resolve()
    spec = _framed(model.base.name, model.spec(), framing)
    listed = ",\n".join(json.dumps(token, ensure_ascii=False) for token in new_tokens(model))
    texts = framing.template_files | {
        "tokenizer_config.json": json.dumps(_settings(framing), indent=2) + "\n",
        NEW_TOKENS: f"[\n{listed}\n]\n",
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        json_file.save(new / "tokenizer.json", spec)
        for name, text in texts.items():
            write_text(new / name, text)
        check(folder)  # again, since training takes a while
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


def json_beside(out: Path) -> Path:
    return out.with_name(out.name.removesuffix(".tiktoken") + ".tokenizer.json")


def save_rank_files(model: Extension, out: Path) -> None:
    """All three are written before any is replaced. Stopped between two renames, it leaves no old
    tokenizer.json beside new ranks, and loading refuses a pattern's file of other ranks."""
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=out.parent) as scratch:
        new, problem = Path(scratch, out.name), None
        model.save(new)
        try:
            model.save_tokenizer_json(json_beside(new))
        except UserError as error:  # the ranks are of use without it
            problem = error
        json_beside(out).unlink(missing_ok=True)
        companion(new).replace(companion(out))
        new.replace(out)
        if problem:
            raise problem
        json_beside(new).replace(json_beside(out))
