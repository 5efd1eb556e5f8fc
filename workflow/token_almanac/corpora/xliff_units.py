"""Parse one translation unit of XLIFF 1.2 or 2: its source, its target, and whether it is usable.

A target is not usable if it is untranslated, partly translated, fuzzy or rejected. The two versions
of XLIFF mark those states differently, and Trados and memoQ add marks of their own.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from token_almanac.core.parsers.xml_tree import Element, inherited, tag
from token_almanac.corpora import inline
from token_almanac.corpora.builder import FUZZY, PARTLY_TRANSLATED, UNTRANSLATED

_REJECTED = "a reviewer rejected these translations"
_UNTRANSLATED_STATES = {"new", "needs-translation", "needs-l10n", "initial"}
_FINISHED_STATES = {"translated", "signed-off", "final"}
# The standard's rejected-grammar and its like, and custom states: x-rejected, tool:rejected.
_REJECTED_STATE = re.compile(r"(?:x-|[\w.-]+:)?rejected", re.IGNORECASE)
_PLURAL_CASE = "{urn:oasis:names:tc:xliff:pgs:1.0}case"  # XLIFF 2.2 has a segment for each form


@dataclass(frozen=True)
class TranslationUnit:
    key: str
    source: str
    target: str
    problem: str = ""  # why the target is not usable, as a reason for exclusions.csv
    translatable: bool = True  # False under translate="no"

    @property
    def translation(self) -> str:
        """Return the target if it is usable, and otherwise an empty string."""
        return "" if self.problem else self.target


def parse_unit(element: Element) -> TranslationUnit:
    """Parse a <trans-unit> of XLIFF 1.2, or a <unit> of XLIFF 2."""
    inline.copy_codes_to_target(element)
    parse = _parse_version_2 if tag(element) == "unit" else _parse_version_1
    source, target, problem = parse(element)
    return TranslationUnit(
        key=element.get("resname") or element.get("id", ""),
        source=source,
        target=target,
        problem=problem if target.strip() else UNTRANSLATED,
        translatable=inherited(element, "translate") != "no",
    )


def is_extra_form(segment: Element) -> bool:
    """Tell whether a segment is a form of a plural or a choice, other than the general one."""
    return any(case != "other" for case in segment.get(_PLURAL_CASE, "").split())


def _text(elements: Iterable[Element | None], original_data: Mapping[str, str]) -> str:
    return inline.join(
        part
        for element in elements
        if element is not None
        for part in inline.parts(element, original_data, inline.preserves_space(element))
    )


def _is_rejected(element: Element) -> bool:
    states = (element.get(name, "") for name in ("state", "state-qualifier", "subState"))
    return any(map(_REJECTED_STATE.match, states))


def _parse_version_1(unit: Element) -> tuple[str, str, str]:
    """Return the source, the target and the first problem."""
    source = _text([unit.find("{*}source")], {}) or _text([unit.find("{*}seg-source")], {})
    target = unit.find("{*}target")
    problem = "" if target is None else next(_version_1_problems(unit, target), "")
    return source, _text([target], {}), problem


def _version_1_problems(unit: Element, target: Element) -> Iterator[str]:
    state, approved = target.get("state"), unit.get("approved")
    if _is_rejected(target):
        yield _REJECTED
    if state in _UNTRANSLATED_STATES:
        yield UNTRANSLATED
    if approved != "yes":
        is_fuzzy_match = target.get("state-qualifier") == "fuzzy-match"
        if is_fuzzy_match and (approved == "no" or state not in _FINISHED_STATES):
            yield FUZZY
        if approved == "no" and state == "needs-review-translation":  # gettext's fuzzy flag
            yield FUZZY
    if _has_empty_segment(unit):
        yield PARTLY_TRANSLATED
    yield from _trados_problems(unit)
    yield from _memoq_problems(unit)


def _has_empty_segment(unit: Element) -> bool:
    """Tell whether a segmented target lacks the text of a segment that the source has."""

    def segments(parent: str) -> dict[str | None, str]:
        marks = unit.iterfind(f"{{*}}{parent}//{{*}}mrk[@mtype='seg']")
        return {mark.get("mid"): _text([mark], {}).strip() for mark in marks}

    sources, targets = segments("seg-source"), segments("target")
    if not targets:
        return False
    needed = [mid for mid, text in sources.items() if text] if sources else filter(None, targets)
    return not all(targets.get(mid) for mid in needed)


def _is_inexact_match(percent: str | None) -> bool:
    return percent is not None and percent.isdecimal() and int(percent[:4]) < 100


def _trados_problems(unit: Element) -> Iterator[str]:
    for segment in unit.iterfind("{*}seg-defs/{*}seg"):
        state, origin = segment.get("conf", "Draft"), segment.get("origin")
        if state.startswith("Rejected"):
            yield _REJECTED
        elif state == "Draft" and origin == "source":
            yield UNTRANSLATED
        elif state == "Draft" and origin == "tm" and _is_inexact_match(segment.get("percent")):
            yield FUZZY


def _memoq_problems(unit: Element) -> Iterator[str]:
    status = unit.get("{MQXliff}status")
    if status == "Rejected":
        yield _REJECTED
    elif status == "NotStarted":
        yield UNTRANSLATED
    elif status == "AssembledFromFragments" or (
        status == "PreTranslated" and _is_inexact_match(unit.get("{MQXliff}percent"))
    ):
        yield FUZZY


def _parse_version_2(unit: Element) -> tuple[str, str, str]:
    """Join a unit's segments. Return the source, the target and any problem."""
    original_data = {
        data.get("id", ""): inline.join(inline.parts(data, {}, verbatim=True))
        for data in unit.iterfind("{*}originalData/{*}data")
    }
    sources, ordered_targets, problem = [], [], ""
    for position, segment in enumerate(unit.iterchildren("{*}segment", "{*}ignorable"), 1):
        if is_extra_form(segment):
            continue
        source, target = segment.find("{*}source"), segment.find("{*}target")
        if tag(segment) == "ignorable" or not _text([source], original_data).strip():
            target = source if target is None else target  # such as the space between sentences
        elif target is None or not _text([target], original_data).strip():
            problem = PARTLY_TRANSLATED
        elif _is_rejected(segment) or _is_rejected(target):
            problem = problem or _REJECTED
        elif {segment.get("state"), target.get("state")} & _UNTRANSLATED_STATES:
            problem = problem or UNTRANSLATED
        order = "" if target is None else target.get("order", "")
        sources.append(source)
        ordered_targets.append((int(order[:9]) if order.isdecimal() else position, target))
    targets = [target for _, target in sorted(ordered_targets, key=lambda pair: pair[0])]
    return _text(sources, original_data), _text(targets, original_data), problem
