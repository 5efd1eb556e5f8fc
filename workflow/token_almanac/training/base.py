"""A real vocabulary as the start of further training: its words, their tokens, its free ids."""

from collections import Counter
from collections.abc import Iterable, Mapping

import tiktoken

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.pretokenize import Floor, PatternSplitter, floor_of
from token_almanac.tokenization.ranks import RankVocabulary

MAX_ID = 5_000_000
# Special tokens mostly stand next to the ordinary ones. Those of cl100k_base and o200k_base end
# later, which their rank files don't say. By the numbers of ordinary and special tokens:
_ID_RANGES = {(100_256, 5): 100_277, (199_998, 2): 200_019}


def refusal(name: str, kind: str) -> UserError:
    return UserError(
        f"{name} can't be extended: it is {kind}. Extend a BPE: a tokenizer.json, a SentencePiece "
        "model or a rank file, such as gemma4, llama4 or qwen."
    )


def checked_first_id(name: str, free_id: int, wanted: int | None) -> int:
    first = free_id if wanted is None else wanted
    if first < free_id:
        raise UserError(f"{name} uses the id {first:,}. Start at {free_id:,} or later.")
    if first > MAX_ID:
        raise UserError(f"the first new id, {first:,}, is over the limit of {MAX_ID:,}.")
    return first


class Base:
    """A rank file."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        if not isinstance(tokenizer, RankVocabulary):
            info = tokenizer.info
            raise refusal(tokenizer.name, "an estimate" if info.estimate else info.algorithm)
        self.tokenizer = tokenizer
        self.name, self.ranks = tokenizer.name, tokenizer.ranks
        self.tokens = {rank: token for token, rank in self.ranks.items()}
        size, special = len(self.ranks), tokenizer.info.special_tokens or 0
        self.free_id = max(
            max(self.tokens) + 1,
            size + special,
            tokenizer.info.id_range or _ID_RANGES.get((size, special), 0),
        )
        self.cutter = f"the pattern of {self.name}"
        self._splitter = PatternSplitter(tokenizer.pattern, tokenizer.normalize)
        self._unsplit = tiktoken.Encoding(
            self.name, pat_str=r"[\s\S]+", mergeable_ranks=self.ranks, special_tokens={}
        )

    def count_words(self, texts: str | Iterable[str]) -> Counter[str]:
        """Each distinct word that tiktoken cuts from the normalised texts, with its count."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        expected = sum(len(self.tokenizer.encode(text)) for text in texts)
        words = Counter(self._splitter.split(texts))
        size = sum(len(self._splitter.normalized(text)) for text in texts)
        if sum(len(word) * count for word, count in words.items()) != size:
            raise UserError(
                f"the pattern of {self.name} skips some of the text. Make it match every character."
            )
        if sum(len(self.encode_word(word)) * count for word, count in words.items()) != expected:
            raise UserError(
                f"the pattern of {self.name} cuts this text one way in tiktoken and another in "
                "Python, so a curve would be wrong. Use a known pattern, or a plainer one."
            )
        return words

    def encode_word(self, word: str) -> list[int]:
        return self._unsplit.encode_ordinary(word)

    def floor(self, words: Mapping[str, int]) -> Floor:
        return floor_of(words)
