"""The entries that we ship: the defaults, and the catalogue of those that a name turns on."""

import functools
from pathlib import Path
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.yaml_text import read_yaml


def read_settings(path: Path) -> dict[str, Any]:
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


def offered(section: str) -> dict[str, Any]:
    """The settings of each entry of a section that `NAME: true` can turn on."""
    return {**default_settings().get(section, {}), **_catalogue().get(section, {})}


@functools.cache
def our_tokenizers() -> dict[str, TokenizerEntry]:
    entries = offered("tokenizers")
    return {name: TokenizerEntry.model_validate(entry) for name, entry in entries.items()}


def _same(entry: TokenizerEntry, ours: TokenizerEntry) -> bool:
    keys = ["tiktoken", "ctok", "pattern", "normalize", "lowercase"]
    keys += ["sha256"] if ours.sha256 else ["hub"]
    return all(getattr(entry, key) == getattr(ours, key) for key in keys)


def our_name(entry: TokenizerEntry) -> str | None:
    """Which of our tokenizers this is, whatever the config calls it. None for a user's own."""
    return next((name for name, ours in our_tokenizers().items() if _same(entry, ours)), None)
