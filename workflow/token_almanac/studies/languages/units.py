"""Read a prepared corpus: its units, and the facts about it in corpus.json.

Each `folder` below is a corpus's text set, as texts.py wrote it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from token_almanac.config.texts import PublishedPremiums
from token_almanac.core.errors import UserError
from token_almanac.core.metrics import group
from token_almanac.languages import matching
from token_almanac.languages.standard import Speakers
from token_almanac.pipeline.text_set import Text

METADATA_FILE = "corpus.json"  # written by texts.prepare


@dataclass(kw_only=True, slots=True)
class Unit(Text):
    """One sentence or message in one language. Its translations have the same `unit` id."""

    language: str
    unit: str
    name: str
    iso639_3: str
    script: str
    standard: bool = True  # whether its text represents its tag; see languages/standard.py
    corpus_name: str = ""  # the corpus's name for the text; `name` is the same in every corpus
    cluster: int | None = None  # the article that it belongs to, if the corpus records one

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return "corpus", self.language, self.unit


class Writing(NamedTuple):
    """The habits that can make two translations into one language differ in tokens."""

    separator: str  # the commonest character between words
    separators: float  # separators per letter
    not_nfc: float  # the share of the units that are not in NFC
    in_script: float  # the share of the letters that are in the text's script


def _metadata(folder: Path) -> Any:
    return json.loads((folder / METADATA_FILE).read_bytes())


def reference_of(folder: Path) -> str:
    """Return the label of the reference language's text."""
    return str(_metadata(folder)["reference"])


def speakers_of(folder: Path) -> Speakers:
    return Speakers(*_metadata(folder)["speakers"])


def is_typical(folder: Path) -> bool:
    """Check whether the config lets the corpus be pooled into the typical figures."""
    return bool(_metadata(folder)["typical"])


def published_of(folder: Path) -> PublishedPremiums | None:
    """Return the token counts that others published for the corpus, if the config cites any."""
    published = _metadata(folder)["published"]
    return PublishedPremiums.model_validate(published) if published else None


def writing_of(folder: Path) -> dict[str, Writing]:
    """Return how each text is written, by label."""
    writing = _metadata(folder)["writing"]
    return {label: Writing(*values) for label, values in writing.items()}


def exclusions_of(folder: Path) -> list[tuple[str, bool, str, int]]:
    """List what was dropped: the label, whether the whole text was, why, and how many units."""
    return [tuple(each) for each in _metadata(folder)["exclusions"]]


def by_language(label: str, units: list[Unit], languages: Sequence[str]) -> dict[str, list[Unit]]:
    """Group units by language, keeping only `languages` if any are given.

    `label` names the config entry in an error message.
    """
    groups = group(units, lambda unit: unit.language)
    wanted = [matching.resolve(language, groups, label) for language in languages]
    return {language: groups[language] for language in wanted or groups}


def on_shared_units(label: str, groups: dict[str, list[Unit]]) -> dict[str, list[Unit]]:
    """Keep only the units that every language has, in the same order for each."""
    units = [{unit.unit: unit for unit in text} for text in groups.values()]
    shared = sorted(set(units[0]).intersection(*units[1:]))
    if not shared:
        raise UserError(f"{label}: its languages have no unit in common. List fewer languages.")
    return {name: [text[unit] for unit in shared] for name, text in zip(groups, units, strict=True)}
