"""The files of a `documents` entry: those that are text, and why the rest are left out.

The value that a `records` entry names.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from token_almanac.config.texts import RecordsEntry
from token_almanac.core.decoding import check_encoding, clean_blocks, is_binary, raw_blocks
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import data_file, records
from token_almanac.core.parsers.json_text import Json
from token_almanac.corpora.builder import options_of
from token_almanac.download.selection import Files


@dataclass(frozen=True)
class Document:
    name: str
    path: Path
    encoding: str

    def blocks(self) -> Iterator[str]:
        """Its text a block at a time, without a BOM and with `\\n` line ends."""
        with self.path.open("rb") as stream:
            yield from clean_blocks(raw_blocks(stream, self.name, self.encoding))


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str  # a sentence that names the file


@dataclass(frozen=True)
class Documents:
    texts: list[Document]
    skipped: list[Skipped]


def _why_not_text(document: Document) -> str | None:
    if is_binary(document.path, document.encoding):
        return f"{document.name} is a binary file. If it is text, convert it or set `encoding:`."
    try:
        deque(document.blocks(), maxlen=0)
    except UserError as error:
        return str(error)
    return None


def read_documents(label: str, files: Files, encoding: str) -> Documents:
    """Each file once. An odd one is left out with a note, unless that leaves nothing."""
    check_encoding(encoding)
    texts, skipped = [], []
    first: dict[Path, str] = {}
    for name, path in files.items():
        document = Document(name, path, encoding)
        if (same := first.setdefault(path.resolve(), name)) != name:
            skipped.append(Skipped(name, f"{name} and {same} are one file, through a link."))
        elif reason := _why_not_text(document):
            skipped.append(Skipped(name, reason))
        else:
            texts.append(document)
    if skipped and not texts:
        raise UserError(f"{label} has no text to count: {skipped[0].reason}")
    for each in skipped:
        note(f"{label} leaves a file out: {each.reason}")
    return Documents(texts, skipped)


MAX_MB = 256


def _of_texts(label: str, entry: RecordsEntry, files: Files) -> Json:
    """A record for each file, or for each line that is not blank."""
    unused = options_of(entry, MAX_MB).unused_by("lines")
    for key in [*unused, "select"] if entry.select else unused:
        note(f"{label}: ignored `{key}`, which means nothing for {entry.format}")
    documents = read_documents(label, files, entry.encoding).texts
    texts = {each.name: "".join(each.blocks()) for each in documents}
    if entry.format == "files":
        return [{"path": name, "content": text} for name, text in texts.items()]
    lines = (line for text in texts.values() for line in text.split("\n") if line.strip())
    return [{"id": number, "text": line} for number, line in enumerate(lines, 1)]


def _of_file(entry: RecordsEntry, name: str, path: Path) -> Json:
    value = data_file.read_value(path, name, options_of(entry, MAX_MB))
    return records.select(value, entry.select, name)


def read_records(label: str, entry: RecordsEntry, files: Files) -> Json:
    """The records of several files are joined, and a value that is not a list is one record."""
    if sum(path.stat().st_size for path in files.values()) > MAX_MB << 20:
        raise UserError(f"{label} is over the limit of {MAX_MB} MB. Use a part of it.")
    if entry.format in ("lines", "files"):
        return _of_texts(label, entry, files)
    values = [_of_file(entry, name, path) for name, path in files.items()]
    if len(values) == 1:
        return values[0]
    return [each for value in values for each in (value if isinstance(value, list) else [value])]
