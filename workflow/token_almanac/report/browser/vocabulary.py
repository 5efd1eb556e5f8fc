"""Convert a tokenizer for the page's engine, along with the data that the page checks it by."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

import unicodedata2

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.report.browser import kitoken
from token_almanac.report.browser.convert import from_sentencepiece, from_tokenizer_json
from token_almanac.report.browser.kitoken import Inexact, KitokenModel, NormalForm
from token_almanac.tokenization.base import MAX_UNKNOWN_RATE, Vocabulary
from token_almanac.tokenization.load import load_entry, vocabulary_files
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import (
    SentencePieceVocabulary,
    with_control_tokens,
)

# The page encodes this when it loads a vocabulary, and refuses to count unless it gets our ids.
PROBE = (
    "It's 1234567.89  o'CLOCK\t\n\n    def f(x):\n        return x**2  # <|endoftext|> <s> </td>\n"
    "Tiếng Việt e\u0301 ﬁ ① Привет नमस्ते مرحبا "
    "你好，世界 こんにちは 한국어 ሰላም 👩\u200d👧\u00a0\u2003 \n"
)
_SCRIPT_CLASS = re.compile(r"\\[pP]\{(?![CLMNPSZ][a-z]?\})")  # such as \p{Han}, but not \p{L}
_LAST_NORMALISED = 0x2FFFF  # normalisation affects no character in a higher plane
_BATCH_SIZE = 256


@dataclass(frozen=True)
class Converted:
    model: bytes  # in kitoken's format
    probe_ids: list[int]
    unsafe_characters: str  # kitoken normalises these differently, so the page won't count them
    word_piece: dict[str, object] | None  # for WordPiece, the unknown token and its allowed share


def convert(name: str, entry: TokenizerEntry) -> Converted:
    """Load and convert a tokenizer. Raise Inexact if kitoken's counts could differ from ours."""
    vocabulary = load_entry(name, entry)
    assert isinstance(vocabulary, Vocabulary), "an estimate has no vocabulary"
    model = _kitoken_model(name, entry, vocabulary)
    unsafe = _normalised_differently(vocabulary, model.normal_form) if model.normal_form else ""
    word_piece: dict[str, object] | None = None
    if model.word_piece:
        unknown_id = model.word_piece.unknown_id
        word_piece = {
            "unknown": unknown_id,
            "name": vocabulary.token_bytes(unknown_id).decode().strip(),
            "mostUnknown": MAX_UNKNOWN_RATE,
        }
    return Converted(model.dump(), vocabulary.encode(PROBE), unsafe, word_piece)


def _kitoken_model(name: str, entry: TokenizerEntry, vocabulary: Vocabulary) -> KitokenModel:
    if isinstance(vocabulary, RankVocabulary):
        if _SCRIPT_CLASS.search(vocabulary.pattern):
            raise Inexact("its pattern names a Unicode property other than a general category")
        splits = (kitoken.split(vocabulary.pattern, keep_gaps=False),)
        tokens = sorted((rank, data) for data, rank in vocabulary.ranks.items())
        return KitokenModel(tokens, vocabulary.normalize, splits=splits)
    first_file, *other_files = vocabulary_files(name, entry).values()
    if other_files or first_file.name == "vocab.txt":
        raise Inexact("it is saved in an older layout than tokenizer.json")
    data = first_file.read_bytes().removeprefix(codecs.BOM_UTF8)
    if isinstance(vocabulary, SentencePieceVocabulary):
        return from_sentencepiece(with_control_tokens(data))
    return from_tokenizer_json(json.loads(data))


def _normalised_differently(vocabulary: Vocabulary, form: NormalForm) -> str:
    """Find the characters that our tokenizer and kitoken normalise differently.

    kitoken follows Unicode 16, as the pinned unicodedata2 does. Python and tokenizers may follow
    an older or a newer version.
    """

    def differs(text: str) -> bool:
        expected: str = unicodedata2.normalize(form, text)
        return vocabulary.decode(vocabulary.encode(text)) != expected

    cases = list(_normalisation_cases())
    found: set[str] = set()
    for start in range(0, len(cases), _BATCH_SIZE):
        batch = cases[start : start + _BATCH_SIZE]
        # Few cases differ, so test them singly only where their whole batch does.
        if differs(" ".join(text for _, text in batch)):
            found.update(character for character, text in batch if differs(text))
    return "".join(sorted(found))


def _normalisation_cases() -> Iterator[tuple[str, str]]:
    """Yield each character that normalisation may affect, with a text that would show it."""
    for character in map(chr, range(_LAST_NORMALISED + 1)):
        if unicodedata2.decomposition(character):
            yield character, character
            decomposed = unicodedata2.normalize("NFD", character)
            yield max(decomposed), decomposed  # blame the part that Unicode added last
        if unicodedata2.combining(character) or unicodedata2.category(character) == "Cn":
            # Between marks of the highest and the lowest combining class, any other mark moves.
            yield character, f"x\u0345{character}\u0334"
