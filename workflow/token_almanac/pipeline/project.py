"""Work out what a config needs: which entries are used, and which job counts each text set."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import default_settings
from token_almanac.config.lab import sources
from token_almanac.config.schema import INPUT_SECTIONS, Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.study_names import COMPANIONS
from token_almanac.download.fetch import is_local
from token_almanac.pipeline.inputs import Input, loadable, pin_chat, pin_entry

SHARD_BYTES = 32 << 20
_OPENAI_ENCODINGS = ("gpt2", "r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base")
# Keys of an entry that change no count. Jobs don't get them, so that editing one recounts nothing.
_DESCRIPTIVE_KEYS = ("title", "licence", "credit", "models", "note", "accuracy", "chat_sha256")

# Maps a batch's name to its text sets, and each set's label to (shard, number of shards).
Batches = dict[str, dict[str, tuple[int, int]]]


@dataclass(frozen=True)
class Study:
    """What a study needs from the rest of the workflow. Its settings.py defines one as STUDY."""

    # The labels of the text sets that every tokenizer counts for it, such as corpora.udhr.
    counts: Callable[[Config], Iterable[str]] = lambda config: ()
    # The labels of the other entries that it needs.
    reads: Callable[[Config], Iterable[str]] = lambda config: ()
    # Raises a UserError for a mistake in the config, before any job runs.
    check: Callable[[Config], object] = lambda config: None


def toy_mixes(config: Config) -> dict[str, str]:
    """Return the mix of each toy: a tokenizer that the run trains, instead of fetching it."""
    return {name: entry.mix for name, entry in config.tokenizers.items() if entry.mix}


def _check_toys(config: Config) -> None:
    for name, mix in toy_mixes(config).items():
        if mix not in config.mixes:
            raise UserError(
                f"config: tokenizers.{name} needs '{mix}', which is not under mixes. "
                + suggest(mix, config.mixes)
            )
        wanted, trained = config.tokenizers[name].merges or 0, config.mixes[mix].merges
        if wanted > trained:
            raise UserError(
                f"config: tokenizers.{name} asks for {wanted:,} merges, but mixes.{mix} trains "
                f"only {trained:,}. Raise the mix's `merges:`."
            )


def without_unused_entries(config: Config, registry: Mapping[str, Study]) -> Config:
    """Return the config without the entries that none of its studies reads."""
    studies = config.studies
    kept: dict[str, Any] = {
        "translations": config.translations if "formats" in studies else {},
        "mixes": {
            name: mix
            for name, mix in config.mixes.items()
            if "budgets" in studies or name in toy_mixes(config).values()
        },
        "evaluations": config.evaluations if "budgets" in studies and config.mixes else {},
        "extensions": config.extensions if "extensions" in studies else {},
        "parity": config.parity if "parity" in studies else {},
        "reading": config.reading if "reading" in studies else {},
    }
    if config.reading and not kept["reading"]:
        note("no model is asked: `studies:` leaves out reading")
    config = config.model_copy(update=kept)

    needed = {*sources(part for mix in config.mixes.values() for part in mix.train)}
    for name in studies:
        needed.update(registry[name].counts(config), registry[name].reads(config))
    for section in INPUT_SECTIONS:
        if section == "tokenizers":  # every run lists all of its tokenizers
            continue
        entries = getattr(config, section)
        kept[section] = {
            name: entry for name, entry in entries.items() if f"{section}.{name}" in needed
        }
        for name in sorted(entries.keys() - {*kept[section], *default_settings().get(section, ())}):
            note(f"{section}.{name} is not used: nothing under `studies:` reads it")

    if not config.tokenizers and {"languages", "formats", "content"} & {*studies}:
        raise UserError("config: no tokenizer is left. Add one under `tokenizers:`.")
    if not any(kept.values()) and {*studies} <= {"languages", "formats"}:
        raise UserError(
            "config: its studies have nothing to measure. Add `corpora:` or `records:`."
        )

    needs_prices = "requests" in studies or ("languages" in studies and config.corpora)
    asked = {entry.model for entry in config.reading.values()}
    kept["models"] = {
        name: model for name, model in config.models.items() if needs_prices or name in asked
    }
    return config.model_copy(update=kept)


def tokenizers_with_chat(config: Config) -> dict[str, TokenizerEntry]:
    """Return the tokenizers whose chat template and settings files the run may read."""
    if "requests" not in config.studies:
        return {}
    of_models = {model.tokenizer for model in config.models.values()}
    return {
        name: entry
        for name, entry in config.tokenizers.items()
        if (entry.chat or entry.path or entry.hub) and (config.requests or name in of_models)
    }


class Project:
    """A config as the jobs see it. Creating one hashes the local files, and downloads nothing."""

    def __init__(self, config: Config, registry: Mapping[str, Study], root: Path = Path()) -> None:
        _check_toys(config)
        self._root = root  # the folder that holds results/
        config = without_unused_entries(config, registry)
        self._registry = registry
        self.sizes: dict[str, int] = {}  # of the local entries, in bytes
        self._details: dict[str, str] = {}  # see Input.detail
        hashed = {
            section: {
                name: self._hash_if_local(f"{section}.{name}", entry)
                for name, entry in getattr(config, section).items()
            }
            for section in INPUT_SECTIONS
        }
        self.config = config.model_copy(update=hashed)
        for name, entry in tokenizers_with_chat(self.config).items():
            if entry.chat_sha256 and entry.path:
                pin_chat(name, entry)  # refuses changed files now, rather than after the run
        for name in self.studies:
            registry[name].check(self.config)

    def _hash_if_local(self, label: str, entry: Entry) -> Entry:
        """Fill in the hash of a local entry, or of an encoding from a tiktoken plugin."""
        encoding = entry.tiktoken if isinstance(entry, TokenizerEntry) else None
        is_plugin = encoding is not None and encoding not in _OPENAI_ENCODINGS
        if not is_local(entry) and not is_plugin:
            return entry
        pin = pin_entry(label, entry)
        self.sizes[label], self._details[label] = pin.size, pin.detail
        hashed: Entry = pin.entry
        return hashed

    @functools.cached_property
    def entries(self) -> dict[str, Entry]:
        """Every input of the run, by its label."""
        return {
            f"{section}.{name}": entry
            for section in INPUT_SECTIONS
            for name, entry in getattr(self.config, section).items()
        }

    @property
    def studies(self) -> list[str]:
        """The studies whose tables make up the run: those chosen, and their companions."""
        chosen = list(dict.fromkeys(self.config.studies))
        companions = [name for name, study in COMPANIONS.items() if study in (None, *chosen)]
        return [*chosen, *companions]

    def loadable(self, label: str) -> Entry:
        """Return an entry as a job can load it: a toy's names the file that the run writes."""
        entry, name = self.entries[label], label.partition(".")[2]
        return loadable(name, entry, self._root) if isinstance(entry, TokenizerEntry) else entry

    def input(self, label: str) -> Input[Any]:
        """Return an entry as a job's setting, without the keys that change no count."""
        entry = self.loadable(label)
        fields = type(entry).model_fields
        defaults = {key: fields[key].default for key in _DESCRIPTIVE_KEYS if key in fields}
        return Input(label, entry.model_copy(update=defaults), self._details.get(label, ""))

    def inputs(self, section: str, names: Iterable[str] | None = None) -> list[Input[Any]]:
        """Return the named entries of a section, or all of them, as a job's setting."""
        names = getattr(self.config, section) if names is None else names
        return [self.input(f"{section}.{name}") for name in names]

    def shipped(self, section: str) -> list[str]:
        """List the entries of a section that are exactly as in the default config."""
        entries, defaults = getattr(self.config, section), default_settings()[section]
        return [name for name, entry in entries.items() if entry.plain() == defaults.get(name)]

    def labels(self, study: str | None = None) -> list[str]:
        """List the text sets that are counted for a study, or for all studies."""
        studies = [study] if study else self.config.studies
        labels = (label for name in studies for label in self._registry[name].counts(self.config))
        return list(dict.fromkeys(labels))

    def entries_behind_labels(self) -> dict[str, str]:
        """Map each counted text set, other than the evaluations, to the entry that it is from."""
        corpora = {
            f"translations.{name}": f"corpora.{entry.corpus}"
            for name, entry in self.config.translations.items()
        }
        labels = [label for label in self.labels() if label != "evaluations"]
        return {label: corpora.get(label, label) for label in labels}

    def batches(self, tokenizer: str) -> Batches:
        """Return the text sets that each of a tokenizer's jobs counts.

        Loading a tokenizer takes as long as counting a small set, so the default corpora share a
        job, and the other defaults share another. What a config adds is counted apart from them:
        each corpus in a job of its own, and the rest together. A provider has a single job, so
        that it can count its requests before it sends any.
        """
        if self.config.tokenizers[tokenizer].provider:
            return {"all": dict.fromkeys(self.labels(), (0, 1))}
        return self._local_batches

    @functools.cached_property
    def _local_batches(self) -> Batches:
        batches: Batches = {}
        for label in self.labels():
            shards_by_size = math.ceil(self.sizes.get(label, 0) / SHARD_BYTES)
            shards = getattr(self.entries.get(label), "shards", None) or shards_by_size or 1
            for shard in range(shards):
                batch = f"{label}@{shard}" if shards > 1 else self._batch_of(label)
                batches.setdefault(batch, {})[label] = shard, shards
        return batches or {"others": {}}

    def _batch_of(self, label: str) -> str:
        section, _, name = label.partition(".")
        is_default = name in default_settings().get(section, ()) and label not in self.sizes
        if section == "corpora":
            return "corpora" if is_default else label
        return "others" if is_default or not name else "added"
