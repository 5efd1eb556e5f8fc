"""Extract the text of an XLIFF or TMX segment, as the translated program would have it.

An *inline code* is a tag that stands for a placeholder or for markup, and counts as what it stands
for: `Hi <x equiv-text="{name}"/>` gives `Hi {name}`. Other tags, the file's indentation and tracked
deletions are left out.
"""

import html
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from token_almanac.core.parsers.xml_tree import XML, Element, inherited, tag

_INLINE_CODES = {"ph", "bpt", "ept", "it", "ut", "x", "bx", "ex", "sc", "ec"}
_INDENTED_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*+")
_ANGULAR_ICU_REFERENCE = re.compile(r"ICU(_\d+)?")
_MEMOQ_VALUE = re.compile(r'\sval="([^"]*)"')


class SegmentPart(NamedTuple):
    text: str
    verbatim: bool  # whether a line break in it is text, and not the file's layout


def preserves_space(element: Element) -> bool:
    return inherited(element, f"{XML}space") == "preserve"


def parts(
    element: Element, original_data: Mapping[str, str], verbatim: bool
) -> Iterator[SegmentPart]:
    """Yield an element's text in order. `original_data` is XLIFF 2's table of codes, by id."""
    if element.text:
        yield SegmentPart(element.text, verbatim)
    for child in element:
        name = tag(child)
        if name in _INLINE_CODES:
            yield SegmentPart(_code_text(child, original_data), verbatim=True)
        elif name == "cp":
            yield SegmentPart(_code_point(child), verbatim=True)
        elif name == "pc":  # a pair of codes around some text
            yield SegmentPart(_equivalent_text(child, original_data, "Start"), verbatim=True)
            yield from parts(child, original_data, verbatim)
            yield SegmentPart(_equivalent_text(child, original_data, "End"), verbatim=True)
        elif not _is_tracked_deletion(child):
            preserved = child.get(f"{XML}space") == "preserve"
            yield from parts(child, original_data, verbatim or preserved)
        if child.tail:
            yield SegmentPart(child.tail, verbatim)


def join(segment_parts: Iterable[SegmentPart]) -> str:
    """Join parts. A layout line break and its indentation become a space, or nothing at an end."""
    runs = [
        SegmentPart("".join(part.text for part in run), verbatim)
        for verbatim, run in itertools.groupby(segment_parts, lambda part: part.verbatim)
    ]
    texts = []
    for index, (text, verbatim) in enumerate(runs):
        if not verbatim and "\n" in text:
            text = _INDENTED_LINE_BREAK.sub("\n", text)
            if index == 0:
                text = text.removeprefix("\n")
            if index == len(runs) - 1:
                text = text.removesuffix("\n")
            text = text.replace("\n", " ")
        texts.append(text)
    return "".join(texts)


def copy_codes_to_target(unit: Element) -> None:
    """Fill in the codes of an XLIFF target, which may have only an id, from those of the source."""
    source_codes: dict[tuple[str, str | None], Element] = {}
    for code in unit.iterfind(".//{*}source//*[@id]"):
        if tag(code) in _INLINE_CODES or tag(code) == "pc":
            source_codes.setdefault((tag(code), code.get("id")), code)
    if not source_codes:
        return
    for code in unit.iterfind(".//{*}target//*[@id]"):
        original = source_codes.get((tag(code), code.get("id")))
        if original is None:
            continue
        code.attrib.update(dict(original.items()) | dict(code.items()))
        is_empty = not code.text and len(code) == 0
        if tag(code) != "pc" and is_empty and len(original) == 0:
            code.text = original.text


def _is_tracked_deletion(element: Element) -> bool:
    """Recognise the marks of Trados and of memoQ."""
    return element.get("mtype") == "x-sdl-deleted" or element.get("{MQXliff}tctype") == "del"


def _code_text(code: Element, original_data: Mapping[str, str]) -> str:
    # Angular moves a plural to a unit of its own, and leaves a tag that repeats its source.
    if _ANGULAR_ICU_REFERENCE.fullmatch(code.get("equiv") or code.get("id", "")):
        return ""
    content = "".join(part.text for part in parts(code, original_data, verbatim=True))
    if content.startswith(("<mq:", "</mq:")):  # memoQ wraps the program's code in its own tag
        value = _MEMOQ_VALUE.search(content)
        return html.unescape(value[1]) if value else ""
    if content == "{}" and tag(code) in ("bpt", "ept"):  # memoQ's mark for bold or italic type
        return ""
    return content or _equivalent_text(code, original_data)


def _equivalent_text(code: Element, original_data: Mapping[str, str], side: str = "") -> str:
    """Return what a code's attributes say it stands for. `side` is Start or End for a pair."""
    if original := original_data.get(code.get(f"dataRef{side}", "")):
        return original
    return code.get("equiv-text") or code.get(f"disp{side}") or code.get(f"equiv{side}") or ""


def _code_point(element: Element) -> str:
    """Return the character of a `<cp hex="0007"/>`, or U+FFFD if it is invalid."""
    digits = element.get("hex", "")
    if re.fullmatch(r"[0-9a-fA-F]{1,6}", digits):
        number = int(digits, 16)
        if number <= 0x10FFFF and not 0xD800 <= number <= 0xDFFF:
            return chr(number)
    return "\ufffd"
