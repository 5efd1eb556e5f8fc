"""A vocabulary in the binary form that kitoken 0.10.1, the page's engine, loads.

kitoken's own converters guess a rank file's pattern, cut text at special tokens and put
approximations in place of other files' rules. So it is handed every rule, and converts nothing.
The form is the `postcard` encoding of its `Definition`, and changes only with the engine's pin.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

SPACE = "▁"  # SentencePiece's mark
Token = tuple[int, bytes]
Form = Literal["NFC", "NFKC"]
_FORMS = {None: [], "NFC": [b"\x00\x00"], "NFKC": [b"\x00\x02"]}


class Inexact(Exception):
    """The engine can't be made to count this vocabulary exactly. The message says why."""


def _number(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def _text(value: str | bytes) -> bytes:
    data = value.encode() if isinstance(value, str) else value
    return _number(len(data)) + data


def _list(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return _number(len(parts)) + b"".join(parts)


def prepend(text: str) -> bytes:
    return b"\x04" + _text(text)


def replace(old: str, new: str) -> bytes:
    return b"\x08\x01" + _text(old) + _text(new)


def remove(pattern: str) -> bytes:
    return b"\x08\x02" + _text(pattern) + _text("")


def split(pattern: str, keep_gaps: bool) -> bytes:
    """Each match is a word. tiktoken drops what lies between matches, and tokenizers keeps it."""
    return b"\x00\x02" + _text(pattern) + (b"\x02" if keep_gaps else b"\x00")


class WordPiece(NamedTuple):
    unknown_id: int
    longest_word: int  # in characters


@dataclass(frozen=True)
class KitokenModel:
    tokens: list[Token]  # the first to be merged comes first
    form: Form | None = None
    normalizers: tuple[bytes, ...] = ()
    splits: tuple[bytes, ...] = ()
    whole: tuple[Token, ...] = ()  # found in the normalised text before it is split
    whole_first: bool = False  # found before normalising
    by_character: bool = False  # SentencePiece: merging starts from characters, or else bytes
    word_piece: WordPiece | None = None  # else it is BPE

    def _specials(self) -> list[bytes]:
        unnamed = bytes(5)  # no name, and a score of 0.0
        if self.word_piece:
            # kitoken looks for this token in the text, from which every NUL has been removed.
            return [_number(self.word_piece.unknown_id) + _text("\0") + b"\x00" + unnamed + b"\x00"]
        # The first alternative that matches is taken, and the longest must be.
        whole = sorted(self.whole, key=lambda token: -len(token[1]))
        priority = b"\x02" + unnamed + bytes([self.whole_first])
        return [_number(number) + _text(data) + priority for number, data in whole]

    def dump(self) -> bytes:
        tokens = _list(_number(number) + _text(data) for number, data in self.tokens)
        fallback, decoding, templates = [], [], []
        if self.word_piece:
            model = b"\x02" + tokens + _number(self.word_piece.longest_word)
            fallback.append(b"\x01")  # to the unknown token
            templates.append(_text("##") + b"\x01")  # which continues a word
        else:
            model = b"\x00" + tokens + bytes([self.by_character])
        if self.by_character:
            fallback.append(b"\x02")  # to bytes
            decoding.append(b"\x03\x01" + _text(SPACE) + _text(" "))
        normalizers = [*_FORMS[self.form], *self.normalizers]
        processing: list[bytes] = []
        lists = (
            self._specials(),
            fallback,
            normalizers,
            self.splits,
            processing,
            decoding,
            templates,
        )
        version, no_metadata = b"kitoken\x00\x01", bytes(3)
        return version + no_metadata + model + b"".join(map(_list, lists))
