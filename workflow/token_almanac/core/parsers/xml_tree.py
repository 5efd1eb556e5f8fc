"""An XML file's units, one at a time, with no entity resolved and nothing fetched."""

import io
from collections.abc import Collection, Iterator

from lxml import etree

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import MAX_DEPTH

Element = etree._Element
XML = "{http://www.w3.org/XML/1998/namespace}"
MAX_ELEMENTS = 500_000  # in one unit, or between two


def tag(element: Element) -> str:
    """Its name, without the namespace."""
    return str(element.tag).rpartition("}")[2]


def inherited(element: Element, attribute: str) -> str | None:
    """The attribute's value on the element, or else on its nearest ancestor that has it."""
    current: Element | None = element
    while current is not None:
        if (value := current.get(attribute)) is not None:
            return value
        current = current.getparent()
    return None


def _check_root(element: Element, name: str, root: str) -> None:
    declared = element.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise UserError(
            f"{name} declares an entity, and none is ever resolved. Write its text in place."
        )
    if tag(element) != root:
        raise UserError(
            f"{name} holds <{tag(element)}>, not <{root}>. Correct its name or `format:`."
        )


def units(data: bytes, name: str, root: str, tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of these names, still under its ancestors, and emptied once the next
    is asked for. XML names its own encoding."""
    events = etree.iterparse(  # type: ignore[call-overload]  # the stubs lack "internal"
        io.BytesIO(data),
        ("start", "end"),
        remove_comments=True,
        remove_pis=True,
        resolve_entities="internal",
        huge_tree=True,  # Trados keeps the whole original document in one element
    )
    too_deep = UserError(f"{name}: nesting passes the limit of {MAX_DEPTH} levels.")
    depth = held = 0
    try:
        for event, element in events:
            if event == "start":
                if not depth:
                    _check_root(element, name, root)
                depth, held = depth + 1, held + 1
                if depth > MAX_DEPTH:
                    raise too_deep
                if held > MAX_ELEMENTS:
                    raise UserError(
                        f"{name}, line {element.sourceline}: passes the limit of "
                        f"{MAX_ELEMENTS:,} elements in a unit or between two. Is it {root.upper()}?"
                    )
                continue
            depth -= 1
            if tag(element) in tags:
                yield element
                element.clear()
                while (earlier := element.getprevious()) is not None:
                    element.getparent().remove(earlier)
                held = 0
    except etree.XMLSyntaxError as error:  # the parser reads ahead of the checks above
        if "depth in document" in error.msg:
            raise too_deep from None
        if error.msg.startswith("Entity '"):
            raise UserError(
                f"{name}, line {error.lineno}: an undefined entity, or one from another file. "
                "Write its text in place."
            ) from None
        raise UserError(
            f"{name} is not valid XML: {error.msg}. Mend it, or the encoding that its first line "
            "names."
        ) from None
