"""A text set: a folder that holds everything that a tokenizer is to count.

texts.jsonl has a text on each line. labels.json has a list for each field of `Text`, or of the
study's subclass, which the study reads back beside the counts. A long document runs over several
lines, so that no job holds it whole.

Short excerpts, for a run to quote.
"""

import hashlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

_TEXTS, _LABELS, _SAMPLES = "texts.jsonl", "labels.json", "samples.json"
_WORD_SPACE = "\u1361"  # Ethiopic has its own
_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(kw_only=True, slots=True)
class Text:
    text: str = ""
    send: bool  # it may go to a provider
    sample: bool = False  # it and its pieces may be shown
    more: bool = False  # it goes on in the next line
    # `write` fills in the rest. A long text's sizes add up over its lines.
    index: int = 0
    chars: int = 0
    bytes: int = 0
    words: int = 0
    lines: int = 0
    key: str = ""  # a hash of the whole text, on its last line

    def shown_as(self, source: str) -> tuple[str, str, str]:
        """A sample's kind, name and unit in samples.csv. `source` is the set's name."""
        return "text", source, str(self.index)


class Excerpt(NamedTuple):
    line: int
    kind: str
    name: str
    unit: str
    text: str


T = TypeVar("T", bound=Text)


def in_blocks(labelled: T, blocks: Iterable[str]) -> Iterator[T]:
    """One long text as several lines with the same labels."""
    filled = filter(None, blocks)
    block = next(filled, "")
    for following in filled:
        yield replace(labelled, text=block, more=True)
        block = following
    yield replace(labelled, text=block)


def _measured(texts: Iterable[T]) -> Iterator[T]:
    digest, open_word = hashlib.sha256(), False
    for index, item in enumerate(texts):
        spaced, data = item.text.replace(_WORD_SPACE, " "), item.text.encode()
        item.index, item.chars, item.bytes = index, len(spaced), len(data)
        item.words = len(spaced.split()) - (open_word and not spaced[:1].isspace())
        item.lines = spaced.count("\n") + (not item.more and spaced[-1:] not in ("", "\n"))
        open_word = item.more and not spaced[-1:].isspace()
        digest.update(data)
        item.key = "" if item.more else digest.hexdigest()[:24] + "s" * item.sample
        digest = digest if item.more else hashlib.sha256()
        yield item


def write(folder: Path, source: str, kind: type[T], texts: Iterable[T]) -> tuple[int, int]:
    """Returns the number of texts and of bytes."""
    labels: dict[str, list[Any]] = {f.name: [] for f in fields(kind) if f.name != "text"}
    samples = []
    with (folder / _TEXTS).open("wb") as file:
        for item in _measured(texts):
            file.write(_dump(item.text).encode() + b"\n")
            for name, values in labels.items():
                values.append(getattr(item, name))
            if item.sample:
                samples.append(Excerpt(item.index, *item.shown_as(source), item.text))
    (folder / _LABELS).write_bytes(_dump(labels).encode())
    (folder / _SAMPLES).write_bytes(_dump(samples).encode())
    return labels["more"].count(False), sum(labels["bytes"])


def columns(folder: Path) -> dict[str, list[Any]]:
    return dict(json.loads((folder / _LABELS).read_bytes()))


def read_labels(folder: Path, kind: type[T]) -> list[T]:
    """Every line without its text."""
    names, stored = [f.name for f in fields(kind) if f.name != "text"], columns(folder)
    lines = zip(*(stored[name] for name in names), strict=True)
    return [kind(**dict(zip(names, line, strict=True))) for line in lines]


def stream(folder: Path, lines: range | None = None) -> Iterator[str]:
    with (folder / _TEXTS).open("rb") as file:
        wanted = file if lines is None else itertools.islice(file, lines.start, lines.stop)
        yield from (json.loads(line.decode()) for line in wanted)


def read(folder: Path, kind: type[T]) -> list[T]:
    items = read_labels(folder, kind)
    for item, text in zip(items, stream(folder), strict=True):
        item.text = text
    return items


def samples(folder: Path) -> list[Excerpt]:
    return [Excerpt(*sample) for sample in json.loads((folder / _SAMPLES).read_bytes())]


def whole_texts(items: Iterable[T]) -> Iterator[T]:
    """The lines with each long text joined up again."""
    held = []
    for item in items:
        held.append(item.text)
        if not item.more:
            yield replace(item, text="".join(held))
            held = []


def shard_lines(more: list[bool], shard: int, shards: int) -> range:
    """No text is split between shards."""

    def boundary(index: int) -> int:
        at = len(more) * index // shards
        while 0 < at < len(more) and more[at - 1]:
            at += 1
        return at

    return range(boundary(shard), boundary(shard + 1))


CHARS = 400
LINES = 10


def excerpt(text: str) -> str:
    """The start of a text, up to the end of a line where there is one."""
    text = "\n".join(text[: CHARS + 1].split("\n")[:LINES])
    if len(text) <= CHARS:
        return text
    end = text.rfind("\n", CHARS // 2, CHARS)
    return text[: end if end > 0 else CHARS]


def excerpt_of_document(text: str) -> str:
    """From a line near the middle, since a file's start is mostly its licence and imports."""
    if len(text) <= 4 * CHARS:
        return excerpt(text)
    middle = len(text) // 2
    nearby = text[middle : middle + 20 * CHARS]
    # Of the paragraphs that start there, the first of the least indented.
    start = min(re.finditer(r"\n\n([ \t]*)\w", nearby), key=lambda m: len(m[1]), default=None)
    return excerpt(text[middle + (start.start(1) if start else 0) :])


def choose_units(reference: dict[str, str], texts: dict[str, dict[str, str]]) -> dict[str, str]:
    """For each language, the first unit of a readable length that it has."""
    order = sorted(reference, key=lambda unit: not 80 <= len(reference[unit]) <= CHARS)
    chosen = {}
    for language, units in texts.items():
        short = (u for u in order if u in units and len(units[u]) + len(reference[u]) <= 8 * CHARS)
        if unit := next(short, None):
            chosen[language] = unit
    return chosen
