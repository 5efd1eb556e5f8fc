"""Tables with one text in a row. A column gives its language, or else the file's name does."""

import re
from collections.abc import Sequence

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import cells, plurals
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.languages import matching, tags

SKIPPED = "these rows are marked by `skip_if`"


def _unit_columns(
    reading: CorpusBuilder, file: File, rows: Sequence[Row]
) -> str | list[str] | None:
    """None where the rows go by their position."""
    entry = reading.entry
    if entry.gives("unit"):
        return entry.unit
    found = next((c for c in cells.UNIT_COLUMNS if column_named(c, rows[0][1])), None)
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
        unit = cells.joined(row, unit_columns, ":", where) if unit_columns else str(number)
        if file.language:  # a data frame writes the ids of one file as 1.0, and of another as 1
            unit = re.sub(r"^(\d+)\.0$", r"\1", unit)
        # Ids of a file's own may start again in the next file, as in dev and devtest.
        unit = file.part + unit
        language = cells.joined(row, entry.language, "_", where) if by_column else file.language
        body = cells.cell(row, entry.text, where)
        if entry.reference_text:
            source = cells.cell(row, entry.reference_text, where)
            language, unit = _target(language, entry.reference), reading.paired(unit, source)
        if cells.is_skipped(reading, row, where):
            reading.leave_out(language, unit, SKIPPED)
            continue
        if entry.reference_text:
            reading.add_source(entry.reference, unit, plurals.general_form(source)[0], where)
        reading.add(language, unit, plurals.reduced(reading, language, body), where)
        cells.note_cluster(reading, row, unit, where)
    return not unit_columns and not entry.reference_text
