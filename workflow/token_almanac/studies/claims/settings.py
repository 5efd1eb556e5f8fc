"""Find which of the default inputs, on which the claims are measured, the config has."""

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import default_settings
from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Project, Study
from token_almanac.tokenization.rank_file import openai_encoding

# The inputs that data/claims.yaml refers to.
_TOKENIZERS = ("r50k_base", "cl100k_base", "o200k_base")
_DOCUMENTS = ("python", "javascript", "css", "html", "java", "c", "cpp", "speeches")


def _needed_labels() -> list[str]:
    records = [f"records.{name}" for name in default_settings()["records"]]
    return ["corpora.udhr", *records, *(f"documents.{name}" for name in _DOCUMENTS)]


def _is_default(label: str, entry: Entry) -> bool:
    """Return whether an entry has the default's contents, and not merely its name."""
    section, name = label.split(".", 1)
    default = default_settings()[section][name]
    return all(entry.plain().get(k) == default.get(k) for k in ("sha256", "reader", "select"))


def texts(project: Project) -> list[str]:
    """Return the labels of the text sets that the claims can use."""
    entries = project.entries
    return [
        label
        for label in _needed_labels()
        if label in entries and _is_default(label, entries[label])
    ]


def tokenizers(config: Config) -> list[str]:
    """Return the tokenizers that the claims use, and any unpinned one, which may be one of them."""
    return [
        name
        for name, entry in config.tokenizers.items()
        if openai_encoding(entry) in _TOKENIZERS or (entry.candidates and not entry.sha256)
    ]


STUDY = Study(reads=lambda config: _needed_labels())
