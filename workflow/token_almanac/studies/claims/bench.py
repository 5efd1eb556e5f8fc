"""The default inputs that claims are measured on, as far as the config has them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from token_almanac.pipeline import text_set
from token_almanac.pipeline.text_set import Text
from token_almanac.studies.formats.renderings import PreparedRendering
from token_almanac.studies.languages.units import Unit
from token_almanac.tokenization.base import Tokenizer

T = TypeVar("T")


class NotMeasured(Exception):
    """The message says what the config lacks."""


class ClaimInputs:
    def __init__(
        self, tokenizers: Mapping[str, Callable[[], Tokenizer]], texts: Mapping[str, Path]
    ) -> None:
        self._loaders, self._folders = tokenizers, texts
        self._tokenizers: dict[str, Tokenizer] = {}
        self._sets: dict[str, list[Any]] = {}

    def tokenizer(self, name: str = "o200k_base") -> Tokenizer:
        if name not in self._tokenizers:
            self._tokenizers[name] = _need(self._loaders, name, f"the tokenizer {name}")()
        return self._tokenizers[name]

    def count(self, text: str) -> int:
        return self.tokenizer().count(text)

    def _texts(self, label: str, kind: type[text_set.T]) -> list[text_set.T]:
        folder = _need(self._folders, label, f"the default {label}")
        if label not in self._sets:
            self._sets[label] = text_set.read(folder, kind)
        return self._sets[label]

    def articles(self, language: str) -> list[str]:
        return [u.text for u in self._texts("corpora.udhr", Unit) if u.language == language]

    def documents(self, name: str) -> list[str]:
        lines = (line for line in self._texts(f"documents.{name}", Text) if not line.sample)
        return [document.text for document in text_set.whole_texts(lines)]

    def rendering(self, dataset: str, form: str) -> str:
        """At the most records that were rendered."""
        found = [
            each.text
            for each in self._texts(f"records.{dataset}", PreparedRendering)
            if each.plain and each.format == form
        ]
        return found[-1]


def _need(available: Mapping[str, T], key: str, what: str) -> T:
    if key not in available:
        raise NotMeasured(f"It needs {what}, which is not configured.")
    return available[key]
