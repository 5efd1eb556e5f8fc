"""A running job's files and log: the first argument of every function that a rule calls."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from token_almanac.pipeline import paths, text_set
from token_almanac.pipeline.count_results import Counted, Counts
from token_almanac.pipeline.text_set import T
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.tokenization.base import Info

R = TypeVar("R")


@dataclass(frozen=True)
class Job:
    root: Path
    inputs: Sequence[Path]
    outputs: dict[Path, Path]  # each of the rule's outputs, and where it is written until all are
    log: Callable[[str], None]

    def input(self, path: str) -> Path:
        if self.root / path not in self.inputs:
            raise LookupError(f"the job reads {path}, which is not an input of its rule")
        return self.root / path

    def output(self, path: str | None = None) -> Path:
        """Where to write that output, or the only one."""
        return self.outputs[self.root / path] if path else next(iter(self.outputs.values()))

    def folder(self) -> Path:
        """The only output, as an empty folder."""
        self.output().mkdir(exist_ok=True)
        return self.output()

    def texts(self, label: str) -> Path:
        return self.input(paths.texts(label))

    def write_texts(self, name: str, kind: type[T], texts: Iterable[T]) -> None:
        number, size = text_set.write(self.folder(), name, kind, texts)
        self.log(f"{number:,} texts, {size:,} bytes")

    def read(self, row: type[R]) -> list[R]:
        """Another study's table, rounded as it is published."""
        return typed_csv.read(self.input(paths.table(table_of(row).name)), row)

    def write(self, row: type[R], rows: Iterable[R]) -> None:
        path = paths.table(table_of(row).name)
        self.log(f"{path}: {typed_csv.write(self.output(path), row, rows):,} rows")

    def _batches(self) -> dict[str, list[Path]]:
        """The folders of counts among the inputs, by tokenizer."""
        batches: dict[str, list[Path]] = {}
        for path in self.inputs:
            if path.parent.parent == self.root / paths.COUNTS:
                batches.setdefault(path.parent.name, []).append(path)
        return dict(sorted(batches.items()))

    def _shards(self, tokenizer: str, file: str) -> list[Path]:
        return [path for batch in self._batches()[tokenizer] if (path := batch / file).exists()]

    def info(self, tokenizer: str) -> Info:
        return Info(**json.loads((self._batches()[tokenizer][0] / "info.json").read_bytes()))

    def counts_on(self, tokenizer: str, label: str) -> Counts:
        return Counts.load(self._shards(tokenizer, f"{label}.json"), self.info(tokenizer))

    def counts(self, label: str) -> dict[str, Counts]:
        return {name: self.counts_on(name, label) for name in self._batches()}

    def counted(self, label: str, kind: type[T]) -> Counted[T]:
        """A text set's labels, and every tokenizer's counts of it."""
        texts = text_set.read_labels(self.texts(label), kind)
        return Counted(label.partition(".")[2] or label, texts, self.counts(label))

    def frequencies(self, tokenizer: str, label: str) -> Counter[int]:
        """How often each token is met in a corpus. Empty for a tokenizer without pieces."""
        total: Counter[int] = Counter()
        for shard in self._shards(tokenizer, f"{label}.tokens"):
            total.update(dict(json.loads(shard.read_bytes())))
        return total
