"""Find and stream the texts of `almanac train`: whole files, or with --text a column of tables."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from token_almanac.cli import options
from token_almanac.cli.folders import FileListing
from token_almanac.core.decoding import clean_blocks, raw_blocks
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers import text_column
from token_almanac.core.parsers.data_file import kind_of
from token_almanac.training.word_counts import check_text_size

MAX_WHOLE_CHARACTERS = 200_000_000  # of one text, for --extend
_OPTION = "--text COLUMN"


@dataclass(frozen=True)
class TextFile:
    name: str  # a path, or - for standard input
    encoding: str
    column: str | None = None

    def texts(self) -> Iterator[Iterable[str]]:
        """Yield each text in blocks: the whole file, or else the column of each row."""
        label = options.label(self.name)
        with options.opened(self.name) as stream:
            if self.column is None:
                yield clean_blocks(raw_blocks(stream, label, self.encoding))
            else:
                for text in text_column.read(stream, label, self.column, self.encoding):
                    yield [text]


def find(names: Sequence[str], encoding: str, column: str | None) -> list[TextFile]:
    """List the named files, and the files in the named folders that can be read."""

    def is_binary_table(name: str) -> bool:
        return kind_of(name) == "parquet" or (column is not None and text_column.is_table(name))

    listing = FileListing(names, encoding, accept_binary=is_binary_table)
    if column is None:
        files = _plain_files(listing, encoding)
    else:
        files = _tables(listing, encoding, column)
    whole_files = (file.name for file in files if file.column is None and file.name != "-")
    check_text_size(sum(map(os.path.getsize, whole_files)))
    return files


def _plain_files(listing: FileListing, encoding: str) -> list[TextFile]:
    for name in listing.files:
        if name not in listing.tops and kind_of(name) == "parquet":
            raise text_column.needs_column(name, Path(name), _OPTION)
    paths = {name: Path(name) for name in listing.files if name != "-"}
    text_column.check_without_column(paths, _OPTION)

    def decode(file: str) -> None:
        if file in listing.tops:  # a named file may be a pipe, which can be read only once
            for _ in listing.blocks(file):
                pass

    return [TextFile(name, encoding) for name, _ in listing.read(decode)]


def _tables(listing: FileListing, encoding: str, column: str) -> list[TextFile]:
    """Read the column of each table. Other files are read whole, unless they lie among tables."""
    folders_of_tables = {top for name, top in listing.tops.items() if text_column.is_table(name)}
    files, left_out = [], []
    for name in listing.files:
        is_pipe = not os.path.isfile(name)
        if is_pipe or text_column.is_table(name):
            files.append(TextFile(name, encoding, column))
        elif listing.tops.get(name) in folders_of_tables:
            left_out.append(name)
        else:
            files.append(TextFile(name, encoding))
    not_tables = "not named .parquet, .jsonl, .json, .csv or .tsv"
    if left_out:
        note(f"left out {len(left_out):,} file(s) {not_tables}: {', '.join(left_out)}")
    if whole := [file.name for file in files if file.column is None]:
        note(f"read {len(whole):,} file(s) whole, such as {whole[0]}, as they are {not_tables}")
    return files


def stream(files: Iterable[TextFile]) -> Iterator[Iterable[str]]:
    """Yield the texts of all the files, each in blocks. Finish one before asking for the next."""
    for file in files:
        yield from file.texts()


def whole_texts(files: Iterable[TextFile]) -> Iterator[str]:
    """Yield each text as one string, as the libraries of the tokenizers to extend need it."""
    for file in files:
        for blocks in file.texts():
            held, characters = [], 0
            for block in blocks:
                held.append(block)
                characters += len(block)
                if characters > MAX_WHOLE_CHARACTERS:
                    raise UserError(
                        f"{options.label(file.name)} is over the limit of {MAX_WHOLE_CHARACTERS:,} "
                        "characters for one text with --extend. Split it into smaller files."
                    )
            yield "".join(held)
