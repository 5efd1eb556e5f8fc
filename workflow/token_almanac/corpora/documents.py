"""The files of a `documents` entry: those that are text, and why the rest are left out."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from token_almanac.core.decoding import clean_blocks, raw_blocks
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers.binary import check_encoding, is_binary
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
