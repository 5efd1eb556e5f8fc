"""One unit of XLIFF 1.2 or 2: its source, its target, and whether that is a whole translation."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from token_almanac.core.parsers.xml_tree import Element, inherited, tag
from token_almanac.corpora import inline
from token_almanac.corpora.builder import FUZZY, PARTLY, UNTRANSLATED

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
