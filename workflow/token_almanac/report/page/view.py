"""A run as the page's sections see it, and the shapes that they hand back.

Columns that the page adds to a run's tables, so that no script defines them again.
"""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from token_almanac.core.metrics import Row, len4_error
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.languages.index import WIDELY_SPOKEN, IndexedLanguage, index
from token_almanac.report.page.names import NamedModel, Names
from token_almanac.runs import errata
from token_almanac.runs.run import Run
from token_almanac.runs.tables.ranking import may_rank


def _to_baseline(rows: list[Row], baseline: str) -> dict[str, list[Any]]:
    """For a run from before these columns. A row's `reference_tokens` are on its own units."""
    tokens = {
        (row["corpus"], row["language"]): row["reference_tokens"]
        for row in rows
        if row["tokenizer"] == baseline and row["reference_valid"]
    }
    bases = [tokens.get((row["corpus"], row["language"])) for row in rows]
    return {
        "baseline_tokens": bases,
        "ratio_to_baseline": [
            round(row["tokens"] / base, 4) if base else None
            for row, base in zip(rows, bases, strict=True)
        ],
    }


def added(table: str, rows: list[Row], baseline: str) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    if rows and ("valid" in rows[0] or table == "typical"):  # which has only valid figures
        found["ranked"] = [
            may_rank(
                row.get("valid", True),
                preserves_text=row.get("preserves_text"),
                reference_valid=row.get("reference_valid"),
            )
            for row in rows
        ]
    if rows and table == "languages":
        errors = (len4_error(row["chars"], row["tokens"]) for row in rows)
        found["len4_error"] = [error and round(error, 4) for error in errors]
        if "ratio_to_baseline" not in rows[0]:
            found |= _to_baseline(rows, baseline)
    return found


_USUAL = ("o200k_base", "cl100k_base", "llama4")
_USUAL_LANGUAGE = "hin"
_OF_PAPERS = ("flores200", "ntrex")  # whoever adds one of these came to see it
FEW_TEXTS = 30
FEW_MODELS = 3


@dataclass(frozen=True)
class Figure:
    """A figure or table. The script of the same id draws it, and computes its heading."""

    id: str
    topic: str  # true of every view of it
    method: str
    source: str
    tables: tuple[str, ...] = ()
    minor: bool = False  # few readers ask for it, so it waits under "More"


@dataclass(frozen=True)
class Finding:
    figure: str  # the number, set large
    sentence: str
    anchor: str
    choices: Mapping[str, str] = field(default_factory=dict)  # with which the figure shows it

    @property
    def address(self) -> str:
        return f"#{self.anchor}?{urlencode(self.choices, safe=':,')}".rstrip("?")


@dataclass(frozen=True)
class Section:
    title: str
    intro: str = ""
    figures: list[Figure] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the most telling first
    data: dict[str, Any] = field(default_factory=dict)  # for its script
    context: dict[str, Any] = field(default_factory=dict)  # for its template, if it has one
    within: str = ""  # the section whose tab it joins


def where(rows: Iterable[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def marked(text: str, *rows: Row) -> str:
    """A number for a finding, with the signs of the valid rows that it comes from."""
    lost = any(row.get("preserves_text") is False for row in rows)
    return "≈" * any(row.get("estimate") for row in rows) + text + " †" * lost


class View:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.config: dict[str, Any] = read_yaml(run.folder / "config.yaml")
        for label, corrected in errata.read(run).items():
            section, _, name = label.partition(".")
            self.config.get(section, {}).get(name, {}).update(corrected)
        self.tokenizers = list(self.config.get("tokenizers", {}))
        self.names = Names(self.config, run.rows("tokenizers"), run.rows("prices"))
        self.own_tokenizers = list(filter(self.names.is_own, self.tokenizers))
        stated = self.config.get("baseline", _USUAL[0])
        self.baseline: str = stated if stated in self.tokenizers else [*self.tokenizers, ""][0]
        self._rows: dict[str, list[Row]] = {}
        self.corpora = self.entries("corpora", (row["corpus"] for row in run.rows("languages")))
        pooled = {row["corpus"] for row in run.rows("languages") if row.get("pooled")}
        self.pooled = [name for name in self.corpora if name in pooled]
        # The typical figures are chosen as a corpus is, by this id. It is empty if there are none.
        self.typical = ""
        if len(pooled) > 1 and all(row["tokens_per_million_words"] for row in run.rows("typical")):
            self.typical = "typical text" if "typical" in self.corpora else "typical"
        self.first_corpus = self._first_corpus()

    def _first_corpus(self) -> str:
        """What the page opens with, which also goes first among the corpora."""
        if not self.typical:
            return [*self.corpora, ""][0]
        own = [n for n in self.corpora if self.is_own("corpora", n) and n not in self.pooled]
        added = [*own, *(name for name in self.pooled if name in _OF_PAPERS)]
        self.corpora = list(dict.fromkeys([*added, *self.corpora]))
        return [*added, self.typical][0]

    def added_columns(self, table: str) -> dict[str, list[Any]]:
        return added(table, self.run.rows(table), self.baseline)

    def rows(self, table: str) -> list[Row]:
        """A table's rows, with the columns that the page adds. One that is absent is empty."""
        if table not in self._rows:
            rows = [dict(row) for row in self.run.rows(table)]
            for column, values in self.added_columns(table).items():
                for row, value in zip(rows, values, strict=True):
                    row[column] = value
            self._rows[table] = rows
        return self._rows[table]

    @property
    def lead(self) -> str:
        """The tokenizer of the headlines: whoever added one came to see it."""
        stated = [name for name in self.tokenizers if name == self.config.get("lead")]
        return [*stated, *self.own_tokenizers, self.baseline][0]

    @functools.cached_property
    def first_models(self) -> list[NamedModel]:
        """What the page opens with: the lead, the user's own, and a model of each maker."""
        models, featured = self.names.models(), self.names.featured()

        def model_of(tokenizer: str) -> list[NamedModel]:
            return [model for model in (*featured, *models) if model.tokenizer == tokenizer][:1]

        first = (self.lead, *self.own_tokenizers, self.baseline)
        chosen = list(dict.fromkeys([*(m for name in first for m in model_of(name)), *featured]))
        for name in (*_USUAL, *self.tokenizers):
            if len(chosen) < FEW_MODELS and all(model.tokenizer != name for model in chosen):
                chosen += model_of(name)
        return chosen

    def lead_of(self, rows: list[Row]) -> str:
        """The lead, unless none of its rows may be ranked; then the next of which some may."""
        eligible = {row["tokenizer"] for row in rows if row["ranked"]}
        order = (self.lead, self.baseline, *self.tokenizers)
        return next((name for name in order if name in eligible), self.lead)

    @functools.cached_property
    def languages(self) -> list[IndexedLanguage]:
        found = index(self.rows("languages"), self.rows("exclusions"))
        rows = self.rows("languages") if self.typical else []
        tags = {(row["corpus"], row["language"]): row["tag"] for row in rows if row["pooled"]}
        for language in found:
            own = [tags[text] for text in language.texts.items() if text in tags]
            if own and not language.parent:
                language.texts[self.typical] = own[0]
        return found

    def language(self, corpus: str, code: str) -> IndexedLanguage:
        """The language of a text, as narrowly as it is known."""
        return [each for each in self.languages if each.texts.get(corpus) == code][-1]

    def reference(self, corpus: str) -> str:
        if corpus == self.typical:
            return str(self.rows("typical")[0]["reference"])
        rows = self.rows("languages")
        return str(next(row["reference"] for row in rows if row["corpus"] == corpus))

    def starting_set(self, corpus: str) -> list[str]:
        """The texts that a corpus's figures start from."""
        texts = {each.id: each.texts[corpus] for each in self.languages if corpus in each.texts}
        common = [texts[code] for code in WIDELY_SPOKEN if code in texts]
        few = len(texts) <= FEW_TEXTS or len(common) <= 5
        chosen = list(texts.values())[:FEW_TEXTS] if few else common
        return list(dict.fromkeys([self.reference(corpus), *chosen]))

    @property
    def first_language(self) -> str:
        """The id of the language that the page opens with: one that the lead can count."""
        if not self.corpora:
            return ""
        corpus = self.pooled[0] if self.first_corpus == self.typical else self.first_corpus
        rows = where(self.rows("languages"), corpus=corpus, tokenizer=self.lead, valid=True)
        valid = {row["language"] for row in rows}
        reference, *others = self.starting_set(corpus)
        usable = [code for code in others if code in valid] or others or [reference]
        ids = [self.language(corpus, code).id for code in usable]
        return _USUAL_LANGUAGE if _USUAL_LANGUAGE in ids else ids[0]

    def is_own(self, section: str, name: str) -> bool:
        entry = self.config[section][name] or {}
        return "path" in entry or not entry.get("credit")

    def entries(self, section: str, present: Iterable[str]) -> list[str]:
        """Names in the config's order, with a user's own first."""
        wanted = set(present)
        names = [name for name in self.config.get(section, {}) if name in wanted]
        return sorted(names, key=lambda name: not self.is_own(section, name))

    def title(self, section: str, name: str) -> str:
        return str(self.config[section][name].get("title", ""))

    def credit(self, section: str, names: Iterable[str]) -> str:
        entries = [self.config[section][name] for name in names]
        return "; ".join(
            dict.fromkeys(entry.get("credit") or "this run's own input" for entry in entries)
        )

    def corpus_credits(self) -> str:
        """In a figure's source, its script narrows this to the corpora that are shown."""
        return self.credit("corpora", self.corpora)
