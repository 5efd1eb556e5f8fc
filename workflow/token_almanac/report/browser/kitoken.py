"""Write a vocabulary in the binary format of kitoken 0.10.1, the page's tokenizer engine.

kitoken has converters of its own, but they guess a rank file's pattern, split text at special
tokens and approximate other files' rules. So we hand it every rule, and it converts nothing.

The format is kitoken's `Definition` struct in Rust's `postcard` encoding: a number is a varint,
a string or list is its length and then its items, and an enum is its variant's index and then its
fields. The byte constants below are those indexes. They change only with the engine's version.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

SPACE = "▁"  # SentencePiece writes a space as this
Token = tuple[int, bytes]  # the id and the bytes
NormalForm = Literal["NFC", "NFKC"]

_HEADER = b"kitoken\x00\x01" + bytes(3)  # the magic string and version, then empty metadata
_UNICODE_NORMALIZERS = {None: [], "NFC": [b"\x00\x00"], "NFKC": [b"\x00\x02"]}
_NO_NAME_OR_SCORE = bytes(5)  # for a special token: no name, and a score of 0.0


class Inexact(Exception):
    """The engine can't count this vocabulary exactly. The message says why, for the page."""


def prepend(text: str) -> bytes:
    """Encode a normalizer that puts `text` in front."""
    return b"\x04" + _string(text)


def replace(old: str, new: str) -> bytes:
    """Encode a normalizer that replaces one string with another."""
    return b"\x08\x01" + _string(old) + _string(new)


def remove(pattern: str) -> bytes:
    """Encode a normalizer that deletes a regex's matches."""
    return b"\x08\x02" + _string(pattern) + _string("")


def split(pattern: str, keep_gaps: bool) -> bytes:
    """Encode a pre-tokenizer that makes each match a word.

    tiktoken drops the text between matches, and tokenizers keeps it.
    """
    return b"\x00\x02" + _string(pattern) + (b"\x02" if keep_gaps else b"\x00")


class WordPiece(NamedTuple):
    unknown_id: int
    longest_word: int  # in characters


@dataclass(frozen=True)
class KitokenModel:
    tokens: list[Token]  # in merge order
    normal_form: NormalForm | None = None
    normalizers: tuple[bytes, ...] = ()
    splits: tuple[bytes, ...] = ()
    added_tokens: tuple[Token, ...] = ()  # matched whole, before the text is split
    added_before_normalizing: bool = False  # match them in the raw text
    by_character: bool = False  # merging starts from characters, as in SentencePiece, not bytes
    word_piece: WordPiece | None = None  # None for BPE

    def dump(self) -> bytes:
        tokens = _list(_varint(token_id) + _string(data) for token_id, data in self.tokens)
        fallbacks, decoders, templates = [], [], []
        if self.word_piece:
            model = b"\x02" + tokens + _varint(self.word_piece.longest_word)
            fallbacks.append(b"\x01")  # fall back to the unknown token
            templates.append(_string("##") + b"\x01")  # the prefix that continues a word
        else:
            model = b"\x00" + tokens + bytes([self.by_character])
        if self.by_character:
            fallbacks.append(b"\x02")  # fall back to bytes
            decoders.append(b"\x03\x01" + _string(SPACE) + _string(" "))
        normalizers = [*_UNICODE_NORMALIZERS[self.normal_form], *self.normalizers]
        post_processors: list[bytes] = []
        lists = (
            self._special_tokens(),
            fallbacks,
            normalizers,
            self.splits,
            post_processors,
            decoders,
            templates,
        )
        return _HEADER + model + b"".join(map(_list, lists))

    def _special_tokens(self) -> list[bytes]:
        if self.word_piece:
            # kitoken looks for the unknown token in the text. Spelled as NUL, which normalising
            # removes, it never matches.
            fields = b"\x00" + _NO_NAME_OR_SCORE + b"\x00"
            return [_varint(self.word_piece.unknown_id) + _string("\0") + fields]
        # kitoken takes the first token that matches, and that must be the longest.
        longest_first = sorted(self.added_tokens, key=lambda token: -len(token[1]))
        fields = b"\x02" + _NO_NAME_OR_SCORE + bytes([self.added_before_normalizing])
        return [_varint(token_id) + _string(data) + fields for token_id, data in longest_first]


def _varint(value: int) -> bytes:
    """Encode seven bits in each byte, lowest first. The top bit says that more follow."""
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def _string(value: str | bytes) -> bytes:
    data = value.encode() if isinstance(value, str) else value
    return _varint(len(data)) + data


def _list(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return _varint(len(parts)) + b"".join(parts)
