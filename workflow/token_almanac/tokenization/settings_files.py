"""Read the settings and chat templates that transformers' `save_pretrained` writes.

This is the only reader of tokenizer_config.json and the files beside it. It follows transformers,
so it accepts `Infinity`, and a `chat_template` that is a string, a list or a dict.
"""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.download.vocabularies import MAX_FILE_MB
from token_almanac.tokenization.base import check_token_ids

MAX_TEMPLATE_MB = 16
_MERGED_FILES = ("special_tokens_map.json", "tokenizer_config.json", "chat_template.json")
_TOKEN_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def token_text(token: Any) -> str | None:
    """Return the text of a token that is saved either as "<s>" or as {"content": "<s>"}."""
    text = token.get("content") if isinstance(token, dict) else token
    return text if isinstance(text, str) else None


def _damaged(what: str) -> UserError:
    return UserError(f"{what}. Fix the file, or save the tokenizer again.")


class TokenizerSettings:
    """The settings in a saved tokenizer's files. Each file is read when it is first needed.

    `files` maps names in the tokenizer's folder to paths; any may be missing. `defaults` are the
    settings that apply where the files say nothing.
    """

    def __init__(self, files: Mapping[str, Path], defaults: Mapping[str, Any] | None = None):
        self._files = files
        self._defaults = defaults or {}

    def read_json(self, name: str) -> dict[str, Any]:
        """Return the object in one of the files, or an empty one if there is no such file."""
        if name not in self._files:
            return {}
        try:
            value = json.loads(read_text(self._files[name], limit_mb=MAX_FILE_MB))
        except (ValueError, RecursionError) as error:
            raise _damaged(f"{name} is not JSON ({error})") from None
        if not isinstance(value, dict):
            raise _damaged(f"{name} doesn't hold a JSON object")
        return value

    @cached_property
    def values(self) -> dict[str, Any]:
        """The keys of tokenizer_config.json, merged with those of its two companion files."""
        merged = dict(self._defaults)
        for name in _MERGED_FILES:
            merged |= self.read_json(name)
        return merged

    @cached_property
    def model_type(self) -> str:
        """The `model_type` in config.json, such as "gemma", or else an empty string."""
        return str(self.read_json("config.json").get("model_type") or "")

    @property
    def roles(self) -> dict[str, str]:
        """The special tokens by role, as in {"eos_token": "</s>"}."""
        texts = {key: token_text(self.values[key]) for key in self.values if key.endswith("_token")}
        return {role: text for role, text in texts.items() if text is not None}

    @property
    def special_texts(self) -> set[str]:
        """The text of each token that has a role, or is listed as an additional special token."""
        additional = self.values.get("additional_special_tokens") or []
        if not isinstance(additional, list):
            raise _damaged("`additional_special_tokens` in tokenizer_config.json is not a list")
        return set(filter(None, [*self.roles.values(), *map(token_text, additional)]))

    @cached_property
    def declared_tokens(self) -> list[dict[str, Any]]:
        """The tokens in `added_tokens_decoder`, in the form that a tokenizer.json lists them."""
        declared = self.values.get("added_tokens_decoder") or {}
        if not isinstance(declared, dict) or not all(
            token_id.isdecimal() and isinstance(token, dict) and token_text(token) is not None
            for token_id, token in declared.items()
        ):
            raise _damaged("`added_tokens_decoder` in tokenizer_config.json is damaged")
        return [
            {flag: bool(token.get(flag)) for flag in _TOKEN_FLAGS}
            | {"content": token["content"], "id": int(token_id)}
            for token_id, token in declared.items()
        ]

    def added_tokens(
        self, vocab: Mapping[str, int] | None = None, special: Collection[str] = ()
    ) -> list[dict[str, Any]]:
        """List the special tokens and the words added after training, as a tokenizer.json does.

        `vocab` supplies the ids of special tokens that the files name without an id. `special`
        holds any tokens that are special although the files don't say so.
        """
        vocab = vocab or {}
        special = {*special, *self.special_texts}
        ids = {text: vocab[text] for text in special if text in vocab}
        ids |= self.read_json("added_tokens.json")
        if not all(isinstance(token_id, int) for token_id in ids.values()):
            raise _damaged("added_tokens.json or the vocabulary has an id that is not a number")
        tokens = {
            token_id: dict.fromkeys(_TOKEN_FLAGS, False)
            | {"content": text, "id": token_id}
            | {"special": text in special, "normalized": text not in special}
            for text, token_id in ids.items()
        }
        tokens |= {token["id"]: token for token in self.declared_tokens}
        check_token_ids(tokens, "added_tokens.json or tokenizer_config.json")
        return [tokens[token_id] for token_id in sorted(tokens)]

    @cached_property
    def template_files(self) -> dict[str, str]:
        """The text of each .jinja file, by its path in the folder."""
        return {
            name: read_text(path, limit_mb=MAX_TEMPLATE_MB)
            for name, path in self._files.items()
            if name.endswith(".jinja")
        }

    @cached_property
    def templates(self) -> dict[str, str]:
        """The chat templates by name, such as "default" and "tool_use".

        As in transformers, .jinja files replace all the templates in tokenizer_config.json.
        """
        if self.template_files:
            by_stem = {PurePosixPath(name).stem: text for name, text in self.template_files.items()}
            return {
                "default" if stem == "chat_template" else stem: text
                for stem, text in by_stem.items()
            }
        saved = self.values.get("chat_template") or {}
        if isinstance(saved, str):
            return {"default": saved}
        if isinstance(saved, list) and all(isinstance(item, dict) for item in saved):
            saved = {str(item.get("name")): item.get("template") for item in saved}
        if not isinstance(saved, dict) or not all(isinstance(text, str) for text in saved.values()):
            raise _damaged("the `chat_template` in the tokenizer's settings is broken")
        return saved
