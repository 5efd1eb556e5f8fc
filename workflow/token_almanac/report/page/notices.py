"""The parts of a page that can change after its run is published.

These are its errata and corrections, its citation, and the commands that reproduce it.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from token_almanac.core.files import read_text
from token_almanac.runs import citation, errata, reproduce
from token_almanac.runs.run import Run, UnreadableRun, folders_in
from token_almanac.runs.verify import open_verified


class Notice(NamedTuple):
    kind: str  # "Erratum" or "Correction"
    text: str
    see: str = ""  # the id of the run to read instead


def notices_for(run: Run) -> list[Notice]:
    """Return a notice for each erratum, and then one for all the corrections."""
    notices = [Notice("Erratum", note, _successor(run, note)) for note in errata.notes_for(run)]
    corrections = [
        f"The {field} of {label} is “{text}”."
        for label, fields in errata.read_corrections(run).items()
        for field, text in fields.items()
    ]
    if corrections:
        notices.append(Notice("Correction", " ".join(corrections)))
    return notices


def context_of(run: Run) -> dict[str, Any]:
    """Return what the Methods section needs to cite, reproduce and credit the run."""
    return {
        "plain": citation.plain(run.folder),
        "bibtex": read_text(run.folder / citation.BIBTEX),
        "origin": reproduce.origin_of(run)._asdict(),
        "command": reproduce.commands(run),
        "reads_local_files": reproduce.reads_local_files(run),
        "inputs": errata.corrected_inputs(run),
    }


def _successor(run: Run, erratum: str) -> str:
    """Choose the run to link to: one that the erratum names, or else the newest later one."""
    reports = run.folder.resolve().parent
    names = [folder.name for folder in folders_in(reports)]
    mentioned = [name for name in names if name != run.id and name.rpartition("-")[2] in erratum]
    later = names[names.index(run.id) + 1 :] if run.id in names else []
    for name in reversed([*later, *mentioned]):
        with suppress(UnreadableRun):
            return open_verified(reports / name).id
    return ""
