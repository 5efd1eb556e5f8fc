"""Check a run folder against its manifest, and open only the runs that pass."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from token_almanac.core.errors import UserError, describe, note
from token_almanac.core.files import sha256_files
from token_almanac.runs import citation, errata, manifest
from token_almanac.runs.run import RESTORE, RUN_NAME, DamagedRun, Run, find, folders_in


def problems(folder: Path) -> list[str]:
    """Return a line for each file that is changed, missing, unlisted or can't be parsed."""
    try:
        run = Run(folder)
        return list(_changed_files(run)) or list(_unparsable_files(run))
    except DamagedRun as error:
        return [str(error)]


def open_verified(folder: Path) -> Run:
    """Open a run whose files have their recorded hashes. No other is rendered, cited or compared.

    Parsing every table takes far longer than hashing, so that is left to `check_parses`.
    """
    run = Run(folder)
    _refuse_if_any(folder, list(_changed_files(run)))
    return run


def check_parses(run: Run) -> None:
    """Raise DamagedRun unless the run's config and all its tables can be parsed."""
    _refuse_if_any(run.folder, list(_unparsable_files(run)))


def open_by_name(reference: str | Path, reports: Path) -> Run:
    """Open a verified run from its path, a prefix of its id or digest, or `latest`.

    `latest` is the newest run that can be opened. Each newer one is named in a note and skipped.
    """
    found = find(reference, reports)
    if str(reference).lower() != "latest" or found == Path(reference):
        return open_verified(found)
    *newer_runs, oldest = reversed(folders_in(reports))
    for folder in newer_runs:
        try:
            run = open_verified(folder)
            check_parses(run)
            with suppress(errata.BadErrataFile):  # that would be no reason to prefer another run
                errata.notes_for(run)
        except UserError as error:
            note_skipped(folder, error)
        else:
            return run
    return open_verified(oldest)


def note_skipped(folder: Path, error: UserError | OSError) -> None:
    """Tell the user that a run is left out, and why."""
    note(f"skipped {folder.name}: {describe(error).removeprefix('almanac: ')}")


def _refuse_if_any(folder: Path, found: list[str]) -> None:
    if found:
        problem = found[0].removesuffix(RESTORE).strip(". ")
        raise DamagedRun(f"{folder} fails verification ({problem}). Restore it or move it away.")


def _changed_files(run: Run) -> Iterator[str]:
    folder = run.folder
    hashes = {f"tables/{name}": sha256 for name, sha256 in run.manifest["tables"].items()}
    hashes["config.yaml"] = run.manifest["config_sha256"]

    readable = set()
    for name in (*hashes, *citation.FILES):
        try:
            if not (folder / name).is_file():  # which also keeps us from waiting on a pipe
                yield f"missing: {name}"
                continue
            sha256 = sha256_files([folder / name])
        except OSError as error:
            yield f"unreadable: {name} ({error.strerror})"
            continue
        readable.add(name)
        if name in hashes and sha256 != hashes[name]:
            yield f"changed: {name}"

    for path in sorted(folder.glob("tables/*.csv")):
        if f"tables/{path.name}" not in hashes:
            yield f"not in the manifest: tables/{path.name}"

    if manifest.digest_of(run.manifest) != run.digest:
        yield f"changed: {manifest.NAME} (its contents don't give its digest)"
    elif RUN_NAME.fullmatch(folder.name) and folder.name != run.id:
        yield f"changed: {manifest.NAME} (it is of run {run.id}, not {folder.name})"
    else:
        for name in citation.FILES:
            if name in readable and not _cites_this_run(run, name):
                yield f"changed: {name} (it doesn't cite this run)"


def _cites_this_run(run: Run, file: str) -> bool:
    """Check the lines that identify the run. The authors and title may be rewritten later."""
    date = run.manifest["date"]
    required = {
        citation.CFF: {
            f"version: {run.id}",
            f"date-released: '{date}'",
            f"  value: sha256:{run.digest}",
        },
        citation.BIBTEX: {
            f"@misc{{token-almanac-{run.digest[:12]},",
            f"  year = {{{date[:4]}}},",
            f"  date = {{{date}}},",
            f"  version = {{{run.id}}},",
            f"  note = {{Run {run.id}, SHA-256 {run.digest}}},",
        },
    }
    lines = (run.folder / file).read_text("utf-8", "replace").splitlines()
    link = "".join(line for line in lines if line.lstrip().startswith("url"))
    return required[file] <= set(lines) and (not link or f"/{run.id}/" in link)


def _unparsable_files(run: Run) -> Iterator[str]:
    """Find files that have their recorded hash, but were already broken when it was taken."""
    try:
        run.read_config()
    except DamagedRun as error:
        yield str(error)
    for table in run.tables:
        try:
            run.check_table(table)
        except DamagedRun as error:
            yield str(error)
