"""Find a model as a config describes it, and the tokenizer that counts for it.

Counting, billing and the price tables all look models up here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from token_almanac.config.catalogue import built_in_name, built_in_tokenizers
from token_almanac.config.known_models import (
    ModelInfo,
    configured_model,
    known_models,
    model_named,
)
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry

Entries = Mapping[str, TokenizerEntry]  # a config's `tokenizers`


class ModelTokenizer(NamedTuple):
    """The tokenizer that counts for a model, and why we believe that it is the right one."""

    name: str  # the config's name for it, or else ours
    entry: TokenizerEntry
    in_config: bool
    evidence: str


def find_model(name: str, config: Config | None = None) -> ModelInfo | None:
    """Return the model with this name, or None if it is unknown or names only a tokenizer."""
    if config is None:
        return None if name in built_in_tokenizers() else model_named(name)
    entry = config.models.get(name)
    if name in config.tokenizers and not (entry and entry.tokenizer == name):
        return None
    if entry:
        return configured_model(name, entry)
    if name in built_in_tokenizers():
        return None
    model = model_named(name)
    return _with_own_prices(model, config) if model else _served_as(name, config)


def _with_own_prices(model: ModelInfo, config: Config) -> ModelInfo:
    """Give a snapshot or another spelling the prices that the config has for its model."""
    for name, entry in config.models.items():
        listed = known_models().get(name) if entry.prices and not entry.model else None
        if listed and listed.name == model.name:
            is_same_host = model.provider == (entry.provider or listed.provider)
            if is_same_host:
                return replace(model, prices=entry.prices)
    return model


def _served_as(name: str, config: Config) -> ModelInfo | None:
    """Find an entry with its own prices by its `model:`, which is what a server calls it."""
    for entry_name, entry in config.models.items():
        if entry.prices and (entry.model or entry_name).lower() == name.lower():
            return configured_model(entry_name, entry)
    return None


def _built_in(name: str, entries: Entries, evidence: str) -> ModelTokenizer:
    """Return a tokenizer from our catalogue, by the name that the config gives it.

    A config may list it under another name, and may use our name for a different file.
    """
    aliases = sorted(other for other, entry in entries.items() if built_in_name(entry) == name)
    if not aliases:
        return ModelTokenizer(name, built_in_tokenizers()[name], False, evidence)
    config_name = name if name in aliases else aliases[0]
    return ModelTokenizer(config_name, entries[config_name], True, evidence)


def tokenizer_of(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """Return the model's configured or established tokenizer, or None if it has neither."""
    if not model.tokenizer:
        return None
    if not model.tokenizer_from_config:
        return _built_in(model.tokenizer, entries, model.evidence)
    entry = entries[model.tokenizer]
    evidence = model.evidence if built_in_name(entry) == model.tokenizer else "the config"
    return ModelTokenizer(model.tokenizer, entry, True, evidence)


def fallback_tokenizer_for(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """For a model whose tokenizer is unknown, return its maker's newest. Its counts are guesses."""
    return _built_in(model.nearest, entries, model.evidence) if model.nearest else None


def successor_of(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """Return the maker's newest tokenizer, if the model uses an older one."""
    return _built_in(model.successor, entries, "") if model.successor else None
