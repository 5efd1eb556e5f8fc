"""A SentencePiece model as a Kit."""

from itertools import groupby
from typing import Any

import sentencepiece

from token_almanac.report.browser import kitoken
from token_almanac.report.browser.kitoken import SPACE, Inexact, KitokenModel
from token_almanac.tokenization.sentencepiece_proto import BYTE, NORMAL, UNUSED, USER_DEFINED, Proto

_WITHOUT_PREFIX = b"\x1a\x02\x18\x00"  # appended to a model, it stops it adding a space


def _check(proto: Proto) -> None:
    if not proto.is_bpe:
        raise Inexact("it is a SentencePiece model other than BPE")
    if not proto.byte_fallback:
        raise Inexact("it has no tokens for single bytes")
    if proto.character_map or proto.trims_spaces or not proto.marks_word_starts:
        raise Inexact("it rewrites text by rules of its own")


def _sentencepiece_merge_order(model: Any, normal: list[int]) -> list[kitoken.Token]:
    texts, scores = model.id_to_piece(normal), model.get_score(normal)
    # kitoken takes a word that is a piece for that piece, even where no merges lead to it.
    reached = [
        (-score, -len(text), number, text)
        for number, text, score, ids in zip(normal, texts, scores, model.encode(texts), strict=True)
        if ids == [number]
    ]
    reached.sort()
    # Of equal scores SentencePiece merges the leftmost, and kitoken the first listed. These agree
    # for runs of spaces, listed longest first.
    for _, group in groupby(reached, key=lambda piece: piece[0]):
        tied = [text for *_, text in group if len(text) > 1]
        if len(tied) > 1 and any(text.strip(SPACE) for text in tied):
            raise Inexact("some of its merges have the same score")
    return [(number, text.encode()) for *_, number, text in reached]


def from_sentencepiece(data: bytes) -> KitokenModel:
    proto = Proto.of(data)
    _check(proto)
    ids = proto.ids
    if ids[UNUSED]:
        raise Inexact("it has pieces that are merged and then taken apart")
    model = sentencepiece.SentencePieceProcessor(model_proto=data + _WITHOUT_PREFIX)
    tokens = _sentencepiece_merge_order(model, ids[NORMAL])
    spelled = {text for _, text in tokens}
    single = [(number, bytes.fromhex(model.id_to_piece(number)[3:5])) for number in ids[BYTE]]
    prefix = [kitoken.prepend(SPACE)] if proto.adds_space else []
    return KitokenModel(
        tokens + [token for token in single if token[1] not in spelled],
        normalizers=(kitoken.replace(" ", SPACE), *prefix),
        whole=tuple((number, model.id_to_piece(number).encode()) for number in ids[USER_DEFINED]),
        by_character=True,
    )
