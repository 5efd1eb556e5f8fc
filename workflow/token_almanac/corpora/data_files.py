"""Tables, JSON and YAML: find how each file holds its languages, and hand it to that reader."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.json_text import Json
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import lines, messages, plurals, tables
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.languages import matching, tags


def _tree(reading: CorpusBuilder, file: File) -> Json:
    if not (text := reading.text_of(file)).strip():
        return None
    # Real message files repeat keys, and the programs that load them take the last.
    repeats: list[str] | None = [] if file.language else None
    tree = data_file.tree_of(text, file.name, file.kind, reading.options, repeats)
    if repeats:
        reading.drop(
            "these keys come again in their file, and the last counts", file.language, len(repeats)
        )
    return tree


def _load(reading: CorpusBuilder, file: File) -> list[Row] | dict[str, Any]:
    if file.kind in data_file.TABLES:
        rows = data_file.rows_of(reading.bytes_of(file), file.name, file.kind, reading.options)
    else:
        tree = _tree(reading, file)
        if isinstance(tree, dict):
            return tree
        if not isinstance(tree, list | None):
            raise UserError(f"{file.name} holds one value. Give it messages by key, or rows.")
        rows = [(f"item {number}", row) for number, row in enumerate(tree or [], 1)]
    if file.language and all(isinstance(row, str | None) for _, row in rows):
        return [(place, {reading.entry.text: row}) for place, row in rows]
    if odd := next((place for place, row in rows if not isinstance(row, dict)), None):
        raise UserError(f"{file.name}, {odd}: not an object. Give each row its named columns.")
    return rows


def _is_by_language(reading: CorpusBuilder, tree: dict[str, Any]) -> bool:
    """Whether one file holds all the languages, by language and then key."""
    objects = all(isinstance(value, dict) for value in tree.values())
    return bool(
        objects and matching.find(reading.entry.reference, tree) and all(map(tags.parse, tree))
    )


def _rows_by_key(reading: CorpusBuilder, file: File, tree: dict[str, Any]) -> list[Row]:
    """One file for all the languages, by key and then language."""
    objects = all(isinstance(value, dict) for value in tree.values())
    if objects and matching.find(reading.entry.reference, next(iter(tree.values()))):
        return [(f"key {key!r:.60}", {"unit": key, "texts": own}) for key, own in tree.items()]
    raise UserError(
        f"{file.name} holds neither a list of rows nor an object for each language. For a file of "
        "messages in each language, put {language} in the path, as in i18n/{language}.json."
    )


def _has_one_text_a_row(reading: CorpusBuilder, file: File, first: dict[str, Any]) -> bool:
    entry = reading.entry
    if file.language or entry.gives("language") or entry.reference_text:
        return True
    return not entry.columns and column_named(tables.names_of(entry.language)[0], first) is not None


def read(reading: CorpusBuilder, files: Sequence[File]) -> None:
    lengths: dict[str, dict[str, tuple[int, int]]] = {}
    unread: dict[str, None] = {}
    empty, keyed = [], []
    for file in files:
        rows = _load(reading, file)
        if not rows and file.language:
            reading.side(file.language)
        elif not rows:
            empty.append(file.name)
        elif isinstance(rows, dict) and file.language:
            keyed.append(messages.of_tree(reading, file, rows))
        elif isinstance(rows, dict) and _is_by_language(reading, rows):
            for language, own in rows.items():
                keyed.append(messages.of_tree(reading, replace(file, language=language), own))
        elif isinstance(rows, dict):
            tables.read_wide(reading, file, _rows_by_key(reading, file, rows))
        elif not _has_one_text_a_row(reading, file, rows[0][1]):
            unread |= dict.fromkeys(tables.read_wide(reading, file, rows))
        elif tables.read_long(reading, file, rows):
            lengths.setdefault(file.part, {})[file.name] = len(rows), len(rows)
        streamed = reading.entry.candidates[0].hub and not reading.entry.candidates[0].files
        if streamed:
            reading.used |= {"subset", "split", "rows", "quotes", "header"}
            if len(rows) == reading.entry.rows:
                reading.drop("any rows past the limit of `rows`", count=0)
    plurals.drop_further_rows(reading)
    messages.add(reading, keyed)
    for part in lengths.values():
        lines.check_lengths(reading.label, part, "row", "or name a column of ids with `unit:`")
    reading.drop_named("file(s)", empty, "have no rows")
    names = [name or "(unnamed)" for name in unread]
    reading.drop_named("column(s)", names, "are not languages", "; `columns:` chooses others")
