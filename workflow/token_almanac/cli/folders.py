"""The files that a command's arguments stand for."""

import codecs
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from token_almanac.errors import UserError, note


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(8192)
    return b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _expand(names: Sequence[str], encoding: str) -> Iterator[str]:
    """A folder stands for the files below it, but for the hidden and the binary ones."""
    for name in names:
        if name == "-" or not os.path.isdir(name):
            yield name
            continue
        found = []
        for folder, inner, files in os.walk(name):
            inner[:] = [each for each in inner if not each.startswith(".")]
            found += [Path(folder, each) for each in files if not each.startswith(".")]
        found = sorted(filter(Path.is_file, found))
        texts = [path for path in found if encoding != "utf-8" or not _is_binary(path)]
        if len(texts) < len(found):
            first = min({*found} - {*texts})
            note(f"{name}: left out {len(found) - len(texts)} binary file(s), such as {first}")
        if not texts:
            raise UserError(f"{name} holds no text files. Name some.")
        yield from map(str, texts)


def text_files(names: Sequence[str], encoding: str) -> list[str]:
    """Each file once, however often it is named."""
    files: dict[str, str] = {}
    for file in _expand(names, encoding):
        if (place := os.path.abspath(file)) in files:
            note(f"{file} is named twice, and read once")
        files.setdefault(place, file)
    return list(files.values())
