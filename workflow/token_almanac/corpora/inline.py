"""The text of an XLIFF or TMX segment, as the program has it: with its placeholders, and without
the file's own tags, indentation or tracked deletions."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from token_almanac.core.parsers.xml_tree import XML, Element, inherited, tag

_CODES = {"ph", "bpt", "ept", "it", "ut", "x", "bx", "ex", "sc", "ec"}
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*+")
_ICU_POINTER = re.compile(r"ICU(_\d+)?")
_MEMOQ_VALUE = re.compile(r'\sval="([^"]*)"')


class SegmentPart(NamedTuple):
    text: str
    exact: bool  # a line break in it is text, not layout


def _stand_in(element: Element, data: Mapping[str, str], end: str = "") -> str:
    """What an empty tag stands for. `end` is Start or End for a tag that stands for two."""
    names = ("equiv-text", f"disp{end}", f"equiv{end}")
    original = data.get(element.get(f"dataRef{end}", ""))
    return original or next(filter(None, map(element.get, names)), "")


def _code(element: Element, data: Mapping[str, str]) -> str:
    # Angular moves a plural to a unit of its own, and leaves a tag that repeats its source.
    if _ICU_POINTER.fullmatch(element.get("equiv") or element.get("id", "")):
        return ""
    held = "".join(piece.text for piece in pieces(element, data, exact=True))
    if held.startswith(("<mq:", "</mq:")):  # memoQ wraps the program's code in a tag of its own
        value = _MEMOQ_VALUE.search(held)
        return html.unescape(value[1]) if value else ""
    if held == "{}" and tag(element) in ("bpt", "ept"):  # memoQ's mark for bold or italic type
        return ""
    return held or _stand_in(element, data)


def complete_codes(unit: Element) -> None:
    """An XLIFF target's tag may have only an id. The source's tag says what it stands for."""
    known: dict[tuple[str, str | None], Element] = {}
    for code in unit.iterfind(".//{*}source//*[@id]"):
        if tag(code) in _CODES or tag(code) == "pc":
            known.setdefault((tag(code), code.get("id")), code)
    for code in unit.iterfind(".//{*}target//*[@id]") if known else ():
        if (same := known.get((tag(code), code.get("id")))) is not None:
            code.attrib.update(dict(same.items()) | dict(code.items()))
            if tag(code) != "pc" and not (code.text or len(code) or len(same)):
                code.text = same.text


def _character(element: Element) -> str:
    digits = element.get("hex", "")
    point = int(digits, 16) if re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) else 0xD800
    return "\ufffd" if 0xD800 <= point <= 0xDFFF or point > 0x10FFFF else chr(point)


def is_preserved(element: Element) -> bool:
    return inherited(element, f"{XML}space") == "preserve"


def pieces(element: Element, data: Mapping[str, str], exact: bool) -> Iterator[SegmentPart]:
    """`data` has the codes that XLIFF 2 keeps apart from the text, by id."""
    if element.text:
        yield SegmentPart(element.text, exact)
    for child in element:
        name = tag(child)
        if name in _CODES:
            yield SegmentPart(_code(child, data), True)
        elif name == "cp":
            yield SegmentPart(_character(child), True)
        elif name == "pc":
            yield SegmentPart(_stand_in(child, data, "Start"), True)
            yield from pieces(child, data, exact)
            yield SegmentPart(_stand_in(child, data, "End"), True)
        elif child.get("mtype") != "x-sdl-deleted" and child.get("{MQXliff}tctype") != "del":
            yield from pieces(child, data, exact or child.get(f"{XML}space") == "preserve")
        if child.tail:
            yield SegmentPart(child.tail, exact)


def joined(parts: Iterable[SegmentPart]) -> str:
    """A line break of the layout, with the indentation around it, is a space, or at an end none."""
    runs = [
        SegmentPart("".join(piece.text for piece in run), exact)
        for exact, run in itertools.groupby(parts, lambda piece: piece.exact)
    ]
    texts = []
    for index, (text, exact) in enumerate(runs):
        if not exact and "\n" in text:
            text = _LINE_BREAK.sub("\n", text)
            text = text.removeprefix("\n") if index == 0 else text
            text = text.removesuffix("\n") if index == len(runs) - 1 else text
            text = text.replace("\n", " ")
        texts.append(text)
    return "".join(texts)
