"""XML with an element for each value, and no indentation."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import Format, Unsupported, as_text

_NAME = re.compile(r"(?!(?:item|field)\Z|(?i:xml))[A-Za-z_][A-Za-z0-9_.-]*")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _fill(element: Element, value: Json, item: str = "item") -> Element:
    if value is None:
        element.set("nil", "true")
    elif isinstance(value, list | dict) and not value:
        element.set("empty", "list" if isinstance(value, list) else "object")
    elif isinstance(value, list):
        for inner in value:
            _fill(SubElement(element, item), inner)
    elif isinstance(value, dict):
        for key, inner in value.items():
            tag, attributes = (key, {}) if _is_name(key) else ("field", {"name": key})
            _fill(SubElement(element, tag, attributes), inner)
    else:
        element.text = as_text(value)
    return element


def _is_name(key: str) -> bool:
    return bool(_NAME.fullmatch(key))


def _write(value: Json) -> str:
    root = _fill(Element("records" if isinstance(value, list) else "record"), value, "record")
    text = ElementTree.tostring(root, encoding="unicode")
    if _FORBIDDEN.search(text):
        raise Unsupported("XML 1.0 can't hold control characters")
    return text.replace(" />", "/>").replace("\r", "&#13;")


def _value(element: Element, is_list: bool = False) -> Json:
    if element.get("nil"):
        return None
    if empty := element.get("empty"):
        return [] if empty == "list" else {}
    if not len(element):
        return element.text or ""
    if is_list or element[0].tag == "item":
        return [_value(child) for child in element]
    return {child.get("name", child.tag): _value(child) for child in element}


def _read(text: str) -> Json:
    root = ElementTree.fromstring(text)
    return _value(root, root.tag == "records")


XML = Format(_write, _read)
