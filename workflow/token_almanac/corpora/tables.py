"""Tables with a column for each language, or with an object of them in one column.

Find a row's columns in any letter case, and take its cells as text.

Tables with one text in a row. A column gives its language, or else the file's name does.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.languages import matching, tags

UNIT_COLUMNS = ("unit", "key", "id")
_NO = ("", "false", "no", "0", "none")


def names_of(columns: str | Iterable[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _value(row: Mapping[str, Any], wanted: str, where: str) -> Any:
    if (column := column_named(wanted, row)) is None:
        raise UserError(
            f"{where}: no column '{wanted}'. Name the table's columns with `text:`, `language:` "
            f"and `unit:`. {suggest(wanted, row)}"
        )
    return row[column]


def cell(row: Mapping[str, Any], wanted: str, where: str) -> str:
    value = _value(row, wanted, where)
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal | None):
        raise UserError(f"{where}: '{wanted}' holds a {type(value).__name__}. Make it text.")
    return "" if value is None else str(value)


def joined(row: Mapping[str, Any], columns: str | list[str], joint: str, where: str) -> str:
    """A label or an id, from one column or several."""
    parts = [cell(row, column, where).strip() for column in names_of(columns)]
    if not any(parts):
        raise UserError(
            f"{where}: '{names_of(columns)[0]}' is empty. Fill it in, or remove the row."
        )
    return joint.join(parts).strip(joint) if len(parts) > 1 else parts[0]


def is_skipped(reading: CorpusBuilder, row: Mapping[str, Any], where: str) -> bool:
    if not (column := reading.entry.skip_if):
        return False
    reading.used.add("skip_if")
    return str(_value(row, column, where)).strip().lower() not in _NO


def note_cluster(reading: CorpusBuilder, row: Mapping[str, Any], unit: str, where: str) -> None:
    if column := reading.entry.clusters:
        reading.used.add("clusters")
        reading.corpus.clusters.setdefault(unit, joined(row, column, "", where))


SKIPPED = "these rows are marked by `skip_if`"


def _unit_columns(
    reading: CorpusBuilder, file: File, rows: Sequence[Row]
) -> str | list[str] | None:
    """None where the rows go by their position."""
    entry = reading.entry
    if entry.gives("unit"):
        return entry.unit
    found = next((c for c in UNIT_COLUMNS if column_named(c, rows[0][1])), None)
    if found != entry.unit and (found or file.language or entry.reference_text):
        how = f"the column '{found}'" if found else "their position"
        reading.note(f"aligned the rows by {how}; `unit:` names a column of ids")
        return found
    return entry.unit


def _target(language: str, reference: str) -> str:
    """Beside a source column, a language may be given as a pair, as in en-de_DE."""
    source, _, target = language.partition("-")
    is_pair = target[:2].islower() and matching.find(reference, [source]) and tags.parse(target)
    return target if is_pair else language


def read_long(reading: CorpusBuilder, file: File, rows: Sequence[Row]) -> bool:
    """Returns whether the rows were aligned by position alone."""
    entry = reading.entry
    by_column = not file.language or entry.gives("language")
    reading.used |= {"text", "unit", "reference_text", *["language"] * by_column}
    unit_columns = _unit_columns(reading, file, rows)
    if not unit_columns and by_column and not entry.reference_text:
        raise UserError(f"{file.name} has no column of ids. Name it with `unit:`.")
    if file.language and len(rows[0][1]) == 1 and not column_named(entry.text, rows[0][1]):
        raise UserError(
            f"{file.name}: no column '{entry.text}'. Name its column with `text:`, or if it has no "
            "header and each line is plain text, say `format: lines`."
        )
    for number, (place, row) in enumerate(rows, 1):
        where = f"{file.name}, {place}"
        unit = joined(row, unit_columns, ":", where) if unit_columns else str(number)
        if file.language:  # a data frame writes the ids of one file as 1.0, and of another as 1
            unit = re.sub(r"^(\d+)\.0$", r"\1", unit)
        # Ids of a file's own may start again in the next file, as in dev and devtest.
        unit = file.part + unit
        language = joined(row, entry.language, "_", where) if by_column else file.language
        body = cell(row, entry.text, where)
        if entry.reference_text:
            source = cell(row, entry.reference_text, where)
            language, unit = _target(language, entry.reference), reading.paired(unit, source)
        if is_skipped(reading, row, where):
            reading.leave_out(language, unit, SKIPPED)
            continue
        if entry.reference_text:
            reading.add_source(entry.reference, unit, plurals.general_form(source)[0], where)
        reading.add(language, unit, plurals.reduced(reading, language, body), where)
        note_cluster(reading, row, unit, where)
    return not unit_columns and not entry.reference_text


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
    taken = [*names_of(entry.unit), entry.skip_if or "", entry.clusters or ""]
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
            cell(dict.fromkeys(columns), column, file.name)
        return {key: str(column_named(name, columns)) for key, name in entry.columns.items()}
    found = {column.strip(): column for column in _language_columns(reading, rows, columns)}
    if not matching.find(entry.reference, found):
        raise UserError(
            f"{file.name}: no column '{names_of(entry.language)[0]}', and none for the "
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
    usual = [name for name in UNIT_COLUMNS if column_named(name, columns)][:1]
    # Rows are aligned as they stand, so only ids that the entry names have to be sound.
    ids = names_of(entry.unit if entry.gives("unit") else usual)
    reading.used.add("unit")
    seen: set[str] = set()
    for number, (place, row) in enumerate(rows, 1):
        where, own = f"{file.name}, {place}", row[holder] if holder else row
        texts = {key: cell(own, c, where) if c in own else "" for key, c in chosen.items()}
        unit = ":".join(cell(row, name, where).strip() for name in ids) or str(number)
        if unit in seen and entry.gives("unit"):
            raise UserError(f"{where}: unit {unit!r:.80} is repeated. Keep one of them.")
        unit = f"{unit} ({place})" if unit in seen else unit
        seen.add(unit)
        unit = reading.paired(unit, texts[reference])
        skipped = is_skipped(reading, row, where)
        for language, text in texts.items():
            if skipped:
                reading.leave_out(language, unit, SKIPPED)
            else:
                add = reading.add_source if language == reference else reading.add
                add(language, unit, plurals.reduced(reading, language, text), where)
        if not skipped and texts[reference].strip():
            note_cluster(reading, row, unit, where)
    used = [*ids, entry.skip_if or "", entry.clusters or ""]
    return [column for column in columns if column_named(column, used) is None]
