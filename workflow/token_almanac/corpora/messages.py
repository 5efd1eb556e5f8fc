"""JSON and YAML message files, nested or flat. The unit is the key, with dots between levels.

Message files that give each message an object, with its text in one field and notes beside it:
those of browser extensions, FormatJS, Lingui, Lokalise and Transifex.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from token_almanac.core.errors import UserError
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import PARTLY, CorpusBuilder, File
from token_almanac.corpora.tables import UNIT_COLUMNS, names_of
from token_almanac.languages import matching, tags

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


_METADATA = "these are notes or settings, not messages"


class Messages(NamedTuple):
    file: File
    texts: list[tuple[str, str]]  # each with its key


def are_keys(texts: Collection[str]) -> bool:
    """Whether most of the texts are names such as home.title or SAVE_BUTTON."""
    inner = (text.strip(".") for text in texts if text.isascii() and len(text.split()) == 1)
    return sum("." in text or "_" in text for text in inner) > len(texts) / 2


def _is_metadata(key: str, value: object, language: str) -> bool:
    if key.startswith("@@") or key == "$schema" or (key[:1] == "@" and isinstance(value, dict)):
        return True
    names_it = isinstance(value, str) and matching.spelling(value) == matching.spelling(language)
    return names_it and key.lower() in ("locale", "language", "lang", "culture")


def _without_root(tree: dict[str, Any], file: File) -> dict[str, Any]:
    """Rails puts all of a file under its language."""
    if len(tree) == 1:
        ((key, inner),) = tree.items()
        root, own = tags.parse(key), tags.parse(file.language)
        same = matching.spelling(key) == matching.spelling(file.language)
        if isinstance(inner, dict | None) and (same or (root and own and root.code == own.code)):
            return inner or {}
    return tree


def _steps(reading: CorpusBuilder, value: Any, field: str | None) -> Iterator[tuple[str, Any]]:
    """What a list or an object holds, each by its key, its id or else its position."""
    if isinstance(value, dict):
        yield from value.items()
        return
    ids = names_of(reading.entry.unit) if reading.entry.gives("unit") else UNIT_COLUMNS
    for position, row in enumerate(value):
        own = [str(row[name]) for name in ids if field and isinstance(row, dict) and name in row]
        reading.used.update(["unit"] if own else [])
        yield ":".join(own) or str(position), row


def _is_reference(reading: CorpusBuilder, language: str) -> bool:
    return matching.meaning(language) == matching.meaning(reading.entry.reference)


def _leaves(
    reading: CorpusBuilder, language: str, value: Any, key: str, field: str | None
) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and isinstance(value.get(field), str):
        if len(value) > 1:
            reading.drop(_METADATA, language, len(value) - 1)
        text = value[field]
        if not text and field == "translation" and _is_reference(reading, language):
            text = value["message"] if isinstance(value.get("message"), str) else ""  # Lingui's
        if value.get("obsolete") is True:
            reading.drop("these messages are obsolete", language)
        else:
            yield key, text
    elif isinstance(value, dict | list):
        for step, inner in _steps(reading, value, field):
            yield from _leaves(reading, language, inner, f"{key}.{step}" if key else step, field)
    elif field:
        reading.drop(_METADATA, language)
    elif isinstance(value, str | None):
        yield key, value or ""
    else:
        reading.drop("these values are numbers or booleans, not text", language)


def of_tree(reading: CorpusBuilder, file: File, tree: dict[str, Any]) -> Messages:
    language = file.language
    reading.side(language)
    tree = _without_root(tree, file)
    own = {key: value for key, value in tree.items() if not _is_metadata(key, value, language)}
    if len(own) < len(tree):
        reading.drop(_METADATA, language, len(tree) - len(own))
    return Messages(file, list(_leaves(reading, language, own, "", text_field(reading, file, own))))


def _once_each(
    reading: CorpusBuilder, messages: Messages, members: dict[str, tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    """The messages, with each plural's forms as one, under the key of its general form."""
    file, language = messages.file, messages.file.language
    groups: dict[str, dict[str, str]] = {}
    for key, text in messages.texts:
        if key in members:
            general, form = members[key]
            groups.setdefault(general, {})[form] = text
    for key, text in messages.texts:
        if key not in members:
            yield key, text
        elif forms := groups.pop(general := members[key][0], None):
            if all(form.isdecimal() for form in forms):
                text = plurals.by_index({int(n): each for n, each in forms.items()})
            else:
                text = plurals.by_name(forms, language)
            if len(forms) > 1:
                reading.drop(plurals.REASON, language, len(forms) - 1)
            if text or not "".join(forms.values()).strip():
                yield general, text
            else:
                reading.leave_out(language, file.part + general, PARTLY)


def add(reading: CorpusBuilder, files: Sequence[Messages]) -> None:
    """All the languages come together, since it may take another's keys to tell a plural."""
    keys: dict[str, set[str]] = {}
    for file, texts in files:
        keys.setdefault(file.part, set()).update(key for key, _ in texts)
    members = {part: plurals.forms_among(found) for part, found in keys.items()}
    for messages in files:
        file, language = messages.file, messages.file.language
        for key, text in _once_each(reading, messages, members[file.part]):
            unit = file.part + key
            if reading.entry.reference_text == "key":
                reading.used.add("reference_text")
                reading.add_source(reading.entry.reference, unit, key, file.name)
                if _is_reference(reading, language):
                    reading.drop("the key stands in for these texts (`reference_text`)", language)
                    continue
            reading.add(language, unit, plurals.reduced(reading, language, text), file.name)
