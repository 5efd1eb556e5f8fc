"""Read the WMT22 general test sets, in one direction between English and other languages.

Each language pair has a source file, which is the text as it was first written, and one or more
reference translations. A unit is a line.

    sources/generaltest2022.ja-en.src.ja        written in Japanese
    references/generaltest2022.ja-en.ref.A.en   its English translation
"""

import re
from typing import NamedTuple

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.corpora.lines import Length, check_lengths
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.download.selection import Files

_FILE_NAME = re.compile(r"generaltest2022\.([a-z]+)-([a-z]+)\.(?:src\.(\1)|ref\.\w+\.(\2))$")


class _Pair(NamedTuple):
    """The lines of one language pair, by line number."""

    english: dict[int, str]
    other: dict[int, str]


def read_from_english(files: Files) -> Corpus:
    """Read the pairs whose text was written in English.

    They all translate the same English lines, but each has its documents in another order. So a
    unit is numbered by its place among the sorted English lines, and not by its place in the file.
    """
    corpus = Corpus()
    for language, pair in _read_pairs(files, english_first=True).items():
        order = sorted(pair.english, key=pair.english.__getitem__)
        units = {number: str(place) for place, number in enumerate(order, 1)}
        english = Translation({unit: pair.english[number] for number, unit in units.items()})
        if corpus.texts.setdefault("en", english) != english:
            raise UserError(f"WMT22's en-{language} has its own English. Leave that pair out.")
        corpus.texts[language] = Translation(
            {unit: pair.other[number] for number, unit in units.items() if number in pair.other}
        )
    return corpus


def read_into_english(files: Files) -> Corpus:
    """Read the pairs whose text was written in the other language.

    Each pair has its own documents, and so its own English. The corpus's English is all of those,
    and a language is compared only with the translation of its own lines.
    """
    english = Translation()
    texts = {}
    for language, pair in _read_pairs(files, english_first=False).items():
        english.units |= {f"{language}:{n}": line for n, line in pair.english.items()}
        texts[language] = Translation({f"{language}:{n}": line for n, line in pair.other.items()})
    for language, text in texts.items():
        foreign = (unit for unit in english.units if not unit.startswith(f"{language}:"))
        text.left_out = dict.fromkeys(foreign, "these lines were written in another language")
    return Corpus({"en": english, **texts})


def _read_pairs(files: Files, english_first: bool) -> dict[str, _Pair]:
    """Read each pair, by its other language. Of two references, take the first by name."""
    example = "generaltest2022." + ("en-ja.src.en" if english_first else "ja-en.src.ja")
    names: dict[str, dict[str, str]] = {}  # by the pair's other language, and then the file's
    for name in sorted(files):
        match = _FILE_NAME.search(name)
        if not match or match[1 if english_first else 2] != "en":
            raise UserError(f"this reader takes files like {example}. Leave out {name}.")
        language = match[2 if english_first else 1]
        names.setdefault(language, {}).setdefault(match[3] or match[4], name)

    pairs = {}
    for language, sides in names.items():
        if len(sides) < 2:
            raise UserError(f"{min(sides.values())} needs both its source and its reference.")
        lines = {name: _read_lines(files, name) for name in (sides["en"], sides[language])}
        lengths = {name: Length(max(text, default=0), len(text)) for name, text in lines.items()}
        check_lengths("WMT22", lengths, "line", "use its own files")
        pairs[language] = _Pair(*lines.values())
    return pairs


def _read_lines(files: Files, name: str) -> dict[int, str]:
    lines = read_text(files[name], name=name).split("\n")
    return {number: line for number, line in enumerate(lines, 1) if line.strip()}
