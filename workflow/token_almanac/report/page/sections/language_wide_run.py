"""Find the wide run beside a run, so that the page can link to it where it knows more."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from token_almanac.report.page.ranking import corpora_by_tag
from token_almanac.runs.run import Run, UnreadableRun, folders_in

_SITE = "wide"  # the folder inside reports/ that config/wide.yaml publishes to
_DIRECTION_READERS = ("wmt22_from_english", "wmt22_into_english")


def folder_of(run: Run) -> Path | None:
    """Return the folder of the newest wide run in the same reports folder, if there is one."""
    folders = folders_in(run.folder.resolve().parent / _SITE)
    return folders[-1] if folders else None


def direction_corpora(run: Run) -> list[str]:
    """Name the corpus translated from English and the one translated into it. Both, or neither."""
    entries = run.read_config().get("corpora", {})
    by_reader = {(entry or {}).get("reader"): name for name, entry in entries.items()}
    names = [by_reader[reader] for reader in _DIRECTION_READERS if reader in by_reader]
    return names if len(names) == len(_DIRECTION_READERS) else []


def describe(run: Run) -> dict[str, Any] | None:
    """Return what the page's scripts need for their links to the wide run."""
    if folder := folder_of(run):
        with suppress(UnreadableRun):
            wide = Run(folder)
            return {
                "page": f"../{_SITE}/{folder.name}/index.html",
                "corpora": corpora_by_tag(wide.rows("typical")),
                "hasDirection": bool(direction_corpora(wide)),
            }
    return None
