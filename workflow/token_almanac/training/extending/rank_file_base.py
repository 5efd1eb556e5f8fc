"""A tiktoken rank file as the base of an extension.

It isn't converted to a tokenizer.json first, because the result would count differently once it
is saved as a rank file again. tiktoken merges any two neighbours that spell a token, so a new
token can be the missing step to an old one that no merge reached. Llama 3 has 588 of those.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import tiktoken

from token_almanac.core.errors import UserError
from token_almanac.tokenization.pretokenize import PatternSplitter
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.tokenizer_json import Spec
from token_almanac.training import to_tokenizer_json
from token_almanac.training.extending.base_tokenizer import BaseTokenizer, NewToken, Tokens

# Special tokens usually follow the ordinary ones directly. Those of cl100k_base and o200k_base end
# later, which their rank files don't say. The keys are the numbers of ordinary and special tokens.
_FIRST_FREE_IDS = {(100_256, 5): 100_277, (199_998, 2): 200_019}

_BATCH_CHARACTERS = 1 << 20


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Group short texts, which are faster to split together, without holding them all."""
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


class RankFileBase(BaseTokenizer):
    """Tokens are written in Latin-1, which has one character for each byte."""

    tokenizer: RankVocabulary
    merges_by_spelling = True
    looks_up_whole_words = True

    def __init__(self, tokenizer: RankVocabulary) -> None:
        self.tokenizer = tokenizer
        self.ids = {token.decode("latin-1"): rank for token, rank in tokenizer.ranks.items()}
        self.tokens = {rank: token for token, rank in self.ids.items()}
        ordinary, special = len(self.ids), tokenizer.info.special_tokens or 0
        self.first_free_id = max(
            max(self.tokens) + 1,
            ordinary + special,
            tokenizer.info.id_range or _FIRST_FREE_IDS.get((ordinary, special), 0),
        )
        self.word_splitter = f"the pattern of {self.name}"
        self._splitter = PatternSplitter(tokenizer.pattern, tokenizer.normalize)
        # With the real pattern, a word on its own might be split again.
        self._word_encoder = tiktoken.Encoding(
            self.name, pat_str=r"[\s\S]+", mergeable_ranks=tokenizer.ranks, special_tokens={}
        )

    def count_words(self, texts: str | Iterable[str]) -> Counter[str]:
        words, expected_tokens, expected_length = Counter[str](), 0, 0
        for batch in _batches([texts] if isinstance(texts, str) else texts):
            expected_tokens += sum(len(self.tokenizer.encode(text)) for text in batch)
            expected_length += sum(len(self._splitter.normalized(text)) for text in batch)
            words.update(self._splitter.split(batch))
        if sum(len(word) * count for word, count in words.items()) != expected_length:
            raise UserError(
                f"the pattern of {self.name} skips some of the text. Make it match every character."
            )
        encode = self._word_encoder.encode_ordinary
        if sum(len(encode(word)) * count for word, count in words.items()) != expected_tokens:
            raise UserError(
                f"the pattern of {self.name} splits this text one way in tiktoken and another in "
                "Python, so the counts would be wrong. Use a known pattern, or a simpler one."
            )
        return words

    def tokenize(self, word: str) -> Tokens:
        return tuple(map(self.tokens.__getitem__, self._word_encoder.encode_ordinary(word)))

    def as_token(self, word: str) -> str:
        return word.encode().decode("latin-1")

    def to_bytes(self, token: str) -> bytes:
        return token.encode("latin-1")

    def extended_ranks(self, new_tokens: Sequence[NewToken]) -> dict[bytes, int]:
        return self.tokenizer.ranks | {self.to_bytes(new.token): new.id for new in new_tokens}

    def extended(self, name: str, new_tokens: Sequence[NewToken]) -> RankVocabulary:
        base, ranks = self.tokenizer, self.extended_ranks(new_tokens)
        special_tokens = base.info.special_tokens or 0
        return RankVocabulary(name, ranks, base.pattern, special_tokens, base.normalize)

    def extended_spec(self, new_tokens: Sequence[NewToken]) -> Spec:
        return to_tokenizer_json.from_ranks(self.extended(self.name, new_tokens))
