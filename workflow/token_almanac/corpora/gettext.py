"""gettext catalogues. The unit is the msgid with its context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import po
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import FUZZY, PARTLY, UNTRANSLATED, CorpusBuilder, File
from token_almanac.corpora.messages import are_keys
from token_almanac.languages import matching, tags


@dataclass(frozen=True)
class _Message:
    entry: po.PoEntry
    unit: str
    source: str
    translation: str  # empty unless it is whole and not fuzzy

    @property
    def has_key(self) -> bool:
        """Whether its msgid is a name, among msgids that are text."""
        return "explicit-id" in self.entry.comments or are_keys([self.entry.msgid])


def _messages(file: File, catalogue: po.Catalogue) -> list[_Message]:
    messages = []
    for entry in catalogue.entries:
        text = entry.forms.get(0, "")
        if entry.msgid_plural or len(entry.forms) > 1:
            rule = plurals.from_header(catalogue.header.get("plural-forms", ""), file.name)
            text = plurals.by_index(entry.forms, rule)
        context = "" if entry.context is None else f"[{entry.context}] "
        unit, source = file.part + context + entry.msgid, entry.msgid_plural or entry.msgid
        usable = text.strip() and not entry.fuzzy
        messages.append(_Message(entry, unit, source, text if usable else ""))
    return messages


def _located(file: File, catalogue: po.Catalogue, several: bool) -> File:
    """The file with its language, from the path's {language}, its folder or its header."""
    if file.language or file.name.lower().removesuffix(".gz").endswith(".pot"):
        return file
    if folder := re.fullmatch(r"(.*?)([^/]+)/LC_MESSAGES/(.*)", file.name):
        return replace(file, language=folder[2], part=f"{folder[1]}{folder[3]}:" * several)
    if language := catalogue.header.get("language"):
        return replace(file, language=language)
    raise UserError(f"{file.name} has no Language header. Put {{language}} in the path.")


def _msgid_is_reference(reading: CorpusBuilder, own: Sequence[_Message]) -> bool:
    """`own` are the messages of the reference's catalogues, if it has any."""
    entry = reading.entry
    if entry.reference_text in ("msgid", "msgstr"):
        reading.used.add("reference_text")
        return entry.reference_text == "msgid"
    filled = [each for each in own if each.translation]
    changed = sum(each.translation != each.source for each in filled)
    tag = tags.parse(entry.reference)
    if tag and tag.code == "eng":  # gettext's usual source; a catalogue may reword a few messages
        return changed <= len(own) / 2
    if changed > len(filled) / 2:
        return False
    reading.note(
        f"took the msgids as the text of '{entry.reference}', which has no translations. If they "
        "are in another language, correct `reference:`; `reference_text: msgid` confirms it"
    )
    return True


def _own_languages(reference: str, languages: set[str]) -> list[str]:
    found = matching.find(reference, languages)
    tag = tags.parse(reference)
    if tag and tag.code == "eng":  # en_GB is a translation of the msgids, not the `en` asked for
        return [each for each in found if matching.meaning(each) == matching.meaning(reference)]
    return found


def _add(reading: CorpusBuilder, file: File, unit: str, message: _Message) -> None:
    language, entry = file.language, message.entry
    if entry.fuzzy:
        reading.leave_out(language, unit, FUZZY)
    elif not message.translation:
        begun = any(form.strip() for form in entry.forms.values())
        reading.leave_out(language, unit, PARTLY if begun else UNTRANSLATED)
    else:
        if len(entry.forms) > 1:
            reading.drop(plurals.REASON, language, len(entry.forms) - 1)
        text = plurals.reduced(reading, language, message.translation)
        reading.add(language, unit, text, f"{file.name}, line {entry.line}")


def _catalogues(reading: CorpusBuilder, files: Sequence[File]) -> list[tuple[File, list[_Message]]]:
    domains = {re.sub(r"[^/]+/LC_MESSAGES/", "", f.name) for f in files if "/LC_" in f.name}
    catalogues, templates = [], []
    for file in files:
        catalogue = po.parse(reading.text_of(file), file.name)
        file = _located(file, catalogue, len(domains) > 1)
        if not file.language:
            templates.append(file.name)
            continue
        catalogues.append((file, _messages(file, catalogue)))
        if catalogue.obsolete:
            reading.drop("these messages are obsolete", file.language, catalogue.obsolete)
    reading.drop_named("file(s)", templates, "are templates")
    return catalogues


def read(reading: CorpusBuilder, files: Sequence[File]) -> None:
    reference = reading.entry.reference
    catalogues = _catalogues(reading, files)
    own = _own_languages(reference, {file.language for file, _ in catalogues})
    live = [each for file, messages in catalogues if file.language in own for each in messages]
    from_msgid = _msgid_is_reference(reading, live)
    behind_keys = {
        each.unit: each.translation
        for each in live
        if each.translation and each.has_key and not reading.entry.reference_text
    }
    for file, messages in catalogues:
        replaced = from_msgid and file.language in own
        reading.side(reference if replaced else file.language)
        for message in messages:
            unit, source = message.unit, behind_keys.get(message.unit, message.source)
            if from_msgid:
                text, _ = plurals.general_form(source)
                unit = reading.paired(unit, text)
                reading.add_source(reference, unit, text, f"{file.name}, line {message.entry.line}")
            if not replaced:
                _add(reading, file, unit, message)
            elif message.translation not in ("", source):
                reading.drop("the msgid stands in for these rewordings", reference)
    sources = reading.side(reference).units.values() if from_msgid else ()
    if are_keys(sources) and not reading.entry.reference_text:
        raise UserError(
            f"{reading.label}: its msgids look like keys, and '{reference}' translates few or none "
            "of them. Add its catalogue, or choose with `reference_text: msgstr` or `msgid`."
        )
