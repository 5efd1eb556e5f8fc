"""A card's folder: card.md, its figures, and the runs of the cards that were made in it."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text, staged
from token_almanac.runs.run import RUN_NAME, Run, find
from token_almanac.runs.verify import open_verified

CARD, REPORTS, FIGURES = "card.md", "reports", "figures"
_LINK = re.compile(rf"\]\(({REPORTS}/{RUN_NAME.pattern})\)")


def run_of(folder: Path) -> Path | None:
    """The run that the folder's card describes. That need not be the last one published there."""
    found = _LINK.search(read_text(folder / CARD)) if (folder / CARD).is_file() else None
    return folder / found[1] if found else None


def open_run_or_card(reference: str, reports: Path) -> Run:
    """A verified run, which a card's folder may stand for."""
    return open_verified(find(run_of(Path(reference)) or reference, reports))


def check(folder: Path) -> None:
    """Refuse, before any work, a folder that can't be written, or where a card would replace a
    file of the user's."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--out takes a folder, and {folder} is a file.")
    for inner in (folder, folder / REPORTS, folder / FIGURES):
        nearest = next(path for path in (inner, *inner.absolute().parents) if path.exists())
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise UserError(
                f"can't write {inner}: {error.strerror}. Choose another --out."
            ) from None
    if not run_of(folder):
        for path in (folder / CARD, *folder.glob(f"{FIGURES}/tokens-*.png")):
            if path.exists():
                raise UserError(f"{path} is not part of a card. Move it, or choose another --out.")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        with staged(folder / name) as temporary:
            temporary.write_bytes(data)
