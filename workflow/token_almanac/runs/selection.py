"""Filter the rows of a run's tables, for `almanac diff` and `almanac export --where`."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run

# A filter on any of these works on every table of languages, whichever of them it has.
LANGUAGE_COLUMNS = ("language", "tag", "name")


@dataclass(frozen=True)
class Selection:
    """The rows that match one of the values for every column named, ignoring letter case."""

    values: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column
    tables: Sequence[str] = ()  # empty means every table

    def rows(self, run: Run, table: str) -> list[Row]:
        rows = run.rows(table) if self._includes(table) else []
        for column, values in self.values.items():
            wanted = _casefolded(values)
            aliases = _aliases(run, column)
            rows = [row for row in rows if wanted & _casefolded(aliases.of(row))]
        return rows

    def check(self, runs: Iterable[Run], tables: Iterable[str]) -> None:
        """Refuse a value that no row has, since a misspelt filter would drop rows unnoticed."""
        names = list(filter(self._includes, tables))
        rows = [(run, row) for run in runs for table in names for row in run.rows(table)]
        for column, values in self.values.items():
            known = {alias for run, row in rows for alias in _aliases(run, column).of(row)}
            for value in values:
                if value.casefold() not in _casefolded(known):
                    raise UserError(f"no row has the {column} '{value}'. {suggest(value, known)}")

    def _includes(self, table: str) -> bool:
        return not self.tables or table in self.tables


class _Aliases:
    """The values that match a row in a filter on one column.

    Usually that is just the row's cell. But corpora label a language in their own ways, so
    `language=Hindi`, `language=hi` and `language=hin` all match each row of Hindi, in any table.
    """

    def __init__(self, run: Run, column: str) -> None:
        self._column = column
        # By corpus and label. The corpus is None for tables that have no such column.
        self._by_text: dict[tuple[str | None, str], set[str]] = {}
        self._by_tag: dict[str, set[str]] = {}
        rows = run.rows("languages") if column in LANGUAGE_COLUMNS else []
        texts = {(row["corpus"], row["language"]): row for row in rows}
        for (corpus, label), text in texts.items():
            aliases = _language_aliases(text)[column] - {""}
            self._by_text[corpus, label] = aliases
            self._by_text.setdefault((None, label), set()).update(aliases)
            if text["standard"] and text["tag"]:
                self._by_tag.setdefault(text["tag"], set()).update(aliases)

    def of(self, row: Row) -> set[str]:
        columns = [self._column]
        if self._column == "language" and "language" in row:
            columns += ["name", "iso639_3"]
        cells = {_as_text(row[column]) for column in columns if column in row}
        if "language" in row:
            return cells | self._by_text.get((row.get("corpus"), row["language"]), set())
        return cells | self._by_tag.get(row.get("tag", ""), set())


_aliases = functools.lru_cache(maxsize=16)(_Aliases)


def _language_aliases(text: Row) -> dict[str, set[str]]:
    """List what a row of languages.csv may be called, for each of `LANGUAGE_COLUMNS`."""
    from token_almanac.languages.identity import text_name  # slow to import

    label, tag, standard = text["language"], text["tag"], text["standard"]
    names = {text["name"], text["corpus_name"], text_name(label, tag, text["name"], standard)}
    tags = {tag}
    if tag == "zh-Hans":  # a bare `zh` means Simplified Chinese in every corpus
        tags.add("zh")
        if standard:
            names.add("Chinese")
    return {"language": {label, text["iso639_3"], *names, *tags}, "name": names, "tag": tags}


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _casefolded(values: Iterable[str]) -> set[str]:
    return {value.casefold() for value in values}
