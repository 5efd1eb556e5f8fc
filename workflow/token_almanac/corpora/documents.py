"""Read the config entries that are not parallel text: `documents` and `records`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from token_almanac.config.texts import RecordsEntry
from token_almanac.core.decoding import check_encoding, clean_blocks, is_binary, raw_blocks
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import data_file, records, text_column
from token_almanac.core.parsers.json_text import Json
from token_almanac.corpora.builder import read_options
from token_almanac.download.selection import Files

_MAX_RECORDS_MB = 256


@dataclass(frozen=True)
class Document:
    name: str
    path: Path
    encoding: str
    column: str | None = None  # of a table, whose rows are then the texts

    def blocks(self) -> Iterator[str]:
        """Stream the text, without a BOM and with `\\n` line endings."""
        with self.path.open("rb") as stream:
            yield from clean_blocks(raw_blocks(stream, self.name, self.encoding))

    def texts(self) -> Iterator[Iterable[str]]:
        """Yield each text in blocks: the whole file, or else the column of each row."""
        if self.column is None:
            yield self.blocks()
            return
        with self.path.open("rb") as stream:
            for text in text_column.read(stream, self.name, self.column, self.encoding):
                yield [text]


@dataclass(frozen=True)
class SkippedFile:
    name: str
    reason: str  # a sentence that names the file


@dataclass(frozen=True)
class Documents:
    texts: list[Document]
    skipped: list[SkippedFile]


def read_documents(label: str, files: Files, encoding: str, column: str | None = None) -> Documents:
    """Sort files into those that are text, and the rest, which each get a note.

    With a `column`, the text files are the tables. It is an error if every file is skipped.
    """
    if column is None:
        text_column.check_without_column(files, "`text: COLUMN`")
    return _sort_files(label, files, encoding, column)


def _sort_files(label: str, files: Files, encoding: str, column: str | None = None) -> Documents:
    check_encoding(encoding)
    texts, skipped = [], []
    first_names: dict[Path, str] = {}  # by real path
    for name, path in files.items():
        document = Document(name, path, encoding, column)
        first_name = first_names.setdefault(path.resolve(), name)
        if first_name != name:
            skipped.append(
                SkippedFile(name, f"{name} and {first_name} are one file, through a link.")
            )
        elif column is not None and (len(files) == 1 or text_column.is_table(name)):
            texts.append(document)
        elif column is not None:
            skipped.append(SkippedFile(name, f"{name} is not Parquet, JSON Lines, CSV or TSV."))
        elif reason := _why_not_text(document):
            skipped.append(SkippedFile(name, reason))
        else:
            texts.append(document)
    if skipped and not texts:
        raise UserError(f"{label} has no text to count: {skipped[0].reason}")
    for each in skipped:
        note(f"{label} leaves a file out: {each.reason}")
    return Documents(texts, skipped)


def _why_not_text(document: Document) -> str | None:
    if is_binary(document.path, document.encoding):
        return f"{document.name} is a binary file. If it is text, convert it or set `encoding:`."
    try:
        for _ in document.blocks():  # a bad byte can be anywhere
            pass
    except UserError as error:
        return str(error)
    return None


def read_records(label: str, entry: RecordsEntry, files: Files) -> Json:
    """Read a `records` entry as one value.

    Several files are joined into one list, in which a value that is not a list is one record.
    """
    if sum(path.stat().st_size for path in files.values()) > _MAX_RECORDS_MB << 20:
        raise UserError(f"{label} is over the limit of {_MAX_RECORDS_MB} MB. Use a part of it.")
    if entry.format in ("lines", "files"):
        return _read_text_records(label, entry, files)
    options = read_options(entry, _MAX_RECORDS_MB)
    values = [
        records.select(data_file.read_value(path, name, options), entry.select, name)
        for name, path in files.items()
    ]
    if len(values) == 1:
        return values[0]
    joined: list[Json] = []
    for value in values:
        joined += value if isinstance(value, list) else [value]
    return joined


def _read_text_records(label: str, entry: RecordsEntry, files: Files) -> Json:
    """Make a record of each file, or of each line that is not blank."""
    unused_keys = read_options(entry, _MAX_RECORDS_MB).unused_by("lines")
    if entry.select:
        unused_keys.append("select")
    for key in unused_keys:
        note(f"{label}: ignored `{key}`, which does not apply to {entry.format}")
    documents = _sort_files(label, files, entry.encoding).texts
    texts = {document.name: "".join(document.blocks()) for document in documents}
    if entry.format == "files":
        return [{"path": name, "content": text} for name, text in texts.items()]
    lines = (line for text in texts.values() for line in text.split("\n") if line.strip())
    return [{"id": number, "text": line} for number, line in enumerate(lines, 1)]
