"""Keep the workflow from taking over a data/prepared/ or results/ that holds a user's own files.

Snakemake deletes a job's outputs before our code runs, so the usual overwrite rule can't protect
these folders. Instead the Snakefile calls `check` before any job, and the first job claims them by
writing a note in each. Earlier releases left no note, so their files are recognised one by one.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.core.files import write_text
from token_almanac.core.study_names import ALL_STUDIES
from token_almanac.pipeline import paths

CLAIM = "almanac-scratch.txt"
_CLAIM_TEXT = (
    "Token Almanac uses this folder as scratch space, and replaces or deletes its results here\n"
    "without asking. Published runs are kept elsewhere, in reports/ by default.\n"
)

# The outputs that are folders. Each of ours holds at least one of the files below.
_FOLDER_OUTPUT = re.compile(
    r"(data/prepared/texts/[^/]+-set|results/(counts/[^/]+|vocabularies|tokenizers)/[^/]+)/"
)
_FOLDER_SIGNS = (".snakemake_timestamp", "labels.json", "info.json")

# The paths of our other files, each with a pattern that their content has near its start.
_JOB_KINDS = "fetch|prepare|count|train|toys|trained_on|tokenizer|vocabulary"
_JOB_NAME = rf"(({_JOB_KINDS})/.+|fetch|publish|{'|'.join(ALL_STUDIES)})"
_FETCHED_LINE = r"^\w+  \w+\.\S+$"
_CONTENT_BY_PATH = {
    r"data/prepared/fetched(/.+)?\.txt": _FETCHED_LINE,
    r"results/trained/[^/]+/(toys|model|trained_on)\.json": r"\A\{",
    r"results/receipts/.+\.json": r'\A\{"params"',
    r"results/published\.txt": r"/index\.html\Z",
    r"results/reports\.json": r'\A\{"listing"',
    r"results/logs/failure\.txt": r"\Aalmanac: ",
    rf"results/logs/{_JOB_NAME}\.log": rf"^(reads|wrote|finished in|almanac:) |{_FETCHED_LINE}",
    rf"results/benchmarks/{_JOB_NAME}\.tsv": r"\As\th:m:s\t",
}


def check(root: Path, reports: Path, tables: list[str], *, is_shared: bool) -> None:
    """Raise a UserError if a scratch folder is unclaimed and holds a file that we didn't write.

    `is_shared` says that another workflow, which uses ours as a module, keeps its results in the
    same folders. Then only the files at our own paths, `tables` among them, are in the way.
    """
    for name in paths.SCRATCH_FOLDERS:
        folder = root / name
        outputs.check_outside_runs(folder)
        if (folder / CLAIM).is_file():
            continue
        logged = _logged_outputs(root)
        for path in _files_in(folder, skip=reports.resolve()):
            relative = path.relative_to(root).as_posix()
            is_ours = _is_ours(root, relative)
            if is_ours is None and (relative in logged or (is_shared and relative not in tables)):
                continue
            if not is_ours:
                raise UserError(
                    f"{path} was not written by almanac, which needs {folder}/ as scratch space "
                    "and deletes files there. Move your own files out of it, or run in another "
                    "folder."
                )


def claim(root: Path) -> None:
    """Mark the scratch folders as ours, once `check` has passed."""
    for name in paths.SCRATCH_FOLDERS:
        if not (root / name / CLAIM).exists():
            write_text(root / name / CLAIM, _CLAIM_TEXT)


def _files_in(folder: Path, skip: Path) -> Iterator[Path]:
    """Yield the files below a folder. Hidden ones are left out, as no output is hidden."""
    for path in sorted(folder.glob("[!.]*")):
        if not path.is_dir():
            yield path
        elif path.resolve() != skip:
            yield from _files_in(path, skip)


def _is_ours(root: Path, relative: str) -> bool | None:
    """Judge a file by its content. Return None for a table, or for a path that we never write."""
    if folder := _FOLDER_OUTPUT.match(relative):
        return any((root / folder[1] / sign).exists() for sign in _FOLDER_SIGNS)
    for path_pattern, content_pattern in _CONTENT_BY_PATH.items():
        if re.fullmatch(path_pattern, relative):
            with (root / relative).open(encoding="utf-8", errors="replace") as file:
                start = file.read(4096)
            return not start or bool(re.search(content_pattern, start, re.MULTILINE))
    return None


def _logged_outputs(root: Path) -> set[str]:
    """List the tables that the jobs' logs say they wrote. A table's content can't tell."""
    logs = (path.read_text("utf-8", "replace") for path in root.glob("results/logs/*.log"))
    line = re.compile(r"^wrote (?:.*/)?(results/tables/\w+\.csv)$", re.MULTILINE)
    return {table for log in logs for table in line.findall(log)}
