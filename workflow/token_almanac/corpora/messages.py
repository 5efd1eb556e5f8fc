"""Read a corpus from JSON or YAML message files. A unit is a key, with dots between its levels.

There are two steps. `flatten` lists one file's messages, without its metadata. `add_messages` then
takes all the files together, because it can take another language's keys to recognise a plural.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from token_almanac.corpora import message_metadata, plurals
from token_almanac.corpora.builder import (
    METADATA,
    OBSOLETE,
    PARTLY_TRANSLATED,
    CorpusBuilder,
    File,
)
from token_almanac.corpora.tables import UNIT_COLUMNS, column_list
from token_almanac.languages import matching, tags

_NEXTCLOUD_PLURAL_KEY = re.compile(r"_.*_::_(?P<plural>.*)_", re.DOTALL)
_GETTEXT_CONTEXT_END = "\x04"


class _Message(NamedTuple):
    key: str
    name: str  # the last level of the key, which may itself contain dots
    text: str


@dataclass
class MessageFile:
    file: File
    messages: list[_Message] = field(default_factory=list)
    # Short lists of texts, each of which may be the forms of a plural. Their items are also in
    # `messages`, as `key.0`, `key.1` and so on.
    lists: dict[str, list[str | None]] = field(default_factory=dict)
    gettext_rule: str | None = None  # None unless the file was converted from a .po file


def flatten(builder: CorpusBuilder, file: File, tree: dict[str, Any]) -> MessageFile:
    """List a file's messages: `{"cart": {"title": "Korb"}}` gives the key `cart.title`."""
    builder.translation(file.language)
    tree = _strip_language_root(tree, file.language)
    flattener = _Flattener(builder, file)
    file_level_keys = message_metadata.file_level_keys(tree, file.language)
    tree = flattener.without_metadata(tree, also=file_level_keys)
    flattener.is_go_i18n = message_metadata.is_go_i18n_file(tree)
    flattener.visit(tree, "", "", message_metadata.find_text_field(builder, file, tree))
    return flattener.result


def _strip_language_root(tree: dict[str, Any], language: str) -> dict[str, Any]:
    """Remove a single top-level key that names the file's language, as Rails has."""
    if len(tree) != 1:
        return tree
    ((key, inner),) = tree.items()
    key_tag, file_tag = tags.parse(key), tags.parse(language)
    same_spelling = matching.spelling(key) == matching.spelling(language)
    same_language = key_tag and file_tag and key_tag.code == file_tag.code
    if isinstance(inner, dict | None) and (same_spelling or same_language):
        return inner or {}
    return tree


class _Flattener:
    """Walks one file, collecting its messages and recording what it leaves out."""

    def __init__(self, builder: CorpusBuilder, file: File) -> None:
        self._builder = builder
        self._language = file.language
        self.is_go_i18n = False
        self.result = MessageFile(file)

    def without_metadata(self, tree: dict[str, Any], also: set[str]) -> dict[str, Any]:
        """Drop one object's metadata and the keys in `also`, but remember a plural rule."""
        kept = {}
        for key, value in tree.items():
            if key not in also and not message_metadata.is_metadata(key, value):
                kept[key] = value
                continue
            self._builder.drop(METADATA, self._language)
            if (rule := message_metadata.gettext_rule_in(key, value)) is not None:
                self.result.gettext_rule = rule or self.result.gettext_rule or ""
        return kept

    def visit(self, value: Any, key: str, name: str, text_field: str | None) -> None:
        """Collect the messages in a value. With a `text_field`, only that field is a message."""
        if isinstance(value, dict):
            self._visit_object(value, key, name, text_field)
        elif isinstance(value, list):
            if not text_field and plurals.could_be_forms(value):
                self.result.lists[key] = value
            for position, item in enumerate(value):
                step = self._row_id(item) if text_field else None
                self.visit(item, f"{key}.{step or position}", name, text_field)
        elif text_field:
            self._builder.drop(METADATA, self._language)
        elif isinstance(value, str | None):
            self.result.messages.append(_Message(key, name, value or ""))
        else:
            self._builder.drop("these values are numbers or booleans, not text", self._language)

    def _visit_object(
        self, value: dict[str, Any], key: str, name: str, text_field: str | None
    ) -> None:
        own_field = text_field or message_metadata.annotated_text_field(value)
        if own_field and message_metadata.has_text(value, own_field):
            self._visit_message_object(value, key, name, own_field)
            return
        notes = message_metadata.notes_beside_plural_forms(value, self.is_go_i18n)
        for step, child in self.without_metadata(value, also=notes).items():
            self.visit(child, f"{key}.{step}" if key else step, step, text_field)

    def _visit_message_object(
        self, value: dict[str, Any], key: str, name: str, text_field: str
    ) -> None:
        if len(value) > 1:
            self._builder.drop(METADATA, self._language, len(value) - 1)
        text = value[text_field]
        # Lingui leaves the source language's `translation` empty, and has its text in `message`.
        if not text and text_field == "translation" and self._builder.is_reference(self._language):
            text = value["message"] if isinstance(value.get("message"), str) else ""
        if value.get("obsolete") is True:
            self._builder.drop(OBSOLETE, self._language)
        else:
            self.visit(text, key, name, None)

    def _row_id(self, row: object) -> str:
        """Return the id of an object in a list, or "" if it has none."""
        if not isinstance(row, dict):
            return ""
        entry = self._builder.entry
        columns = column_list(entry.unit) if entry.gives("unit") else UNIT_COLUMNS
        ids = [str(row[column]) for column in columns if column in row]
        if ids:
            self._builder.used_keys.add("unit")
        return ":".join(ids)


def add_messages(builder: CorpusBuilder, files: Sequence[MessageFile]) -> None:
    """Add the messages of all the languages, with each plural counted once."""
    by_prefix: dict[str, list[MessageFile]] = {}
    for each in files:
        by_prefix.setdefault(each.file.prefix, []).append(each)
    plural_keys = {prefix: _find_plural_keys(same) for prefix, same in by_prefix.items()}

    for message_file in files:
        file = message_file.file
        for message in _merge_plurals(builder, message_file, plural_keys[file.prefix]):
            unit = file.prefix + message.key
            if builder.entry.reference_text == "key":
                builder.used_keys.add("reference_text")
                source = _key_as_text(message_file, message)
                builder.add_source(builder.entry.reference, unit, source, file.name)
                if builder.is_reference(file.language):
                    reason = "the key stands in for these texts (`reference_text`)"
                    builder.drop(reason, file.language)
                    continue
            text = plurals.simplify(builder, file.language, message.text)
            builder.add(file.language, unit, text, file.name)


def _find_plural_keys(files: Sequence[MessageFile]) -> dict[str, plurals.FormKey]:
    """Find the keys that are forms of a plural, in the translations of one file."""
    keys_by_file = [{message.key for message in each.messages} for each in files]
    all_keys: set[str] = set().union(*keys_by_file)
    form_keys = plurals.find_form_keys(all_keys)

    # A language with one form may have a plain `seats` where the others have `seats.other`.
    for general_key in {form_key.general_key for form_key in form_keys.values()}:
        plain_key = general_key.removesuffix(".other")
        are_two_messages = any({plain_key, general_key} <= keys for keys in keys_by_file)
        if plain_key != general_key and not are_two_messages:
            form_keys[plain_key] = plurals.FormKey(general_key, "other")

    # A file that was converted from gettext has lists for no other purpose than plurals.
    is_gettext = any(each.gettext_rule is not None for each in files)
    lists_by_key: dict[str, dict[str, list[str | None]]] = {}
    for each in files:
        for key, texts in each.lists.items():
            lists_by_key.setdefault(key, {})[each.file.language] = texts
    for key, lists in lists_by_key.items():
        if is_gettext or plurals.lists_are_forms(lists):
            for index in range(max(map(len, lists.values()))):
                form_keys[f"{key}.{index}"] = plurals.FormKey(key, str(index))
    return form_keys


def _merge_plurals(
    builder: CorpusBuilder, message_file: MessageFile, form_keys: dict[str, plurals.FormKey]
) -> Iterator[_Message]:
    """Yield a file's messages, with each plural's forms replaced by the one that counts."""
    file = message_file.file
    forms_by_plural: dict[str, dict[str, str]] = {}
    for message in message_file.messages:
        if form_key := form_keys.get(message.key):
            forms_by_plural.setdefault(form_key.general_key, {})[form_key.form] = message.text
    # Older converters start every list with the plural msgid, or with null if there is none.
    lists_start_with_msgid = message_file.gettext_rule is not None and any(
        len(texts) == 2 and texts[0] is None for texts in message_file.lists.values()
    )

    for message in message_file.messages:
        if message.key not in form_keys:
            yield message
            continue
        general_key = form_keys[message.key].general_key
        forms = forms_by_plural.pop(general_key, None)
        if forms is None:  # an earlier form has dealt with this plural
            continue
        if lists_start_with_msgid and general_key in message_file.lists and len(forms) > 1:
            forms = {str(index): text for index, text in enumerate(list(forms.values())[1:])}
        text = _choose_form(message_file, forms)
        plurals.record_extra_forms(builder, file.language, len(forms) - 1)
        if text or not "".join(forms.values()).strip():
            yield _Message(general_key, message.name, text)
        else:
            builder.leave_out(file.language, file.prefix + general_key, PARTLY_TRANSLATED)


def _choose_form(message_file: MessageFile, forms: dict[str, str]) -> str:
    file = message_file.file
    if not all(form.isdecimal() for form in forms):
        return plurals.choose_by_name(forms, file.language)
    rule = None
    if len(forms) > 1:  # Jed also puts a message that is not a plural in a list, of one item
        rule = plurals.parse_gettext_rule(message_file.gettext_rule or "", file.name)
    return plurals.choose_by_index({int(form): text for form, text in forms.items()}, rule)


def _key_as_text(message_file: MessageFile, message: _Message) -> str:
    """Return the reference's text for `reference_text: key`."""
    if message_file.gettext_rule is None:
        return message.key
    msgid = message.name.rpartition(_GETTEXT_CONTEXT_END)[2]
    both_forms = _NEXTCLOUD_PLURAL_KEY.fullmatch(msgid)  # as in "_%n note_::_%n notes_"
    return both_forms["plural"] if both_forms else msgid
