"""Work out from the config which texts the budgets study needs."""

from collections.abc import Iterable

from token_almanac.config.lab import Slice
from token_almanac.pipeline.project import Project, Study


def sources(parts: Iterable[Slice]) -> list[str]:
    """Return the labels of the text sets that the slices are taken from."""
    return sorted({".".join(part.entry) for part in parts if part.entry})


def is_public(project: Project, mix: str) -> bool:
    """Return whether a run may show the mix's tokens, which reveal its training text."""
    labels = sources(project.config.mixes[mix].train)
    return all(getattr(project.entries[label], "samples", False) for label in labels)


STUDY = Study(
    counts=lambda config: ["evaluations"] if config.mixes else [],
    reads=lambda config: sources(
        [*config.evaluations.values(), *(p for mix in config.mixes.values() for p in mix.train)]
    ),
)
