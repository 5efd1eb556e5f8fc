"""Read a corpus from gettext catalogues (.po files). A unit is a msgid with its context.

Usually the msgids are the reference's text. Where they are keys, or are in another language, the
reference's text comes from its own catalogue.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file, po
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import (
    FUZZY,
    METADATA,
    OBSOLETE,
    PARTLY_TRANSLATED,
    UNTRANSLATED,
    CorpusBuilder,
    File,
    look_like_keys,
)
from token_almanac.languages import matching, tags

# GNOME and KDE ask translators to put their own names in these entries.
_CREDITS_MSGIDS = ("translator-credits", "translator_credits")
_CREDITS_CONTEXTS = ("NAME OF TRANSLATORS", "EMAIL OF TRANSLATORS")


@dataclass(frozen=True)
class _Message:
    entry: po.PoEntry
    unit: str
    source: str  # the msgid, or for a plural the msgid_plural
    translation: str  # empty if it is fuzzy or incomplete

    @property
    def msgid_is_key(self) -> bool:
        return "explicit-id" in self.entry.comments or look_like_keys([self.entry.msgid])


def add_files(builder: CorpusBuilder, files: Sequence[File]) -> None:
    entry = builder.entry
    reference = entry.reference
    catalogues = _read_catalogues(builder, files)
    reference_labels = _reference_labels(reference, {file.language for file, _ in catalogues})
    reference_messages = [
        message
        for file, messages in catalogues
        if file.language in reference_labels
        for message in messages
    ]
    use_msgids = _msgids_are_reference(builder, reference_messages)
    # A few msgids may be keys among the texts, as Lingui's explicit ids are.
    texts_of_keys = {
        message.unit: message.translation
        for message in reference_messages
        if message.translation and message.msgid_is_key and not entry.reference_text
    }

    for file, messages in catalogues:
        replaced_by_msgids = use_msgids and file.language in reference_labels
        builder.translation(reference if replaced_by_msgids else file.language)
        for message in messages:
            unit = message.unit
            source = texts_of_keys.get(unit, message.source)
            if use_msgids:
                text, _ = plurals.general_form(source)
                unit = builder.unit_for_source(unit, text)
                builder.add_source(reference, unit, text, f"{file.name}, line {message.entry.line}")
            if not replaced_by_msgids:
                _add_translation(builder, file, unit, message)
            elif message.translation not in ("", source):
                builder.drop("the msgid stands in for these rewordings", reference)

    if use_msgids and not entry.reference_text:
        msgids = builder.translation(reference).units.values()
        if look_like_keys(msgids):
            raise UserError(
                f"{builder.label}: its msgids look like keys, and '{reference}' translates few or "
                "none of them. Add its catalogue, or choose with `reference_text: msgstr` or "
                "`msgid`."
            )


def _read_catalogues(
    builder: CorpusBuilder, files: Sequence[File]
) -> list[tuple[File, list[_Message]]]:
    """Parse each file and find its language. Templates (.pot) have none, and are left out."""
    domains = {
        re.sub(r"[^/]+/LC_MESSAGES/", "", file.name) for file in files if "/LC_" in file.name
    }
    catalogues, templates = [], []
    for file in files:
        catalogue = po.parse(_read_text(builder, file), file.name)
        file = _with_language(file, catalogue, several_domains=len(domains) > 1)
        if not file.language:
            templates.append(file.name)
            continue
        catalogues.append((file, _messages(builder, file, catalogue)))
        if catalogue.obsolete:
            builder.drop(OBSOLETE, file.language, catalogue.obsolete)
    builder.drop_named("file(s)", templates, "are templates")
    return catalogues


def _read_text(builder: CorpusBuilder, file: File) -> str:
    """Decode a catalogue in the charset that its header declares, or else in the entry's."""
    data = builder.read_bytes(file)
    charset = po.declared_charset(data)
    if not charset:
        return data_file.decode(data, file.name, builder.options)
    if builder.entry.gives("encoding"):
        builder.note("ignored `encoding` for the catalogues whose header declares a charset")
    fix = f"Correct the charset in its header, which says {charset}."
    # Latin-1 and its like accept any bytes, so UTF-8 under such a header would be garbled silently.
    declares_utf8 = charset.lower().replace("-", "") == "utf8"
    if not declares_utf8 and not data.isascii() and "\ufffd" not in data.decode("utf-8", "replace"):
        raise UserError(f"{file.name} looks like UTF-8. {fix}")
    try:
        return data_file.decode(data, file.name, replace(builder.options, encoding=charset))
    except UserError as error:
        cause = str(error).partition(". ")[0]  # without its advice to set `encoding:`
        where = "" if cause.startswith(file.name) else f"{file.name}: "
        raise UserError(f"{where}{cause}. {fix}") from None


def _with_language(file: File, catalogue: po.Catalogue, several_domains: bool) -> File:
    """Take a file's language from {language} in its path, or else its folder or its header."""
    if file.language or file.name.lower().removesuffix(".gz").endswith(".pot"):
        return file
    if match := re.fullmatch(r"(.*?)([^/]+)/LC_MESSAGES/(.*)", file.name):
        above, language, domain = match.groups()
        prefix = f"{above}{domain}:" if several_domains else ""
        return replace(file, language=language, prefix=prefix)
    if language := catalogue.header.get("language"):
        return replace(file, language=language)
    raise UserError(f"{file.name} has no Language header. Put {{language}} in the path.")


def _messages(builder: CorpusBuilder, file: File, catalogue: po.Catalogue) -> list[_Message]:
    messages = []
    for entry in catalogue.entries:
        if entry.msgid in _CREDITS_MSGIDS or entry.context in _CREDITS_CONTEXTS:
            builder.drop(METADATA, file.language)
            continue
        text = entry.forms.get(0, "")
        if entry.msgid_plural or len(entry.forms) > 1:
            rule = plurals.parse_gettext_rule(catalogue.header.get("plural-forms", ""), file.name)
            text = plurals.choose_by_index(entry.forms, rule)
        context = "" if entry.context is None else f"[{entry.context}] "
        message = _Message(
            entry,
            unit=file.prefix + context + entry.msgid,
            source=entry.msgid_plural or entry.msgid,
            translation=text if text.strip() and not entry.fuzzy else "",
        )
        messages.append(message)
    return messages


def _is_english(label: str) -> bool:
    tag = tags.parse(label)
    return tag is not None and tag.code == "eng"


def _reference_labels(reference: str, languages: set[str]) -> list[str]:
    """List the catalogues' languages that are the reference."""
    labels = matching.find(reference, languages)
    if _is_english(reference):  # en_GB is a translation of the msgids, not the `en` asked for
        return [label for label in labels if matching.meaning(label) == matching.meaning(reference)]
    return labels


def _msgids_are_reference(builder: CorpusBuilder, reference_messages: Sequence[_Message]) -> bool:
    """Decide whether the reference's text is the msgids, or its own catalogue's translations."""
    entry = builder.entry
    if entry.reference_text in ("msgid", "msgstr"):
        builder.used_keys.add("reference_text")
        return entry.reference_text == "msgid"
    translated = [message for message in reference_messages if message.translation]
    reworded = sum(message.translation != message.source for message in translated)
    if _is_english(entry.reference):  # msgids usually are, though a catalogue may reword a few
        return reworded <= len(reference_messages) / 2
    if reworded > len(translated) / 2:
        return False
    builder.note(
        f"took the msgids as the text of '{entry.reference}', which has no translations. If they "
        "are in another language, correct `reference:`; `reference_text: msgid` confirms it"
    )
    return True


def _add_translation(builder: CorpusBuilder, file: File, unit: str, message: _Message) -> None:
    language, entry = file.language, message.entry
    if entry.fuzzy:
        builder.leave_out(language, unit, FUZZY)
    elif not message.translation:
        is_started = any(form.strip() for form in entry.forms.values())
        builder.leave_out(language, unit, PARTLY_TRANSLATED if is_started else UNTRANSLATED)
    else:
        plurals.record_extra_forms(builder, language, len(entry.forms) - 1)
        text = plurals.simplify(builder, language, message.translation)
        builder.add(language, unit, text, f"{file.name}, line {entry.line}")
