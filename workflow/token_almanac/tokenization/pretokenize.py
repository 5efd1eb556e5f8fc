"""The words that a tokenizer cuts a text into before it looks at its vocabulary.

No token spans two words, so their number is a floor under the count of any vocabulary.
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

ADDED = "\ufdd2"  # stands for an added token, which is a word that is never cut or joined
_END = "\ufdd0\ufdd1"  # noncharacters, like the above
_MARKS_SHARE = 0.2  # of a floor, from which on the cuts at marks are called its cause
# A character of each class that patterns ask for, on which all versions of Unicode agree.
_STAND_INS = {"Lu": "Ж", "Ll": "ж", "Lm": "ʰ", "Lo": "א", "M": "\u0301", "N": "٣", "Cn": "\u0378"}


class Floor(NamedTuple):
    tokens: int
    cuts_at_marks: int  # words that begin with a vowel sign or another mark, torn from its letter

    @property
    def pattern_is_cause(self) -> bool:
        return self.cuts_at_marks > _MARKS_SHARE * self.tokens


def floor_of(words: Mapping[str, int]) -> Floor:
    marks = _of_class("M", "".join({word[:1] for word in words}))
    torn = sum(count for word, count in words.items() if word[:1] in marks)
    return Floor(sum(words.values()), torn)


@functools.cache
def _keeping(kind: str) -> tiktoken.Encoding:
    """An encoding that drops every character but those of one class."""
    single = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding(
        kind, pat_str=rf"\p{{{kind}}}", mergeable_ranks=single, special_tokens={}
    )


def _of_class(kind: str, characters: str) -> set[str]:
    """By tiktoken's version of Unicode, which is pinned."""
    return set(bytes(_keeping(kind).encode_ordinary(characters)).decode())


def _stand_ins(characters: str) -> dict[int, str]:
    """For the characters that tiktoken and `regex` class differently, by their Unicode versions."""
    table: dict[int, str] = {}
    for kind, stand_in in _STAND_INS.items():
        disputed = regex.findall(rf"\P{{{kind}}}", "".join(_of_class(kind, characters)))
        table |= dict.fromkeys(map(ord, disputed), stand_in)
    return table


@dataclass(frozen=True)
class PatternSplitter:
    """Cuts as tiktoken does."""

    pattern: str
    normalize: Normalize | None = None

    @functools.cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        # Only version 1 reads [a&&b] as tiktoken does.
        return regex.compile(self.pattern, regex.V1 if "&&" in self.pattern else 0)

    def normalized(self, text: str) -> str:
        return unicodedata.normalize(self.normalize, text) if self.normalize else text

    def split(self, texts: list[str]) -> list[str]:
        """The words of one text after another."""
        texts = list(map(self.normalized, texts))
        table, words = _stand_ins("".join(set("".join(texts)))), list[str]()
        for text in texts:
            if table or self._compiled.groups:
                found = self._compiled.finditer(text.translate(table))
                words += (text[match.start() : match.end()] for match in found)
            else:
                words += self._compiled.findall(text, concurrent=False)
        return words


@dataclass(frozen=True)
class JsonSplitter:
    """Cuts as a tokenizer.json does.

    tokenizers 1.0 doesn't run a pre-tokenizer alone. So the file's steps are run before a model
    that has only bytes, and that marks each word's end.
    """

    outline: str  # the steps and the added tokens, as JSON

    @classmethod
    def of(cls, spec: Spec) -> "JsonSplitter":
        steps = {key: spec.get(key) for key in ("normalizer", "pre_tokenizer")}
        added = [token for token in spec.get("added_tokens") or [] if not token["special"]]
        return cls(json.dumps({"version": "1.0", **steps, "added_tokens": added}))

    @functools.cached_property
    def _marking(self) -> tuple[Engine, list[bytes]]:
        """The engine, and the bytes of each of its ids."""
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
        """The words of one text after another."""
        engine, spellings = self._marking
        data = b"".join(b"".join(map(spellings.__getitem__, engine.encode(t))) for t in texts)
        return data.decode(errors="surrogateescape").split(_END)[:-1]


Splitter = PatternSplitter | JsonSplitter


def is_byte_level(spec: Spec) -> bool:
    return any(step["type"] == "ByteLevel" for step in steps_of(spec.get("pre_tokenizer")))


def splitter_of(tokenizer: Tokenizer) -> Splitter | None:
    """None where it has no pre-tokenizer, and so no floor. Equal ones cut alike."""
    if isinstance(tokenizer, RankVocabulary):
        return PatternSplitter(tokenizer.pattern, tokenizer.normalize)
    if isinstance(tokenizer, JsonVocabulary) and tokenizer.outline.get("pre_tokenizer"):
        return JsonSplitter.of(tokenizer.outline)
    return None
