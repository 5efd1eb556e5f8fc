"""Every config key and its type. config/README.md describes them."""

import datetime
import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Study = Literal["languages", "formats", "content", "budgets", "claims"]
Identifier = Literal[
    "uuid4", "sha256", "base64", "timestamp", "ipv4", "integer", "amount", "alias"
]  # fmt: skip
SOURCE_KINDS = ("path", "url", "pypi", "npm", "hub")
INPUT_SECTIONS = ("tokenizers", "corpora", "records", "documents")
SECTIONS = (*INPUT_SECTIONS, "translations", "mixes", "evaluations", "models")


def _shaped(pattern: str, wanted: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"{value!r} is not {wanted}")
        return value

    return AfterValidator(check)


def _one_of(model: BaseModel, keys: tuple[str, ...]) -> None:
    given = [key for key in keys if getattr(model, key)]
    if len(given) != 1:
        raise ValueError(f"give exactly one of {', '.join(keys)}; it has {len(given)}")


Name = Annotated[
    str, _shaped(r"\w[\w.+-]{0,63}", "a name: use up to 64 letters, digits, '_', '.', '+' or '-'")
]
Strings = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
Positive = Annotated[int, Field(gt=0)]
# Only a name and a version: the clients would also take a URL or a folder, and build it.
Wheel = Annotated[str, _shaped(r"\w[\w.-]*(==[\w.!+]+)?", "NAME or NAME==VERSION")]
Tarball = Annotated[str, _shaped(r"(@\w[\w.-]*/)?\w[\w.-]*(@\d[\w.+-]*)?", "NAME or NAME@VERSION")]
Url = Annotated[str, _shaped(r"https?://\S+", "an http or https address")]
Sha256 = Annotated[
    str, _shaped(r"[0-9a-fA-F]{64}", "a SHA-256 of 64 hex digits"), AfterValidator(str.lower)
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    def plain(self) -> dict[str, Any]:
        """As it would be written in a config."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Source(Strict):
    path: str | None = None
    url: Url | None = None
    pypi: Wheel | None = None
    npm: Tarball | None = None
    hub: str | None = None
    revision: str | None = None
    files: Strings = []
    exclude: Strings = []

    @property
    def via(self) -> str:
        return next(kind for kind in SOURCE_KINDS if getattr(self, kind))

    @property
    def address(self) -> str:
        return str(getattr(self, self.via))

    def _origins(self) -> tuple[str, ...]:
        return SOURCE_KINDS

    @model_validator(mode="after")
    def _check(self) -> Self:
        _one_of(self, self._origins())
        if (self.pypi or self.npm) and not self.files:
            raise ValueError("a package needs `files:`, the members to read")
        if self.revision and not self.hub:
            raise ValueError("`revision:` goes with `hub:`")
        return self


class Entry(Source):
    sources: list[Source] = []
    sha256: Sha256 | None = None
    licence: str = ""
    credit: str = ""

    def _origins(self) -> tuple[str, ...]:
        return (*SOURCE_KINDS, "sources")

    @property
    def candidates(self) -> list[Source]:
        """The sources, in the order to try them."""
        if any(getattr(self, kind) for kind in SOURCE_KINDS):
            return [Source(**{key: getattr(self, key) for key in Source.model_fields})]
        return self.sources


class TokenizerEntry(Entry):
    tiktoken: str | None = None
    anthropic: str | None = None
    openai: str | None = None
    pattern: str | None = None
    normalize: Literal["NFC", "NFKC"] | None = None
    models: Strings = []
    note: str = ""
    max_requests: Positive = 1000
    requests_per_minute: Positive | None = None

    def _origins(self) -> tuple[str, ...]:
        return ("tiktoken", *super()._origins(), "anthropic", "openai")

    @property
    def provider(self) -> str | None:
        return "anthropic" if self.anthropic else "openai" if self.openai else None


class TextEntry(Entry):
    title: str = ""
    samples: bool = False
    send_to_providers: bool = False
    encoding: str = "utf-8"
    shards: Annotated[int, Field(gt=0, le=1000)] | None = None


class CorpusEntry(TextEntry):
    reference: str
    reader: Literal["udhr", "django"] | None = None
    text: str = "text"
    language: str = "language"
    unit: str = "unit"
    delimiter: str | None = None
    subset: str | None = None
    split: str = "train"
    rows: Positive = 100_000


class RecordsEntry(TextEntry):
    select: Annotated[str, _shaped(r"(/.*)?", "a JSON Pointer such as /data/items")] = ""
    delimiter: str | None = None


class DocumentsEntry(TextEntry):
    kind: Literal["documents", "code", "prose"] = "documents"
    content: bool = True


class Translations(Strict):
    corpus: Name
    languages: Annotated[Strings, Field(min_length=1)]


class Slice(Strict):
    """Some of the configured text, to train or evaluate a toy tokenizer on."""

    corpus: Name | None = None
    documents: Name | None = None
    records: Name | None = None
    identifiers: Identifier | None = None
    languages: Strings = []
    units: list[str | int] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        _one_of(self, ("corpus", "documents", "records", "identifiers"))
        if (self.languages or self.units) and not self.corpus:
            raise ValueError("`languages:` and `units:` go with `corpus:`")
        return self

    @property
    def entry(self) -> tuple[str, str] | None:
        """The section and name of the entry that this is a part of."""
        named = {"corpora": self.corpus, "documents": self.documents, "records": self.records}
        return next(((section, name) for section, name in named.items() if name), None)


class Mix(Strict):
    train: Annotated[list[Slice], Field(min_length=1)]
    merges: Annotated[int, Field(ge=0, le=1_000_000)] = 32_000
    budgets: list[Annotated[int, Field(ge=0)]] = []
    compare: list[Annotated[int, Field(gt=256)]] = []


class Model(Strict):
    provider: str
    model: str | None = None
    tokenizer: Name | None = None


class Citation(Strict):
    author: str = "The Token Almanac contributors"
    base_url: Url | None = None


class Config(Strict):
    defaults: bool = True
    studies: Annotated[list[Study], Field(min_length=1)] = list(get_args(Study))
    tokenizers: dict[Name, TokenizerEntry] = {}
    corpora: dict[Name, CorpusEntry] = {}
    records: dict[Name, RecordsEntry] = {}
    documents: dict[Name, DocumentsEntry] = {}
    translations: dict[Name, Translations] = {}
    mixes: dict[Name, Mix] = {}
    evaluations: dict[Name, Slice] = {}
    models: dict[Name, Model] = {}
    prices_date: Annotated[datetime.date, Field(strict=False)] = datetime.date(2026, 12, 25)
    citation: Citation = Citation()
    reports: str = "reports"
