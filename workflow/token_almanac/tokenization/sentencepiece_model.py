"""SentencePiece models, run by the sentencepiece library.

What a SentencePiece file says of itself, which the library doesn't expose.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import sentencepiece

from token_almanac.tokenization import safe_splits
from token_almanac.tokenization.base import Info, Vocabulary
from token_almanac.tokenization.rank_file import GEMMA, GEMMA_CONTROL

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


# A piece in the file's protobuf: its text, its score, and its type, where 4 is "user defined".
_TYPED_CONTROL = re.compile(rb"(\n.(?:%s)(?:\x15.{4})?\x18)\x04" % GEMMA_CONTROL, re.DOTALL)


def with_control_tokens(data: bytes) -> bytes:
    """The model, with Gemma's control tokens given the type (3) that text can't spell."""
    is_gemma = hashlib.sha256(data).hexdigest() in GEMMA
    return _TYPED_CONTROL.sub(b"\\1\x03", data) if is_gemma else data


class SentencePieceVocabulary(Vocabulary):
    def __init__(self, name: str, data: bytes, added: Sequence[Mapping[str, Any]] = ()) -> None:
        """`added` are the tokens of the files beside it. As in transformers, the text is cut at
        those that are not special, and the model is given each stretch between them alone."""
        self.data = with_control_tokens(data)
        self.model = model = sentencepiece.SentencePieceProcessor(model_proto=self.data)
        ids = list(range(model.get_piece_size()))
        self._words = {int(token["id"]): token for token in added if not token["special"]}
        self._beyond = {token["id"]: token for token in added if token["id"] >= len(ids)}
        self.added = list((self._words | self._beyond).values())
        special = sum(model.is_control(ids)) + sum(model.is_unknown(ids))
        special += sum(token["special"] for token in self._beyond.values())
        # A BPE model scores its pieces by rank, and a Unigram model by log probability.
        is_bpe = all(score.is_integer() for score in model.get_score(ids))
        algorithm = "SentencePiece BPE" if is_bpe else "SentencePiece Unigram"
        super().__init__(name, Info(algorithm, len(ids) + len(self._beyond) - special, special))
        self.unknown_id = model.unk_id()
        self._word_ids = {token["content"]: number for number, token in self._words.items()}
        longest_first = sorted(self._words.values(), key=lambda token: -len(token["content"]))
        self._added_word = re.compile(f"({'|'.join(map(_matching, longest_first))})")
        # Unigram sums rounded scores along the whole text, so a cut could tip a close choice.
        may_cut = is_bpe and not self._words
        if may_cut and not any("▁" in piece.lstrip("▁") for piece in model.id_to_piece(ids)):
            self.seam = safe_splits.space_seam(self.encode)

    def encode(self, text: str) -> list[int]:
        first, *rest = self._added_word.split(text) if self._words else [text]
        ids: list[int] = self.model.encode(first)
        for word, stretch in zip(rest[::2], rest[1::2], strict=True):
            ids += [self._word_id(word), *self.model.encode(stretch)]
        return ids

    def _word_id(self, word: str) -> int:
        if word in self._word_ids:
            return self._word_ids[word]
        return next(n for n, token in self._words.items() if re.fullmatch(_matching(token), word))

    def decode(self, ids: list[int]) -> str:
        if not self._words:
            return str(self.model.decode(ids)) if ids else ""
        text = b"".join(map(self.token_bytes, ids)).decode(errors="replace")
        return text.removeprefix(" ") if self.model.normalize("a").startswith("▁") else text

    def _is_ordinary(self, token: int) -> bool:
        if token >= self.model.get_piece_size():
            return token in self._words
        return not (self.model.is_control(token) or self.model.is_unknown(token))

    def token_bytes(self, token: int) -> bytes:
        if token in self._beyond:
            return str(self._beyond[token]["content"]).encode()
        piece: str = self.model.id_to_piece(token)
        if self.model.is_byte(token):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()


def _matching(token: Mapping[str, Any]) -> str:
    """A regular expression for an added token, with the whitespace that it takes along."""
    pattern = re.escape(str(token["content"]))
    if token["single_word"]:
        pattern = f"(?<![^ ]){pattern}(?![^ ])"
    before, after = (r"\s*" if token[side] else "" for side in ("lstrip", "rstrip"))
    return before + pattern + after
