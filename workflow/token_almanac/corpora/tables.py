"""Read a corpus from the rows of a table, in either of two layouts.

- A *long* table has one text in each row. A column gives its language, or else the file name does.
- A *wide* table has a column for each language, or one column that holds an object of them.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import PARTLY_TRANSLATED, CorpusBuilder, File
from token_almanac.languages import matching, tags

UNIT_COLUMNS = ("unit", "key", "id")  # the usual names of a column of ids

_SKIPPED = "these rows are marked by `skip_if`"
_FALSE_VALUES = ("", "false", "no", "0", "none")
_AMBIGUOUS_HEADINGS = ("id", "no", "to")  # also the codes of Indonesian, Norwegian and Tongan


# Cells


def column_list(columns: str | Iterable[str]) -> list[str]:
    """Normalise a config value that names one column or several."""
    return [columns] if isinstance(columns, str) else list(columns)


def _find_column(wanted: str, columns: Iterable[str], where: str) -> str:
    columns = list(columns)
    column = column_named(wanted, columns)
    if column is None:
        raise UserError(
            f"{where}: no column '{wanted}'. Name the table's columns with `text:`, `language:` "
            f"and `unit:`. {suggest(wanted, columns)}"
        )
    return column


def _value(row: Mapping[str, Any], column: str, where: str) -> Any:
    return row[column if column in row else _find_column(column, row, where)]


def _text(row: Mapping[str, Any], column: str, where: str) -> str:
    value = _value(row, column, where)
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal | None):
        raise UserError(f"{where}: '{column}' holds a {type(value).__name__}. Make it text.")
    return "" if value is None else str(value)


def _message(
    builder: CorpusBuilder, row: Mapping[str, Any], column: str, language: str, where: str
) -> str | None:
    """Return a cell's text, or its general form if it holds the forms of a plural.

    Return None for a plural that is only partly translated.
    """
    forms = plurals.named_forms(_value(row, column, where))
    if forms is None:
        return _text(row, column, where)
    plurals.record_extra_forms(builder, language, len(forms) - 1)
    if not "".join(forms.values()).strip():
        return ""
    return plurals.choose_by_name(forms, language) or None


def _label(row: Mapping[str, Any], columns: str | list[str], separator: str, where: str) -> str:
    """Return a language label or an id, joined from one or more columns. It must not be empty."""
    names = column_list(columns)
    parts = [_text(row, name, where).strip() for name in names]
    if not any(parts):
        raise UserError(f"{where}: '{names[0]}' is empty. Fill it in, or remove the row.")
    return separator.join(parts).strip(separator) if len(parts) > 1 else parts[0]


def _is_skipped(builder: CorpusBuilder, row: Mapping[str, Any], where: str) -> bool:
    column = builder.entry.skip_if
    if not column:
        return False
    builder.used_keys.add("skip_if")
    return str(_value(row, column, where)).strip().lower() not in _FALSE_VALUES


def _record_cluster(builder: CorpusBuilder, row: Mapping[str, Any], unit: str, where: str) -> None:
    if column := builder.entry.clusters:
        builder.used_keys.add("clusters")
        builder.corpus.clusters.setdefault(unit, _label(row, column, "", where))


# Long tables


def add_long(builder: CorpusBuilder, file: File, rows: Sequence[Row]) -> bool:
    """Add a table with one text in each row. Return whether only position aligns its rows."""
    entry = builder.entry
    has_language_column = not file.language or entry.gives("language")
    builder.used_keys |= {"text", "unit", "reference_text"}
    if has_language_column:
        builder.used_keys.add("language")
    id_columns = _id_columns(builder, file, rows[0][1])
    if not id_columns and has_language_column and not entry.reference_text:
        raise UserError(f"{file.name} has no column of ids. Name it with `unit:`.")
    text_column = _text_column(builder, file, rows)

    for number, (location, row) in enumerate(rows, 1):
        where = f"{file.name}, {location}"
        unit = _label(row, id_columns, ":", where) if id_columns else str(number)
        if file.language:  # a data frame may write one file's ids as 1.0, and another's as 1
            unit = re.sub(r"^(\d+)\.0$", r"\1", unit)
        unit = file.prefix + unit  # ids may start again in the next file, as in dev and devtest
        language = _label(row, entry.language, "_", where) if has_language_column else file.language
        source = None
        if entry.reference_text:
            source = _message(builder, row, entry.reference_text, entry.reference, where) or ""
            language = _target_language(language, entry.reference)
            unit = builder.unit_for_source(unit, source)
        text = _message(builder, row, text_column, language, where)
        if _is_skipped(builder, row, where):
            builder.leave_out(language, unit, _SKIPPED)
            continue
        if source is not None:
            builder.add_source(entry.reference, unit, plurals.general_form(source)[0], where)
        if text is None:
            builder.leave_out(language, unit, PARTLY_TRANSLATED)
        else:
            builder.add(language, unit, plurals.simplify(builder, language, text), where)
        _record_cluster(builder, row, unit, where)
    return not id_columns and not entry.reference_text


def _id_columns(
    builder: CorpusBuilder, file: File, first_row: Mapping[str, Any]
) -> str | list[str] | None:
    """Choose the columns that identify a unit. Return None to align rows by their position."""
    entry = builder.entry
    if entry.gives("unit"):
        return entry.unit
    usual = next((name for name in UNIT_COLUMNS if column_named(name, first_row)), None)
    if usual != entry.unit and (usual or file.language or entry.reference_text):
        how = f"the column '{usual}'" if usual else "their position"
        builder.note(f"aligned the rows by {how}; `unit:` names a column of ids")
        return usual
    return entry.unit


def _text_column(builder: CorpusBuilder, file: File, rows: Sequence[Row]) -> str:
    """Choose the column of texts. The files of go-i18n and Hugo call it `translation`."""
    entry, first_row = builder.entry, rows[0][1]
    if not file.language or column_named(entry.text, first_row):
        return entry.text
    if not entry.gives("text") and any(column_named("translation", row) for _, row in rows):
        return "translation"
    if len(first_row) == 1:
        raise UserError(
            f"{file.name}: no column '{entry.text}'. Name its column with `text:`, or if it has no "
            "header and each line is plain text, say `format: lines`."
        )
    return entry.text


def _target_language(label: str, reference: str) -> str:
    """Take the target from a language pair such as en-de_DE. Leave any other label as it is."""
    source, _, target = label.partition("-")
    is_pair = target[:2].islower() and matching.find(reference, [source]) and tags.parse(target)
    return target if is_pair else label


# Wide tables


def add_wide(builder: CorpusBuilder, file: File, rows: Sequence[Row]) -> list[str]:
    """Add a table with a column for each language. Return the columns that were not used."""
    entry = builder.entry
    nested_column = _nested_column(builder, rows[0][1])
    columns = list({column: None for _, row in rows for column in row if column != nested_column})
    if nested_column:
        for location, row in rows:
            if not isinstance(row.get(nested_column), dict):
                raise UserError(
                    f"{file.name}, {location}: '{nested_column}' holds no object of translations."
                )
        column_by_language = {key: key for _, row in rows for key in row[nested_column]}
    else:
        column_by_language = _choose_language_columns(builder, file, rows, columns)
        columns = [column for column in columns if column not in column_by_language.values()]
    reference = matching.resolve(entry.reference, column_by_language, f"{file.name}: the reference")

    # A row is aligned already, so its id must be unique only if the entry names the column.
    usual_id_column = [name for name in UNIT_COLUMNS if column_named(name, columns)][:1]
    id_columns = column_list(entry.unit) if entry.gives("unit") else usual_id_column
    builder.used_keys.add("unit")
    seen: set[str] = set()
    for number, (location, row) in enumerate(rows, 1):
        where = f"{file.name}, {location}"
        cells = row[nested_column] if nested_column else row
        texts = {
            language: _message(builder, cells, column, language, where) if column in cells else ""
            for language, column in column_by_language.items()
        }
        unit = ":".join(_text(row, name, where).strip() for name in id_columns) or str(number)
        if unit in seen:
            if entry.gives("unit"):
                raise UserError(f"{where}: unit {unit!r:.80} is repeated. Keep one of them.")
            unit = f"{unit} ({location})"
        seen.add(unit)
        source = texts[reference] or ""
        unit = builder.unit_for_source(unit, source)
        is_skipped = _is_skipped(builder, row, where)
        for language, text in texts.items():
            if is_skipped or text is None:
                builder.leave_out(language, unit, _SKIPPED if is_skipped else PARTLY_TRANSLATED)
            else:
                add = builder.add_source if language == reference else builder.add
                add(language, unit, plurals.simplify(builder, language, text), where)
        if not is_skipped and source.strip():
            _record_cluster(builder, row, unit, where)
    used = [*id_columns, entry.skip_if or "", entry.clusters or ""]
    return [column for column in columns if column_named(column, used) is None]


def _nested_column(builder: CorpusBuilder, row: Mapping[str, Any]) -> str | None:
    """Find a column that holds all the translations, as in `{"en": "Yes", "de": "Ja"}`."""
    for column, value in row.items():
        if isinstance(value, dict) and matching.find(builder.entry.reference, value):
            return column
    return None


def _choose_language_columns(
    builder: CorpusBuilder, file: File, rows: Sequence[Row], columns: list[str]
) -> dict[str, str]:
    """Return each language's column, from the entry's `columns:` or else from the headings."""
    entry = builder.entry
    if entry.columns:
        builder.used_keys.add("columns")
        return {
            language: _find_column(name, columns, file.name)
            for language, name in entry.columns.items()
        }
    found = {column.strip(): column for column in _detect_language_columns(builder, rows, columns)}
    if not matching.find(entry.reference, found):
        raise UserError(
            f"{file.name}: no column '{column_list(entry.language)[0]}', and none for the "
            f"reference '{entry.reference}', among {', '.join(columns[:20])}. For a row per text, "
            "name its columns with `text:`, `language:` and `unit:`. For a column per language, "
            "use `columns:`. For a file per language, put {language} in the path."
        )
    builder.note(f"took these columns as languages: {', '.join(found)}")
    return found


def _detect_language_columns(
    builder: CorpusBuilder, rows: Sequence[Row], columns: list[str]
) -> list[str]:
    entry = builder.entry
    reserved = [*column_list(entry.unit), entry.skip_if or "", entry.clusters or ""]
    candidates = [column for column in columns if column_named(column, reserved) is None]

    # Whatever the config asks for is a language, unless it only resembles one, as `de_old` does.
    requested = {entry.reference, *entry.languages}
    for label in (entry.reference, *entry.languages):
        for column in matching.find(label, candidates):
            tag = tags.parse(column)
            if not tag or tag.valid:
                requested.add(column)
    three_letter_codes = any(
        re.match(r"[A-Za-z]{3}($|[_-])", column)
        for column in matching.find(entry.reference, candidates)
    )

    found: list[str] = []
    for column in candidates:
        if column in requested:
            found.append(column)
        elif tags.is_language_heading(column, three_letter_codes):
            texts = _column_texts(rows, column)
            if column.strip(" .").lower() not in _AMBIGUOUS_HEADINGS:
                is_language = not texts or _has_letters(texts)
            else:
                is_language = column != columns[0] and _reads_like_text(texts, rows, found)
            if is_language:
                found.append(column)
    return found


def _reads_like_text(texts: list[str], rows: Sequence[Row], language_columns: list[str]) -> bool:
    """Tell text from ids: it has phrases, or else single words as all the other languages do."""
    if _has_phrases(texts):
        return True
    others_have_phrases = any(_has_phrases(_column_texts(rows, each)) for each in language_columns)
    return bool(language_columns) and _has_letters(texts) and not others_have_phrases


def _column_texts(rows: Sequence[Row], column: str) -> list[str]:
    values = (row.get(column) for _, row in rows)
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]


def _has_letters(texts: list[str]) -> bool:
    return any(character.isalpha() for text in texts for character in text)


def _has_phrases(texts: list[str]) -> bool:
    return any(" " in text for text in texts)
