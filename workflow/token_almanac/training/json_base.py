"""A BPE tokenizer.json as the start of further training.

Its tokens are of bytes or of characters. A character that it lacks stays a part of its own here,
since no merge can join the tokens of its bytes: it has to be added whole.
"""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby, pairwise

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.pretokenize import (
    ADDED,
    Floor,
    JsonSplitter,
    floor_of,
    is_byte_level,
)
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec
from token_almanac.training.base import refusal
from token_almanac.training.from_sentencepiece import SPACE
from token_almanac.training.json_file import in_letters, with_every_id

Parts = tuple[str, ...]


@functools.cache
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character in (SPACE, " "):
        return "space"
    if category[0] in "LM" or character in "\u200c\u200d":
        return "letter"
    return "alone" if category[0] in "NZ" or category == "Cc" or character == ADDED else "sign"


def _may_join(left: str, right: str) -> bool:
    """As SentencePiece trains: a space begins a token, digits stay single, and letters stay
    apart from punctuation. Such a base often has no pre-tokenizer that would see to it."""
    before, after = _kind(left[-1]), _kind(right[0])
    return after in ("letter", "sign") and before in (after, "space")


class JsonBase:
    def __init__(self, tokenizer: Vocabulary, spec: Spec) -> None:
        """`spec` is the tokenizer as a tokenizer.json."""
        model = spec["model"]
        if model.get("continuing_subword_prefix") or model.get("end_of_word_suffix"):
            raise refusal(tokenizer.name, "a BPE that marks the middle or the end of a word")
        self.name, self.tokenizer, self.spec = tokenizer.name, tokenizer, with_every_id(spec)
        self.ids: dict[str, int] = self.spec["model"]["vocab"]
        self.free_id = len(self.ids)
        self.byte_level = is_byte_level(spec)
        self.looks_up_words = bool(model.get("ignore_merges"))
        self.cutter = (
            f"the pre-tokenizer of {self.name}"
            if self.byte_level
            else "keeping tokens within words"
        )
        self._tokens: list[str] = list(self.ids)
        self._splitter = JsonSplitter.of(spec)
        bare = self.spec["model"] | {"ignore_merges": False}
        self._bare = Engine({"version": "1.0", "model": bare})
        self._fallback: dict[str, list[int]] = {}

    def token(self, number: int) -> str:
        return self._tokens[number]

    def to_bytes(self, token: str) -> bytes:
        if self.byte_level:
            return bytes(BYTE_OF[letter] for letter in token)
        return token.replace(SPACE, " ").encode()

    def written(self, word: str) -> str:
        """As the file writes its tokens."""
        return in_letters(word.encode(errors="surrogateescape")) if self.byte_level else word

    def fallback(self, characters: str) -> list[int]:
        """The ids for a run of characters that it lacks: of their bytes, or the unknown token."""
        if characters not in self._fallback:
            self._fallback[characters] = self._bare.encode(characters)
        return self._fallback[characters]

    def lacks(self, part: str) -> bool:
        return part not in self.ids and part != ADDED

    def parts(self, word: str) -> Parts:
        """The word's tokens, with each character that it lacks in place of what stands for it."""
        written = self.written(word)
        if word == ADDED or (self.looks_up_words and written in self.ids):
            return (word if word == ADDED else written,)
        lacking = set() if self.byte_level else {c for c in set(word) if c not in self.ids}
        stretches = re.split(f"([{re.escape(''.join(lacking))}])", word) if lacking else [written]
        parts: list[str] = []
        for stretch in filter(None, stretches):
            parts += (
                [stretch] if stretch in lacking else map(self.token, self._bare.encode(stretch))
            )
        return tuple(parts)

    def lacking_runs(self, spelled: Mapping[Parts, int]) -> Counter[str]:
        """Each run of characters that it lacks, with its count."""
        runs = Counter[str]()
        for parts, count in spelled.items():
            for is_lacking, run in groupby(parts, self.lacks):
                if is_lacking:
                    runs["".join(run)] += count
        return runs

    def surcharges(self, runs: Mapping[str, int], added: Sequence[str] = ()) -> list[int]:
        """What the runs cost beyond a token a character, with 0, 1, 2, ... characters added."""
        places = {character: place for place, character in enumerate(added, 1)}
        changes = [0] * (len(added) + 1)
        for run, count in runs.items():
            left, before = [run], 0
            for place in sorted({0, *(places.get(character, 0) for character in run)}):
                if place:
                    left = [rest for each in left for rest in each.split(added[place - 1]) if rest]
                now = sum(len(self.fallback(each)) - len(each) for each in left)
                changes[place] += (now - before) * count
                before = now
        return list(accumulate(changes))

    def spelled(self, words: Mapping[str, int]) -> Counter[Parts]:
        found = Counter[Parts]()
        for word, count in words.items():
            found[self.parts(word)] += count
        return found

    def stretches(self, spelled: Mapping[Parts, int]) -> Counter[Parts]:
        """The words' parts, cut wherever no new token may join two."""
        if self.byte_level:
            return Counter(spelled)
        found = Counter[Parts]()
        for parts, count in spelled.items():
            cuts = [at for at, pair in enumerate(pairwise(parts), 1) if not _may_join(*pair)]
            for start, end in pairwise([0, *cuts, len(parts)]):
                found[parts[start:end]] += count
        return found

    def count_words(self, texts: str | Iterable[str]) -> Counter[str]:
        """Each distinct word that the pre-tokenizer cuts from the normalised texts."""
        words, expected = Counter[str](), 0
        for text in [texts] if isinstance(texts, str) else texts:
            words.update(self._splitter.split([text]))
            expected += self.tokenizer.count(text)
        spelled = self.spelled(words)
        surcharge = self.surcharges(self.lacking_runs(spelled))[0]
        if sum(len(parts) * count for parts, count in spelled.items()) + surcharge != expected:
            raise UserError(
                f"{self.name} counts this text otherwise than a tokenizer.json of it would, so a "
                "curve would be wrong. Extend the tokenizer.json that its model is used with."
            )
        return words

    def floor(self, words: Mapping[str, int]) -> Floor:
        if self.byte_level:
            return floor_of(words)
        texts = Counter[str]()
        for stretch, count in self.stretches(self.spelled(words)).items():
            texts["".join(stretch)] += count
        return floor_of(texts)

    def dropped_bytes(self, words: Mapping[str, int]) -> int:
        """How many bytes of the words a byte-level base has no token for."""
        lacking = set(filter(self.lacks, BYTE_OF)) if self.byte_level else set()
        return sum(n for word, n in words.items() for c in self.written(word) if c in lacking)
