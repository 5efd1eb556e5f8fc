"""A run as the page's sections see it, and the shapes that they hand to their templates."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from token_almanac.readers.yaml_file import read_yaml
from token_almanac.runs.run import Run
from token_almanac.tables.ranking import is_ranked
from token_almanac.tables.schema import Row

_USUAL = ("o200k_base", "cl100k_base", "llama4")

# How the built-in formats and the default content are named in a sentence.
_SPOKEN = {
    "json_indented": "indented JSON",
    "json_compact": "compact JSON",
    "jsonl": "JSON Lines",
    "json_escaped": "escaped JSON",
    "json_columnar": "columnar JSON",
    "markdown": "Markdown",
    **{name: name.upper() for name in ("yaml", "toml", "xml", "csv", "tsv", "toon", "css", "html")},
    "python": "Python",
    "java": "Java",
    "javascript": "JavaScript",
    "c": "C",
    "cpp": "C++",
    "uuid4": "UUIDs",
    "sha256": "SHA-256 hashes",
    "english": "English",
}


@dataclass(frozen=True)
class Finding:
    figure: str  # the number, set large
    sentence: str
    anchor: str


@dataclass(frozen=True)
class Section:
    title: str
    context: dict[str, Any]
    findings: list[Finding] = field(default_factory=list)  # the most telling first


@dataclass(frozen=True)
class Cell:
    text: str
    why: str = ""  # the reason that it is not ranked


def times(value: float) -> str:
    return f"{value:.2f}×" if value < 10 else f"{value:.1f}×"


def signed(share: float) -> str:
    return f"{share:+z.0%}".replace("-", "−").replace("+0%", "0%")


def spoken(name: str) -> str:
    return _SPOKEN.get(name, name)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def marked(row: Row | None, text: str) -> Cell:
    """A table cell, with a sign and a reason if text was lost."""
    if row is None:
        return Cell("–")
    text = "≈" * bool(row.get("estimate")) + text
    if not row["valid"]:
        return Cell(f"{text} ✕", "Over 1% of its tokens are unknown")
    if row.get("reference_valid") is False:
        return Cell(f"{text} ✕", "Over 1% of the reference's tokens are unknown")
    return Cell(text) if is_ranked(row) else Cell(f"{text} †", "The tokens don't preserve the text")


def where(rows: Iterable[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


class View:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.rows = run.rows
        self.config: dict[str, Any] = read_yaml(run.folder / "config.yaml")
        self.tokenizers = list(self.config.get("tokenizers", {}))
        self.added_tokenizers = [
            name for name in self.tokenizers if not self.config["tokenizers"][name].get("credit")
        ]

    def leading(self, rows: Iterable[Row], count: int = 1) -> list[str]:
        """The tokenizers to show first: those that lose least text, and of them the usual ones."""
        kept: dict[str, list[bool]] = {}
        for row in rows:
            kept.setdefault(row["tokenizer"], []).append(is_ranked(row))
        order = [name for name in dict.fromkeys([*_USUAL, *self.tokenizers]) if name in kept]
        return sorted(order, key=lambda name: not all(kept[name]))[:count]

    def entries(self, section: str, present: Iterable[str]) -> list[str]:
        """Names in the config's order, with a user's own, which carry no credit, first."""
        configured, wanted = self.config.get(section, {}), set(present)
        names = [name for name in configured if name in wanted]
        return sorted(names, key=lambda name: bool(configured[name].get("credit")))

    def title(self, section: str, name: str) -> str:
        return str(self.config[section][name].get("title", ""))

    def credit(self, section: str, names: Iterable[str]) -> str:
        entries = [self.config[section][name] for name in names]
        return "; ".join(
            dict.fromkeys(entry.get("credit") or "this run's own input" for entry in entries)
        )
