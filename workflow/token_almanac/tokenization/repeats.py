"""Measure texts that repeat one another, as the same records do at several sizes."""

import functools

from token_almanac.tokenization.base import Measure, Tokenizer

_PARTS_KEPT = 1 << 18


class Repeats:
    """Cuts each text at seams, and measures a part only when it is first met."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._seam = tokenizer.seam
        self._measure = functools.lru_cache(_PARTS_KEPT)(tokenizer.measure)

    def measure(self, text: str) -> Measure:
        parts = self._seam.parts(text) if self._seam and text else [text]
        tokens, unknown, fragments, preserved = zip(*map(self._measure, parts), strict=True)
        return Measure(sum(tokens), sum(unknown), sum(fragments), all(preserved))
