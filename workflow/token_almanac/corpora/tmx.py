"""TMX memories. The unit is the reference's text, since ids are optional and a memory's own."""

import re
from collections import Counter
from collections.abc import Sequence

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import xml_tree
from token_almanac.core.parsers.xml_tree import XML, Element
from token_almanac.corpora import inline, plurals
from token_almanac.corpora.builder import CorpusBuilder, File, numbered
from token_almanac.languages import matching

_INDENTED = re.compile(r"\n[ \t].*\n[ \t]*", re.S)


def _text(segment: Element | None) -> str:
    """TMX keeps all white space, but a segment set on lines of its own was laid out by a tool."""
    if segment is None:
        return ""
    text = inline.joined(inline.pieces(segment, {}, exact=True))
    if _INDENTED.fullmatch(text) and not inline.is_preserved(segment):
        return inline.joined(inline.pieces(segment, {}, exact=False))
    return text


def _texts(reading: CorpusBuilder, unit: Element, where: str) -> dict[str, str]:
    texts = {}
    for variant in unit.iterchildren("{*}tuv"):
        if not (language := variant.get(f"{XML}lang") or variant.get("lang")):
            raise UserError(f"{where}: a <tuv> has no xml:lang. Add it.")
        if language in texts:
            reading.drop("these are second translations of a unit", language)
        else:
            texts[language] = plurals.reduced(reading, language, _text(variant.find("{*}seg")))
    return texts


def read(reading: CorpusBuilder, files: Sequence[File]) -> None:
    for file in files:
        seen: Counter[str] = Counter()
        elements = xml_tree.units(reading.bytes_of(file), file.name, "tmx", ["tu"])
        for number, element in enumerate(elements, 1):
            where = f"{file.name}, unit {number}"
            if not len(element) or not (texts := _texts(reading, element, where)):
                reading.drop("these units have no text in any language")
                continue
            own = matching.find(reading.entry.reference, texts)[:1]
            unit = numbered(texts[own[0]], seen) if own else where
            for language, text in texts.items():
                add = reading.add_source if language in own else reading.add
                add(language, unit, text, where)
