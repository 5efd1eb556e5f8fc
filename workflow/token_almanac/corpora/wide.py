"""Tables with a column for each language, or with an object of them in one column."""

import re
from collections.abc import Sequence
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import cells, plurals
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.corpora.columns import SKIPPED
from token_almanac.languages import matching, tags

_ALSO_WORDS = ("id", "no", "to")  # Indonesian, Norwegian and Tongan
_MANY_SPEAKERS = 5_000_000


def _names_language(column: str, long_codes: bool) -> bool:
    """Most words of three letters are some language's code, `key`, `url` and `max` among them."""
    tag = tags.parse(column)
    if not tag or not tag.valid:
        return False
    code = re.split(r"[_-]", column.strip())[0]
    if len(code) == 2 or any(len(subtag) == 4 for subtag in tag.subtags):
        return True
    if len(code) > 3 or long_codes or not code.isascii():
        return len(tag.short) == 2 or tags.speakers(tag) > 0
    return len(tag.short) == 3 and tags.speakers(tag) >= _MANY_SPEAKERS


def _texts(rows: Sequence[Row], column: str) -> list[str]:
    values = (row.get(column) for _, row in rows)
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]


def _has_phrases(texts: list[str]) -> bool:
    return any(" " in text for text in texts)


def _language_columns(reading: CorpusBuilder, rows: Sequence[Row], columns: list[str]) -> list[str]:
    entry = reading.entry
    taken = [*cells.names_of(entry.unit), entry.skip_if or "", entry.clusters or ""]
    free = [column for column in columns if column_named(column, taken) is None]
    asked = {
        c for wanted in (entry.reference, *entry.languages) for c in matching.find(wanted, free)
    }
    named = {column for column in asked if not (tag := tags.parse(column)) or tag.valid}
    long_codes = any(
        re.match(r"[A-Za-z]{3}($|[_-])", c) for c in matching.find(entry.reference, free)
    )
    found: list[str] = []
    for column in free:
        texts = _texts(rows, column)
        if column in named or column in entry.languages or column == entry.reference:
            found.append(column)
        elif not _names_language(column, long_codes):
            continue
        elif column.strip(" .").lower() in _ALSO_WORDS:
            words = any(character.isalpha() for text in texts for character in text)
            phrases = any(_has_phrases(_texts(rows, other)) for other in found)
            like_the_others = found and words and not phrases
            if column != columns[0] and (_has_phrases(texts) or like_the_others):
                found.append(column)
        elif not texts or any(character.isalpha() for text in texts for character in text):
            found.append(column)
    return found


def _nested(reading: CorpusBuilder, row: dict[str, Any]) -> str | None:
    """The column whose value is an object of translations."""
    holders = (name for name, value in row.items() if isinstance(value, dict))
    return next(
        (name for name in holders if matching.find(reading.entry.reference, row[name])), None
    )


def _choose(
    reading: CorpusBuilder, file: File, rows: Sequence[Row], columns: list[str]
) -> dict[str, str]:
    """Each language's column."""
    entry = reading.entry
    if entry.columns:
        reading.used.add("columns")
        for column in entry.columns.values():
            cells.cell(dict.fromkeys(columns), column, file.name)
        return {key: str(column_named(name, columns)) for key, name in entry.columns.items()}
    found = {column.strip(): column for column in _language_columns(reading, rows, columns)}
    if not matching.find(entry.reference, found):
        raise UserError(
            f"{file.name}: no column '{cells.names_of(entry.language)[0]}', and none for the "
            f"reference '{entry.reference}', among {', '.join(columns[:20])}. For a row per text, "
            "name its columns with `text:`, `language:` and `unit:`. For a column per language, "
            "use `columns:`. For a file per language, put {language} in the path."
        )
    reading.note(f"took these columns as languages: {', '.join(found)}")
    return found


def read_wide(reading: CorpusBuilder, file: File, rows: Sequence[Row]) -> list[str]:
    """Returns the columns that were left out."""
    entry = reading.entry
    holder = _nested(reading, rows[0][1])
    columns = list({column: None for _, row in rows for column in row if column != holder})
    if holder:
        if odd := next(
            (place for place, row in rows if not isinstance(row.get(holder), dict)), None
        ):
            raise UserError(f"{file.name}, {odd}: '{holder}' holds no object of translations.")
        chosen = {key: key for _, row in rows for key in row[holder]}
    else:
        chosen = _choose(reading, file, rows, columns)
        columns = [column for column in columns if column not in chosen.values()]
    reference = matching.resolve(entry.reference, chosen, f"{file.name}: the reference")
    usual = [name for name in cells.UNIT_COLUMNS if column_named(name, columns)][:1]
    # Rows are aligned as they stand, so only ids that the entry names have to be sound.
    ids = cells.names_of(entry.unit if entry.gives("unit") else usual)
    reading.used.add("unit")
    seen: set[str] = set()
    for number, (place, row) in enumerate(rows, 1):
        where, own = f"{file.name}, {place}", row[holder] if holder else row
        texts = {key: cells.cell(own, c, where) if c in own else "" for key, c in chosen.items()}
        unit = ":".join(cells.cell(row, name, where).strip() for name in ids) or str(number)
        if unit in seen and entry.gives("unit"):
            raise UserError(f"{where}: unit {unit!r:.80} is repeated. Keep one of them.")
        unit = f"{unit} ({place})" if unit in seen else unit
        seen.add(unit)
        unit = reading.paired(unit, texts[reference])
        skipped = cells.is_skipped(reading, row, where)
        for language, text in texts.items():
            if skipped:
                reading.leave_out(language, unit, SKIPPED)
            else:
                add = reading.add_source if language == reference else reading.add
                add(language, unit, plurals.reduced(reading, language, text), where)
        if not skipped and texts[reference].strip():
            cells.note_cluster(reading, row, unit, where)
    used = [*ids, entry.skip_if or "", entry.clusters or ""]
    return [column for column in columns if column_named(column, used) is None]
