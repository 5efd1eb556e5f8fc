"""Pre-tokenize: split a text into words, as a tokenizer does before it applies its vocabulary.

No token spans two words. So the number of words is a lower bound on the token count, however large
the vocabulary grows. We call it the pre-tokenizer limit.
"""

import functools
import json
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import regex
import tiktoken

from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import Normalize
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.tokenizer_json import BYTE_OF, JsonVocabulary, Spec, steps_of

ADDED = "\ufdd2"  # a placeholder for an added token, which is never split or merged
_END = "\ufdd0\ufdd1"  # marks the end of a word; like ADDED, it uses Unicode noncharacters
# If more than this share of the words start with a combining mark, we blame the pattern.
_MAX_MARK_SHARE = 0.2
# A character of each category that patterns use, on which all versions of Unicode agree.
_PLACEHOLDERS = {
    "Lu": "Ж",
    "Ll": "ж",
    "Lm": "ʰ",
    "Lo": "א",
    "M": "\u0301",
    "N": "٣",
    "Cn": "\u0378",
}


class PretokenizerLimit(NamedTuple):
    """The fewest tokens that a pre-tokenizer allows for a text."""

    tokens: int
    cuts_at_marks: int  # words that start with a vowel sign or other mark, split from its letter

    @property
    def pattern_is_cause(self) -> bool:
        return self.cuts_at_marks > _MAX_MARK_SHARE * self.tokens

    def describe(self, splitter: str, reached: int) -> str:
        """Compare the limit with the tokens that were reached. `splitter` is what sets it."""
        text = (
            f"{splitter} sets a lower bound of {self.tokens:,} tokens (the pre-tokenizer limit), "
            f"and {reached:,} were reached."
        )
        if self.pattern_is_cause:
            text += (
                f" It splits words at vowel signs and other marks, {self.cuts_at_marks:,} times, "
                "which no amount of text can fix."
            )
        return text


def pretokenizer_limit(words: Mapping[str, int]) -> PretokenizerLimit:
    """Return the pre-tokenizer limit of a text, given how often each of its words occurs."""
    marks = _in_category("M", "".join({word[:1] for word in words}))
    starting_with_mark = sum(count for word, count in words.items() if word[:1] in marks)
    return PretokenizerLimit(sum(words.values()), starting_with_mark)


@functools.cache
def _category_filter(kind: str) -> tiktoken.Encoding:
    """Return an encoding that drops every character outside one Unicode category."""
    single = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding(
        kind, pat_str=rf"\p{{{kind}}}", mergeable_ranks=single, special_tokens={}
    )


def _in_category(kind: str, characters: str) -> set[str]:
    """Return the characters in a Unicode category, by tiktoken's pinned version of Unicode."""
    return set(bytes(_category_filter(kind).encode_ordinary(characters)).decode())


def _placeholders(characters: str) -> dict[int, str]:
    """Map each character that `regex` and tiktoken classify differently to a placeholder.

    They follow different versions of Unicode. The placeholder is in tiktoken's category.
    """
    table: dict[int, str] = {}
    for kind, placeholder in _PLACEHOLDERS.items():
        disputed = regex.findall(rf"\P{{{kind}}}", "".join(_in_category(kind, characters)))
        table |= dict.fromkeys(map(ord, disputed), placeholder)
    return table


@dataclass(frozen=True)
class PatternSplitter:
    """Splits text into words with a regular expression, as tiktoken does."""

    pattern: str
    normalize: Normalize | None = None

    @functools.cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        # Only version 1 reads [a&&b] as tiktoken does.
        return regex.compile(self.pattern, regex.V1 if "&&" in self.pattern else 0)

    def normalized(self, text: str) -> str:
        return unicodedata.normalize(self.normalize, text) if self.normalize else text

    def split(self, texts: list[str]) -> list[str]:
        """Return the words of all the texts, in order."""
        texts = list(map(self.normalized, texts))
        table = _placeholders("".join(set("".join(texts))))
        words: list[str] = []
        for text in texts:
            if table or self._compiled.groups:
                found = self._compiled.finditer(text.translate(table))
                words += (text[match.start() : match.end()] for match in found)
            else:
                words += self._compiled.findall(text, concurrent=False)
        return words


@dataclass(frozen=True)
class JsonSplitter:
    """Splits text into words as a tokenizer.json does.

    tokenizers 1.0 can't run a pre-tokenizer by itself. So we build a tokenizer with the file's
    steps and a model that has only single bytes, and that marks the end of each word.
    """

    outline: str  # the steps and the added tokens, as JSON

    @classmethod
    def of(cls, spec: Spec) -> "JsonSplitter":
        steps = {key: spec.get(key) for key in ("normalizer", "pre_tokenizer")}
        added = [token for token in spec.get("added_tokens") or [] if not token["special"]]
        return cls(json.dumps({"version": "1.0", **steps, "added_tokens": added}))

    @functools.cached_property
    def _byte_tokenizer(self) -> tuple[Engine, list[bytes]]:
        """That tokenizer, and the bytes of each of its ids."""
        spec, end = json.loads(self.outline), _END.encode()
        if as_letters := is_byte_level(spec):
            alphabet = {letter: bytes([byte]) for letter, byte in BYTE_OF.items()}
            alphabet |= {letter + _END: byte + end for letter, byte in alphabet.items()}
        else:
            alphabet = {f"<0x{byte:02X}>": bytes([byte]) for byte in range(256)}
        vocab = {letter: number for number, letter in enumerate(alphabet)}
        spellings = list(alphabet.values())
        for token in spec["added_tokens"]:
            token["id"] = vocab.setdefault(token["content"], len(vocab))
            if token["id"] == len(spellings):
                spellings.append(ADDED.encode() + end)
        model = {"type": "BPE", "vocab": vocab, "merges": [], "end_of_word_suffix": _END}
        return Engine(spec | {"model": model | {"byte_fallback": not as_letters}}), spellings

    def split(self, texts: list[str]) -> list[str]:
        """Return the words of all the texts, in order."""
        engine, spellings = self._byte_tokenizer
        data = b"".join(b"".join(map(spellings.__getitem__, engine.encode(text))) for text in texts)
        return data.decode(errors="surrogateescape").split(_END)[:-1]


Splitter = PatternSplitter | JsonSplitter


def is_byte_level(spec: Spec) -> bool:
    return any(step["type"] == "ByteLevel" for step in steps_of(spec.get("pre_tokenizer")))


def splitter_of(tokenizer: Tokenizer) -> Splitter | None:
    """Return the pre-tokenizer, or None if there is none. Equal splitters split alike."""
    if isinstance(tokenizer, RankVocabulary):
        return PatternSplitter(tokenizer.pattern, tokenizer.normalize)
    if isinstance(tokenizer, JsonVocabulary) and tokenizer.outline.get("pre_tokenizer"):
        return JsonSplitter.of(tokenizer.outline)
    return None
