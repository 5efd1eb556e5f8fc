"""The built-in entries: the default config, and the catalogue that `NAME: true` draws on."""

import functools
from pathlib import Path
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.yaml_text import read_yaml


def read_settings(path: Path) -> dict[str, Any]:
    """Read a config file, without validating its keys."""
    settings = read_yaml(path) or {}
    if not isinstance(settings, dict):
        raise UserError(f"{path} must hold keys and values, such as `studies: [languages]`.")
    return settings


@functools.cache
def default_settings() -> dict[str, Any]:
    return read_settings(ROOT / "config" / "config.yaml")


@functools.cache
def _catalogue() -> dict[str, Any]:
    return read_settings(ROOT / "config" / "catalogue.yaml")


def built_in_entries(section: str) -> dict[str, Any]:
    """Return the settings of each entry that `NAME: true` can turn on in a section."""
    return {**default_settings().get(section, {}), **_catalogue().get(section, {})}


@functools.cache
def built_in_tokenizers() -> dict[str, TokenizerEntry]:
    entries = built_in_entries("tokenizers")
    return {name: TokenizerEntry.model_validate(entry) for name, entry in entries.items()}


def _counts_alike(entry: TokenizerEntry, built_in: TokenizerEntry) -> bool:
    keys = ["tiktoken", "ctok", "pattern", "normalize", "lowercase"]
    keys += ["sha256"] if built_in.sha256 else ["hub"]
    return all(getattr(entry, key) == getattr(built_in, key) for key in keys)


def built_in_name(entry: TokenizerEntry) -> str | None:
    """Return the built-in name of a tokenizer, whatever the config calls it, or None."""
    for name, built_in in built_in_tokenizers().items():
        if _counts_alike(entry, built_in):
            return name
    return None
