"""Message files that give each message an object, with its text in one field and notes beside it:
those of browser extensions, FormatJS, Lingui, Lokalise and Transifex."""

from collections.abc import Iterator
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.corpora.builder import CorpusBuilder, File
from token_almanac.corpora.cells import UNIT_COLUMNS

# The first of these is the text. Beside `translation`, Lingui's `message` is the source.
_FIELDS = ("translation", "message", "defaultMessage", "string", "text", "value")
_ABOUT = {
    *("description", "meaning", "context", "comment", "comments", "developer_comment", "note"),
    *("notes", "id", "hash", "url", "file", "origin", "placeholders", "character_limit"),
    *("max_length", "extractedComments", "flags", "extra", "tags", "start", "end", "obsolete"),
}
_SOURCES = {"message", "source", "term"}


def _holds(value: object, field: str) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get(field), str) or _holds(list(value.values()), field)
    return isinstance(value, list) and any(_holds(inner, field) for inner in value)


def _wraps_rows(tree: dict[str, Any], field: str) -> bool:
    """Whether the file is one list of objects with ids and texts, and a few words about it."""
    inner = [value for value in tree.values() if isinstance(value, dict | list)]
    rows = inner[0] if len(inner) == 1 and isinstance(inner[0], list) else []
    return len(rows) >= len(tree) and all(
        isinstance(row, dict) and field in row and row.keys() & {*UNIT_COLUMNS} for row in rows
    )


def _candidates(tree: dict[str, Any], field: str) -> Iterator[Any]:
    """The objects that have the field, and whatever lies outside them."""
    for value in tree.values():
        if isinstance(value, dict) and not isinstance(value.get(field), str):
            yield from _candidates(value, field)
        else:
            yield value


def _is_message(value: object, field: str) -> bool:
    """Whether all the text in the object is the field's or a note's."""
    known = {field, *_ABOUT, *(_SOURCES if field == "translation" else ())}
    return isinstance(value, dict) and all(
        key in known or not isinstance(inner, str | dict | list) for key, inner in value.items()
    )


def text_field(reading: CorpusBuilder, file: File, tree: dict[str, Any]) -> str | None:
    """The key that holds the text, where each message is an object."""
    text = reading.entry.text
    if reading.entry.gives("text") and _holds(tree, text):
        reading.used.add("text")
        return text
    if reading.entry.gives("text") and any(isinstance(each, dict | list) for each in tree.values()):
        raise UserError(f"{file.name}: no message has the field '{text}'. Correct `text:`.")
    doubts = []
    for field in _FIELDS:
        found = list(_candidates(tree, field))
        if _wraps_rows(tree, field) or (found and all(_is_message(each, field) for each in found)):
            return field
        if sum(isinstance(each, dict) and len(each) > 1 for each in found) > len(found) / 2:
            doubts.append(field)
    if doubts:
        reading.note(
            f"counted every field of the messages, though most have a `{doubts[0]}`. If the other "
            f"fields are notes, add `text: {doubts[0]}`"
        )
    return None
