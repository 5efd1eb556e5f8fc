"""XLIFF 1.2 and 2. The unit is the source text with its id.

One unit of XLIFF 1.2 or 2: its source, its target, and whether that is a whole translation.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import xml_tree
from token_almanac.core.parsers.xml_tree import Element, inherited, tag
from token_almanac.corpora import inline, plurals
from token_almanac.corpora.builder import FUZZY, PARTLY, UNTRANSLATED, CorpusBuilder, File, numbered
from token_almanac.corpora.messages import are_keys
from token_almanac.languages import matching

_REJECTED = "a reviewer rejected these translations"
_WAITING = {"new", "needs-translation", "needs-l10n", "initial"}
_CASE = "{urn:oasis:names:tc:xliff:pgs:1.0}case"  # XLIFF 2.2 has a segment for each plural form
_DONE = {"translated", "signed-off", "final"}


@dataclass(frozen=True)
class TranslationUnit:
    key: str
    source: str
    target: str
    fault: str = ""  # why the target is no translation of the source
    wanted: bool = True  # not marked translate="no"

    @property
    def translation(self) -> str:
        return "" if self.fault else self.target


def _text(elements: Iterable[Element | None], data: Mapping[str, str]) -> str:
    return inline.joined(
        piece
        for element in elements
        if element is not None
        for piece in inline.pieces(element, data, inline.is_preserved(element))
    )


def _is_inexact(percent: str | None) -> bool:
    return percent is not None and percent.isdecimal() and int(percent[:4]) < 100


def _tools_faults(unit: Element) -> Iterator[str]:
    """Trados and memoQ keep a segment's state in markup of their own."""
    for segment in unit.iterfind("{*}seg-defs/{*}seg"):
        state, origin = segment.get("conf", "Draft"), segment.get("origin")
        if state.startswith("Rejected"):
            yield _REJECTED
        elif state == "Draft" and origin == "source":
            yield UNTRANSLATED
        elif state == "Draft" and origin == "tm" and _is_inexact(segment.get("percent")):
            yield FUZZY
    status = unit.get("{MQXliff}status")
    if status == "Rejected":
        yield _REJECTED
    elif status == "NotStarted":
        yield UNTRANSLATED
    elif status == "AssembledFromFragments" or (
        status == "PreTranslated" and _is_inexact(unit.get("{MQXliff}percent"))
    ):
        yield FUZZY


def _faults_1(unit: Element, target: Element) -> Iterator[str]:
    state, approved = target.get("state"), unit.get("approved")
    if state in _WAITING:
        yield UNTRANSLATED
    if approved != "yes":
        matched = target.get("state-qualifier") == "fuzzy-match"
        if matched and (approved == "no" or state not in _DONE):
            yield FUZZY
        if approved == "no" and state == "needs-review-translation":  # gettext's fuzzy flag
            yield FUZZY
    sources, targets = (
        {mark.get("mid"): _text([mark], {}).strip() for mark in unit.iterfind(path)}
        for path in ("{*}seg-source//{*}mrk[@mtype='seg']", "{*}target//{*}mrk[@mtype='seg']")
    )
    if targets and not all(targets.get(mid) for mid in sources or targets if sources.get(mid, mid)):
        yield PARTLY
    yield from _tools_faults(unit)


def _read_1(unit: Element) -> tuple[str, str, str]:
    source = _text([unit.find("{*}source")], {}) or _text([unit.find("{*}seg-source")], {})
    target = unit.find("{*}target")
    fault = "" if target is None else next(_faults_1(unit, target), "")
    return source, _text([target], {}), fault


def _is_further_case(segment: Element) -> bool:
    return any(case != "other" for case in segment.get(_CASE, "").split())


def _read_2(unit: Element) -> tuple[str, str, str]:
    data = {
        code.get("id", ""): inline.joined(inline.pieces(code, {}, exact=True))
        for code in unit.iterfind("{*}originalData/{*}data")
    }
    sources, targets, fault = [], [], ""
    for position, part in enumerate(unit.iterchildren("{*}segment", "{*}ignorable"), 1):
        if _is_further_case(part):
            continue
        source, target = part.find("{*}source"), part.find("{*}target")
        if tag(part) == "ignorable" or not _text([source], data).strip():
            target = source if target is None else target
        elif not _text([target], data).strip():
            fault = PARTLY
        elif target is not None and {part.get("state"), target.get("state")} & _WAITING:
            fault = fault or UNTRANSLATED
        order = "" if target is None else target.get("order", "")
        sources.append(source)
        targets.append((int(order[:9]) if order.isdecimal() else position, target))
    targets.sort(key=lambda each: each[0])
    return _text(sources, data), _text((target for _, target in targets), data), fault


def further_cases(unit: Element) -> int:
    """How many of its segments are forms of a plural or a choice, other than the general one."""
    return sum(map(_is_further_case, unit))


def pair_of(unit: Element) -> TranslationUnit:
    inline.complete_codes(unit)
    source, target, fault = _read_2(unit) if tag(unit) == "unit" else _read_1(unit)
    return TranslationUnit(
        unit.get("resname") or unit.get("id", ""),
        source,
        target,
        fault if target.strip() else UNTRANSLATED,
        inherited(unit, "translate") != "no",
    )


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
            rule = plurals.from_header(section.plural_forms, where)
            texts = dict(enumerate(form.translation for form in forms))
            target = plurals.by_index(texts, rule)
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
            yield _folded(pair, list(forms.values()), plurals.by_name(texts, language))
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
