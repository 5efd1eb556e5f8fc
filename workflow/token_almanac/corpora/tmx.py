"""Read a corpus from TMX translation memories.

A unit is identified by the reference's text, because TMX ids are optional and differ between
memories. So "Open" in an English-German <tu> and in an English-French <tu> is one unit. If a
language has several translations of "Open", they are the units "Open", "Open (2)" and so on.
"""

import re
from collections import Counter
from collections.abc import Sequence

from token_almanac.core.errors import UserError
from token_almanac.core.parsers import xml_tree
from token_almanac.core.parsers.xml_tree import XML, Element
from token_almanac.corpora import inline, plurals
from token_almanac.corpora.builder import SECOND_TRANSLATION, CorpusBuilder, File
from token_almanac.languages import matching

_ON_INDENTED_LINES = re.compile(r"\n[ \t].*\n[ \t]*", re.DOTALL)


class _UnitIds:
    """Numbers each language's translations of a source text, across all the files."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str], dict[tuple[str, int], int]] = {}
        self._seen_in_file: Counter[tuple[str, str, str]] = Counter()

    def start_file(self) -> None:
        self._seen_in_file.clear()

    def assign(self, source: str, language: str, text: str) -> str:
        """Return a translation's unit.

        A pair that is repeated within a file occurred twice in its documents, and is two units.
        The same pair in another file is an overlap between the memories, and is the same unit.
        """
        language = matching.spelling(language)
        self._seen_in_file[source, language, text] += 1
        occurrence = self._seen_in_file[source, language, text]
        numbers = self._numbers.setdefault((source, language), {})
        number = numbers.setdefault((text, occurrence), len(numbers) + 1)
        return source if number == 1 else f"{source} ({number})"


def add_files(builder: CorpusBuilder, files: Sequence[File]) -> None:
    unit_ids = _UnitIds()
    for file in files:
        unit_ids.start_file()
        elements = xml_tree.iter_elements(builder.read_bytes(file), file.name, "tmx", ["tu"])
        for number, element in enumerate(elements, 1):
            where = f"{file.name}, unit {number}"
            if texts := _texts_by_language(builder, element, where):
                _add_unit(builder, unit_ids, texts, where)
            else:
                builder.drop("these units have no text in any language")


def _add_unit(
    builder: CorpusBuilder, unit_ids: _UnitIds, texts: dict[str, str], where: str
) -> None:
    reference = next(iter(matching.find(builder.entry.reference, texts)), None)
    if reference is None:  # alignment will drop these, and count them as lacking a reference
        for language, text in texts.items():
            builder.add(language, where, text, where)
        return
    source = texts[reference]
    builder.add_source(reference, source, source, where)
    for language, text in texts.items():
        if language == reference:
            continue
        unit = unit_ids.assign(source, language, text) if text.strip() else source
        if unit != source:
            builder.add_source(reference, unit, source, where)
        builder.add(language, unit, text, where)


def _texts_by_language(builder: CorpusBuilder, unit: Element, where: str) -> dict[str, str]:
    texts = {}
    for variant in unit.iterchildren("{*}tuv"):
        language = variant.get(f"{XML}lang") or variant.get("lang")
        if not language:
            raise UserError(f"{where}: a <tuv> has no xml:lang. Add it.")
        if language in texts:
            builder.drop(SECOND_TRANSLATION, language)
        else:
            text = _segment_text(variant.find("{*}seg"))
            texts[language] = plurals.simplify(builder, language, text)
    return texts


def _segment_text(segment: Element | None) -> str:
    """Keep all white space, as TMX says, unless a pretty-printer has indented the segment."""
    if segment is None:
        return ""
    text = inline.join(inline.parts(segment, {}, verbatim=True))
    if _ON_INDENTED_LINES.fullmatch(text) and not inline.preserves_space(segment):
        return inline.join(inline.parts(segment, {}, verbatim=False))
    return text
