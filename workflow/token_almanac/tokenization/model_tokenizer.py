"""Which tokenizer counts for a model. The commands, the requests and the prices all ask here."""

from collections.abc import Mapping
from typing import NamedTuple

from token_almanac.config.catalogue import our_name, our_tokenizers
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.tokenization.listed import ModelInfo

Entries = Mapping[str, TokenizerEntry]  # a config's `tokenizers`


class ModelTokenizer(NamedTuple):
    name: str  # the config's name for it, or else ours
    entry: TokenizerEntry
    in_config: bool
    evidence: str


def _ours(name: str, entries: Entries, evidence: str) -> ModelTokenizer:
    """A config may hold one of ours under another name, and give our name to another file."""
    same = sorted(other for other, entry in entries.items() if our_name(entry) == name)
    if not same:
        return ModelTokenizer(name, our_tokenizers()[name], False, evidence)
    called = name if name in same else same[0]
    return ModelTokenizer(called, entries[called], True, evidence)


def tokenizer_of(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """The one that the model's entry names, or else the established one. None without either."""
    if not model.tokenizer:
        return None
    if not model.tokenizer_from_config:
        return _ours(model.tokenizer, entries, model.evidence)
    entry = entries[model.tokenizer]
    evidence = model.evidence if our_name(entry) == model.tokenizer else "the config"
    return ModelTokenizer(model.tokenizer, entry, True, evidence)


def stand_in_for(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """The nearest tokenizer, for a model that has none. Whatever it counts is a guess."""
    return _ours(model.nearest, entries, model.evidence) if model.nearest else None
