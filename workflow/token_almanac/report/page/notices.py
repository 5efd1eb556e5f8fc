"""What has been said against a run since it was published: errata, and corrected credits.

What a page shows that may change after its run is published.
"""

import os
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from token_almanac.core.files import read_text
from token_almanac.runs import citation, errata
from token_almanac.runs import errata as corrections
from token_almanac.runs.citation import origin_of
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run, folders_in


class Notice(NamedTuple):
    kind: str
    text: str
    see: str = ""  # the id of the run to read instead


def _successor(run: Run, note: str) -> str:
    """The run beside this one that the note names, or else the newest, if that is later."""
    names = [folder.name for folder in folders_in(run.folder.resolve().parent)]
    named = [name for name in names if name != run.id and name.rpartition("-")[2] in note]
    later = names[names.index(run.id) + 1 :] if run.id in names else []
    return ["", *later, *named][-1]


def notices_for(run: Run) -> list[Notice]:
    corrected = [
        f"The {field} of {label} is “{value}”."
        for label, fields in corrections.read(run).items()
        for field, value in fields.items()
    ]
    errata = [Notice("Erratum", note, _successor(run, note)) for note in notes_for(run)]
    return [*errata, Notice("Correction", " ".join(corrected))] if corrected else errata


def _command(run: Run) -> str:
    """As it is typed in the folder from which the page is drawn, which is the project's."""
    config = Path(os.path.relpath(run.folder / "config.yaml")).as_posix()
    return f"almanac run --cores 4 --configfile {shlex.quote(config)}"


def context_of(run: Run) -> dict[str, Any]:
    """Its citation, its place and its credits."""
    return {
        "plain": citation.plain(run.folder),
        "bibtex": read_text(run.folder / citation.BIBTEX),
        "origin": origin_of(run)._asdict(),
        "command": _command(run),
        "inputs": errata.described(run),
    }
