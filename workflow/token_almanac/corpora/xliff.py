"""Read a corpus from XLIFF 1.2 or 2 files. A unit is a source text with its id.

`xliff_units` parses a single unit. This module finds the units' languages, merges those that are
forms of one plural, and adds the targets and then the sources.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import xml_tree
from token_almanac.core.parsers.xml_tree import XML, Element, inherited
from token_almanac.corpora import plurals
from token_almanac.corpora.builder import (
    PARTLY_TRANSLATED,
    SECOND_TRANSLATION,
    CorpusBuilder,
    File,
    look_like_keys,
)
from token_almanac.corpora.xliff_units import TranslationUnit, is_extra_form, parse_unit
from token_almanac.languages import matching

_UNIT_TAGS = ("trans-unit", "unit", "bin-unit")
_NOT_TEXT = "these units are marked as not to be translated, or are not text"
# A running number or a GUID differs from one language's file to the next, so it can't align them.
_UNSTABLE_ID = re.compile(r"\d+|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_XCODE_PLURAL_REFERENCE = re.compile(r"%(\d+\$)?#@[^@\s]+@")  # the plural is a unit of its own
_XCODE_VARIATION = "|==|"  # as in the key "tap|==|device.mac"
_XCODE_DEVICE = re.compile(r"(?<=\|==\|device\.)\w+")


@dataclass
class _Section:
    """The units of one <file> element that have the same target language."""

    element: Element
    source_language: str
    target_language: str  # empty if there is none, as in a file of sources
    name: str
    gettext_header: str = ""  # it has the plural rule, in a file converted from gettext
    # Each message is one unit, or for a gettext plural one unit for each form.
    messages: list[list[TranslationUnit]] = field(default_factory=list)
    last_parent: Element | None = None  # of the last message's unit

    @property
    def language(self) -> str:
        """Return the language under which to record what is left out."""
        return self.target_language or self.source_language


def add_files(builder: CorpusBuilder, files: Sequence[File]) -> None:
    sources: dict[str, dict[str, str]] = {}  # by language, then unit
    empty_files = []
    for file in files:
        sections = _read_sections(builder, file)
        if not sections:
            empty_files.append(file.name)
        has_several_files = len({section.element for section in sections}) > 1
        for section in sections:
            prefix = f"{file.prefix}{section.name}:" if has_several_files else file.prefix
            section_sources = _add_targets(builder, file, section, prefix)
            sources.setdefault(section.source_language, {}).update(section_sources)
    builder.drop_named("file(s)", empty_files, "have no units")
    for language, units in sources.items():
        _add_sources(builder, language, units)


def _read_sections(builder: CorpusBuilder, file: File) -> list[_Section]:
    sections: dict[tuple[Element, str], _Section] = {}
    section = None
    for unit in xml_tree.iter_elements(builder.read_bytes(file), file.name, "xliff", _UNIT_TAGS):
        element = next(unit.iterancestors("{*}file"), None)
        if element is None:
            raise UserError(f"{file.name}, line {unit.sourceline}: a unit is in no <file>.")
        previous = section if section and section.element is element else None
        source_language = (
            previous.source_language if previous else _source_language(builder, file, element, unit)
        )
        language = file.language or _target_language(element, unit, source_language)
        if not language and previous:  # such as a unit that has no <target> yet
            language = previous.target_language
        if (element, language) not in sections:
            name = element.get("original") or element.get("id", "")
            sections[element, language] = _Section(element, source_language, language, name)
        section = sections[element, language]
        _add_to_section(builder, section, unit)
    return list(sections.values())


def _xml_lang(unit: Element, child: str) -> str:
    """Return the xml:lang of a unit's <source> or <target>, in either version of XLIFF."""
    element = unit.find(f"{{*}}{child}")
    if element is None:
        element = unit.find(f"{{*}}segment/{{*}}{child}")
    return "" if element is None else element.get(f"{XML}lang", "")


def _source_language(builder: CorpusBuilder, file: File, element: Element, unit: Element) -> str:
    language = (
        element.get("source-language") or inherited(element, "srcLang") or _xml_lang(unit, "source")
    )
    if not language:
        raise UserError(f"{file.name} names no source language. Add source-language.")
    reference = builder.entry.reference
    return reference if matching.find(reference, [language]) else language  # en-US is `en`


def _target_language(element: Element, unit: Element, source_language: str) -> str:
    """Return the language that the <file> declares, unless the unit's <target> names another."""
    declared = element.get("target-language") or inherited(element, "trgLang") or ""
    own = _xml_lang(unit, "target")
    if not declared or not own or own == declared:
        return declared or own
    # A tool that copies the source into the target can leave the source's xml:lang on it.
    for known in (declared, source_language):
        if matching.find(own, [known]) or matching.find(known, [own]):
            return declared
    return own


def _add_to_section(builder: CorpusBuilder, section: _Section, element: Element) -> None:
    unit = parse_unit(element)
    parent = next(element.iterancestors())
    plurals.record_extra_forms(builder, section.language, sum(map(is_extra_form, element)))
    if (targets := len(element.findall("{*}target"))) > 1:
        builder.drop(SECOND_TRANSLATION, section.language, targets - 1)
    if xml_tree.tag(element) == "bin-unit":
        builder.drop(_NOT_TEXT, section.language)
    elif element.get("restype") == "x-gettext-domain-header":
        builder.drop("these are gettext headers", section.language)
        section.gettext_header = unit.target or unit.source
    elif parent is section.last_parent and parent.get("restype") == "x-gettext-plurals":
        section.messages[-1].append(unit)
    else:
        section.messages.append([unit])
        section.last_parent = parent


def _add_targets(
    builder: CorpusBuilder, file: File, section: _Section, prefix: str
) -> dict[str, str]:
    """Add a section's translations, and return its source texts by unit id."""
    language = section.target_language
    sources = {}
    occurrences: Counter[str] = Counter()
    units = list(_merge_gettext_plurals(builder, section, file.name))
    for unit in _merge_variations(builder, section.language, units):
        key = prefix + (unit.source if _UNSTABLE_ID.fullmatch(unit.key) else unit.key)
        occurrences[key] += 1
        if occurrences[key] > 1:
            key = f"{key} ({occurrences[key]})"
        unit_id = builder.unit_for_source(key, unit.source)
        sources[unit_id] = unit.source
        if not language:
            if unit.target.strip():
                raise UserError(
                    f"{file.name} names no target language. Put {{language}} in the path."
                )
        elif unit.problem:
            builder.leave_out(language, unit_id, unit.problem)
        else:
            text = plurals.simplify(builder, language, unit.target)
            builder.add(language, unit_id, text, file.name)
    return sources


def _add_sources(builder: CorpusBuilder, language: str, sources: dict[str, str]) -> None:
    """Add the source texts, except where a file has targets in the source language.

    Some projects use keys as sources, and translate them into the source language too.
    """
    translation = builder.translation(language)
    if not look_like_keys(sources.values()):
        for unit_id, source in sources.items():
            if unit_id not in translation.units:
                text = plurals.simplify(builder, language, source)
                builder.add(language, unit_id, text, builder.label)
    elif not translation.units and language == builder.entry.reference:
        raise UserError(
            f"{builder.label}: its sources look like keys, and no file translates them into "
            f"'{language}'. Add that file, or choose another `reference:`."
        )


def _merge_gettext_plurals(
    builder: CorpusBuilder, section: _Section, where: str
) -> Iterator[TranslationUnit]:
    """Yield the translatable units, with each gettext plural's group as one unit."""
    for units in section.messages:
        # In a language with one form, a second unit only carries the plural's source text.
        forms = [unit for unit in units if unit.translatable]
        if not forms:
            builder.drop(_NOT_TEXT, section.language)
        elif len(units) == 1:
            yield units[0]
        else:
            plurals.record_extra_forms(builder, section.language, len(units) - 1)
            rule = plurals.parse_gettext_rule(section.gettext_header, where)
            texts = {index: form.translation for index, form in enumerate(forms)}
            general = replace(units[-1], key=re.sub(r"\[\d+\]$", "", units[-1].key))
            yield _merged(general, forms, plurals.choose_by_index(texts, rule))


def _merge_variations(
    builder: CorpusBuilder, language: str, units: list[TranslationUnit]
) -> Iterator[TranslationUnit]:
    """Keep one unit where Xcode or another tool writes one for each plural form or device."""
    keys = {unit.key for unit in units}
    form_keys = plurals.find_form_keys(keys)
    forms_by_plural: dict[str, dict[str, TranslationUnit]] = {}
    for unit in units:
        if form_key := form_keys.get(unit.key):
            forms_by_plural.setdefault(form_key.general_key, {})[form_key.form] = unit
    with_any_device = {
        key.partition(_XCODE_VARIATION)[0]
        for key in keys
        if f"{_XCODE_VARIATION}device.other" in key
    }

    for unit in units:
        general_key, form = form_keys.get(unit.key, (unit.key, "other"))
        device = _XCODE_DEVICE.search(unit.key)
        is_for_one_device = (
            device is not None
            and device[0] != "other"
            and unit.key.partition(_XCODE_VARIATION)[0] in with_any_device
        )
        forms = forms_by_plural.get(general_key, {})
        if form != "other" or is_for_one_device or _XCODE_PLURAL_REFERENCE.fullmatch(unit.source):
            plurals.record_extra_forms(builder, language, 1)
        elif len(forms) > 1:
            texts = {name: each.translation for name, each in forms.items()}
            yield _merged(unit, list(forms.values()), plurals.choose_by_name(texts, language))
        else:
            yield unit


def _merged(
    general: TranslationUnit, forms: Sequence[TranslationUnit], target: str
) -> TranslationUnit:
    """Make one unit of a plural. `target` is the form that counts, or "" if it is incomplete."""
    if target:
        problem = ""
    elif all(form.problem for form in forms):
        problem = forms[0].problem
    else:
        problem = PARTLY_TRANSLATED
    return replace(general, target=target, problem=problem, translatable=True)
