"""Open a published run, and find runs in a reports folder."""

import copy
import functools
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.files import sha256_json
from token_almanac.core.metrics import Row
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.runs import manifest, migrate
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.runs.tables.schema import TABLES, type_of

if TYPE_CHECKING:
    import pandas

R = TypeVar("R")

RUN_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{12}")  # the date, then the start of the digest
RESTORE = "Restore the run."
_DATE_LENGTH = len("2026-01-31")
_PANDAS_TYPES = {int: "Int64", bool: "boolean", float: "float64", str: "str"}


class UnreadableRun(UserError):
    """The folder is a run, but this version can't open it."""


class DamagedRun(UnreadableRun):
    """One of the run's files is missing, changed or can't be parsed."""


class _LoadedTable(NamedTuple):
    stored_columns: list[str]
    added_columns: list[str]
    rows: list[Row]


class Run:
    """A published run. Its tables have today's columns, whichever release wrote them.

    Creating one reads only the manifest, and checks no hash. `verify.open_verified` does that.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with _reading(folder / manifest.NAME):
            self.manifest: manifest.Manifest = json.loads((folder / manifest.NAME).read_bytes())
            if (version := manifest.format_of(self.manifest)) > manifest.FORMAT:
                raise UnreadableRun(
                    f"{folder} is in run format {version}. Upgrade Token Almanac to open it."
                )
            manifest.check_fields(self.manifest)
        self._loaded: dict[str, _LoadedTable] = {}

    def __repr__(self) -> str:
        kinds = Counter(item["kind"] for item in self.manifest["inputs"])
        sizes = f"tokenizers={kinds['tokenizers']} corpora={kinds['corpora']}"
        return f"<Run {self.id} {sizes} tables={len(self.tables)} folder={str(self.folder)!r}>"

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
        """Return the table's file, which holds only the columns that were published."""
        return self.folder / "tables" / f"{table}.csv"

    def rows(self, table: str) -> list[Row]:
        """Return a table as dicts. A table that the run doesn't have has no rows."""
        return self._load(table).rows

    def read(self, row: type[R]) -> list[R]:
        """Return a table as instances of its row class, such as `LanguageRow`."""
        table = table_of(row)
        columns = table.columns
        return [row(**{name: each[name] for name in columns}) for each in self.rows(table.name)]

    def table(self, name: str) -> "pandas.DataFrame":
        """Return a table as a DataFrame. Languages labelled `nan` or `007` stay text."""
        import pandas

        if name not in self.tables:
            raise UserError(f"run {self.id} has no table '{name}'. {suggest(name, self.tables)}")
        stored, added, rows = self._load(name)
        types = {column: _PANDAS_TYPES[type_of(name, column)] for column in (*stored, *added)}
        return pandas.DataFrame(rows, columns=list(types)).astype(types)

    def stored_columns(self, table: str) -> list[str]:
        """List the columns that the table's file has."""
        return self._load(table).stored_columns

    def migrated_columns(self, table: str) -> dict[str, list[Any]]:
        """Return the columns that the file lacks and the migration added, a value for each row."""
        _, added, rows = self._load(table)
        return {column: [row[column] for row in rows] for column in added}

    def read_config(self) -> dict[str, Any]:
        """Return the run's config.yaml, with today's keys. The caller may modify the result."""
        return copy.deepcopy(self._config)

    def check_table(self, table: str) -> None:
        """Raise DamagedRun if a table can't be parsed. This is quicker than reading its rows."""
        with _reading(self.path(table)):
            for column, cells in self._cells(table).items():
                typed_csv.parse_column(dict.fromkeys(cells), type_of(table, column))

    @functools.cached_property
    def _config(self) -> dict[str, Any]:
        path = self.folder / "config.yaml"
        with _reading(path):
            try:
                config = read_yaml(path)
            except UserError as error:
                raise DamagedRun(str(error)) from None
            if not isinstance(config, dict):
                raise ValueError("it holds no settings")
        migrate.migrate_config(config)
        return config

    def _cells(self, table: str) -> dict[str, list[str]]:
        """Read the stored columns as text. Only one that the migration adds may be absent."""
        cells = typed_csv.read_cells(self.path(table))
        for column in TABLES[table].columns if table in TABLES else ():
            if column not in cells and column not in migrate.STEPS.get(table, {}):
                raise ValueError(f"it has no column '{column}'")
        return cells

    def _load(self, table: str) -> _LoadedTable:
        if f"{table}.csv" not in self.manifest["tables"]:
            return _LoadedTable([], [], [])
        if table not in self._loaded:
            with _reading(self.path(table)):
                columns = {
                    column: typed_csv.parse_column(cells, type_of(table, column))
                    for column, cells in self._cells(table).items()
                }
            stored = list(columns)
            lines = zip(*columns.values(), strict=True)
            rows = [dict(zip(stored, line, strict=True)) for line in lines]
            migrate.migrate_table(table, stored, rows, self)
            current = TABLES[table].columns if table in TABLES else ()
            added = [column for column in current if column not in columns]
            self._loaded[table] = _LoadedTable(stored, added, rows)
        return self._loaded[table]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turn a failure to read or parse one of a run's files into DamagedRun."""
    try:
        yield
    except FileNotFoundError:
        raise DamagedRun(f"{path} is missing. {RESTORE}") from None
    except OSError as error:
        raise DamagedRun(f"{path} can't be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise DamagedRun(f"{path} is damaged: {error}. {RESTORE}") from None


def folders_in(reports: Path) -> list[Path]:
    """List the run folders in the order published, including any that can't be opened."""

    def order(folder: Path) -> tuple[str, int, str]:
        try:
            sequence = Run(folder).manifest.get("sequence", 0)  # counts the runs of one day
        except UnreadableRun:
            sequence = 0
        return folder.name[:_DATE_LENGTH], sequence, folder.name

    named_as_runs = (path for path in reports.glob("*") if RUN_NAME.fullmatch(path.name))
    return sorted(filter(os.path.isdir, named_as_runs), key=order)


def sites_in(reports: Path) -> list[Path]:
    """List the subfolders that hold runs of their own, such as reports/wide."""
    folders = (path for path in reports.glob("[!.]*") if os.path.isdir(path))
    return sorted(path for path in folders if not path.is_symlink() and folders_in(path))


def every_folder_in(reports: Path) -> list[Path]:
    """List the run folders in `reports` and in the sites inside it."""
    return [folder for site in (reports, *sites_in(reports)) for folder in folders_in(site)]


def is_named(folder: Path, prefix: str) -> bool:
    """Tell whether `prefix` is the start of the run's id (if it has a dash) or of its digest."""
    if "-" in prefix:
        return folder.name.startswith(prefix)
    short_digest = folder.name[_DATE_LENGTH + 1 :]
    if len(prefix) <= len(short_digest) or not prefix.startswith(short_digest):
        return short_digest.startswith(prefix)
    try:
        return Run(folder).digest.startswith(prefix)
    except UnreadableRun:
        return True  # the folder's name is all that is left to go by


def find(reference: str | Path, reports: Path) -> Path:
    """Find a run's folder from its path, a prefix of its id or digest, or `latest`.

    The run may be damaged. `verify.open_by_name` skips those when it looks for the latest.
    """
    path, wanted = Path(reference), str(reference).lower()
    has_run_files = any(os.path.exists(path / name) for name in (manifest.NAME, "tables"))
    if path.is_dir() and (has_run_files or RUN_NAME.fullmatch(path.name)):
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


def listing_digest(reports: Path) -> str:
    """Hash the names, sizes and times of the files in `reports`, to tell whether any changed."""
    files = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in reports.glob(pattern):
            with suppress(OSError):  # it may be unreadable, or another run may be replacing it
                if path.is_file():
                    files[str(path)] = path.stat().st_size, path.stat().st_ctime_ns
    return sha256_json(sorted(files.items()))
