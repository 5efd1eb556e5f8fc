"""Keep the pages and the index of a reports folder up to date."""

import functools
from pathlib import Path

from token_almanac.errors import UserError, note
from token_almanac.files import sha256_files, sha256_json, write_text
from token_almanac.report import page
from token_almanac.runs import citation
from token_almanac.runs.diff import changed_inputs, changed_tables
from token_almanac.runs.errata import notes_for
from token_almanac.runs.run import Run, folders_in
from token_almanac.runs.verify import open_verified

PAGE = "index.html"


@functools.cache
def _renderer() -> str:
    kinds = (".py", ".html", ".css", ".js")
    return sha256_files(sorted(path for path in page.HERE.rglob("*") if path.suffix in kinds))


def _stamp(run: Run) -> str:
    """A digest of all that a page depends on and that can change after its run is published."""
    cited = sha256_files(run.folder / name for name in citation.FILES)
    return sha256_json([_renderer(), run.digest, cited, notes_for(run)])


def write_page(run: Run) -> Path:
    write_text(run.folder / PAGE, page.render(run, _stamp(run)))
    return run.folder / PAGE


def _is_current(run: Run) -> bool:
    if not (run.folder / PAGE).exists():
        return False
    with (run.folder / PAGE).open("rb") as file:
        return _stamp(run).encode() in file.read(1024)


def refresh(reports: Path) -> None:
    """Draw each page that is missing or out of date, and then the index."""
    listed, previous = [], None
    for folder in folders_in(reports):
        try:
            run = open_verified(folder)
        except UserError as error:
            note(str(error))
            listed.append({"name": folder.name, "intact": False})
            continue
        if not _is_current(run):
            write_page(run)
        listed.append(
            {"name": folder.name, "intact": True, "run": run, "errata": notes_for(run)}
            | {"inputs": changed_inputs(previous, run) if previous else None}
            | {"tables": changed_tables(previous, run) if previous else None}
        )
        previous = run
    write_text(
        reports / PAGE, page.environment().get_template("runs.html").render(runs=listed[::-1])
    )
