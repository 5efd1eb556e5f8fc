"""Rows of a Hub data set, streamed through `datasets` into a JSON Lines file."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from token_almanac.config.base import Source
from token_almanac.config.texts import CorpusEntry
from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers import delimited
from token_almanac.core.parsers.records import column_named
from token_almanac.download import hub
from token_almanac.download.selection import Files

NAME = "rows.jsonl"
LOOK_AHEAD = 500_000  # rows past the limit in which to look for a language that would be lost
_MAX_COLUMNS = 2000

Row = dict[str, Any]


def download(source: Source, entry: CorpusEntry, scratch: Path) -> tuple[Files, Source, str]:
    """The file of rows, the source pinned to what was read, and the licence on the card."""
    licence = ""
    if not Path(source.address).is_dir():
        repository = hub.look_up(source, "dataset")
        source = source.model_copy(update={"revision": repository.commit})
        licence = repository.licence
    target = scratch / NAME
    try:
        _write(iter(_stream(source, entry, scratch)), entry, target)
    except UserError:
        raise
    except Exception as error:  # datasets passes on the errors of every reader that it wraps
        raise UserError(f"datasets could not read it: {error!s:.200}") from None
    return {NAME: target}, source, licence


def _listed(columns: str | list[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else columns


def _kept(row: Row, entry: CorpusEntry) -> Row:
    """The columns that the entry names or, where no column gives the language, all with text."""
    language = _listed(entry.language)
    if entry.columns or not (entry.gives("language") or column_named(language[0], row)):
        plain = (str, int, dict, type(None))
        return {name: value for name, value in row.items() if isinstance(value, plain)}
    units = _listed(entry.unit)
    if not entry.gives("unit"):
        units = [name for name in ("unit", "key", "id") if column_named(name, row)][:1]
    others = filter(None, (entry.text, entry.reference_text, entry.skip_if, entry.clusters))
    return {name: _cell(row, name) for name in (*units, *language, *others)}


def _languages(row: Row, entry: CorpusEntry) -> frozenset[str]:
    """The languages that a kept row has text in."""
    if all(name in row for name in _listed(entry.language)):
        return frozenset(["_".join(str(row[name]) for name in _listed(entry.language))])
    texts = next((value for value in row.values() if isinstance(value, dict)), row)
    return frozenset(name for name, text in texts.items() if text and isinstance(text, str))


def _write(rows: Iterator[Row], entry: CorpusEntry, target: Path) -> None:
    seen: set[str] = set()
    last: frozenset[str] = frozenset()
    mixed = False  # a language came back after another, or a row has several
    with target.open("w", encoding="utf-8", newline="\n") as file:
        for row in itertools.islice(rows, entry.rows):
            file.write(json.dumps(kept := _kept(row, entry), default=lambda _: None) + "\n")
            own = _languages(kept, entry)
            mixed = mixed or len(own) > 1 or (own != last and own <= seen)
            seen, last = seen | own if own != last else seen, own
    fix = "Raise `rows:`, choose a `subset:`, or name the files to read with `files:`"
    for row in itertools.islice(rows, LOOK_AHEAD):
        if lost := _languages(_kept(row, entry), entry) - seen:
            raise UserError(
                f"`rows: {entry.rows}` ends before the language {min(lost)!r:.40}. {fix}"
            )
    if not mixed and not entry.reference_text and next(rows, None):
        raise UserError(
            f"it comes language by language, so `rows: {entry.rows}` may lose later ones. {fix}"
        )


def _stream(source: Source, entry: CorpusEntry, scratch: Path) -> Any:
    import datasets

    datasets.disable_progress_bars()
    where = {"name": entry.subset, "revision": source.revision, "cache_dir": str(scratch)}
    builder = datasets.load_dataset_builder(source.address, **where)
    if builder.name == "json":
        return _json_rows(builder, entry.split)
    options: dict[str, Any] = {}
    if builder.name == "csv":
        if builder.config.sep == "\t" and not builder.config.names:
            return _tsv_rows(builder, entry)
        # Left alone, the CSV reader makes 7 of "007" and nothing of "nan" (Min Nan).
        options = {"converters": dict.fromkeys(range(_MAX_COLUMNS), str), "na_filter": False}
    return datasets.load_dataset(
        source.address, split=entry.split, streaming=True, **where, **options
    )


def _texts(builder: Any, split: str, piece: str) -> Iterator[str]:
    import datasets

    files = builder.config.data_files
    if split not in files:
        raise UserError(f"it has no split '{split}'. {suggest(split, map(str, files))}")
    how = {"split": "train", "streaming": True, "encoding": "utf-8-sig", "sample_by": piece}
    for row in datasets.load_dataset("text", data_files=list(files[split]), **how):
        yield row["text"]


def _json_rows(builder: Any, split: str) -> Iterator[Row]:
    """Stream the lines and parse them here: Arrow would make a timestamp of "2024-01-01"."""
    for line in filter(str.strip, _texts(builder, split, "line")):
        if not line.lstrip().startswith("{"):
            raise UserError("its JSON is not one row a line: name its file with `files:`")
        yield json.loads(line, parse_float=str)


def _tsv_rows(builder: Any, entry: CorpusEntry) -> Iterator[Row]:
    """Parse each file here: pandas would join the rows between two quotation marks."""
    for text in _texts(builder, entry.split, "document"):
        sheet = delimited.read(text, "its TSV file", "\t", "\t", entry.quotes, entry.header)
        yield from (dict(zip(sheet.header, cells, strict=True)) for _, cells in sheet.rows)


def _cell(row: Row, wanted: str) -> str | int | None:
    if (column := column_named(wanted, row)) is None:
        raise UserError(f"it has no column '{wanted}'. {suggest(wanted, row)}")
    value = row[column]
    if isinstance(value, str | int | None):
        return value
    raise UserError(f"its column '{column}' holds {type(value).__name__}, not text")
