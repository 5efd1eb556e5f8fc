"""Parts of the prepared texts, as mixes, evaluations and translations select them."""

import re
from collections.abc import Sequence
from pathlib import Path

from token_almanac.config.lab import Slice
from token_almanac.core.errors import UserError
from token_almanac.pipeline import text_set
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import Text
from token_almanac.studies import identifiers
from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering
from token_almanac.studies.languages.units import Unit, by_language

MAX_MB = 200


def wanted_unit(unit: str, units: Sequence[str | int]) -> bool:
    for wanted in map(str, units):
        span = re.fullmatch(r"(\d+)\.\.(\d+)", wanted)
        if unit == wanted or (
            span and unit.isdecimal() and int(span[1]) <= int(unit) <= int(span[2])
        ):
            return True
    return not units


def _folder(label: str, part: Slice, job: Job) -> Path:
    folder = job.texts(".".join(part.entry or ()))
    if sum(text_set.columns(folder)["bytes"]) > MAX_MB << 20:
        raise UserError(f"{label}: its text passes the lab's limit of {MAX_MB} MB. Use less.")
    return folder


def units_of(label: str, part: Slice, job: Job) -> dict[str, list[Unit]]:
    """A slice of a corpus, by language."""
    units = text_set.read(_folder(label, part, job), Unit)
    wanted = {name for name in {unit.unit for unit in units} if wanted_unit(name, part.units)}
    if not wanted:
        raise UserError(f"{label}: {part.corpus} has none of these units. Correct `units:`.")
    return by_language(label, [unit for unit in units if unit.unit in wanted], part.languages)


def texts_of(label: str, part: Slice, job: Job) -> Sequence[Text]:
    if part.identifiers:
        return [Text(text=identifiers.one_per_line(part.identifiers), send=True)]
    if part.documents:
        lines = text_set.read(_folder(label, part, job), Text)
        return list(text_set.whole_texts(line for line in lines if not line.sample))
    if part.records:
        renderings = text_set.read(_folder(label, part, job), PreparedRendering)
        return [each for each in renderings if each.plain and each.format == BASELINE][-1:]
    return [unit for own in units_of(label, part, job).values() for unit in own]
