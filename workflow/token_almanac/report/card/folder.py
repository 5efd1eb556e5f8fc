"""A card's output folder: card.md, its figures, and the runs of the cards made in it."""

import re
from collections.abc import Mapping
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text
from token_almanac.runs.run import RUN_NAME, Run
from token_almanac.runs.verify import open_by_name

CARD = "card.md"
REPORTS = "reports"
FIGURES = "figures"
_LINK_TO_RUN = re.compile(rf"\]\(({REPORTS}/{RUN_NAME.pattern})\)")


def run_of(folder: Path) -> Path | None:
    """Find the run that the folder's card links to. It need not be the newest run there."""
    card = folder / CARD
    link = _LINK_TO_RUN.search(read_text(card)) if card.is_file() else None
    return folder / link[1] if link else None


def open_run_or_card(reference: str, reports: Path) -> Run:
    """Open a verified run as `open_by_name` does, or the run behind a card's folder."""
    return open_by_name(run_of(Path(reference)) or reference, reports)


def check(folder: Path) -> None:
    """Refuse, before minutes of counting, a folder that the card can't be written to."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--out takes a folder, and {folder} is a file.")
    outputs.check([folder / CARD, *folder.glob(f"{FIGURES}/tokens-*.png")])
    # The names of the new figures and of the run aren't known yet, so test their folders.
    outputs.check([folder / FIGURES / ".new", folder / REPORTS / ".new"])


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the card's files, given by their paths inside the folder."""
    outputs.write({folder / name: data for name, data in files.items()})
