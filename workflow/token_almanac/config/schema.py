"""The config's top-level keys. config/README.md describes them."""

import datetime
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from token_almanac.config.base import STRING_AS_LIST, Name, StrictModel, Strings, Url, matching
from token_almanac.config.lab import Extensions, Mix, Parity, Slice
from token_almanac.config.models import ModelEntry
from token_almanac.config.reading import ReadingEntry
from token_almanac.config.texts import (
    CorpusEntry,
    DocumentsEntry,
    RecordsEntry,
    RequestsEntry,
    ToolsEntry,
    Translations,
)
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import suggest
from token_almanac.core.study_names import ON_REQUEST, STUDIES

# The sections whose entries are files with a hash.
INPUT_SECTIONS = ("tokenizers", "corpora", "records", "documents", "tools", "requests")
BY_CORPUS = ("extensions", "parity")  # an entry of these is named after its corpus
# Every section that maps names to entries.
SECTIONS = (
    *INPUT_SECTIONS,
    "translations",
    "mixes",
    "evaluations",
    *BY_CORPUS,
    "models",
    "reading",
)

_DEFAULT_AUTHOR = "The Token Almanac contributors"
_NAME_PART = r"\s*[^,;\s][^,;]*"
# Such as "Jr.". It is one word, so that two names in one string are not taken for one name.
_NAME_SUFFIX = r"\s*[^,;\s]+\s*"
_AuthorName = Annotated[
    str,
    matching(
        rf"\s*\{{\s*\S.*\}}\s*|{_NAME_PART}((,{_NAME_SUFFIX})?,{_NAME_PART})?",
        'one name: write "Family, Given" for each person, or "{Any, Name}" to keep it whole',
    ),
]


class Citation(StrictModel):
    """How a run is to be cited."""

    author: str = _DEFAULT_AUTHOR  # one name, which is kept whole
    authors: Annotated[list[_AuthorName], STRING_AS_LIST] = []
    title: Annotated[str, matching(r"(?s).*\S.*", "a title")] | None = None
    base_url: Url | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.authors and self.author != _DEFAULT_AUTHOR:
            raise ValueError("give `author` or `authors`, not both")
        return self


def _known_study(name: str) -> str:
    if name not in STUDIES:
        raise ValueError(f"{name!r} is not a study. {suggest(name, STUDIES).rstrip('.')}")
    return name


_StudyName = Annotated[str, AfterValidator(_known_study)]


class Config(StrictModel):
    defaults: bool = True
    title: Annotated[str, Field(max_length=120)] = ""
    description: Annotated[str, Field(max_length=600)] = ""
    studies: Annotated[list[_StudyName], Field(min_length=1)] = [
        name for name in STUDIES if name not in ON_REQUEST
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
    def baseline_tokenizer(self) -> str:
        """The name under `baseline`, or the first tokenizer's if that one is not configured."""
        first = next(iter(self.tokenizers), self.baseline)
        return self.baseline if self.baseline in self.tokenizers else first
