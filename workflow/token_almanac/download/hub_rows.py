"""Stream the rows of a Hub data set through the `datasets` library into a JSON Lines file."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from token_almanac.config.base import Source
from token_almanac.config.texts import CorpusEntry, DocumentsEntry
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.core.parsers import delimited
from token_almanac.core.parsers.records import column_named
from token_almanac.download import hub
from token_almanac.download.selection import Files

_FILE_NAME = "rows.jsonl"
LOOK_AHEAD = 500_000  # rows past the limit that we search for a language that would be lost
_MAX_COLUMNS = 2000

Row = dict[str, Any]
RowsEntry = CorpusEntry | DocumentsEntry


def download(source: Source, entry: RowsEntry, scratch: Path) -> tuple[Files, Source, str]:
    """Return the file of rows, the source pinned to its commit, and the licence."""
    licence = ""
    if not Path(source.address).is_dir():
        repository = hub.look_up(source, "dataset")
        source = source.model_copy(update={"revision": repository.commit})
        licence = repository.licence
    target = scratch / _FILE_NAME
    try:
        rows = iter(_stream(source, entry, scratch))
        if isinstance(entry, DocumentsEntry):
            _write_text_column(rows, entry, target)
        else:
            _write_rows(rows, entry, target)
    except UserError:
        raise
    except Exception as error:  # datasets passes on the errors of every reader that it wraps
        raise UserError(f"datasets could not read it: {error!s:.200}") from None
    return {_FILE_NAME: target}, source, licence


def _write_text_column(rows: Iterator[Row], entry: DocumentsEntry, target: Path) -> None:
    """Write the text of the first `entry.rows` rows."""
    column = str(entry.text)
    with target.open("w", encoding="utf-8", newline="\n") as file:
        for row in itertools.islice(rows, entry.rows):
            file.write(json.dumps({column: _cell(row, column)}, ensure_ascii=False) + "\n")
    if next(rows, None) is not None:
        note(f"took the first {entry.rows:,} rows of the data set. Raise `rows:` for more")


def _as_list(columns: str | list[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else columns


def _wanted_columns(row: Row, entry: CorpusEntry) -> Row:
    """Keep the columns that the entry names. If each language has its own, keep all with text."""
    language = _as_list(entry.language)
    if entry.columns or not (entry.gives("language") or column_named(language[0], row)):
        text_types = (str, int, dict, type(None))
        return {name: value for name, value in row.items() if isinstance(value, text_types)}
    units = _as_list(entry.unit)
    if not entry.gives("unit"):
        units = [name for name in ("unit", "key", "id") if column_named(name, row)][:1]
    others = filter(None, (entry.text, entry.reference_text, entry.skip_if, entry.clusters))
    return {name: _cell(row, name) for name in (*units, *language, *others)}


def _languages(row: Row, entry: CorpusEntry) -> frozenset[str]:
    """Return the languages in which a row has text."""
    if all(name in row for name in _as_list(entry.language)):
        return frozenset(["_".join(str(row[name]) for name in _as_list(entry.language))])
    texts = next((value for value in row.values() if isinstance(value, dict)), row)
    return frozenset(name for name, text in texts.items() if text and isinstance(text, str))


def _write_rows(rows: Iterator[Row], entry: CorpusEntry, target: Path) -> None:
    """Write the first `entry.rows` rows. Refuse if that limit would silently drop a language."""
    seen: set[str] = set()
    previous: frozenset[str] = frozenset()
    interleaved = False  # a row has several languages, or a language came back after another
    with target.open("w", encoding="utf-8", newline="\n") as file:
        for row in itertools.islice(rows, entry.rows):
            wanted = _wanted_columns(row, entry)
            file.write(json.dumps(wanted, default=lambda _: None) + "\n")
            languages = _languages(wanted, entry)
            if len(languages) > 1 or (languages != previous and languages <= seen):
                interleaved = True
            seen |= languages
            previous = languages
    fix = "Raise `rows:`, choose a `subset:`, or name the files to read with `files:`"
    for row in itertools.islice(rows, LOOK_AHEAD):
        if lost := _languages(_wanted_columns(row, entry), entry) - seen:
            raise UserError(
                f"`rows: {entry.rows}` ends before the language {min(lost)!r:.40}. {fix}"
            )
    if not interleaved and not entry.reference_text and next(rows, None):
        raise UserError(
            f"it comes language by language, so `rows: {entry.rows}` may lose later ones. {fix}"
        )


def _stream(source: Source, entry: RowsEntry, scratch: Path) -> Any:
    """Return an iterable of the data set's rows, with text left exactly as it was written."""
    import datasets

    datasets.disable_progress_bars()
    location = {"name": entry.subset, "revision": source.revision, "cache_dir": str(scratch)}
    builder = datasets.load_dataset_builder(source.address, **location)
    if builder.name == "json":
        return _json_rows(builder, entry.split)
    options: dict[str, Any] = {}
    if builder.name == "csv":
        if builder.config.sep == "\t" and not builder.config.names:
            return _tsv_rows(builder, entry)
        # By default the CSV reader turns "007" into 7, and "nan" (Min Nan) into a missing value.
        options = {"converters": dict.fromkeys(range(_MAX_COLUMNS), str), "na_filter": False}
    return datasets.load_dataset(
        source.address, split=entry.split, streaming=True, **location, **options
    )


def _raw_texts(builder: Any, split: str, unit: str) -> Iterator[str]:
    """Yield a split's files unparsed, a "line" or a whole "document" at a time."""
    import datasets

    files = builder.config.data_files
    if split not in files:
        raise UserError(f"it has no split '{split}'. {suggest(split, map(str, files))}")
    options = {"split": "train", "streaming": True, "encoding": "utf-8-sig", "sample_by": unit}
    for row in datasets.load_dataset("text", data_files=list(files[split]), **options):
        yield row["text"]


def _json_rows(builder: Any, split: str) -> Iterator[Row]:
    """Parse JSON Lines ourselves, because Arrow would turn "2024-01-01" into a timestamp."""
    for line in filter(str.strip, _raw_texts(builder, split, "line")):
        if not line.lstrip().startswith("{"):
            raise UserError("its JSON is not one row a line: name its file with `files:`")
        yield json.loads(line, parse_float=str)


def _tsv_rows(builder: Any, entry: RowsEntry) -> Iterator[Row]:
    """Parse TSV ourselves, because pandas would join the rows between two quotation marks."""
    layout = (entry.quotes, entry.header) if isinstance(entry, CorpusEntry) else (None, None)
    for text in _raw_texts(builder, entry.split, "document"):
        sheet = delimited.parse(text, "its TSV file", "\t", "\t", *layout)
        yield from (dict(zip(sheet.header, cells, strict=True)) for _, cells in sheet.rows)


def _cell(row: Row, wanted: str) -> str | int | None:
    if (column := column_named(wanted, row)) is None:
        raise UserError(f"it has no column '{wanted}'. {suggest(wanted, row)}")
    value = row[column]
    if isinstance(value, str | int | None):
        return value
    raise UserError(f"its column '{column}' holds {type(value).__name__}, not text")
