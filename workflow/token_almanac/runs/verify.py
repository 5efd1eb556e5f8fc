"""Check a run folder against its manifest."""

from collections.abc import Iterator
from pathlib import Path

from token_almanac.core.errors import UserError
from token_almanac.core.files import sha256_files
from token_almanac.runs import citation, manifest
from token_almanac.runs.run import RUN_NAME, DamagedRun, Run


def _miscited(run: Run) -> Iterator[str]:
    """The citation files are rewritten with the authors, so only what names the run is checked."""
    date = run.manifest["date"]
    wanted = {
        citation.CFF: [
            f"version: {run.id}",
            f"date-released: '{date}'",
            f"  value: sha256:{run.digest}",
        ],
        citation.BIBTEX: [
            f"@misc{{token-almanac-{run.digest[:12]},",
            f"  year = {{{date[:4]}}},",
            f"  date = {{{date}}},",
            f"  version = {{{run.id}}},",
            f"  note = {{Run {run.id}, SHA-256 {run.digest}}},",
        ],
    }
    for file, lines in wanted.items():
        if (path := run.folder / file).is_file():
            present = path.read_text("utf-8", "replace").splitlines()
            link = "".join(line for line in present if line.lstrip().startswith("url"))
            if not {*lines} <= {*present} or (link and f"/{run.id}/" not in link):
                yield file


def problems(folder: Path) -> list[str]:
    """One line for each file that is changed, missing or unlisted."""
    try:
        run = Run(folder)
        expected = {f"tables/{name}": sha256 for name, sha256 in run.manifest["tables"].items()}
        digest, name = manifest.digest_of(run.manifest), run.id
    except DamagedRun as error:
        return [str(error)]
    except (KeyError, TypeError, AttributeError):
        return [f"changed: {manifest.NAME}"]
    expected["config.yaml"] = run.manifest["config_sha256"]
    found = [f"missing: {n}" for n in (*expected, *citation.FILES) if not (folder / n).is_file()]
    found += [
        f"changed: {file}"
        for file, sha256 in expected.items()
        if (folder / file).is_file() and sha256_files([folder / file]) != sha256
    ]
    present = (f"tables/{path.name}" for path in sorted(folder.glob("tables/*.csv")))
    found += [f"not in the manifest: {file}" for file in present if file not in expected]
    if digest != run.digest:
        found.append(f"changed: {manifest.NAME} (its contents don't give its digest)")
    elif RUN_NAME.fullmatch(folder.name) and folder.name != name:
        found.append(f"changed: {manifest.NAME} (it is of run {name}, not {folder.name})")
    else:
        found += [f"changed: {file} (it doesn't cite this run)" for file in _miscited(run)]
    return found


def open_verified(folder: Path) -> Run:
    """Nothing is drawn, cited or compared from a run that has been changed."""
    if found := problems(folder):
        raise UserError(f"{folder} fails verification ({found[0]}). Restore it or move it away.")
    return Run(folder)
