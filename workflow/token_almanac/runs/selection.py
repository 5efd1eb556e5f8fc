"""Which rows of a run's tables a command is about."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.metrics import Row
from token_almanac.runs.run import Run

OF_A_LANGUAGE = ("language", "tag", "name")  # any of them picks the rows of a table that has one


def cell_text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _names_of(text: Row) -> dict[str, set[str]]:
    """What a row of languages.csv answers to. An older run's has no tag, so it is worked out."""
    from token_almanac.languages import identity  # slow to import

    label, code, name = text["language"], text.get("iso639_3", ""), text["name"]
    tag = text.get("tag") or identity.tag_of(label, code, text["script"])
    standard = text.get("standard", "(" not in name)
    names = {name, text.get("corpus_name", ""), identity.text_name(label, tag, name, standard)}
    tags = {tag}
    if tag == "zh-Hans":  # as a bare `zh` is Simplified in every corpus
        tags.add("zh")
        names.add("Chinese" if standard else "")
    return {"language": {label, code, *names, *tags}, "name": names, "tag": tags}


class _Answers:
    """The values that pick a row. Corpora name a language each in their own way, so its rows, in
    any table, answer to all that languages.csv says of it."""

    def __init__(self, run: Run, column: str) -> None:
        self._column = column
        self._of_text: dict[tuple[str | None, str], set[str]] = {}
        self._of_tag: dict[str, set[str]] = {}
        rows = run.rows("languages") if column in OF_A_LANGUAGE else []
        for (corpus, label), text in {(r["corpus"], r["language"]): r for r in rows}.items():
            names = _names_of(text)[column] - {""}
            self._of_text[corpus, label] = names
            self._of_text.setdefault((None, label), set()).update(names)
            if text.get("standard") and text.get("tag"):
                self._of_tag.setdefault(text["tag"], set()).update(names)

    def __call__(self, row: Row) -> set[str]:
        columns = ("language", "name", "iso639_3") if self._column == "language" else ()
        own = {self._column, *(columns if "language" in row else ())}
        found = {cell_text(row[column]) for column in own if column in row}
        if "language" in row:
            return found | self._of_text.get((row.get("corpus"), row["language"]), set())
        return found | self._of_tag.get(row.get("tag", ""), set())


_answers = functools.lru_cache(maxsize=16)(_Answers)


@dataclass(frozen=True)
class Selection:
    """Rows that have one of the values in every column named, in whatever letter case."""

    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    tables: Sequence[str] = ()  # all, if empty

    def rows(self, run: Run, table: str) -> list[Row]:
        rows = run.rows(table) if table in (self.tables or [table]) else []
        for column, values in self.values.items():
            wanted = {value.casefold() for value in values}
            answers = _answers(run, column)
            rows = [row for row in rows if wanted & {each.casefold() for each in answers(row)}]
        return rows

    def check(self, runs: Iterable[Run], tables: Iterable[str]) -> None:
        """Refuse a value that no row has: a misspelt filter would leave its rows out unseen."""
        names = [table for table in tables if table in (self.tables or [table])]
        rows = [(run, row) for run in runs for table in names for row in run.rows(table)]
        for column, values in self.values.items():
            known = {answer for run, row in rows for answer in _answers(run, column)(row)}
            folded = {answer.casefold() for answer in known}
            for value in values:
                if value.casefold() not in folded:
                    raise UserError(f"no row has the {column} '{value}'. {suggest(value, known)}")
