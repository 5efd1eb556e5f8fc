"""The characters that the page's engine and ours normalise differently.

kitoken follows Unicode 16, as the pinned unicodedata2 does. Python and tokenizers may follow an
older or a newer version. The page leaves a text with such a character to the command line.
"""

from collections.abc import Iterator

import unicodedata2

from token_almanac.report.browser.kitoken import Form
from token_almanac.tokenization.base import Vocabulary

_LAST = 0x2FFFF  # Unicode puts no character that normalises in a higher plane
_AT_ONCE = 256


def _trials() -> Iterator[tuple[str, str]]:
    """Each character that may be affected, with a text that would show it."""
    for character in map(chr, range(_LAST + 1)):
        if unicodedata2.decomposition(character):
            yield character, character
            apart = unicodedata2.normalize("NFD", character)
            yield max(apart), apart  # the newest of its parts
        if unicodedata2.combining(character) or unicodedata2.category(character) == "Cn":
            # Between marks of the highest and the lowest class, any other mark moves.
            yield character, f"x\u0345{character}\u0334"


def unsure_characters(vocabulary: Vocabulary, form: Form) -> str:
    def differs(text: str) -> bool:
        expected: str = unicodedata2.normalize(form, text)
        return vocabulary.decode(vocabulary.encode(text)) != expected

    trials = list(_trials())
    found: set[str] = set()
    for start in range(0, len(trials), _AT_ONCE):
        some = trials[start : start + _AT_ONCE]
        if differs(" ".join(text for _, text in some)):
            found.update(character for character, text in some if differs(text))
    return "".join(sorted(found))
