"""A tokenizer as the page's engine needs it, with what the page checks it by.

The characters that the page's engine and ours normalise differently.

kitoken follows Unicode 16, as the pinned unicodedata2 does. Python and tokenizers may follow an
older or a newer version. The page leaves a text with such a character to the command line.
"""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

import unicodedata2

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.report.browser import convert as from_sentencepiece
from token_almanac.report.browser import convert as from_tokenizer_json
from token_almanac.report.browser import kitoken
from token_almanac.report.browser.kitoken import Form, Inexact, KitokenModel
from token_almanac.tokenization.base import MAX_UNKNOWN_RATE, Vocabulary
from token_almanac.tokenization.load import load_entry, vocabulary_files
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import (
    SentencePieceVocabulary,
    with_control_tokens,
)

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


# The page encodes this on loading a vocabulary, and counts nothing unless it gets the same ids.
PROBE = (
    "It's 1234567.89  o'CLOCK\t\n\n    def f(x):\n        return x**2  # <|endoftext|> <s> </td>\n"
    "Tiếng Việt e\u0301 ﬁ ① Привет नमस्ते مرحبا "
    "你好，世界 こんにちは 한국어 ሰላም 👩\u200d👧\u00a0\u2003 \n"
)
_SCRIPT_CLASS = re.compile(r"\\[pP]\{(?![CLMNPSZ][a-z]?\})")  # as in \p{Han}


@dataclass(frozen=True)
class Converted:
    kit: bytes
    probe_ids: list[int]
    unsure: str  # characters that the two engines normalise differently
    word_piece: dict[str, object] | None  # what the page needs to spell and judge its tokens


def _kit(name: str, entry: TokenizerEntry, vocabulary: Vocabulary) -> KitokenModel:
    if isinstance(vocabulary, RankVocabulary):
        if _SCRIPT_CLASS.search(vocabulary.pattern):
            raise Inexact("its pattern names a Unicode property other than a general category")
        splits = (kitoken.split(vocabulary.pattern, keep_gaps=False),)
        tokens = sorted((rank, data) for data, rank in vocabulary.ranks.items())
        return KitokenModel(tokens, vocabulary.normalize, splits=splits)
    first, *others = vocabulary_files(name, entry).values()
    data = first.read_bytes().removeprefix(codecs.BOM_UTF8)
    if others or first.name == "vocab.txt":
        raise Inexact("it is saved in an older layout than tokenizer.json")
    if isinstance(vocabulary, SentencePieceVocabulary):
        return from_sentencepiece.from_sentencepiece(with_control_tokens(data))
    return from_tokenizer_json.from_tokenizer_json(json.loads(data))


def convert(name: str, entry: TokenizerEntry) -> Converted:
    vocabulary = load_entry(name, entry)
    assert isinstance(vocabulary, Vocabulary), "an estimate has no vocabulary"
    made = _kit(name, entry, vocabulary)
    unsure = unsure_characters(vocabulary, made.form) if made.form else ""
    word_piece: dict[str, object] | None = None
    if made.word_piece:
        unknown = made.word_piece.unknown_id
        name = vocabulary.token_bytes(unknown).decode().strip()
        word_piece = {"unknown": unknown, "name": name, "mostUnknown": MAX_UNKNOWN_RATE}
    return Converted(made.dump(), vocabulary.encode(PROBE), unsure, word_piece)
