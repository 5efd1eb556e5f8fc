"""XLIFF 1.2 and 2. The unit is the source text with its id."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import xml_tree
from token_almanac.core.parsers.xml_tree import Element, inherited
from token_almanac.corpora import plural_rules, plurals
from token_almanac.corpora.builder import PARTLY, CorpusBuilder, File, numbered
from token_almanac.corpora.messages import are_keys
from token_almanac.corpora.xliff_units import TranslationUnit, further_cases, pair_of
from token_almanac.languages import matching

_UNITS = ("trans-unit", "unit", "bin-unit")
_NOT_TEXT = "these units are marked as not to be translated, or are not text"
# A running number or a GUID differs from one language's file to the next.
_PASSING_ID = re.compile(r"\d+|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_XCODE_POINTER = re.compile(r"%(\d+\$)?#@[^@\s]+@")  # to a plural, which is a unit of its own
_XCODE_DEVICE = re.compile(r"(?<=\|==\|device\.)\w+")


@dataclass
class _Section:
    """A <file> element."""

    name: str
    origin: str
    language: str
    plural_forms: str = ""  # the gettext header that has the rule
    messages: list[list[TranslationUnit]] = field(
        default_factory=list
    )  # several for a gettext plural


def _section(reading: CorpusBuilder, file: File, element: Element) -> _Section:
    origin = element.get("source-language") or inherited(element, "srcLang")
    if not origin:
        raise UserError(f"{file.name} names no source language. Add source-language.")
    reference = reading.entry.reference
    return _Section(
        element.get("original") or element.get("id", ""),
        reference if matching.find(reference, [origin]) else origin,  # en-US is the entry's `en`
        file.language or element.get("target-language") or inherited(element, "trgLang") or "",
    )


def _sections(reading: CorpusBuilder, file: File) -> list[_Section]:
    sections: dict[Element, _Section] = {}
    last_parent = None
    for unit in xml_tree.units(reading.bytes_of(file), file.name, "xliff", _UNITS):
        if (element := next(unit.iterancestors("{*}file"), None)) is None:
            raise UserError(f"{file.name}, line {unit.sourceline}: a unit is in no <file>.")
        if element not in sections:
            sections[element] = _section(reading, file, element)
        section, parent, pair = sections[element], next(unit.iterancestors()), pair_of(unit)
        if cases := further_cases(unit):
            reading.drop(plurals.REASON, section.language or section.origin, cases)
        if xml_tree.tag(unit) == "bin-unit":
            reading.drop(_NOT_TEXT, section.language or section.origin)
        elif unit.get("restype") == "x-gettext-domain-header":
            reading.drop("these are gettext headers", section.language or section.origin)
            section.plural_forms = pair.target or pair.source
        elif parent is last_parent and parent.get("restype") == "x-gettext-plurals":
            section.messages[-1].append(pair)
        else:
            section.messages.append([pair])
            last_parent = parent
    return list(sections.values())


def _folded(
    plural: TranslationUnit, forms: Sequence[TranslationUnit], target: str
) -> TranslationUnit:
    """A plural's units as one, given the translation that counts."""
    faults = [form.fault for form in forms]
    fault = faults[0] if all(faults) else PARTLY
    return replace(plural, target=target, fault="" if target else fault, wanted=True)


def _messages(reading: CorpusBuilder, section: _Section, where: str) -> Iterator[TranslationUnit]:
    """The units that are to be translated, with each of gettext's plurals as one."""
    language = section.language or section.origin
    for pairs in section.messages:
        # Where the language has one form, a second unit only holds the plural's source.
        forms = [pair for pair in pairs if pair.wanted]
        if not forms:
            reading.drop(_NOT_TEXT, language)
        elif len(pairs) == 1:
            yield pairs[0]
        else:
            reading.drop(plurals.REASON, language, len(pairs) - 1)
            rule = plural_rules.from_header(section.plural_forms, where)
            texts = dict(enumerate(form.translation for form in forms))
            target = plural_rules.by_index(texts, rule)
            key = re.sub(r"\[\d+\]$", "", pairs[-1].key)
            yield _folded(replace(pairs[-1], key=key), forms, target)


def _once_each(
    reading: CorpusBuilder, language: str, pairs: list[TranslationUnit]
) -> Iterator[TranslationUnit]:
    """Xcode and others write a unit for each form of a plural, and for each kind of device."""
    keys = {pair.key for pair in pairs}
    members = plurals.forms_among(keys)
    groups: dict[str, dict[str, TranslationUnit]] = {}
    for pair in pairs:
        if pair.key in members:
            general, form = members[pair.key]
            groups.setdefault(general, {})[form] = pair
    anywhere = {key.partition("|==|")[0] for key in keys if "|==|device.other" in key}
    for pair in pairs:
        general, form = members.get(pair.key, (pair.key, "other"))
        device = _XCODE_DEVICE.search(pair.key)
        special = device and device[0] != "other" and pair.key.partition("|==|")[0] in anywhere
        if form != "other" or special or _XCODE_POINTER.fullmatch(pair.source):
            reading.drop(plurals.REASON, language)
        elif len(forms := groups.get(general, {})) > 1:
            texts = {name: each.translation for name, each in forms.items()}
            yield _folded(pair, list(forms.values()), plural_rules.by_name(texts, language))
        else:
            yield pair


def _add_targets(
    reading: CorpusBuilder, file: File, section: _Section, prefix: str
) -> dict[str, str]:
    """Returns the units' sources."""
    language, sources = section.language, {}
    seen: Counter[str] = Counter()
    pairs = list(_messages(reading, section, file.name))
    for pair in _once_each(reading, language or section.origin, pairs):
        key = pair.source if _PASSING_ID.fullmatch(pair.key) else pair.key
        unit = reading.paired(numbered(prefix + key, seen), pair.source)
        sources[unit] = pair.source
        if not language and pair.target.strip():
            raise UserError(f"{file.name} names no target language. Put {{language}} in the path.")
        if language and pair.fault:
            reading.leave_out(language, unit, pair.fault)
        elif language:
            reading.add(language, unit, plurals.reduced(reading, language, pair.target), file.name)
    return sources


def _add_sources(reading: CorpusBuilder, origin: str, units: dict[str, str]) -> None:
    """The source language's own targets come first, and its sources fill in unless they're keys."""
    side = reading.side(origin)
    if not are_keys(units.values()):
        for unit, source in units.items():
            if unit not in side.units:
                reading.add(origin, unit, plurals.reduced(reading, origin, source), reading.label)
    elif not side.units and origin == reading.entry.reference:
        raise UserError(
            f"{reading.label}: its sources look like keys, and no file translates them into "
            f"'{origin}'. Add that file, or choose another `reference:`."
        )


def read(reading: CorpusBuilder, files: Sequence[File]) -> None:
    sources: dict[str, dict[str, str]] = {}
    empty = []
    for file in files:
        sections = _sections(reading, file)
        if not sections:
            empty.append(file.name)
        for section in sections:
            prefix = f"{file.part}{section.name}:" if len(sections) > 1 else file.part
            found = _add_targets(reading, file, section, prefix)
            sources.setdefault(section.origin, {}).update(found)
    reading.drop_named("file(s)", empty, "have no units")
    for origin, units in sources.items():
        _add_sources(reading, origin, units)
