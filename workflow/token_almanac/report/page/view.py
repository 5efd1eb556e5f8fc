"""Prepare a run for display, and define what a section of the page returns.

`View` wraps a run with everything that the page's sections and the card share: its tables with
their ranks, its languages, display names, and what the page shows before the reader chooses.
"""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from token_almanac.core.metrics import Row, len4_error
from token_almanac.languages.codes import WIDELY_SPOKEN
from token_almanac.languages.index import IndexedLanguage, index
from token_almanac.report.page.names import NamedModel, Names
from token_almanac.report.page.ranking import add_ranks
from token_almanac.runs import errata
from token_almanac.runs.run import Run

MAX_DEFAULT_TEXTS = 30  # a corpus with more shows only its widely spoken languages at first
_MAX_DEFAULT_TOKENIZERS = 6  # about as many as one figure can tell apart
_MIN_DEFAULT_MODELS = 3
_PREFERRED_TOKENIZERS = ("o200k_base", "cl100k_base", "llama4")
_PREFERRED_LANGUAGE = "hin"
_BENCHMARK_CORPORA = ("flores200", "ntrex")  # opt-in, so whoever adds one wants to see it


@dataclass(frozen=True)
class Figure:
    """The fixed text around a plot or table. A script of the same id renders it and its heading."""

    id: str
    topic: str  # must hold whatever the reader chooses
    method: str
    source: str
    tables: tuple[str, ...] = ()  # offered for download
    minor: bool = False  # collapsed under "More"


@dataclass(frozen=True)
class Finding:
    """A headline on the first tab, which links to the figure that shows it."""

    figure: str  # the number, in large type
    sentence: str
    anchor: str  # the figure's id
    choices: Mapping[str, str] = field(default_factory=dict)  # the figure's settings

    @property
    def address(self) -> str:
        return f"#{self.anchor}?{urlencode(self.choices, safe=':,')}".rstrip("?")


@dataclass(frozen=True)
class Section:
    """One topic of the page. It gets a tab of its own, unless it is `within` another's."""

    title: str
    intro: str = ""
    figures: list[Figure] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the most important first
    data: dict[str, Any] = field(default_factory=dict)  # for its script
    context: dict[str, Any] = field(default_factory=dict)  # for its template, if it has one
    within: str = ""


def where(rows: Iterable[Row], **wanted: Any) -> list[Row]:
    """Select the rows that have all the given values."""
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


class View:
    """A run, as the page and the card display it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._rows: dict[str, list[Row]] = {}
        self.config: dict[str, Any] = run.read_config()
        for label, corrected in errata.read_corrections(run).items():
            section, _, name = label.partition(".")
            self.config.get(section, {}).get(name, {}).update(corrected)

        self.names = Names(self.config, run.rows("tokenizers"), run.rows("prices"))
        self.tokenizers = list(self.config.get("tokenizers", {}))
        self.own_tokenizers = list(filter(self.names.is_own, self.tokenizers))
        self.baseline: str = self.config["baseline"]
        if self.baseline not in self.tokenizers:
            self.baseline = next(iter(self.tokenizers), "")

        counts = run.rows("languages")
        self.corpora = self.entries("corpora", (row["corpus"] for row in counts))
        self.pooled = self.entries("corpora", (row["corpus"] for row in counts if row["pooled"]))
        self.typical = self._typical_id()
        self.default_corpus = next(iter(self.corpora), "")
        if self.typical:
            requested = self._requested_corpora()
            self.corpora = list(dict.fromkeys([*requested, *self.corpora]))
            self.default_corpus = requested[0] if requested else self.typical

    def _typical_id(self) -> str:
        """Return the id under which the typical figures are offered as a corpus, or "" for none."""
        in_words = all(row["tokens_per_million_words"] for row in self.run.rows("typical"))
        if len(self.pooled) < 2 or not in_words:
            return ""
        return "typical text" if "typical" in self.corpora else "typical"

    def _requested_corpora(self) -> list[str]:
        """List the corpora that the user added to see for themselves, which go before the rest."""
        own = [name for name in self.corpora if self.is_own("corpora", name)]
        unpooled = [name for name in own if name not in self.pooled]
        return unpooled + [name for name in self.pooled if name in _BENCHMARK_CORPORA]

    def _requested_tokenizers(self) -> list[str]:
        """List the tokenizers that the user picked, unless they are too many to show at once.

        Those are all the tokenizers of a small run, or else the ones added to the defaults.
        """
        added = [row["tokenizer"] for row in self.run.rows("tokenizers") if row.get("added")]
        fitting = (
            each for each in (self.tokenizers, added) if len(each) <= _MAX_DEFAULT_TOKENIZERS
        )
        return next(fitting, [])

    def rows(self, table: str) -> list[Row]:
        """Return a table's rows, with the columns that the page adds. A missing table is empty."""
        if table not in self._rows:
            rows = [dict(row) for row in self.run.rows(table)]
            add_ranks(table, rows, self.rows)
            if table == "languages":
                for row in rows:
                    error = len4_error(row["chars"], row["tokens"])
                    row["len4_error"] = error and round(error, 4)
            self._rows[table] = rows
        return self._rows[table]

    @property
    def lead(self) -> str:
        """The tokenizer of the headlines: the config's `lead`, the user's own, or the baseline."""
        stated = [name for name in self.tokenizers if name == self.config.get("lead")]
        return [*stated, *self.own_tokenizers, self.baseline][0]

    def lead_of(self, rows: list[Row]) -> str:
        """Return the lead, or the next tokenizer if none of the lead's rows may be ranked."""
        eligible = {row["tokenizer"] for row in rows if row["ranked"]}
        order = (self.lead, self.baseline, *self.tokenizers)
        return next((name for name in order if name in eligible), self.lead)

    @functools.cached_property
    def default_models(self) -> list[NamedModel]:
        """The models that the page opens with: the lead, the user's own, and one of each maker."""
        featured = self.names.featured()
        model_of: dict[str, NamedModel] = {}
        for model in (*featured, *self.names.models()):
            model_of.setdefault(model.tokenizer, model)

        leading = (self.lead, *self.own_tokenizers, self.baseline, *self._requested_tokenizers())
        chosen = [model_of[name] for name in leading if name in model_of]
        chosen = list(dict.fromkeys([*chosen, *featured]))
        for name in (*_PREFERRED_TOKENIZERS, *self.tokenizers):
            is_new = name in model_of and all(model.tokenizer != name for model in chosen)
            if is_new and len(chosen) < _MIN_DEFAULT_MODELS:
                chosen.append(model_of[name])
        return chosen

    @functools.cached_property
    def languages(self) -> list[IndexedLanguage]:
        """The run's languages. In the typical figures, a language's label is its tag."""
        counts = self.rows("languages")
        languages = index(counts, self.rows("exclusions"))
        pooled_tags = {row["tag"] for row in counts if self.typical and row["pooled"]}
        for language in languages:
            if language.tag in pooled_tags:
                language.texts[self.typical] = language.tag
        return languages

    def language(self, corpus: str, label: str) -> IndexedLanguage:
        """Return a text's language, or its variant if it is listed as one."""
        return [each for each in self.languages if each.texts.get(corpus) == label][-1]

    def reference(self, corpus: str) -> str:
        """Return the label of a corpus's reference text."""
        if corpus == self.typical:
            return str(self.rows("typical")[0]["reference"])
        rows = self.rows("languages")
        return str(next(row["reference"] for row in rows if row["corpus"] == corpus))

    def _languages_in(self, corpus: str) -> list[IndexedLanguage]:
        return [language for language in self.languages if corpus in language.texts]

    def opens_with_widely_spoken(self, corpus: str) -> bool:
        """Check whether a corpus has so many texts that its figures open with only some."""
        present = self._languages_in(corpus)
        common = sum(language.tag in WIDELY_SPOKEN for language in present)
        return len(present) > MAX_DEFAULT_TEXTS and common > 5

    def default_texts(self, corpus: str) -> list[str]:
        """List the labels of the texts that a corpus's figures open with, the reference first."""
        shown = self._languages_in(corpus)
        if self.opens_with_widely_spoken(corpus):
            shown = [language for language in shown if language.tag in WIDELY_SPOKEN]
        labels = [language.texts[corpus] for language in shown[:MAX_DEFAULT_TEXTS]]
        return list(dict.fromkeys([self.reference(corpus), *labels]))

    @property
    def default_language(self) -> str:
        """The id of the language that the page opens with: one that the lead can count."""
        if not self.corpora:
            return ""
        corpus = self.pooled[0] if self.default_corpus == self.typical else self.default_corpus
        rows = where(self.rows("languages"), corpus=corpus, tokenizer=self.lead, valid=True)
        valid = {row["language"] for row in rows}
        reference, *others = self.default_texts(corpus)
        usable = [label for label in others if label in valid] or others or [reference]
        ids = [self.language(corpus, label).id for label in usable]
        return _PREFERRED_LANGUAGE if _PREFERRED_LANGUAGE in ids else ids[0]

    # Below, `section` is a section of the run's config, such as "corpora" or "records".

    def is_own(self, section: str, name: str) -> bool:
        """Check whether an entry is the user's own data, and not from the built-in catalogue."""
        entry = self.config[section][name] or {}
        return "path" in entry or not entry.get("credit")

    def entries(self, section: str, present: Iterable[str]) -> list[str]:
        """Put entries' names in the config's order, without repeats and with the user's first."""
        wanted = set(present)
        names = [name for name in self.config.get(section, {}) if name in wanted]
        return sorted(names, key=lambda name: not self.is_own(section, name))

    def title(self, section: str, name: str) -> str:
        return str(self.config[section][name].get("title", ""))

    def credit(self, section: str, names: Iterable[str]) -> str:
        """Join the credits of some entries, for a figure's "Source" line."""
        credits = (self.config[section][name].get("credit") for name in names)
        return "; ".join(dict.fromkeys(credit or "this run's own input" for credit in credits))

    def corpus_credits(self) -> str:
        """Credit every corpus. A figure's script narrows this to the corpora that it shows."""
        return self.credit("corpora", self.corpora)
