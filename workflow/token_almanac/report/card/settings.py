"""The config of a card's run: who is in it, under which names, and on which texts."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from token_almanac.config.catalogue import our_name
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.model_names import find_model
from token_almanac.tokenization.model_tokenizer import tokenizer_of

STUDIES = ["languages", "formats", "content", "vocabulary"]
MAX_OTHERS = 12
_KEPT = {"corpora", "records", "documents", "groups", "citation"}
USED_KEYS = {*_KEPT, "defaults", "tokenizers", "models", "baseline"}
# What libraries call a saved vocabulary. Such a file is better known by its folder.
_USUAL_STEMS = {"tokenizer", "vocab", "merges", "spiece", "sentencepiece.bpe", "tekken", "tiktoken"}

Entries = dict[str, TokenizerEntry]


def name_for(given: str, entry: TokenizerEntry, config: Config) -> str:
    if given in config.tokenizers:
        return given
    if ours := our_name(entry):
        return ours
    if entry.path:
        path = Path(entry.path).expanduser().absolute()
        path = path.parent if path.is_file() and path.stem in _USUAL_STEMS else path
        given = path.stem if path.is_file() else path.resolve().name
    last = (entry.hub or given).rpartition("/")[2]
    return re.sub(r"[^\w.+-]+", "_", last).lstrip(".+-")[:64] or "tokenizer"


def current(config: Config) -> list[str]:
    """The real vocabularies of the featured models: each maker's newest that is established."""
    models = (find_model(name, config) for name, model in config.models.items() if model.featured)
    found = (tokenizer_of(model, config.tokenizers) for model in models if model)
    return list(dict.fromkeys(each.name for each in found if each and not each.entry.estimate))


def line_up(name: str, entry: TokenizerEntry, against: Sequence[str], config: Config) -> Entries:
    """The card's tokenizer, and then the others in the order given."""
    if not re.fullmatch(r"\w[\w.+-]{0,63}", name):
        raise UserError("--name takes up to 64 letters, digits, '_', '.', '+' or '-'.")
    entries = {name: entry}
    for given in against or [other for other in current(config) if other != our_name(entry)]:
        other = find_entry(given, config)
        called = name_for(given, other, config)
        if other in entries.values():
            raise UserError(f"{given} names a tokenizer that the card has. Name it once.")
        if called.casefold() in map(str.casefold, entries):
            fix = "Give yours another with --name" if called == name else "Rename one"
            raise UserError(f"two of the card's tokenizers would be called '{called}'. {fix}.")
        entries[called] = other
    if not 1 < len(entries) <= MAX_OTHERS + 1:
        raise UserError(f"a card compares with 1 to {MAX_OTHERS} others. Name them with --against.")
    return entries


def _anchored(value: Any) -> Any:
    """With every `path` absolute, since the workflow runs in another folder."""
    if isinstance(value, Mapping):
        return {
            key: str(Path(item).expanduser().absolute())
            if key == "path" and isinstance(item, str)
            else _anchored(item)
            for key, item in value.items()
        }
    return list(map(_anchored, value)) if isinstance(value, list) else value


def settings(
    entries: Entries, config: Config, reports: Path, base: str | None = None
) -> dict[str, Any]:
    """`config` gives the texts and the citation. The baseline is the base, or else the config's
    if that is among the others."""
    lead, *others = entries
    kept = config.model_dump(
        mode="json",
        include=_KEPT,
        exclude_defaults=True,
    )
    return {
        "defaults": False,
        "studies": STUDIES,
        "lead": lead,
        "baseline": base or (config.baseline if config.baseline in others else others[0]),
        "tokenizers": _anchored({name: entry.plain() for name, entry in entries.items()}),
        **_anchored(kept),
        "reports": str(reports.absolute()),
    }
