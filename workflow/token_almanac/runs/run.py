"""A published run, opened for reading, and how runs are found.

Any table of any run, read as dicts.

Tell whether anything in a folder of reports has been written or removed.
"""

import csv
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.files import sha256_json
from token_almanac.core.metrics import Row
from token_almanac.runs import manifest
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.runs.tables.schema import type_of
from token_almanac.runs.tables.typed_csv import reader


def read(path: Path) -> tuple[list[str], list[Row]]:
    """The columns and the rows."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    readers = [(column, reader(type_of(path.stem, column))) for column in header]
    return header, [
        {column: read(cell) for (column, read), cell in zip(readers, line, strict=True)}
        for line in lines
    ]


if TYPE_CHECKING:
    import pandas

R = TypeVar("R")
RUN_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{12}")
_REQUIRED = {"digest", "date", "inputs", "tables", "config_sha256", "libraries", "code"}


class DamagedRun(UserError):
    """The folder is a run, but its manifest can't be read."""


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest: manifest.Manifest = json.loads((folder / manifest.NAME).read_bytes())
            version = int(self.manifest["format"])
            if version <= manifest.FORMAT and not self.manifest.keys() >= _REQUIRED:
                raise ValueError
        except FileNotFoundError:
            raise DamagedRun(f"{folder / manifest.NAME} is missing. Restore the run.") from None
        except (ValueError, KeyError, TypeError):
            raise DamagedRun(f"{folder / manifest.NAME} is damaged. Restore the run.") from None
        if version > manifest.FORMAT:
            raise UserError(
                f"{folder} is in run format {version}. Upgrade Token Almanac to open it."
            )
        self._read: dict[str, tuple[list[str], list[Row]]] = {}

    @property
    def id(self) -> str:
        return manifest.run_id(self.manifest)

    @property
    def digest(self) -> str:
        return str(self.manifest["digest"])

    @property
    def tables(self) -> list[str]:
        """The names of the run's tables."""
        return sorted(Path(name).stem for name in self.manifest["tables"])

    def path(self, table: str) -> Path:
        return self.folder / "tables" / f"{table}.csv"

    def rows(self, table: str) -> list[Row]:
        """A table as dicts. One that the run doesn't have is empty."""
        return self._table(table)[1] if table in self.tables else []

    def read(self, row: type[R]) -> list[R]:
        """A table as instances of its row's class. One that the run doesn't have is empty."""
        name = table_of(row).name
        return typed_csv.read(self.path(name), row) if name in self.tables else []

    def _table(self, table: str) -> tuple[list[str], list[Row]]:
        if table not in self._read:
            self._read[table] = read(self.path(table))
        return self._read[table]

    def table(self, name: str) -> "pandas.DataFrame":
        """A table with its true types: the languages `nan` and `007` stay text."""
        import pandas

        if name not in self.tables:
            raise UserError(f"run {self.id} has no table '{name}'. {suggest(name, self.tables)}")
        columns, rows = self._table(name)
        kinds = {int: "Int64", bool: "boolean", float: "float64", str: "str"}
        frame = pandas.DataFrame(rows, columns=columns)
        return frame.astype({column: kinds[type_of(name, column)] for column in columns})


def folders_in(reports: Path) -> list[Path]:
    """The run folders, oldest first. Those of one day are in the order published."""

    def sequence(folder: Path) -> int:
        try:
            return int(Run(folder).manifest.get("sequence", 0))
        except UserError:
            return 0

    found = [path for path in reports.glob("*") if RUN_NAME.fullmatch(path.name) and path.is_dir()]
    return sorted(found, key=lambda folder: (folder.name[:10], sequence(folder), folder.name))


def sites_in(reports: Path) -> list[Path]:
    """The folders of runs inside a folder of runs, such as reports/wide."""
    folders = (path for path in reports.glob("[!.]*") if path.is_dir() and not path.is_symlink())
    return sorted(filter(folders_in, folders))


def every_folder_in(reports: Path) -> list[Path]:
    """The run folders of a site, and of the sites inside it."""
    return [folder for site in (reports, *sites_in(reports)) for folder in folders_in(site)]


def is_named(folder: Path, prefix: str) -> bool:
    if "-" in prefix:
        return folder.name.startswith(prefix)
    return folder.name[11:].startswith(prefix[:12]) and (
        len(prefix) <= 12 or Run(folder).digest.startswith(prefix)
    )


def find(reference: str | Path, reports: Path) -> Path:
    """A run's folder, given as itself, a prefix of its id or digest, or `latest`."""
    path, wanted = Path(reference), str(reference).lower()
    if path.is_dir() and any((path / name).exists() for name in (manifest.NAME, "tables")):
        return path
    folders = folders_in(reports)
    if wanted == "latest":
        matches = folders[-1:]
    else:
        matches = [folder for folder in folders if wanted and is_named(folder, wanted)]
    if len(matches) > 1:
        names = ", ".join(folder.name for folder in matches)
        raise UserError(f"'{reference}' fits {names}. Give more of the digest.")
    if not matches:
        raise UserError(
            f"no run '{reference}' in {reports}. Give a run's folder, a digest prefix or "
            "`latest`; `almanac run` makes one."
        )
    return matches[0]


def listing(reports: Path) -> str:
    """A digest of the names, sizes and times of the runs' files, the pages and the vocabularies."""
    files = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in reports.glob(pattern):
            with suppress(OSError):  # another run may be at work there
                if path.is_file():
                    files[str(path)] = path.stat().st_size, path.stat().st_ctime_ns
    return sha256_json(sorted(files.items()))
