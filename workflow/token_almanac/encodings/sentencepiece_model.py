"""SentencePiece models, run by the sentencepiece library."""

import sentencepiece

from token_almanac.encodings import seams
from token_almanac.encodings.base import Info, Vocabulary


class SentencePieceVocabulary(Vocabulary):
    def __init__(self, name: str, data: bytes) -> None:
        self._model = model = sentencepiece.SentencePieceProcessor(model_proto=data)
        ids = list(range(model.get_piece_size()))
        special = sum(model.is_control(ids)) + sum(model.is_unknown(ids))
        # A BPE model scores its pieces by rank, and a Unigram model by log probability.
        is_bpe = all(score.is_integer() for score in model.get_score(ids))
        algorithm = "SentencePiece BPE" if is_bpe else "SentencePiece Unigram"
        super().__init__(name, Info(algorithm, len(ids) - special, special))
        self.unknown_id = model.unk_id()
        # Unigram sums rounded scores along the whole text, so a cut could tip a close choice.
        if is_bpe and not any("▁" in piece.lstrip("▁") for piece in model.id_to_piece(ids)):
            self.seam = seams.space_seam(self.encode)

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self._model.encode(text)
        return ids

    def decode(self, ids: list[int]) -> str:
        return str(self._model.decode(ids)) if ids else ""

    def token_bytes(self, token: int) -> bytes:
        piece: str = self._model.id_to_piece(token)
        if self._model.is_byte(token):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()
