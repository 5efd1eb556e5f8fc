"""Tell the messages in a JSON or YAML message file from the metadata around them.

Metadata is a plural rule, a note for translators, or a fact about the file such as its language.
It comes either as keys of its own, or as fields beside the text where each message is an object.
"""

import re
from collections.abc import Iterator
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import CorpusBuilder, File, is_plural_rule
from token_almanac.corpora.tables import UNIT_COLUMNS
from token_almanac.languages import matching

# The fields that can hold a message object's text, as browser extensions, FormatJS, Lingui,
# Lokalise and Transifex write them. The first that fits is used.
_TEXT_FIELDS = ("translation", "message", "defaultMessage", "string", "text", "value")
_SOURCE_FIELDS = {"message", "source", "term"}  # beside `translation`, these are the source text
_NOTE_FIELDS = {
    *("description", "meaning", "context", "comment", "comments", "developer_comment", "note"),
    *("notes", "id", "hash", "url", "file", "origin", "placeholders", "character_limit"),
    *("max_length", "extractedComments", "flags", "extra", "tags", "start", "end", "obsolete"),
}
_GO_I18N_FIELDS = {"id", "description", "hash", "leftdelim", "rightdelim"}

_METADATA_KEY = re.compile(
    r"""
      @@.* | \$schema | //.* | translator[-_]credits
    | [_@$\#]+ comments? (?: [\W_\d].* )?          # _comment, __comment_2
    | [_@$\#]+ (?: notes? | meta | metadata | description | context | authors? | version ) [_\d]*
    | _ .+ \.comment                               # Microsoft's note on the key that it names
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_PLURAL_RULE_KEY = re.compile(r"[_@]*plural[-_]?(?:forms?|rules?|func\w*|expr\w*)?", re.IGNORECASE)
_C_EXPRESSION = re.compile(r"[\sn\d()%=!<>&|?:;+-]+")
_JAVASCRIPT_FUNCTION = re.compile(r"\bfunction\s*\(|\breturn\b.*\bn\b|=>")
_LANGUAGE_KEYS = ("locale", "language", "lang", "culture")
# Where gettext converters put the messages: Nextcloud's, Django's and Jed's.
_GETTEXT_WRAPPERS = ("translations", "catalog", "locale_data")


def is_metadata(key: str, value: object) -> bool:
    """Tell whether an entry, at any depth of a file, is not a message."""
    if _METADATA_KEY.fullmatch(key) or gettext_rule_in(key, value) is not None:
        return True
    if isinstance(value, dict):
        # ARB describes the message "title" under "@title". Rails keeps rules under "i18n".
        is_rails_rules = key == "i18n" and bool(value) and set(value) <= {"plural", "transliterate"}
        return key.startswith("@") or is_rails_rules
    return (
        isinstance(value, str)
        and bool(_PLURAL_RULE_KEY.fullmatch(key))
        and bool(_JAVASCRIPT_FUNCTION.search(value))
    )


def gettext_rule_in(key: str, value: object) -> str | None:
    """If an entry is a gettext header or plural rule, return text that contains the rule.

    A header that has no rule gives "". Any other entry gives None.
    """
    if key == "" and isinstance(value, dict):  # as in a .po file, the header has an empty msgid
        fields = (field for field in value.values() if isinstance(field, str))
        return next(filter(is_plural_rule, fields), "")
    if not isinstance(value, str):
        return None
    if is_plural_rule(value) or (key == "" and "Content-Type:" in value):
        return value
    if _PLURAL_RULE_KEY.fullmatch(key) and _C_EXPRESSION.fullmatch(value):
        return f"plural={value}" if "n" in value else ""
    return None


def file_level_keys(tree: dict[str, Any], language: str) -> set[str]:
    """Find the top-level keys that describe the file, though deeper down they could be messages."""
    keys = set()
    for key, value in tree.items():
        if isinstance(value, str):
            names_language = matching.spelling(value) == matching.spelling(language)
            is_direction = key.lower() in ("dir", "direction") and value in ("ltr", "rtl")
            if is_direction or (names_language and key.lower() in _LANGUAGE_KEYS):
                keys.add(key)
        elif key == "smartling" and isinstance(value, dict):  # that service's directives
            keys.add(key)

    wrapper = next((key for key in _GETTEXT_WRAPPERS if isinstance(tree.get(key), dict)), None)
    if wrapper == "locale_data" or (wrapper and any(map(_PLURAL_RULE_KEY.fullmatch, tree))):
        keys |= tree.keys() - {wrapper}
    return keys


def has_text(value: object, field: str | None) -> bool:
    """Tell whether a value is an object whose `field` is a text, or the forms of a plural."""
    if not isinstance(value, dict):
        return False
    return isinstance(value.get(field), str) or plurals.named_forms(value.get(field)) is not None


def find_text_field(builder: CorpusBuilder, file: File, tree: dict[str, Any]) -> str | None:
    """If every message of a file is an object, return the field that holds the text."""
    entry = builder.entry
    if entry.gives("text"):
        if _has_text_anywhere(tree, entry.text):
            builder.used_keys.add("text")
            return entry.text
        if any(isinstance(value, dict | list) for value in tree.values()):
            raise UserError(
                f"{file.name}: no message has the field '{entry.text}'. Correct `text:`."
            )
    likely_field = None
    for field in _TEXT_FIELDS:
        candidates = list(_message_candidates(tree, field))
        all_are_messages = candidates and all(_is_message_object(c, field) for c in candidates)
        if all_are_messages or _is_wrapped_list(tree, field):
            return field
        with_other_fields = sum(isinstance(each, dict) and len(each) > 1 for each in candidates)
        if with_other_fields > len(candidates) / 2:
            likely_field = likely_field or field
    if likely_field:
        builder.note(
            f"counted every field of the messages, though most have a `{likely_field}`. If the "
            f"other fields are notes, add `text: {likely_field}`"
        )
    return None


def annotated_text_field(value: dict[str, Any]) -> str | None:
    """Recognise one message object among plain strings, and return its text field.

    `{"message": ..., "comment": ...}` could be the labels of a form, so this needs a clearer sign:
    a list of comments, as VS Code writes, or a field that only translation tools use.
    """
    has_clear_sign = isinstance(value.get("comment"), list) or not value.keys().isdisjoint(
        ("developer_comment", "extractedComments", "defaultMessage")
    )
    if not has_clear_sign:
        return None
    fields = (field for field in _TEXT_FIELDS if has_text(value, field))
    return next((field for field in fields if _is_message_object(value, field)), None)


def is_go_i18n_file(tree: dict[str, Any]) -> bool:
    """Tell whether all of a file's objects are plural forms, perhaps with go-i18n's notes."""
    return all(_is_go_i18n_message(value) for value in tree.values() if isinstance(value, dict))


def notes_beside_plural_forms(value: dict[str, Any], in_go_i18n_file: bool) -> set[str]:
    """Find the notes in an object such as `{"description": ..., "one": ..., "other": ...}`.

    With `other` as the only form, these could be the options of a menu, so the file decides.
    """
    if not _is_go_i18n_message(value):
        return set()
    notes = {key for key in value if key.lower() in _GO_I18N_FIELDS}
    has_several_forms = len(value) - len(notes) > 1
    return notes if in_go_i18n_file or has_several_forms or "hash" in value else set()


def _is_go_i18n_message(value: dict[str, Any]) -> bool:
    forms = {key: text for key, text in value.items() if key.lower() not in _GO_I18N_FIELDS}
    return plurals.named_forms(forms) is not None


def _has_text_anywhere(value: object, field: str) -> bool:
    if isinstance(value, dict):
        return has_text(value, field) or _has_text_anywhere(list(value.values()), field)
    return isinstance(value, list) and any(_has_text_anywhere(item, field) for item in value)


def _message_candidates(tree: dict[str, Any], field: str) -> Iterator[Any]:
    """Yield the objects that have the field, and every value that is outside such an object."""
    for key, value in tree.items():
        if is_metadata(key, value):
            continue
        if isinstance(value, dict) and not has_text(value, field):
            yield from _message_candidates(value, field)
        else:
            yield value


def _is_message_object(value: object, field: str) -> bool:
    """Tell whether a value is an object whose only text, apart from `field`, is notes."""
    known = {field, *_NOTE_FIELDS, *(_SOURCE_FIELDS if field == "translation" else ())}
    return isinstance(value, dict) and all(
        key in known or not isinstance(inner, str | dict | list) for key, inner in value.items()
    )


def _is_wrapped_list(tree: dict[str, Any], field: str) -> bool:
    """Recognise a file like `{"source": "crawl", "data": [{"id": 1, "text": ...}, ...]}`."""
    containers = [value for value in tree.values() if isinstance(value, dict | list)]
    if len(containers) != 1 or not isinstance(rows := containers[0], list):
        return False
    return len(rows) >= len(tree) and all(
        isinstance(row, dict) and field in row and not row.keys().isdisjoint(UNIT_COLUMNS)
        for row in rows
    )
