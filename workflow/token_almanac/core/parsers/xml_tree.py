"""Stream the elements of an XML file safely: no entity is resolved, and nothing is fetched."""

import io
from collections.abc import Collection, Iterator

from lxml import etree

from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import MAX_DEPTH

Element = etree._Element
XML = "{http://www.w3.org/XML/1998/namespace}"  # the prefix of xml:lang and xml:space
MAX_ELEMENTS = 500_000  # in memory at once: within one translation unit, or between two


def tag(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def inherited(element: Element, attribute: str) -> str | None:
    """Return an attribute of the element, or else of its nearest ancestor that has it."""
    current: Element | None = element
    while current is not None:
        if (value := current.get(attribute)) is not None:
            return value
        current = current.getparent()
    return None


def _check_root(element: Element, name: str, root: str) -> None:
    dtd = element.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise UserError(
            f"{name} declares an entity, which is not supported. Replace it with its text."
        )
    if tag(element) != root:
        raise UserError(
            f"{name} holds <{tag(element)}>, not <{root}>. Correct its name or `format:`."
        )


def iter_elements(data: bytes, name: str, root: str, tags: Collection[str]) -> Iterator[Element]:
    """Yield each element whose name is in `tags`. The document's root must be named `root`.

    An element is still attached to its ancestors. To save memory, it is emptied when the next one
    is requested. lxml decodes the bytes, by the encoding that the file declares.
    """
    events = etree.iterparse(  # type: ignore[call-overload]  # the stubs lack "internal"
        io.BytesIO(data),
        ("start", "end"),
        remove_comments=True,
        remove_pis=True,
        resolve_entities="internal",
        huge_tree=True,  # Trados stores the whole original document in one element
    )
    too_deep = UserError(f"{name}: nesting passes the limit of {MAX_DEPTH} levels.")
    depth = in_memory = 0
    try:
        for event, element in events:
            if event == "start":
                if not depth:
                    _check_root(element, name, root)
                depth, in_memory = depth + 1, in_memory + 1
                if depth > MAX_DEPTH:
                    raise too_deep
                if in_memory > MAX_ELEMENTS:
                    raise UserError(
                        f"{name}, line {element.sourceline}: passes the limit of "
                        f"{MAX_ELEMENTS:,} elements in a unit or between two. Is it {root.upper()}?"
                    )
                continue
            depth -= 1
            if tag(element) in tags:
                yield element
                # Free this element and its earlier siblings.
                element.clear()
                while (earlier := element.getprevious()) is not None:
                    element.getparent().remove(earlier)
                in_memory = 0
    except etree.XMLSyntaxError as error:  # the parser reads ahead of the checks above
        if "depth in document" in error.msg:
            raise too_deep from None
        if error.msg.startswith("Entity '"):
            raise UserError(
                f"{name}, line {error.lineno}: an undefined entity, or one from another file. "
                "Replace it with its text."
            ) from None
        raise UserError(
            f"{name} is not valid XML: {error.msg}. Fix it, or the encoding that its first line "
            "declares."
        ) from None
