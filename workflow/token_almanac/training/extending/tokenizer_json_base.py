"""A BPE tokenizer.json, or a SentencePiece model converted to one, as the base of an extension.

Its alphabet is either bytes or characters. With characters, some may be missing. The tokenizer
then falls back to byte tokens such as <0xE1>, or to the unknown token. No merge can join those, so
a missing character has to be added as a whole token.
"""

import functools
import math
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
    JsonSplitter,
    PretokenizerLimit,
    is_byte_level,
    pretokenizer_limit,
)
from token_almanac.tokenization.tokenizer_json import BYTE_OF, JsonVocabulary, Spec
from token_almanac.training.extending.base_tokenizer import (
    BaseTokenizer,
    MissingCharacter,
    NewToken,
    Tokens,
    cannot_extend,
)
from token_almanac.training.to_tokenizer_json import SPACE, byte_level_text, with_fixed_ids


class TokenizerJsonBase(BaseTokenizer):
    """Tokens are written as the file writes them, such as "Ġthe" or "▁the"."""

    merges_by_spelling = False

    def __init__(self, tokenizer: Vocabulary, spec: Spec) -> None:
        """`spec` is the tokenizer as the contents of a tokenizer.json."""
        model = spec["model"]
        if model.get("continuing_subword_prefix") or model.get("end_of_word_suffix"):
            raise cannot_extend(tokenizer.name, "a BPE that marks the middle or the end of a word")
        self.tokenizer = tokenizer
        self._spec = with_fixed_ids(spec)
        self._is_byte_level = is_byte_level(spec)
        self.ids = self._spec["model"]["vocab"]
        self.tokens = dict(enumerate(self.ids))
        self.first_free_id = len(self.ids)
        self.looks_up_whole_words = bool(model.get("ignore_merges"))
        self.word_splitter = "keeping tokens within words"
        if self._is_byte_level:
            self.word_splitter = f"the pre-tokenizer of {self.name}"
        self._splitter = JsonSplitter.of(spec)
        # The merges alone, with no normaliser or pre-tokenizer.
        merges_only = self._spec["model"] | {"ignore_merges": False}
        self._word_encoder = Engine({"version": "1.0", "model": merges_only})
        self._fallback_ids: dict[str, list[int]] = {}

    def count_words(self, texts: str | Iterable[str]) -> Counter[str]:
        words, expected = Counter[str](), 0
        for text in [texts] if isinstance(texts, str) else texts:
            words.update(self._splitter.split([text]))
            expected += self.tokenizer.count(text)
        tokenized = self.tokenize_all(words)
        total = sum(len(tokens) * count for tokens, count in tokenized.items())
        if total + self.fallback_costs(tokenized, added=[])[0] != expected:
            raise UserError(
                f"{self.name} counts this text differently once it is converted to a "
                "tokenizer.json. Extend the tokenizer.json that its model is used with."
            )
        return words

    def tokenize(self, word: str) -> Tokens:
        if word == ADDED:
            return (word,)
        whole = self.as_token(word)
        if self.looks_up_whole_words and whole in self.ids:
            return (whole,)
        missing = set() if self._is_byte_level else {c for c in set(word) if c not in self.ids}
        parts = re.split(f"([{re.escape(''.join(missing))}])", word) if missing else [whole]
        tokens: list[str] = []
        for part in filter(None, parts):
            if part in missing:
                tokens.append(part)
            else:
                tokens += map(self.tokens.__getitem__, self._word_encoder.encode(part))
        return tuple(tokens)

    def as_token(self, word: str) -> str:
        if self._is_byte_level:
            return byte_level_text(word.encode(errors="surrogateescape"))
        return word

    def to_bytes(self, token: str) -> bytes:
        if self._is_byte_level:
            return bytes(BYTE_OF[letter] for letter in token)
        return token.replace(SPACE, " ").encode()

    def extended(self, name: str, new_tokens: Sequence[NewToken]) -> JsonVocabulary:
        return JsonVocabulary(name, with_fixed_ids(self.extended_spec(new_tokens)))

    def extended_spec(self, new_tokens: Sequence[NewToken]) -> Spec:
        model = self._spec["model"]
        vocab = model["vocab"] | {new.token: new.id for new in new_tokens}
        # Older files write a merge as "a b", and one file can't mix the two forms.
        merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
        merges += [list(new.pair) for new in new_tokens if new.pair]
        return self._spec | {"model": model | {"vocab": vocab, "merges": merges}}

    def mergeable_spans(self, tokenized: Mapping[Tokens, int]) -> Mapping[Tokens, int]:
        if self._is_byte_level:
            return tokenized
        spans = Counter[Tokens]()
        for tokens, count in tokenized.items():
            splits = [at for at, pair in enumerate(pairwise(tokens), 1) if not _may_merge(*pair)]
            for start, end in pairwise([0, *splits, len(tokens)]):
                spans[tokens[start:end]] += count
        return spans

    def missing_characters(self, tokenized: Mapping[Tokens, int]) -> list[MissingCharacter]:
        counts = Counter[str]()
        for run, count in self._missing_runs(tokenized).items():
            for character in run:
                counts[character] += count
        worth_adding = []
        for character, count in counts.items():
            ids = self.fallback_ids(character)
            is_lost = not ids or ids == [self.tokenizer.unknown_id]
            if saving := math.inf if is_lost else count * (len(ids) - 1):
                worth_adding.append(MissingCharacter(character, count, saving))
        return sorted(worth_adding, key=lambda each: (-each.saving, -each.seen, each.character))

    def fallback_ids(self, characters: str) -> list[int]:
        if characters not in self._fallback_ids:
            self._fallback_ids[characters] = self._word_encoder.encode(characters)
        return self._fallback_ids[characters]

    def fallback_costs(self, tokenized: Mapping[Tokens, int], added: Sequence[str]) -> list[int]:
        # Runs are measured whole, because a tokenizer may fuse one into a single unknown token.
        step_of = {character: step for step, character in enumerate(added, 1)}
        changes = [0] * (len(added) + 1)
        for run, count in self._missing_runs(tokenized).items():
            still_missing, previous_cost = [run], 0
            for step in sorted({0, *(step_of.get(character, 0) for character in run)}):
                if step:  # this step adds one of the run's characters, which splits the run
                    pieces = (part.split(added[step - 1]) for part in still_missing)
                    still_missing = [part for parts in pieces for part in parts if part]
                cost = sum(len(self.fallback_ids(part)) - len(part) for part in still_missing)
                changes[step] += (cost - previous_cost) * count
                previous_cost = cost
        return list(accumulate(changes))

    def _missing_runs(self, tokenized: Mapping[Tokens, int]) -> Counter[str]:
        """Count each run of consecutive missing characters."""
        runs = Counter[str]()
        for tokens, count in tokenized.items():
            for is_missing, run in groupby(tokens, self._is_missing):
                if is_missing:
                    runs["".join(run)] += count
        return runs

    def _is_missing(self, token: str) -> bool:
        return token not in self.ids and token != ADDED

    def dropped_bytes(self, words: Mapping[str, int]) -> int:
        missing = set(filter(self._is_missing, BYTE_OF)) if self._is_byte_level else set()
        return sum(
            count
            for word, count in words.items()
            for letter in self.as_token(word)
            if letter in missing
        )

    def lower_bound(self, words: Mapping[str, int]) -> PretokenizerLimit:
        if self._is_byte_level:
            return pretokenizer_limit(words)
        spans = Counter[str]()
        for span, count in self.mergeable_spans(self.tokenize_all(words)).items():
            spans["".join(span)] += count
        return pretokenizer_limit(spans)


def _may_merge(left: str, right: str) -> bool:
    """Apply SentencePiece's training rules, since such a base often has no pre-tokenizer.

    A space can only start a token, digits stay single, and letters stay apart from punctuation.
    """
    before, after = _character_class(left[-1]), _character_class(right[0])
    return after in ("letter", "punctuation") and before in (after, "space")


@functools.cache
def _character_class(character: str) -> str:
    category = unicodedata.category(character)
    if character in (SPACE, " "):
        return "space"
    if category[0] in "LM" or character in "\u200c\u200d":  # with marks and zero-width joiners
        return "letter"
    if category[0] in "NZ" or category == "Cc" or character == ADDED:
        return "never merged"
    return "punctuation"
