"""The Tokenizer protocol, and its two base classes: for local vocabularies and closed models."""

import codecs
import functools
import itertools
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, Protocol

from token_almanac.core.errors import UserError
from token_almanac.tokenization.safe_splits import SafeSplit

MAX_UNKNOWN_RATE = 0.01  # with more unknown tokens than this, a count is not valid
MAX_TOKEN_ID = 4_000_000  # real vocabularies end near a million


def check_token_ids(ids: Iterable[int], name: str) -> None:
    """Refuse an impossible id. Code that walks a vocabulary's ids would never finish."""
    listed = list(ids)
    if listed and not 0 <= min(listed) <= max(listed) <= MAX_TOKEN_ID:
        raise UserError(
            f"{name} has a token id that is negative or too large (the limit is {MAX_TOKEN_ID:,}). "
            "The file may be damaged."
        )


def is_library_failure(error: BaseException) -> bool:
    """Recognize an error from a Rust library. Its panics are not subclasses of Exception."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


@dataclass(frozen=True)
class Piece:
    """A token's text and id. Tokens that split a character between them form one piece."""

    text: str
    ids: tuple[int, ...]


class Measure(NamedTuple):
    """A text's token count, and how well the tokens represent the text."""

    tokens: int = 0
    unknown: int = 0  # tokens such as [UNK]
    fragments: int = 0  # tokens that hold part of a character
    preserved: bool = True  # whether the tokens decode back to the text

    def plus(self, other: "Measure") -> "Measure":
        return Measure(
            self.tokens + other.tokens,
            self.unknown + other.unknown,
            self.fragments + other.fragments,
            self.preserved and other.preserved,
        )

    @property
    def valid(self) -> bool:
        return self.unknown <= MAX_UNKNOWN_RATE * self.tokens


@dataclass(frozen=True)
class Info:
    """Facts about a tokenizer. The sizes are None for a closed model."""

    algorithm: str
    size: int | None  # ordinary tokens
    special_tokens: int | None
    estimate: bool = False  # its counts may differ from the model's own
    id_range: int | None = None  # tiktoken's n_vocab, which counts special tokens and gaps
    asks_provider: bool = False  # the text is sent away to be counted
    has_pieces: bool = True  # if not, there are no ids, and a Measure holds only its tokens


class Tokenizer(Protocol):
    """Tokenizes the text alone, without special tokens, message overhead, padding or truncation."""

    name: str
    info: Info
    safe_split: SafeSplit | None  # where a long text can be split without changing its tokens

    def count(self, text: str) -> int: ...

    def encode(self, text: str) -> list[int]: ...

    def pieces(self, text: str) -> list[Piece]: ...

    def measure(self, text: str) -> Measure: ...

    def measure_bulk(self, text: str) -> Measure:
        """Measure a chunk of a very long text, as fast as possible. May leave `fragments` at 0."""


class CountsOnly(ABC):
    """Base class for a closed model's tokenizer, which gives counts but no ids."""

    name: str

    @abstractmethod
    def count(self, text: str) -> int: ...

    def measure(self, text: str) -> Measure:
        return Measure(self.count(text))

    measure_bulk = measure

    def encode(self, text: str) -> NoReturn:
        raise UserError(
            f"{self.name} gives estimated counts and no pieces, since its vocabulary "
            "is not public. Use `almanac count`."
        )

    pieces = encode


def _same_text(decoded: str, text: str) -> bool:
    """Compare two texts, allowing for the Unicode normalization that many tokenizers apply."""
    normalize = unicodedata.normalize
    return decoded == text or normalize("NFKC", decoded) == normalize("NFKC", text)


class Vocabulary(ABC):
    """Base class for a local tokenizer. Subclasses supply the ids, and the bytes of each id."""

    safe_split: SafeSplit | None = None
    unknown_id: int | None = None

    def __init__(self, name: str, info: Info) -> None:
        self.name = name
        self.info = info
        self._checked_ids: set[int] = set()
        self._fragment_ids: set[int] = set()

    @abstractmethod
    def encode(self, text: str) -> list[int]: ...

    @abstractmethod
    def decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def token_bytes(self, token: int) -> bytes: ...

    def ordinary_tokens(self) -> Iterator[tuple[int, bytes]]:
        """Yield the id and bytes of every token except the special ones, in order of id."""
        ids = (token for token in itertools.count() if self._is_ordinary(token))
        return ((token, self.token_bytes(token)) for token in itertools.islice(ids, self.info.size))

    def _is_ordinary(self, token: int) -> bool:
        try:
            self.token_bytes(token)
        except KeyError:  # a gap in the ranks, where a special token would be
            return False
        return True

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def measure(self, text: str) -> Measure:
        return self.measure_encoded(text, self.encode(text))

    def measure_encoded(self, text: str, ids: list[int]) -> Measure:
        """Measure a text whose ids the caller already has."""
        unknown = 0 if self.unknown_id is None else ids.count(self.unknown_id)
        fragments = 0 if text.isascii() else self._count_fragments(ids)
        return Measure(len(ids), unknown, fragments, self._preserves(text, ids))

    def _preserves(self, text: str, ids: list[int]) -> bool:
        # Decoding is slow. If line breaks tend to get lost, first look for one in each distinct id.
        if "\n" in text and self._drops_line_breaks and "\n" not in self.decode(list(set(ids))):
            return False
        return _same_text(self.decode(ids), text)

    @functools.cached_property
    def _drops_line_breaks(self) -> bool:
        return "\n" not in self.decode(self.encode("a\nb"))

    def measure_bulk(self, text: str) -> Measure:
        return self.measure(text)

    def _count_fragments(self, ids: list[int]) -> int:
        """Count the tokens whose bytes are not valid UTF-8 by themselves."""
        for token in set(ids) - self._checked_ids:
            data = self.token_bytes(token)
            if data.decode(errors="ignore").encode() != data:
                self._fragment_ids.add(token)
            self._checked_ids.add(token)  # last, since threads may share a tokenizer
        return len([*filter(self._fragment_ids.__contains__, ids)]) if self._fragment_ids else 0

    def pieces(self, text: str) -> list[Piece]:
        """Tokenize the text, grouping the tokens so that each piece holds whole characters."""
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        pieces, pending, ids = [], "", []
        for token in self.encode(text):
            pending += decoder.decode(self.token_bytes(token))
            ids.append(token)
            if not decoder.getstate()[0]:  # no character is half decoded
                pieces.append(Piece(pending, tuple(ids)))
                pending, ids = "", []
        if ids:
            pieces.append(Piece(pending + decoder.decode(b"", final=True), tuple(ids)))
        if pieces and pieces[0].text.startswith(" ") and self._adds_space(text, pieces):
            pieces[0] = Piece(pieces[0].text[1:], pieces[0].ids)
        return pieces

    def _adds_space(self, text: str, pieces: list[Piece]) -> bool:
        """Return whether the first space is a word-start marker that the tokenizer added."""
        decoded = "".join(piece.text for piece in pieces)
        return len(decoded) - len(decoded.lstrip(" ")) > len(text) - len(text.lstrip(" "))
