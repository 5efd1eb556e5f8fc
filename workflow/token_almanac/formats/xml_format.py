"""XML with an element for each value, and no indentation."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format, Unsupported, as_text

# The keys that can be used as tags. "item" and "field" are our own, and XML reserves "xml...".
_VALID_TAG = re.compile(r"(?!(?:item|field)\Z|(?i:xml))[A-Za-z_][A-Za-z0-9_.-]*")
_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _fill(element: Element, value: Json, item_tag: str = "item") -> Element:
    """Write a value into an element, and return the element."""
    if value is None:
        element.set("nil", "true")
    elif isinstance(value, list | dict) and not value:
        element.set("empty", "list" if isinstance(value, list) else "object")
    elif isinstance(value, list):
        for inner in value:
            _fill(SubElement(element, item_tag), inner)
    elif isinstance(value, dict):
        for key, inner in value.items():
            tag, attributes = (key, {}) if _VALID_TAG.fullmatch(key) else ("field", {"name": key})
            _fill(SubElement(element, tag, attributes), inner)
    else:
        element.text = as_text(value)
    return element


def _write(value: Json) -> str:
    root = _fill(Element("records" if isinstance(value, list) else "record"), value, "record")
    text = ElementTree.tostring(root, encoding="unicode")
    if _FORBIDDEN_CHARACTER.search(text):
        raise Unsupported("XML 1.0 can't hold control characters")
    # A parser would turn a bare carriage return into a newline.
    return text.replace(" />", "/>").replace("\r", "&#13;")


def _parse_element(element: Element, is_list: bool = False) -> Json:
    if element.get("nil"):
        return None
    if empty := element.get("empty"):
        return [] if empty == "list" else {}
    if not len(element):
        return element.text or ""
    if is_list or element[0].tag == "item":
        return [_parse_element(child) for child in element]
    return {child.get("name", child.tag): _parse_element(child) for child in element}


def _read(text: str) -> Json:
    root = ElementTree.fromstring(text)
    return _parse_element(root, root.tag == "records")


XML = Format(_write, _read)
