"""What a page shows that may change after its run is published."""

import os
import shlex
from pathlib import Path
from typing import Any

from token_almanac.core.files import read_text
from token_almanac.runs import citation, corrections
from token_almanac.runs.origin import origin_of
from token_almanac.runs.run import Run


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
        "inputs": corrections.described(run),
    }
