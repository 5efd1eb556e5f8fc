"""The config's top-level keys. config/README.md describes them.

The keys of a run's citation.
"""

import datetime
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from token_almanac.config.base import Name, Strict, Strings, Url, shaped
from token_almanac.config.lab import Extensions, Mix, Parity, Slice
from token_almanac.config.reading import ReadingEntry
from token_almanac.config.texts import (
    CorpusEntry,
    DocumentsEntry,
    RecordsEntry,
    RequestsEntry,
    ToolsEntry,
    Translations,
)
from token_almanac.config.tokenizers import ModelEntry, TokenizerEntry
from token_almanac.core.errors import suggest
from token_almanac.core.study_names import ON_REQUEST, STUDIES

_AUTHOR = "The Token Almanac contributors"
_PART = r"\s*[^,;\s][^,;]*"
_SUFFIX = r"\s*[^,;\s]+\s*"  # one word, so that two names in one string are not taken for one
_Name = Annotated[
    str,
    shaped(
        rf"\s*\{{\s*\S.*\}}\s*|{_PART}((,{_SUFFIX})?,{_PART})?",
        'one name: write "Family, Given" for each person, or "{Any, Name}" to keep it whole',
    ),
]


class Citation(Strict):
    author: str = _AUTHOR  # one name, which is kept whole
    authors: Annotated[
        list[_Name], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = []
    title: Annotated[str, shaped(r"(?s).*\S.*", "a title")] | None = None
    base_url: Url | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.authors and self.author != _AUTHOR:
            raise ValueError("give `author` or `authors`, not both")
        return self


INPUT_SECTIONS = ("tokenizers", "corpora", "records", "documents", "tools", "requests")
BY_CORPUS = ("extensions", "parity")  # an entry of these has the name of its corpus
SECTIONS = (
    *INPUT_SECTIONS,
    "translations",
    "mixes",
    "evaluations",
    *BY_CORPUS,
    "models",
    "reading",
)


def _known_study(name: str) -> str:
    if name not in STUDIES:
        raise ValueError(f"{name!r} is no study. {suggest(name, STUDIES).rstrip('.')}")
    return name


Study = Annotated[str, AfterValidator(_known_study)]


class Config(Strict):
    defaults: bool = True
    title: Annotated[str, Field(max_length=120)] = ""
    description: Annotated[str, Field(max_length=600)] = ""
    studies: Annotated[list[Study], Field(min_length=1)] = [
        s for s in STUDIES if s not in ON_REQUEST
    ]
    tokenizers: dict[Name, TokenizerEntry] = {}
    corpora: dict[Name, CorpusEntry] = {}
    records: dict[Name, RecordsEntry] = {}
    documents: dict[Name, DocumentsEntry] = {}
    tools: dict[Name, ToolsEntry] = {}
    requests: dict[Name, RequestsEntry] = {}
    translations: dict[Name, Translations] = {}
    mixes: dict[Name, Mix] = {}
    evaluations: dict[Name, Slice] = {}
    extensions: dict[Name, Extensions] = {}
    parity: dict[Name, Parity] = {}
    models: dict[Name, ModelEntry] = {}
    reading: dict[Name, ReadingEntry] = {}
    baseline: Name = "o200k_base"
    lead: Name | None = None
    migrations: list[Annotated[list[Name], Field(min_length=2, max_length=2)]] | None = None
    groups: dict[Name, Annotated[Strings, Field(min_length=1)]] = {}
    prices_date: Annotated[datetime.date, Field(strict=False)] = datetime.date(2026, 12, 25)
    citation: Citation = Citation()
    reports: str = "reports"

    @field_validator("lead")
    @classmethod
    def _known_lead(cls, name: str | None, info: ValidationInfo) -> str | None:
        if name and name not in (known := info.data.get("tokenizers", [name])):
            raise ValueError(f"{name!r} is not under tokenizers. {suggest(name, known)[:-1]}")
        return name

    @property
    def yardstick(self) -> str:
        """The baseline, or the first tokenizer if that one is absent."""
        first = next(iter(self.tokenizers), self.baseline)
        return self.baseline if self.baseline in self.tokenizers else first
