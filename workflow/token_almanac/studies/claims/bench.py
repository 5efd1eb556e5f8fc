"""The default inputs that claims are measured on, as far as the config has them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from token_almanac.corpora import text_set
from token_almanac.encodings.base import Tokenizer
from token_almanac.tables.schema import Row

T = TypeVar("T")


class NotMeasured(Exception):
    """The message says what the config lacks."""


class Bench:
    def __init__(
        self, tokenizers: Mapping[str, Callable[[], Tokenizer]], texts: Mapping[str, Path]
    ) -> None:
        self._loaders, self._folders = tokenizers, texts
        self._tokenizers: dict[str, Tokenizer] = {}
        self._rows: dict[str, list[Row]] = {}

    def tokenizer(self, name: str = "o200k_base") -> Tokenizer:
        if name not in self._tokenizers:
            self._tokenizers[name] = _need(self._loaders, name, f"the tokenizer {name}")()
        return self._tokenizers[name]

    def count(self, text: str) -> int:
        return self.tokenizer().count(text)

    def rows(self, label: str) -> list[Row]:
        if label not in self._rows:
            self._rows[label] = text_set.read(_need(self._folders, label, f"the default {label}"))
        return self._rows[label]

    def articles(self, language: str) -> list[str]:
        return [row["text"] for row in self.rows("corpora.udhr") if row["language"] == language]

    def documents(self, name: str) -> list[str]:
        items = (row for row in self.rows(f"documents.{name}") if row["part"] == "item")
        return [row["text"] for row in text_set.whole_texts(items)]

    def rendering(self, dataset: str, form: str, records: int | None = None) -> str:
        """At this many records, or else at the most that were rendered."""
        found = [
            row["text"]
            for row in self.rows(f"records.{dataset}")
            if row["part"] == "rendering" and row["format"] == form
            if records in (None, row["records"])
        ]
        return str(found[-1])


def _need(available: Mapping[str, T], key: str, what: str) -> T:
    if key not in available:
        raise NotMeasured(f"It needs {what}, which is not configured.")
    return available[key]
