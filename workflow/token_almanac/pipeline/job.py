"""A running job's files and log. Every function that a rule calls takes a `Job` first."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from token_almanac.pipeline import paths, text_set
from token_almanac.pipeline.count_results import Counted, Counts
from token_almanac.pipeline.receipts import FilePart, content_hash
from token_almanac.pipeline.text_set import T
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.tokenization.base import Info

R = TypeVar("R")


@dataclass(frozen=True)
class Job:
    """Gives a job its files. Get every input through it, so that the job's receipt has its hash."""

    root: Path
    inputs: Sequence[Path]
    outputs: dict[Path, Path]  # each output, and the draft that stands for it until the job ends
    log: Callable[[str], None]
    hashes_read: dict[FilePart, str] = field(default_factory=dict)

    def input(self, path: str) -> Path:
        """Return an input file or folder, to be read whole."""
        return self._record(self._declared(path))

    def _declared(self, path: str) -> Path:
        if self.root / path not in self.inputs:
            raise LookupError(f"the job reads {path}, which is not an input of its rule")
        return self.root / path

    def _record(self, path: Path, start: int = 0, stop: int | None = None) -> Path:
        """Hash something that the job is about to read, and return its path."""
        part = FilePart(str(path), start, stop)
        if part not in self.hashes_read:
            self.hashes_read[part] = content_hash(part)
        return path

    def output(self, path: str | None = None) -> Path:
        """Return where to write the given output, or the only one."""
        return self.outputs[self.root / path] if path else next(iter(self.outputs.values()))

    def folder(self) -> Path:
        """Create the only output as a folder, and return it."""
        self.output().mkdir(exist_ok=True)
        return self.output()

    # Text sets. A set can be very large, so a job that needs only a part asks for that part.

    def texts(self, label: str) -> Path:
        """Return a text set's folder, to be read whole."""
        return self.input(paths.texts(label))

    def _text_set_with(self, label: str, file: str) -> Path:
        """Return a text set's folder, of which only `file` will be read."""
        return self._record(self._declared(paths.texts(label)) / file).parent

    def label_columns(self, label: str) -> dict[str, list[Any]]:
        return text_set.columns(self._text_set_with(label, text_set.LABELS_FILE))

    def samples(self, label: str) -> list[text_set.Excerpt]:
        return text_set.samples(self._text_set_with(label, text_set.SAMPLES_FILE))

    def stream_texts(self, label: str, lines: range) -> Iterator[str]:
        """Stream some lines of a text set, such as one shard."""
        folder = self._text_set_with(label, text_set.OFFSETS_FILE)
        self._record(folder / text_set.TEXTS_FILE, *text_set.byte_range(folder, lines))
        return text_set.stream(folder, lines)

    def write_texts(self, name: str, kind: type[T], texts: Iterable[T]) -> None:
        number, size = text_set.write(self.folder(), name, kind, texts)
        self.log(f"{number:,} texts, {size:,} bytes")

    # Tables

    def read(self, row: type[R]) -> list[R]:
        """Read another study's table. Its values are rounded, as they will be published."""
        return typed_csv.read(self.input(paths.table(table_of(row).name)), row)

    def write(self, row: type[R], rows: Iterable[R]) -> None:
        """Write the table whose row class is `row`."""
        path = paths.table(table_of(row).name)
        self.log(f"{path}: {typed_csv.write(self.output(path), row, rows):,} rows")

    # Counts

    def _count_folders(self) -> dict[str, list[Path]]:
        """Group the folders of counts among the inputs by tokenizer."""
        folders: dict[str, list[Path]] = {}
        for path in self.inputs:
            if path.parent.parent == self.root / paths.COUNTS:
                folders.setdefault(path.parent.name, []).append(path)
        return dict(sorted(folders.items()))

    def _shards(self, tokenizer: str, file: str) -> list[Path]:
        """Find a file in each of a tokenizer's folders of counts that has it.

        Its absence from the others is recorded too, in case it was deleted from one.
        """
        candidates = [self._record(folder / file) for folder in self._count_folders()[tokenizer]]
        return [path for path in candidates if path.exists()]

    def info(self, tokenizer: str) -> Info:
        path = self._record(self._count_folders()[tokenizer][0] / "info.json")
        return Info(**json.loads(path.read_bytes()))

    def counts_on(self, tokenizer: str, label: str) -> Counts:
        """Load one tokenizer's counts of a text set."""
        return Counts.load(self._shards(tokenizer, f"{label}.json"), self.info(tokenizer))

    def counts(self, label: str) -> dict[str, Counts]:
        """Load every tokenizer's counts of a text set."""
        return {name: self.counts_on(name, label) for name in self._count_folders()}

    def counted(self, label: str, kind: type[T]) -> Counted[T]:
        """Load a text set's labels, without the texts, and every tokenizer's counts of it."""
        texts = text_set.read_labels(self._text_set_with(label, text_set.LABELS_FILE), kind)
        return Counted(label.partition(".")[2] or label, texts, self.counts(label))

    def frequencies(self, tokenizer: str, label: str) -> Counter[int]:
        """Return how often each token id occurs in a corpus. Empty if the ids are unknown."""
        total: Counter[int] = Counter()
        for shard in self._shards(tokenizer, f"{label}.tokens"):
            total.update(dict(json.loads(shard.read_bytes())))
        return total
