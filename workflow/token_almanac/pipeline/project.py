"""The config as the jobs see it: which entries are used, and which text sets are counted where."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from token_almanac.config.base import Entry
from token_almanac.config.load import default_settings
from token_almanac.config.schema import INPUT_SECTIONS, Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.study_names import COMPANIONS
from token_almanac.download.fetch import is_local
from token_almanac.pipeline.inputs import Input, pin_entry

SHARD_BYTES = 32 << 20
_OPENAI = ("gpt2", "r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base")
_WORDING = ("title", "licence", "credit", "models", "note", "accuracy")  # they change no count
Batches = dict[str, dict[str, tuple[int, int]]]  # each one's sets, with which shard of how many


@dataclass(frozen=True)
class Study:
    """What a study asks of the rest of the workflow. Its settings.py has one, named STUDY."""

    # The labels of the text sets that every tokenizer counts for it, such as corpora.udhr.
    counts: Callable[[Config], Iterable[str]] = lambda config: ()
    # The labels of the other entries that it needs.
    reads: Callable[[Config], Iterable[str]] = lambda config: ()
    # Refuses a mistake in the config before any job runs.
    check: Callable[[Config], object] = lambda config: None


def only_used(config: Config, registry: Mapping[str, Study]) -> Config:
    """The config without the entries that none of its studies reads."""
    studies = config.studies
    kept: dict[str, Any] = {
        "translations": config.translations if "formats" in studies else {},
        "mixes": config.mixes if "budgets" in studies else {},
        "evaluations": config.evaluations if "budgets" in studies and config.mixes else {},
        "extensions": config.extensions if "extensions" in studies else {},
        "parity": config.parity if "parity" in studies else {},
        "reading": config.reading if "reading" in studies else {},
    }
    if config.reading and not kept["reading"]:
        note("no model is asked: `studies:` leaves out reading")
    config = config.model_copy(update=kept)
    needed = {
        label
        for name in studies
        for label in (*registry[name].counts(config), *registry[name].reads(config))
    }
    for section in INPUT_SECTIONS[1:]:
        entries = getattr(config, section)
        kept[section] = {name: e for name, e in entries.items() if f"{section}.{name}" in needed}
        for name in sorted(entries.keys() - {*kept[section], *default_settings().get(section, ())}):
            note(f"{section}.{name} is not used: nothing under `studies:` reads it")
    if not config.tokenizers and {"languages", "formats", "content"} & {*studies}:
        raise UserError("config: no tokenizer is left. Add one under `tokenizers:`.")
    if not any(kept.values()) and {*studies} <= {"languages", "formats"}:
        raise UserError(
            "config: its studies have nothing to measure. Add `corpora:` or `records:`."
        )
    priced = "requests" in studies or ("languages" in studies and config.corpora)
    asked = {entry.model for entry in config.reading.values()}
    kept["models"] = {name: m for name, m in config.models.items() if priced or name in asked}
    return config.model_copy(update=kept)


class Project:
    """Making one hashes the local files, and downloads nothing."""

    def __init__(self, config: Config, registry: Mapping[str, Study]) -> None:
        config = only_used(config, registry)
        self._registry = registry
        self.sizes: dict[str, int] = {}  # of the local entries, in bytes
        self._details: dict[str, str] = {}
        hashed = {
            section: {
                name: self._hashed(f"{section}.{name}", entry)
                for name, entry in getattr(config, section).items()
            }
            for section in INPUT_SECTIONS
        }
        self.config = config.model_copy(update=hashed)
        for name in self.folders:
            registry[name].check(self.config)

    def _hashed(self, label: str, entry: Entry) -> Entry:
        is_plugin = isinstance(entry, TokenizerEntry) and entry.tiktoken not in (None, *_OPENAI)
        if not is_local(entry) and not is_plugin:
            return entry
        pin = pin_entry(label, entry)
        self.sizes[label], self._details[label] = pin.size, pin.detail
        hashed: Entry = pin.entry
        return hashed

    @functools.cached_property
    def entries(self) -> dict[str, Entry]:
        return {
            f"{section}.{name}": entry
            for section in INPUT_SECTIONS
            for name, entry in getattr(self.config, section).items()
        }

    @property
    def folders(self) -> list[str]:
        """The studies whose tables make up the run, with their companions."""
        studies = list(dict.fromkeys(self.config.studies))
        return [*studies, *(name for name, to in COMPANIONS.items() if to in (None, *studies))]

    def input(self, label: str) -> Input[Any]:
        """An entry for a job's settings, without its wording, so that a correction runs nothing."""
        entry = self.entries[label]
        plain = {k: f.default for k, f in type(entry).model_fields.items() if k in _WORDING}
        return Input(label, entry.model_copy(update=plain), self._details.get(label, ""))

    def inputs(self, section: str, names: Iterable[str] | None = None) -> list[Input[Any]]:
        """Those entries of a section, or all of them."""
        names = getattr(self.config, section) if names is None else names
        return [self.input(f"{section}.{name}") for name in names]

    def shipped(self, section: str) -> list[str]:
        """The names of a section's entries that are the defaults' own."""
        entries, defaults = getattr(self.config, section), default_settings()[section]
        return [name for name, entry in entries.items() if entry.plain() == defaults.get(name)]

    def labels(self, name: str | None = None) -> list[str]:
        """The text sets that are counted for a study, or for all."""
        names = [name] if name else self.config.studies
        return list(
            dict.fromkeys(label for n in names for label in self._registry[n].counts(self.config))
        )

    def _batch_of(self, label: str) -> str:
        section, _, name = label.partition(".")
        is_default = name in default_settings().get(section, ()) and label not in self.sizes
        if section == "corpora":
            return "corpora" if is_default else label
        return "others" if is_default or not name else "added"

    @functools.cached_property
    def _local_batches(self) -> Batches:
        batches: Batches = {}
        for label in self.labels():
            by_size = math.ceil(self.sizes.get(label, 0) / SHARD_BYTES)
            shards = getattr(self.entries.get(label), "shards", None) or by_size or 1
            for shard in range(shards):
                batch = f"{label}@{shard}" if shards > 1 else self._batch_of(label)
                batches.setdefault(batch, {})[label] = shard, shards
        return batches or {"others": {}}

    def batches(self, tokenizer: str) -> Batches:
        """The text sets that each of a tokenizer's jobs counts.

        Loading a tokenizer takes as long as counting a small set, so the default corpora share a
        job, and the other defaults another. What a config adds is counted apart from them: each
        corpus in a job of its own, and the rest together. A provider has a single job, which can
        then count its requests before it sends any.
        """
        if self.config.tokenizers[tokenizer].provider:
            return {"all": dict.fromkeys(self.labels(), (0, 1))}
        return self._local_batches
