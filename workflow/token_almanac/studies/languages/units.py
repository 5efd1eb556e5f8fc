"""A prepared corpus: a line for each unit of each language."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from token_almanac.config.texts import PublishedPremiums
from token_almanac.core.errors import UserError
from token_almanac.core.metrics import group
from token_almanac.languages import matching
from token_almanac.languages.standard import Speakers
from token_almanac.pipeline.text_set import Text

ABOUT = "corpus.json"


@dataclass(kw_only=True, slots=True)
class Unit(Text):
    language: str
    unit: str
    name: str
    iso639_3: str
    script: str
    standard: bool = True  # its text stands for the language and script: see standard.py
    corpus_name: str = ""  # what its corpus calls it; `name` is the same in every corpus
    cluster: int | None = None  # the article that it is from, where the corpus says

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return "corpus", self.language, self.unit


class Writing(NamedTuple):
    """What may make two translations of one language cost differently."""

    separator: str  # the commonest character between words
    separators: float  # how many of those there are, for each letter
    not_nfc: float  # the share of the units that are not in NFC
    in_script: float  # the share of the letters that are in the text's script


def reference_of(folder: Path) -> str:
    """The label of the reference's text."""
    return str(json.loads((folder / ABOUT).read_bytes())["reference"])


def speakers_of(folder: Path) -> Speakers:
    return Speakers(*json.loads((folder / ABOUT).read_bytes())["speakers"])


def is_typical(folder: Path) -> bool:
    """Whether its entry lets it be pooled."""
    return bool(json.loads((folder / ABOUT).read_bytes())["typical"])


def published_of(folder: Path) -> PublishedPremiums | None:
    found = json.loads((folder / ABOUT).read_bytes())["published"]
    return PublishedPremiums.model_validate(found) if found else None


def writing_of(folder: Path) -> dict[str, Writing]:
    found = json.loads((folder / ABOUT).read_bytes())["writing"]
    return {label: Writing(*values) for label, values in found.items()}


def exclusions_of(folder: Path) -> list[tuple[str, bool, str, int]]:
    """The language, whether all of it went, the reason and the number of units."""
    return [tuple(each) for each in json.loads((folder / ABOUT).read_bytes())["exclusions"]]


def by_language(label: str, units: list[Unit], languages: Sequence[str]) -> dict[str, list[Unit]]:
    """Those languages, or all if none is named."""
    groups = group(units, lambda unit: unit.language)
    wanted = [matching.resolve(language, groups, label) for language in languages]
    return {language: groups[language] for language in wanted or groups}


def on_shared_units(label: str, groups: dict[str, list[Unit]]) -> dict[str, list[Unit]]:
    """Each language cut down to the units that all of them have, in one order."""
    units = [{unit.unit: unit for unit in own} for own in groups.values()]
    shared = sorted(set(units[0]).intersection(*units[1:]))
    if not shared:
        raise UserError(f"{label}: its languages have no unit in common. List fewer.")
    return {name: [own[unit] for unit in shared] for name, own in zip(groups, units, strict=True)}
