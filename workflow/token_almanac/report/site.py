"""Keep each run's page and the index of a reports folder up to date.

A subfolder with runs of its own, such as reports/wide, gets its own index, and the two link to
each other. A run that can't be read is named in a note and skipped, so it never stops the others.
"""

from dataclasses import dataclass
from pathlib import Path

from token_almanac.core import code, outputs
from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text, sha256_json
from token_almanac.report.changes import RunChanges, studies_of, summarise
from token_almanac.report.page import templating
from token_almanac.report.page.names import Names
from token_almanac.report.page.notices import Notice, context_of, notices_for
from token_almanac.report.page.related import related_runs
from token_almanac.runs import about, citation, metadata, verify
from token_almanac.runs.run import Run, folders_in, sites_in

PAGE = "index.html"
_INDEX_TITLE = "Token Almanac: runs"
_STAMP_TAG = '<meta name="almanac-stamp"'
_HEAD_BYTES = 1024  # the stamp and the title are within this much of a page


@dataclass(frozen=True)
class _IndexEntry:
    """What the index says about a run that can be read."""

    about: about.RunDescription
    notices: list[Notice]
    studies: list[str]
    tokenizers: list[str]
    corpora: list[str]
    citation: str
    bibtex: str
    changes: RunChanges | None  # since the previous run, so None for the first


_Index = dict[str, _IndexEntry | None]  # by folder name, newest first; None if it can't be read


def write_page(run: Run) -> Path:
    """Render the run's page, even if it is up to date. Raise UserError if the user edited it."""
    page = run.folder / PAGE
    outputs.check([page], recognise=_is_run_page)
    outputs.write({page: _render(run)}, recognise=_is_run_page)
    return page


def update_page(run: Run) -> None:
    """Render the run's page if it is missing or out of date. One that the user edited is kept."""
    page = run.folder / PAGE
    if not _head_contains(page, _stamp(run)):
        metadata.update({page: _render(run)}, _is_run_page)


def refresh(reports: Path) -> None:
    """Update the page of every run, and then the index."""
    parent = reports.resolve().parent
    is_nested = _is_index(parent / PAGE) and reports.resolve() in sites_in(parent)
    top = parent if is_nested else reports
    runs = _update_runs(top)
    nested = {site.name: _update_runs(site) for site in sites_in(top)}
    for name, site_runs in nested.items():
        _write_index(top / name, site_runs, sites={}, inner=True)
    _write_index(top, runs, sites=nested, inner=False)


def _stamp(run: Run) -> str:
    """Hash everything that a page depends on. The page carries this, to show if it is current."""
    may_change_later = [context_of(run), notices_for(run), about.read(run), related_runs(run)]
    return sha256_json([code.fingerprint("report.page.render"), run.digest, *may_change_later])


def _render(run: Run) -> str:
    from token_almanac.report.page.render import render  # slow to import, and seldom needed

    verify.check_parses(run)
    return render(run, _stamp(run))


def _update_runs(reports: Path) -> _Index:
    index: _Index = {}
    previous = None
    for folder in folders_in(reports):
        index[folder.name] = None
        try:
            run = verify.open_verified(folder)
            update_page(run)
            index[folder.name] = _index_entry(run, previous)
            previous = run
        except (UserError, PermissionError) as error:
            verify.note_skipped(folder, error)
        except (LookupError, ValueError, TypeError, AttributeError, StopIteration) as error:
            # Its tables parse but don't fit together, as when one has a header and no rows.
            verify.note_skipped(folder, UserError(f"its page can't be rendered ({error!r})"))
    return dict(reversed(index.items()))


def _index_entry(run: Run, previous: Run | None) -> _IndexEntry:
    def names_of(kind: str) -> list[str]:
        return [item["name"] for item in run.manifest["inputs"] if item["kind"] == kind]

    return _IndexEntry(
        about=about.read(run),
        notices=notices_for(run),
        studies=studies_of(run.tables),
        tokenizers=names_of("tokenizers"),
        corpora=list(map(Names.of(run).corpus, names_of("corpora"))),
        citation=citation.plain(run.folder),
        bibtex=read_text(run.folder / citation.BIBTEX),
        changes=summarise(previous, run) if previous else None,
    )


def _write_index(reports: Path, runs: _Index, sites: dict[str, _Index], *, inner: bool) -> None:
    template = templating.environment().get_template("runs.html")
    html = template.render(title=_INDEX_TITLE, runs=runs, sites=sites, inner=inner)
    metadata.update({reports / PAGE: html}, _is_index)


def _is_run_page(path: Path) -> bool:
    return _head_contains(path, _STAMP_TAG)


def _is_index(path: Path) -> bool:
    return _head_contains(path, _INDEX_TITLE)


def _head_contains(path: Path, text: str) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return text.encode() in file.read(_HEAD_BYTES)
    except PermissionError:
        return False
