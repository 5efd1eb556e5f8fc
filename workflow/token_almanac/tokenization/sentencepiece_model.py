"""Run a SentencePiece model with the sentencepiece library, and read the settings in its file."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import sentencepiece

from token_almanac.core.errors import UserError
from token_almanac.tokenization import safe_splits
from token_almanac.tokenization.base import Info, Vocabulary
from token_almanac.tokenization.rank_file import GEMMA, GEMMA_CONTROL

# The types of piece in sentencepiece_model.proto.
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
# One of Gemma's control tokens in the file's bytes: its text, its score, and type 4 (USER_DEFINED).
_GEMMA_CONTROL_PIECE = re.compile(rb"(\n.(?:%s)(?:\x15.{4})?\x18)\x04" % GEMMA_CONTROL, re.DOTALL)


def parse_model(data: bytes, name: str = "the SentencePiece model") -> Any:
    """Parse a model file into a ModelProto. Raises UserError if it is damaged."""
    # Importing protobuf takes 40 ms, and counting with a verified download doesn't need it.
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
    from sentencepiece import sentencepiece_model_pb2

    try:
        model = sentencepiece_model_pb2.ModelProto.FromString(data)
    except DecodeError:
        model = None
    # protobuf gives bytes for a piece that is not UTF-8.
    if (
        model is None
        or _has_unreadable_fields(model)
        or not all(isinstance(piece.piece, str) for piece in model.pieces)
    ):
        raise UserError(f"{name} is damaged: its file is not a valid model. Get the file again.")
    return model


def _has_unreadable_fields(model: Any) -> bool:
    """Detect damage that protobuf skips in silence, such as a piece of no known type."""
    from google.protobuf.unknown_fields import UnknownFieldSet  # type: ignore[import-untyped]

    # Comparing sizes clears a sound file without a loop over its pieces.
    cleaned = type(model)()
    cleaned.CopyFrom(model)
    cleaned.DiscardUnknownFields()
    if cleaned.ByteSize() == model.ByteSize():
        return False
    if any(len(UnknownFieldSet(piece)) for piece in model.pieces):
        return True
    # Newer versions may add settings. A field that we know and still can't read is damage.
    return any(
        field.field_number in message.DESCRIPTOR.fields_by_number
        for message in (model, model.trainer_spec, model.normalizer_spec)
        for field in UnknownFieldSet(message)
    )


@dataclass(frozen=True)
class SentencePieceSettings:
    """The settings in a model file, which the library's processor doesn't expose."""

    ids: dict[int, list[int]]  # the pieces' ids, by their type
    is_bpe: bool
    byte_fallback: bool
    character_map: bytes  # the compiled normalization rules
    adds_space: bool  # at the start of the text
    trims_spaces: bool
    marks_word_starts: bool  # with ▁, as nearly all models do

    @classmethod
    def of(cls, data: bytes) -> Self:
        model = parse_model(data)
        trainer, normalizer = model.trainer_spec, model.normalizer_spec
        ids: dict[int, list[int]] = {kind: [] for kind in range(NORMAL, BYTE + 1)}
        for token, piece in enumerate(model.pieces):
            ids[piece.type].append(token)
        return cls(
            ids=ids,
            is_bpe=trainer.model_type == trainer.BPE,
            byte_fallback=trainer.byte_fallback,
            character_map=normalizer.precompiled_charsmap,
            adds_space=normalizer.add_dummy_prefix,
            trims_spaces=normalizer.remove_extra_whitespaces,
            marks_word_starts=normalizer.escape_whitespaces
            and not trainer.treat_whitespace_as_suffix,
        )


def with_control_tokens(data: bytes) -> bytes:
    """Return the model, with Gemma's control tokens retyped as CONTROL so text can't spell them."""
    is_gemma = hashlib.sha256(data).hexdigest() in GEMMA
    return _GEMMA_CONTROL_PIECE.sub(b"\\1\x03", data) if is_gemma else data


class SentencePieceVocabulary(Vocabulary):
    """A SentencePiece model, with the `added` tokens that the files beside it declare.

    As in transformers, the text is split at the added tokens that are not special, and the model
    tokenizes each stretch between them separately.
    """

    def __init__(self, name: str, data: bytes, added: Sequence[Mapping[str, Any]] = ()) -> None:
        self.data = with_control_tokens(data)
        self.model = model = sentencepiece.SentencePieceProcessor(model_proto=self.data)
        ids = list(range(model.get_piece_size()))
        self._added_words = {int(token["id"]): token for token in added if not token["special"]}
        self._beyond_model = {token["id"]: token for token in added if token["id"] >= len(ids)}
        self.added = list((self._added_words | self._beyond_model).values())
        special = sum(model.is_control(ids)) + sum(model.is_unknown(ids))
        special += sum(token["special"] for token in self._beyond_model.values())
        # A BPE model scores its pieces by rank, and a Unigram model by log probability.
        is_bpe = all(score.is_integer() for score in model.get_score(ids))
        algorithm = "SentencePiece BPE" if is_bpe else "SentencePiece Unigram"
        super().__init__(
            name, Info(algorithm, len(ids) + len(self._beyond_model) - special, special)
        )
        self.unknown_id = model.unk_id()
        self._word_ids = {token["content"]: number for number, token in self._added_words.items()}
        longest_first = sorted(self._added_words.values(), key=lambda token: -len(token["content"]))
        self._added_word_regex = re.compile(f"({'|'.join(map(_token_regex, longest_first))})")
        # Unigram sums rounded scores along the whole text, so a split could change a close choice.
        may_split = is_bpe and not self._added_words
        if may_split and not any("▁" in piece.lstrip("▁") for piece in model.id_to_piece(ids)):
            self.safe_split = safe_splits.split_at_spaces(self.encode)

    def encode(self, text: str) -> list[int]:
        first, *rest = self._added_word_regex.split(text) if self._added_words else [text]
        ids: list[int] = self.model.encode(first)
        for word, stretch in zip(rest[::2], rest[1::2], strict=True):
            ids += [self._word_id(word), *self.model.encode(stretch)]
        return ids

    def _word_id(self, word: str) -> int:
        if word in self._word_ids:
            return self._word_ids[word]
        return next(
            token_id
            for token_id, token in self._added_words.items()
            if re.fullmatch(_token_regex(token), word)
        )

    def decode(self, ids: list[int]) -> str:
        if not self._added_words:
            return str(self.model.decode(ids)) if ids else ""
        text = b"".join(map(self.token_bytes, ids)).decode(errors="replace")
        return text.removeprefix(" ") if self.model.normalize("a").startswith("▁") else text

    def _is_ordinary(self, token: int) -> bool:
        if token >= self.model.get_piece_size():
            return token in self._added_words
        return not (self.model.is_control(token) or self.model.is_unknown(token))

    def token_bytes(self, token: int) -> bytes:
        if token in self._beyond_model:
            return str(self._beyond_model[token]["content"]).encode()
        piece: str = self.model.id_to_piece(token)
        if self.model.is_byte(token):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()


def _token_regex(token: Mapping[str, Any]) -> str:
    """Return a regular expression for an added token and the whitespace that it swallows."""
    pattern = re.escape(str(token["content"]))
    if token["single_word"]:
        pattern = f"(?<![^ ]){pattern}(?![^ ])"
    before, after = (r"\s*" if token[side] else "" for side in ("lstrip", "rstrip"))
    return before + pattern + after
