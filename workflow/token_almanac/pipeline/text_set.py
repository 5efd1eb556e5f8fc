"""Text sets: the one form in which a study hands texts to the tokenizers.

A text set is a folder of four files:

    texts.jsonl    one JSON string on each line
    offsets.bin    the byte at which each line starts, so that a shard reads only its own lines
    labels.json    a list for each field of `Text`, or of the study's subclass of it
    samples.json   the short excerpts that a run may quote

A long document takes several lines, so that no job has to hold it whole.
"""

import hashlib
import itertools
import json
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

TEXTS_FILE = "texts.jsonl"
OFFSETS_FILE = "offsets.bin"
LABELS_FILE = "labels.json"
SAMPLES_FILE = "samples.json"
# The largest excerpt.
EXCERPT_CHARS = 400
EXCERPT_LINES = 10

_OFFSET = struct.Struct("<Q")
_ETHIOPIC_WORD_SPACE = "\u1361"
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(kw_only=True, slots=True)
class Text:
    """One line of a text set. A study adds its own labels in a subclass."""

    text: str = ""
    send: bool  # whether it may be sent to a provider
    sample: bool = False  # whether a run may show it and its tokens
    more: bool = False  # whether the text continues on the next line
    # `write` fills in the rest. A long text's sizes add up over its lines.
    index: int = 0
    chars: int = 0
    bytes: int = 0
    words: int = 0
    lines: int = 0
    key: str = ""  # a hash of the whole text, given only on its last line

    def shown_as(self, source: str) -> tuple[str, str, str]:
        """Return a sample's kind, name and unit for samples.csv. `source` is the set's name."""
        return "text", source, str(self.index)


class Excerpt(NamedTuple):
    line: int
    kind: str
    name: str
    unit: str
    text: str


T = TypeVar("T", bound=Text)


# Writing


def in_blocks(labelled: T, blocks: Iterable[str]) -> Iterator[T]:
    """Yield one long text as several lines, all with the labels of `labelled`."""
    non_empty = filter(None, blocks)
    block = next(non_empty, "")
    for following in non_empty:
        yield replace(labelled, text=block, more=True)
        block = following
    yield replace(labelled, text=block)


def write(folder: Path, source: str, kind: type[T], texts: Iterable[T]) -> tuple[int, int]:
    """Write a text set. Return the number of whole texts, and their size in bytes."""
    labels: dict[str, list[Any]] = {name: [] for name in _label_names(kind)}
    excerpts = []
    end = 0
    with (folder / TEXTS_FILE).open("wb") as file, (folder / OFFSETS_FILE).open("wb") as offsets:
        offsets.write(_OFFSET.pack(end))
        for item in _with_sizes(texts):
            end += file.write(_to_json(item.text).encode() + b"\n")
            offsets.write(_OFFSET.pack(end))
            for name, values in labels.items():
                values.append(getattr(item, name))
            if item.sample:
                excerpts.append(Excerpt(item.index, *item.shown_as(source), item.text))
    (folder / LABELS_FILE).write_bytes(_to_json(labels).encode())
    (folder / SAMPLES_FILE).write_bytes(_to_json(excerpts).encode())
    return labels["more"].count(False), sum(labels["bytes"])


def _label_names(kind: type[Text]) -> list[str]:
    return [field.name for field in fields(kind) if field.name != "text"]


def key_of(digest: "hashlib._Hash") -> str:
    """Return the key of the text whose SHA-256 this is. A sample's key also has an "s" after it."""
    return digest.hexdigest()[:24]


def _with_sizes(texts: Iterable[T]) -> Iterator[T]:
    """Fill in each line's index, sizes and key."""
    digest = hashlib.sha256()
    open_word = False  # whether the line before ended inside a word, which counts only once
    for index, item in enumerate(texts):
        spaced, data = item.text.replace(_ETHIOPIC_WORD_SPACE, " "), item.text.encode()
        item.index, item.chars, item.bytes = index, len(spaced), len(data)
        item.words = len(spaced.split()) - (open_word and not spaced[:1].isspace())
        ends_without_newline = not item.more and spaced[-1:] not in ("", "\n")
        item.lines = spaced.count("\n") + ends_without_newline
        open_word = item.more and not spaced[-1:].isspace()
        digest.update(data)
        item.key = ""
        if not item.more:
            item.key = key_of(digest) + ("s" if item.sample else "")
            digest = hashlib.sha256()
        yield item


# Reading


def columns(folder: Path) -> dict[str, list[Any]]:
    """Read the labels as one list for each field."""
    return dict(json.loads((folder / LABELS_FILE).read_bytes()))


def read_labels(folder: Path, kind: type[T]) -> list[T]:
    """Read every line's labels, and leave its text empty."""
    names, stored = _label_names(kind), columns(folder)
    lines = zip(*(stored[name] for name in names), strict=True)
    return [kind(**dict(zip(names, line, strict=True))) for line in lines]


def byte_range(folder: Path, lines: range) -> tuple[int, int]:
    """Return where some lines start and stop in texts.jsonl."""
    offsets = (folder / OFFSETS_FILE).read_bytes()
    (start,) = _OFFSET.unpack_from(offsets, lines.start * _OFFSET.size)
    (stop,) = _OFFSET.unpack_from(offsets, lines.stop * _OFFSET.size)
    return start, stop


def stream(folder: Path, lines: range | None = None) -> Iterator[str]:
    """Yield the text of the given lines, or of all."""
    with (folder / TEXTS_FILE).open("rb") as file:
        if lines is not None:
            file.seek(byte_range(folder, lines)[0])
        for line in itertools.islice(file, None if lines is None else len(lines)):
            yield json.loads(line.decode())


def read(folder: Path, kind: type[T]) -> list[T]:
    """Read every line, with its labels and its text."""
    items = read_labels(folder, kind)
    for item, text in zip(items, stream(folder), strict=True):
        item.text = text
    return items


def samples(folder: Path) -> list[Excerpt]:
    return [Excerpt(*sample) for sample in json.loads((folder / SAMPLES_FILE).read_bytes())]


def whole_texts(items: Iterable[T]) -> Iterator[T]:
    """Join the lines of each long text into one again."""
    blocks = []
    for item in items:
        blocks.append(item.text)
        if not item.more:
            yield replace(item, text="".join(blocks))
            blocks = []


def shard_lines(more: list[bool], shard: int, shards: int) -> range:
    """Return the lines of one shard out of `shards`. No text is split between two shards."""

    def boundary(index: int) -> int:
        line = len(more) * index // shards
        while 0 < line < len(more) and more[line - 1]:
            line += 1
        return line

    return range(boundary(shard), boundary(shard + 1))


# Choosing excerpts


def excerpt(text: str) -> str:
    """Return the start of a text, ending at a line break if one is near the limit."""
    text = "\n".join(text[: EXCERPT_CHARS + 1].split("\n")[:EXCERPT_LINES])
    if len(text) <= EXCERPT_CHARS:
        return text
    end = text.rfind("\n", EXCERPT_CHARS // 2, EXCERPT_CHARS)
    return text[: end if end > 0 else EXCERPT_CHARS]


def excerpt_of_document(text: str) -> str:
    """Take an excerpt from near the middle, since a file often starts with licence and imports."""
    if len(text) <= 4 * EXCERPT_CHARS:
        return excerpt(text)
    middle = len(text) // 2
    # Start at the least indented paragraph nearby, which in code is usually a definition.
    paragraphs = re.finditer(r"\n\n([ \t]*)\w", text[middle : middle + 20 * EXCERPT_CHARS])
    best = min(paragraphs, key=lambda paragraph: len(paragraph[1]), default=None)
    return excerpt(text[middle + (best.start(1) if best else 0) :])


def choose_units(reference: dict[str, str], texts: dict[str, dict[str, str]]) -> dict[str, str]:
    """Choose the unit to quote for each language: the first of a readable length that it has."""
    readable_first = sorted(
        reference, key=lambda unit: not 80 <= len(reference[unit]) <= EXCERPT_CHARS
    )
    chosen = {}
    for language, units in texts.items():
        short_enough = (
            unit
            for unit in readable_first
            if unit in units and len(units[unit]) + len(reference[unit]) <= 8 * EXCERPT_CHARS
        )
        if first := next(short_enough, None):
            chosen[language] = first
    return chosen
