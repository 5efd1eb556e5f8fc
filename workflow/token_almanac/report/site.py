"""Keep the pages and the index of a reports folder up to date.

A folder of runs inside it, such as reports/wide, is a site of its own, and the two link.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json, write_text
from token_almanac.core.study_names import STUDIES
from token_almanac.report.page import templating
from token_almanac.report.page.notices import context_of, notices_for
from token_almanac.runs import about
from token_almanac.runs.diff import changed_inputs, changed_tables
from token_almanac.runs.run import Run, folders_in, sites_in
from token_almanac.runs.tables.schema import BY_STUDY
from token_almanac.runs.verify import open_verified

PAGE = "index.html"
_INDEX_TITLE = "Token Almanac: runs"


def _stamp(run: Run) -> str:
    """A digest of all that a page depends on and that can change after its run is published."""
    said = [context_of(run), notices_for(run), about.read(run)]
    return sha256_json([templating.digest(), run.digest, *said])


def _begins_with(path: Path, text: str) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return text.encode() in file.read(1024)


def write_page(run: Run) -> Path:
    from token_almanac.report.page.render import (
        render,  # slow to import, and most pages are up to date
    )

    write_text(run.folder / PAGE, render(run, _stamp(run)))
    return run.folder / PAGE


def _listed(reports: Path) -> list[dict[str, Any]]:
    """The runs, newest first, each with its page drawn."""
    listed: list[dict[str, Any]] = []
    previous = None
    for folder in folders_in(reports):
        try:
            run = open_verified(folder)
        except UserError as error:
            note(str(error))
            listed.append({"name": folder.name, "intact": False})
            continue
        if not _begins_with(folder / PAGE, _stamp(run)):
            write_page(run)
        listed.append(
            {"name": folder.name, "intact": True, "run": run, "notices": notices_for(run)}
            | {"about": about.read(run), "holds": _holds(run)}
            | {"inputs": changed_inputs(previous, run) if previous else None}
            | {"studies": _studies(changed_tables(previous, run)) if previous else None}
        )
        previous = run
    return listed[::-1]


def _studies(tables: Collection[str]) -> list[str]:
    """The studies that these tables are of."""
    return [
        study
        for study, own in BY_STUDY.items()
        if study in STUDIES and any(table.name in tables for table in own)
    ]


def _holds(run: Run) -> dict[str, list[str]]:
    return {"studies": _studies(run.tables)} | {
        kind: [item["name"] for item in run.manifest["inputs"] if item["kind"] == kind]
        for kind in ("tokenizers", "corpora")
    }


def _draw(reports: Path, *, inner: bool) -> list[dict[str, Any]]:
    runs = _listed(reports)
    sites = {} if inner else {path.name: _draw(path, inner=True) for path in sites_in(reports)}
    index = reports / PAGE
    if index.exists() and not _begins_with(index, _INDEX_TITLE):
        note(f"{index} is not an index of runs, so it is left as it is")
    else:
        template = templating.environment().get_template("runs.html")
        write_text(index, template.render(title=_INDEX_TITLE, runs=runs, sites=sites, inner=inner))
    return runs


def refresh(reports: Path) -> None:
    """Draw each page that is missing or out of date, and then the index."""
    outer = reports.resolve().parent
    is_inner = _begins_with(outer / PAGE, _INDEX_TITLE) and reports.resolve() in sites_in(outer)
    _draw(outer if is_inner else reports, inner=False)
