"""The Tokenizer protocol, and what the local vocabularies, and the closed ones, each do alike."""

import codecs
import itertools
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, Protocol

from token_almanac.core.errors import UserError
from token_almanac.tokenization.safe_splits import Seam

MAX_UNKNOWN_RATE = 0.01


@dataclass(frozen=True)
class Piece:
    """Whole characters and the ids that spell them: several, if tokens cut a character."""

    text: str
    ids: tuple[int, ...]


class Measure(NamedTuple):
    tokens: int = 0
    unknown: int = 0
    fragments: int = 0  # tokens that hold part of a character
    preserved: bool = True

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
    algorithm: str
    size: int | None  # ordinary tokens
    special_tokens: int | None
    estimate: bool = False  # its counts may differ from the model's own
    id_range: int | None = None  # tiktoken's n_vocab, which counts special tokens and gaps
    asks_provider: bool = False  # the text is sent away to be counted
    has_pieces: bool = True  # if not, there are no ids, and a Measure holds only its tokens


class Tokenizer(Protocol):
    """Counts the text alone: no framing, padding or truncation, and no special tokens."""

    name: str
    info: Info
    seam: Seam | None  # where a long text can be cut without changing its tokens

    def count(self, text: str) -> int: ...

    def encode(self, text: str) -> list[int]: ...

    def pieces(self, text: str) -> list[Piece]: ...

    def measure(self, text: str) -> Measure: ...

    def measure_bulk(self, text: str) -> Measure:
        """Like `measure`, for a part of a very long text. It may leave `fragments` at 0."""


class CountsOnly(ABC):
    """A closed model's tokenizer, which gives no ids."""

    name: str

    @abstractmethod
    def count(self, text: str) -> int: ...

    def measure(self, text: str) -> Measure:
        return Measure(self.count(text))

    measure_bulk = measure

    def encode(self, text: str) -> NoReturn:
        raise UserError(
            f"{self.name} gives estimated counts and no pieces, since its maker's are not public. "
            "Use `almanac count`."
        )

    pieces = encode


def same_text(decoded: str, text: str) -> bool:
    normalize = unicodedata.normalize
    return decoded == text or normalize("NFKC", decoded) == normalize("NFKC", text)


class Vocabulary(ABC):
    """A tokenizer that runs here. Subclasses give the ids, and the bytes behind each."""

    seam: Seam | None = None
    unknown_id: int | None = None

    def __init__(self, name: str, info: Info) -> None:
        self.name = name
        self.info = info
        self._seen: set[int] = set()
        self._fragments: set[int] = set()

    @abstractmethod
    def encode(self, text: str) -> list[int]: ...

    @abstractmethod
    def decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def token_bytes(self, token: int) -> bytes: ...

    def ordinary_tokens(self) -> Iterator[tuple[int, bytes]]:
        """Every token but the special ones, with its bytes, in the order of the ids."""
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
        unknown = 0 if self.unknown_id is None else ids.count(self.unknown_id)
        fragments = 0 if text.isascii() else self._count_fragments(ids)
        return Measure(len(ids), unknown, fragments, self._preserves(text, ids))

    def _preserves(self, text: str, ids: list[int]) -> bool:
        return same_text(self.decode(ids), text)

    def measure_bulk(self, text: str) -> Measure:
        return self.measure(text)

    def _count_fragments(self, ids: list[int]) -> int:
        for token in set(ids) - self._seen:
            self._seen.add(token)
            data = self.token_bytes(token)
            if data.decode(errors="ignore").encode() != data:
                self._fragments.add(token)
        return len([*filter(self._fragments.__contains__, ids)]) if self._fragments else 0

    def pieces(self, text: str) -> list[Piece]:
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        pieces, held, ids = [], "", []
        for token in self.encode(text):
            held += decoder.decode(self.token_bytes(token))
            ids.append(token)
            if not decoder.getstate()[0]:  # no character is left open
                pieces.append(Piece(held, tuple(ids)))
                held, ids = "", []
        if ids:
            pieces.append(Piece(held + decoder.decode(b"", final=True), tuple(ids)))
        if pieces and pieces[0].text.startswith(" ") and self._adds_space(text, pieces):
            pieces[0] = Piece(pieces[0].text[1:], pieces[0].ids)
        return pieces

    def _adds_space(self, text: str, pieces: list[Piece]) -> bool:
        """Whether the first space is the tokenizer's own mark for the start of a word."""
        spelled = "".join(piece.text for piece in pieces)
        return len(spelled) - len(spelled.lstrip(" ")) > len(text) - len(text.lstrip(" "))
