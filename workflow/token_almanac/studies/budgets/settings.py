"""Work out from the config which texts the budgets study and the toy tokenizers need."""

import math
from collections.abc import Iterable
from typing import Any

from token_almanac.config.lab import Mix, Slice, sources
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.project import Project, Study

# Training's memory follows the distinct words, which grow about as the square root of the text.
_MEMORY_PER_SMALL_MB = 40
_MEMORY_PER_ROOT_MB = 250


def prepared_sources(parts: Iterable[Slice]) -> list[str]:
    """Return the text sets that a mix is read from. Its documents are read from their own files."""
    return sources(part for part in parts if not part.documents)


def documents(project: Project, mix: str) -> list[Input[Any]]:
    """Return the documents entries that a mix trains on."""
    names = {part.documents for part in project.config.mixes[mix].train if part.documents}
    return project.inputs("documents", sorted(names))


def mix_to_train(project: Project, mix: str) -> Mix:
    """Return a mix without the keys that only say where to measure it, which retrain nothing."""
    return project.config.mixes[mix].model_copy(update={"budgets": [], "compare": []})


def mix_to_measure(project: Project, mix: str) -> Mix:
    """Return a mix whose budgets include those of the tokenizers that are made from it."""
    entry, tokenizers = project.config.mixes[mix], project.config.tokenizers.values()
    extra = [toy.merges for toy in tokenizers if toy.mix == mix and toy.merges is not None]
    return entry.model_copy(update={"budgets": sorted({*entry.budgets, *extra})})


def is_public(project: Project, mix: str) -> bool:
    """Return whether a run may show the mix's tokens, which reveal its training text."""
    labels = sources(project.config.mixes[mix].train)
    return all(getattr(project.entries[label], "samples", False) for label in labels)


def training_memory_mb(project: Project, mix: str) -> int:
    """Estimate the memory that a mix's word counts and their index take, from its local files."""
    labels = sources(project.config.mixes[mix].train)
    size_mb = sum(project.sizes.get(label, 0) for label in labels) >> 20
    return round(min(_MEMORY_PER_SMALL_MB * size_mb, _MEMORY_PER_ROOT_MB * math.sqrt(size_mb)))


def evaluation_memory_mb(project: Project) -> int:
    """Estimate the memory that the evaluations take. They are held whole, with their n-grams."""
    labels = sources(project.config.evaluations.values())
    return _MEMORY_PER_SMALL_MB * (sum(project.sizes.get(label, 0) for label in labels) >> 20)


STUDY = Study(
    counts=lambda config: ["evaluations"] if config.mixes else [],
    reads=lambda config: sources(config.evaluations.values()),
)
