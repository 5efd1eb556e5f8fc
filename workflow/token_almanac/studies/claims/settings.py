"""Which of the default inputs, that the claims are measured on, the config has."""

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import default_settings
from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Project, Study
from token_almanac.tokenization.rank_file import openai_encoding

# What data/claims.yaml is measured on.
_TOKENIZERS = ("r50k_base", "cl100k_base", "o200k_base")
_DOCUMENTS = ("python", "javascript", "css", "html", "java", "c", "cpp", "speeches")


def _wanted() -> list[str]:
    records = [f"records.{name}" for name in default_settings()["records"]]
    return ["corpora.udhr", *records, *(f"documents.{name}" for name in _DOCUMENTS)]


def _is_default(label: str, entry: Entry) -> bool:
    """A claim is about certain bytes, so another input under a default's name doesn't serve."""
    section, name = label.split(".", 1)
    default = default_settings()[section][name]
    return all(entry.plain().get(k) == default.get(k) for k in ("sha256", "reader", "select"))


def texts(project: Project) -> list[str]:
    entries = project.entries
    return [label for label in _wanted() if label in entries and _is_default(label, entries[label])]


def tokenizers(config: Config) -> list[str]:
    """With those that have no pin yet, which may turn out to be one of them."""
    return [
        name
        for name, entry in config.tokenizers.items()
        if openai_encoding(entry) in _TOKENIZERS or (entry.candidates and not entry.sha256)
    ]


STUDY = Study(reads=lambda config: _wanted())
