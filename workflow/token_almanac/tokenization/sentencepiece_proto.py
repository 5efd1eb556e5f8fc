"""What a SentencePiece file says of itself, which the library doesn't expose."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

# Field numbers and values of sentencepiece_model.proto.
_PIECE, _TRAINER, _NORMALIZER = 1, 2, 3
_MODEL_TYPE, _SPACE_AS_SUFFIX, _BYTE_FALLBACK, _BPE = 3, 24, 35, 2
_CHARACTER_MAP, _DUMMY_PREFIX, _TRIMS_SPACES, _MARKS_SPACES = 2, 3, 4, 5
_TYPE = 3
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """A protobuf message's field numbers, each with its number or its bytes."""
    at = 0

    def number() -> int:
        nonlocal at
        value = shift = 0
        while True:
            byte, at = message[at], at + 1
            value, shift = value | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                return value

    while at < len(message):
        field, wire = divmod(number(), 8)
        if wire == 0:
            yield field, number()
        else:
            size = number() if wire == 2 else 4 if wire == 5 else 8
            yield field, message[at : at + size]
            at += size


@dataclass(frozen=True)
class Proto:
    ids: dict[int, list[int]]  # by the pieces' type
    is_bpe: bool
    byte_fallback: bool
    character_map: bytes
    adds_space: bool  # at the start of the text
    trims_spaces: bool
    marks_word_starts: bool  # with ▁, as nearly all do

    @classmethod
    def of(cls, data: bytes) -> Self:
        fields = list(_fields(data))
        last = dict(fields)
        trainer, normalizer = (dict(_fields(last.get(n, b""))) for n in (_TRAINER, _NORMALIZER))
        ids: dict[int, list[int]] = {kind: [] for kind in range(NORMAL, BYTE + 1)}
        for number, piece in enumerate(value for field, value in fields if field == _PIECE):
            has_type = piece[-2] == _TYPE << 3  # or else seems to, by chance
            ids[dict(_fields(piece)).get(_TYPE, NORMAL) if has_type else NORMAL].append(number)
        return cls(
            ids,
            trainer.get(_MODEL_TYPE) == _BPE,
            bool(trainer.get(_BYTE_FALLBACK)),
            normalizer.get(_CHARACTER_MAP, b""),
            bool(normalizer.get(_DUMMY_PREFIX, True)),
            bool(normalizer.get(_TRIMS_SPACES, True)),
            bool(normalizer.get(_MARKS_SPACES, True) and not trainer.get(_SPACE_AS_SUFFIX)),
        )
