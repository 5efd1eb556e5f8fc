"""Resolve the name that a user gives with `-t` to a tokenizer's config entry."""

import difflib
import os
from pathlib import Path

import tiktoken

from token_almanac.config.catalogue import built_in_tokenizers
from token_almanac.config.known_models import ModelInfo, known_models
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.download.fetch import is_local
from token_almanac.download.pins import pin
from token_almanac.tokenization.load import file_entry
from token_almanac.tokenization.models import (
    ModelTokenizer,
    fallback_tokenizer_for,
    find_model,
    tokenizer_of,
)


def find_entry(name: str, config: Config, pattern: str | None = None) -> TokenizerEntry:
    """Resolve a tokenizer's name, a path, hub:OWNER/NAME, PROVIDER:MODEL, or a model's name."""
    if name in config.tokenizers:
        return config.tokenizers[name]
    path = Path(os.path.expanduser(name))
    if path.is_file() or ("/" in name and path.is_dir()):
        return TokenizerEntry(path=name, pattern=pattern)
    kind, _, rest = name.partition(":")
    if kind in ("anthropic", "openai") and rest:
        return TokenizerEntry.model_validate({kind: rest})
    if kind == "hub" and rest:
        repository, _, revision = rest.partition("@")
        return TokenizerEntry(hub=repository or rest, revision=revision or None, pattern=pattern)
    entry = _by_name(name, config)
    if name and path.is_dir():
        if not entry:
            return TokenizerEntry(path=name, pattern=pattern)
        note(f"'{name}' is taken as a name. For the folder here, write ./{name}")
    if not entry:
        raise UserError(f"'{name}' is no tokenizer, model, file or folder. {_hint(name, config)}")
    return entry


def share_pin(entry: TokenizerEntry, config: Config) -> TokenizerEntry:
    """Pin a configured download under its own name, even if it was found by a model's name.

    Otherwise almanac.lock would get a second pin, and a command could use other files than a run.
    """
    for name, configured in config.tokenizers.items():
        if configured is entry and file_entry(entry) is entry and not is_local(entry):
            return pin(f"tokenizers.{name}", entry).entry
    return entry


def find_fallback_tokenizer(name: str, config: Config) -> ModelTokenizer | None:
    """Return the fallback tokenizer, if this names a model whose own tokenizer is unknown."""
    model = None if Path(os.path.expanduser(name)).is_file() else find_model(name, config)
    return (
        fallback_tokenizer_for(model, config.tokenizers) if model and not model.tokenizer else None
    )


def _by_name(name: str, config: Config) -> TokenizerEntry | None:
    model = find_model(name, config)
    found = tokenizer_of(model, config.tokenizers) if model else None
    if model and found and model.tokenizer_from_config:
        return found.entry
    if name in built_in_tokenizers():
        return built_in_tokenizers()[name]
    if name in tiktoken.list_encoding_names():
        return TokenizerEntry(tiktoken=name)
    if model and not found:
        raise UserError(_unknown_tokenizer(name, model))
    return found.entry if found else None


def _unknown_tokenizer(name: str, model: ModelInfo) -> str:
    why = f": {model.evidence}" if model.evidence else ""
    message = f"the tokenizer of {model.title} is not established{why}."
    if model.nearest:
        message += f" The nearest is -t {model.nearest}, whose count may differ."
        message += " `count` and `request` take it with --nearest."
    if (provider := model.maker.lower()) in ("anthropic", "openai"):
        message += f" Its provider can count for it: -t {provider}:{model.name}"
    elif not model.nearest:
        message += f" Name one with `tokenizer:` under models.{name}."
    return message


def _hint(name: str, config: Config) -> str:
    """Suggest what the user may have meant by an unknown name."""
    models = {key: model.tokenizer for key, model in known_models().items() if model.tokenizer}
    known = {*config.tokenizers, *built_in_tokenizers(), *models, *tiktoken.model.MODEL_TO_ENCODING}
    hint = "`almanac tokenizers --all` lists the tokenizers."
    if near := _most_similar(name.lower(), known):
        hint = f"Did you mean '{near}'?"
        if near in models:
            hint = f"The nearest that we know is '{near}', whose count may differ."
        if (ours := built_in_tokenizers().get(models.get(near, near))) and ours.untried:
            hint += " Its tokenizer is untried."
    if name.startswith("claude-"):
        return f"{hint} Its provider can count for it: -t anthropic:{name}"
    if name.count("/") == 1 and name[0].isalnum() and not Path(name).parent.exists():
        return f"{hint} For a repository on the Hub, write hub:{name}"
    return hint


def _most_similar(name: str, known: set[str]) -> str | None:
    """Return the closest known name, preferring one that only adds a suffix such as -preview."""
    longer = sorted(other for other in known if other.startswith(f"{name}-"))
    return next(iter(longer or difflib.get_close_matches(name, known, n=1)), None)
