"""The tokenizers and texts that claims are measured on, loaded when first needed."""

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
    """A claim can't be measured in this run. The message says what the config lacks."""


class ClaimInputs:
    """Each method raises NotMeasured if the config lacks what it needs."""

    def __init__(
        self, tokenizers: Mapping[str, Callable[[], Tokenizer]], texts: Mapping[str, Path]
    ) -> None:
        self._loaders, self._folders = tokenizers, texts
        self._tokenizers: dict[str, Tokenizer] = {}
        self._text_sets: dict[str, list[Any]] = {}

    def tokenizer(self, name: str = "o200k_base") -> Tokenizer:
        if name not in self._tokenizers:
            self._tokenizers[name] = _require(self._loaders, name, f"the tokenizer {name}")()
        return self._tokenizers[name]

    def count(self, text: str) -> int:
        return self.tokenizer().count(text)

    def _texts(self, label: str, kind: type[text_set.T]) -> list[text_set.T]:
        folder = _require(self._folders, label, f"the default {label}")
        if label not in self._text_sets:
            self._text_sets[label] = text_set.read(folder, kind)
        return self._text_sets[label]

    def articles(self, language: str) -> list[str]:
        """Return the articles of the UDHR in a language."""
        return [
            unit.text for unit in self._texts("corpora.udhr", Unit) if unit.language == language
        ]

    def documents(self, name: str) -> list[str]:
        lines = (line for line in self._texts(f"documents.{name}", Text) if not line.sample)
        return [document.text for document in text_set.whole_texts(lines)]

    def rendering(self, dataset: str, format_name: str) -> str:
        """Return a data set in a format, at the largest size that was rendered."""
        found = [
            each.text
            for each in self._texts(f"records.{dataset}", PreparedRendering)
            if each.plain and each.format == format_name
        ]
        return found[-1]


def _require(available: Mapping[str, T], key: str, what: str) -> T:
    if key not in available:
        raise NotMeasured(f"It needs {what}, which is not configured.")
    return available[key]
