"""What the extension algorithm needs to know about the tokenizer that it extends."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.pretokenize import PretokenizerLimit, pretokenizer_limit
from token_almanac.tokenization.tokenizer_json import Spec

Tokens = tuple[str, ...]

MAX_ID = 5_000_000


class NewToken(NamedTuple):
    id: int
    token: str
    pair: tuple[str, str] | None  # the two tokens that it merges, or None for a single character


class MissingCharacter(NamedTuple):
    """A character that the base has no token for, and that could be added as one."""

    character: str
    seen: int  # how often it occurs in the training text
    saving: float  # the tokens that adding it saves. Infinite if the base loses the character


class BaseTokenizer(ABC):
    """A BPE tokenizer to extend.

    A token is a string here, so that merging two is concatenation. How bytes are written in those
    strings is up to the subclass. The methods that are not abstract suit a byte-level tokenizer,
    which has no missing characters and may merge any two tokens of a word.
    """

    tokenizer: Vocabulary
    ids: Mapping[str, int]
    tokens: Mapping[int, str]
    first_free_id: int  # after every token of the base, ordinary or special
    # Whether any two neighbours that spell a token are merged, as in tiktoken. Otherwise only the
    # pairs in a list of merges are.
    merges_by_spelling: bool
    looks_up_whole_words: bool  # a word that is a token becomes that token, whatever the merges say
    word_splitter: str  # what separates the words, for messages

    @property
    def name(self) -> str:
        return self.tokenizer.name

    @abstractmethod
    def count_words(self, texts: str | Iterable[str]) -> Counter[str]:
        """Normalise the texts and split them into words, as the base does, and count each word.

        Raise a UserError unless the words' tokens add up to the base's own count of the texts.
        """

    @abstractmethod
    def tokenize(self, word: str) -> Tokens:
        """Return a word's tokens. A missing character is returned as if it were a token."""

    @abstractmethod
    def as_token(self, word: str) -> str:
        """Return the token that would spell this whole word."""

    @abstractmethod
    def to_bytes(self, token: str) -> bytes:
        """Return the text that a token stands for, in UTF-8."""

    @abstractmethod
    def extended(self, name: str, new_tokens: Sequence[NewToken]) -> Vocabulary:
        """Return the base with these tokens added, run by the same library as the base."""

    @abstractmethod
    def extended_spec(self, new_tokens: Sequence[NewToken]) -> Spec:
        """Return the base with these tokens added, as the contents of a tokenizer.json."""

    def tokenize_all(self, words: Mapping[str, int]) -> Counter[Tokens]:
        tokenized = Counter[Tokens]()
        for word, count in words.items():
            tokenized[self.tokenize(word)] += count
        return tokenized

    def mergeable_spans(self, tokenized: Mapping[Tokens, int]) -> Mapping[Tokens, int]:
        """Split the words further, wherever a new token must not span two of their tokens."""
        return tokenized

    def missing_characters(self, tokenized: Mapping[Tokens, int]) -> list[MissingCharacter]:
        """Return the missing characters that are worth adding, the best first."""
        return []

    def fallback_ids(self, characters: str) -> list[int]:
        """Return the ids that the base gives to a run of missing characters."""
        return []

    def fallback_costs(self, tokenized: Mapping[Tokens, int], added: Sequence[str]) -> list[int]:
        """Return what missing characters cost beyond one token each, as 0, 1, 2, ... are added."""
        return [0] * (len(added) + 1)

    def dropped_bytes(self, words: Mapping[str, int]) -> int:
        """Return how many bytes of the words the base loses, which no extension can fix."""
        return 0

    def lower_bound(self, words: Mapping[str, int]) -> PretokenizerLimit:
        """Return the fewest tokens that any extension could reach on these words."""
        return pretokenizer_limit(words)


def cannot_extend(name: str, kind: str) -> UserError:
    return UserError(
        f"{name} can't be extended: it is {kind}. Extend a BPE: a tokenizer.json, a SentencePiece "
        "model or a rank file, such as gemma4, llama4 or qwen."
    )


def choose_first_id(name: str, first_free_id: int, requested: int | None) -> int:
    """Return the id of the first new token: the requested one, or else the first free one."""
    first = first_free_id if requested is None else requested
    if first < first_free_id:
        raise UserError(f"{name} uses the id {first:,}. Start at {first_free_id:,} or later.")
    if first > MAX_ID:
        raise UserError(f"the first new id, {first:,}, is over the limit of {MAX_ID:,}.")
    return first
