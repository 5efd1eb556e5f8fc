"""The config's entries that hold text: corpora, records, documents, tools and request logs."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from token_almanac.config.base import Entry, Name, Positive, StrictModel, Strings, Url, matching


class TextEntry(Entry):
    """The keys that corpora, records and documents share."""

    title: str = ""
    samples: bool = False
    send_to_providers: bool = False
    encoding: str = "utf-8"
    shards: Annotated[int, Field(gt=0, le=1000)] | None = None


Reader = Literal[
    "udhr", "django", "lighthouse", "scratch", "osm_help", "mgsm",
    "wmt22_from_english", "wmt22_into_english",
]  # fmt: skip
Container = Literal["json", "jsonl", "csv", "tsv", "yaml", "xlsx", "parquet"]


def _check_columns(value: object) -> object:
    """Accept a column's name or a list of names."""
    if isinstance(value, dict) or value == []:
        raise ValueError("give a column's name, or a list of them")
    # Checked here, since pydantic would name the union's members in its message.
    for name in value if isinstance(value, list) else [value]:
        if not isinstance(name, str):
            raise ValueError(f"YAML read it as {name}, not as text. Quote it")
    return value


Columns = Annotated[str | list[str], BeforeValidator(_check_columns)]


class TableEntry(TextEntry):
    """An entry whose files may be tables. A key that is None is detected from the file."""

    delimiter: str | None = None
    quotes: bool | None = None
    header: Positive | None = None
    sheet: str | None = None


class PublishedPremiums(StrictModel):
    """Token counts that others published for a corpus."""

    source: str
    url: Url
    tokens: dict[Name, dict[str, Positive]]  # by tokenizer, and then by the text's label


class CorpusEntry(TableEntry):
    """A parallel corpus: the same texts in several languages."""

    reference: str
    reader: Reader | None = None
    format: Literal[Container, "lines", "po", "xliff", "tmx"] | None = None
    text: str = "text"
    language: Columns = "language"
    unit: Columns = "unit"
    columns: dict[str, str] = {}
    reference_text: str | None = None
    skip_if: str | None = None
    clusters: str | None = None
    languages: Strings = []
    common_units: bool = False
    per_unit: bool = False
    typical: bool = False
    published: PublishedPremiums | None = None
    subset: str | None = None
    split: str = "train"
    rows: Positive = 100_000

    def gives(self, key: str) -> bool:
        """Return whether a key is set to something other than its default."""
        return bool(getattr(self, key) != type(self).model_fields[key].default)


class RecordsEntry(TableEntry):
    """Structured data, to be measured in every format."""

    format: Literal[Container, "lines", "files"] | None = None
    select: Annotated[str, matching(r"(/.*)?", "a JSON Pointer such as /data/items")] = ""


class DocumentsEntry(TextEntry):
    """Plain text: whole files, a column of some tables, or a column of a Hub data set."""

    kind: Literal["documents", "code", "prose"] = "documents"
    content: bool = True  # whether the content study counts it on every tokenizer
    text: Annotated[str, Field(min_length=1)] | None = None  # the column that holds the text
    subset: str | None = None
    split: str = "train"
    rows: Positive = 100_000

    @model_validator(mode="after")
    def _check_data_set_keys(self) -> Self:
        is_data_set = any(source.hub and not source.files for source in self.candidates)
        if is_data_set and not self.text:
            raise ValueError("a Hub data set needs `text:`, the column to read")
        if not is_data_set and self.plain().keys() & {"subset", "split", "rows"}:
            raise ValueError("`subset:`, `split:` and `rows:` go with a `hub:` without `files:`")
        return self


class Translations(StrictModel):
    """Some languages of a corpus, to be measured as records in every format."""

    corpus: Name
    languages: Annotated[Strings, Field(min_length=1)]


class ToolsEntry(Entry):
    """A set of tool definitions."""

    title: str = ""
    encoding: str = "utf-8"


class RequestsEntry(Entry):
    """A log of API requests."""

    title: str = ""
    encoding: str = "utf-8"
    samples: bool = False  # whether the run may name its tools
    model: str | None = None  # replaces the model that each request names
