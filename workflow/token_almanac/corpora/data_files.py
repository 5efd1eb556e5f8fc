"""Read a corpus from tables, JSON or YAML, by working out how each file lays out its languages.

| Layout | Example | Handled by |
|---|---|---|
| Messages by key | de.json: `{"title": "Korb"}` | `messages` |
| The same, by language | `{"en": {"title": ...}, "de": {"title": ...}}` | `messages` |
| Languages by key | `{"title": {"en": "Cart", "de": "Korb"}}` | `tables.add_wide` |
| A column for each language | `key,en,de` | `tables.add_wide` |
| One text in each row | `id,language,text` | `tables.add_long` |
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file, json_text
from token_almanac.core.parsers.data_file import Row
from token_almanac.core.parsers.json_text import Json
from token_almanac.core.parsers.records import column_named
from token_almanac.corpora import lines, messages, plurals, tables
from token_almanac.corpora.builder import PSEUDO_LANGUAGES, CorpusBuilder, File
from token_almanac.languages import matching, tags


def add_files(builder: CorpusBuilder, files: Sequence[File]) -> None:
    message_files = []
    empty_files, config_files = [], []
    unused_columns: dict[str, None] = {}  # an ordered set
    row_counts: dict[str, dict[str, lines.Length]] = {}  # of files aligned by position, by prefix
    for file in files:
        content = _read_file(builder, file)
        if not content and file.language:
            builder.translation(file.language)  # so that it is reported as having no text
        elif not content:
            empty_files.append(file.name)
        elif isinstance(content, dict) and _is_our_config(builder, content):
            config_files.append(file.name)
        elif isinstance(content, dict) and file.language:
            message_files.append(messages.flatten(builder, file, content))
        elif isinstance(content, dict) and _is_keyed_by_language(builder, content):
            for language, tree in content.items():
                one_language = replace(file, language=language)
                message_files.append(messages.flatten(builder, one_language, tree))
        elif isinstance(content, dict):
            tables.add_wide(builder, file, _one_row_per_key(builder, file, content))
        elif _has_one_text_per_row(builder, file, content[0][1]):
            aligned_by_position = tables.add_long(builder, file, content)
            if aligned_by_position:
                length = lines.Length(len(content), len(content))
                row_counts.setdefault(file.prefix, {})[file.name] = length
        else:
            unused_columns |= dict.fromkeys(tables.add_wide(builder, file, content))
        _account_for_streaming(builder, len(content))

    plurals.drop_extra_rows(builder)
    messages.add_messages(builder, message_files)
    for lengths in row_counts.values():
        lines.check_lengths(builder.label, lengths, "row", "or name a column of ids with `unit:`")
    builder.drop_named("file(s)", empty_files, "have no rows")
    builder.drop_named("file(s)", config_files, "are configs, not translations")
    names = [name or "(unnamed)" for name in unused_columns]
    builder.drop_named("column(s)", names, "are not languages", "; `columns:` chooses others")


def _read_file(builder: CorpusBuilder, file: File) -> list[Row] | dict[str, Any]:
    """Return a file's rows, or its top-level object."""
    if file.kind in data_file.TABLE_KINDS:
        rows = data_file.parse_rows(builder.read_bytes(file), file.name, file.kind, builder.options)
    else:
        value = _read_json_or_yaml(builder, file)
        if isinstance(value, dict):
            return value
        if not isinstance(value, list | None):
            raise UserError(f"{file.name} holds one value. Give it messages by key, or rows.")
        rows = [(f"item {number}", row) for number, row in enumerate(value or [], 1)]
    if file.language and all(isinstance(row, str | None) for _, row in rows):  # a list of texts
        return [(location, {builder.entry.text: text}) for location, text in rows]
    for location, row in rows:
        if not isinstance(row, dict):
            raise UserError(
                f"{file.name}, {location}: not an object. Give each row its named columns."
            )
    return rows


def _read_json_or_yaml(builder: CorpusBuilder, file: File) -> Json:
    """Parse a file as leniently as the programs that load message files do."""
    text = builder.read_text(file)
    if file.kind == "json":
        text = json_text.strip_comments(text)
    if not text.strip():
        return None
    duplicates: list[str] | None = [] if file.language else None
    value = data_file.parse_nested(text, file.name, file.kind, builder.options, duplicates)
    if duplicates:
        reason = "these keys come again in their file, and the last counts"
        builder.drop(reason, file.language, len(duplicates))
    return value


def _is_our_config(builder: CorpusBuilder, tree: dict[str, Any]) -> bool:
    """Recognise the config that defines this corpus, which `{language}.yaml` may also match."""
    corpora = tree.get("corpora")
    return isinstance(corpora, dict) and any(
        isinstance(entry, dict) and entry.get("reference") == builder.entry.reference
        for entry in corpora.values()
    )


def _is_keyed_by_language(builder: CorpusBuilder, tree: dict[str, Any]) -> bool:
    return (
        all(isinstance(value, dict) for value in tree.values())
        and bool(matching.find(builder.entry.reference, tree))
        and all(key in PSEUDO_LANGUAGES or tags.parse(key) for key in tree)
    )


def _one_row_per_key(builder: CorpusBuilder, file: File, tree: dict[str, Any]) -> list[Row]:
    """Turn `{key: {language: text}}` into the rows of a wide table."""
    all_objects = all(isinstance(value, dict) for value in tree.values())
    if not all_objects or not matching.find(builder.entry.reference, next(iter(tree.values()))):
        raise UserError(
            f"{file.name} holds neither a list of rows nor an object for each language. For a file "
            "of messages in each language, put {language} in the path, as in i18n/{language}.json."
        )
    return [(f"key {key!r:.60}", {"unit": key, "texts": texts}) for key, texts in tree.items()]


def _has_one_text_per_row(builder: CorpusBuilder, file: File, first_row: dict[str, Any]) -> bool:
    entry = builder.entry
    if file.language or entry.gives("language") or entry.reference_text:
        return True
    language_column = tables.column_list(entry.language)[0]
    return not entry.columns and column_named(language_column, first_row) is not None


def _account_for_streaming(builder: CorpusBuilder, row_count: int) -> None:
    """For rows streamed from the Hub, record the config keys that the download has applied."""
    source = builder.entry.candidates[0]
    if source.hub and not source.files:
        builder.used_keys |= {"subset", "split", "rows", "quotes", "header"}
        if row_count == builder.entry.rows:
            builder.drop("any rows past the limit of `rows`", count=0)
