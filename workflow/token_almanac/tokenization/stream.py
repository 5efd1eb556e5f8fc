"""Count a text that arrives in blocks, in flat memory, exactly as if it came whole."""

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Measure, Tokenizer
from token_almanac.tokenization.ranks import RankVocabulary

CHUNK = 1 << 19  # characters to gather before looking for a seam
BULK_AFTER = 2 << 20  # characters after which a faster engine is worth its start-up
BULK_ALONE = 1 << 18  # the same, where it spares the start-up of the other
MAX_UNBROKEN = 32_000_000
_EDGE = 160  # characters at each end of a block, in which to look for a seam


class StreamCounter:
    def __init__(self, tokenizer: Tokenizer, chunk: int = CHUNK) -> None:
        self._tokenizer = tokenizer
        self._chunk = chunk
        self._held = ""
        self._searched = 0
        self._fed = 0
        self._total = Measure()

    def feed(self, block: str) -> None:
        self._held += block
        self._fed += len(block)
        seam = self._tokenizer.seam
        if seam and len(self._held) >= self._chunk:
            if span := seam.last(self._held, self._searched):
                self._add(self._held[: span[0]])
                self._held = self._held[span[1] :]
            self._searched = max(1, len(self._held) - 2)
        if len(self._held) > MAX_UNBROKEN:
            raise UserError(
                f"over {MAX_UNBROKEN:,} characters, the limit, hold no place where "
                f"{self._tokenizer.name} can cut them safely. Split the text into smaller files."
            )

    def finish(self) -> Measure:
        self._add(self._held)
        self._held = ""
        return self._total

    def _add(self, text: str) -> None:
        self._total = self._total.plus(self.measure(text))

    def measure(self, text: str) -> Measure:
        """A text alone, on the engine that this tally uses."""
        tokenizer = self._tokenizer
        return tokenizer.measure_bulk(text) if self._fed > BULK_AFTER else tokenizer.measure(text)


class QuickTally(StreamCounter):
    """May leave `fragments` at 0. `expected` is the size of all the texts to come, if known."""

    def __init__(self, tokenizer: Tokenizer, expected: int = 0) -> None:
        super().__init__(tokenizer)
        self._expected = expected

    def feed_encoded(self, block: str, data: bytes) -> None:
        """With the block's UTF-8, the middle of a long one is not copied and encoded again."""
        tokenizer, seam = self._tokenizer, self._tokenizer.seam
        if seam and isinstance(tokenizer, RankVocabulary) and self._fed + len(block) > BULK_ALONE:
            first, last = seam.last(block[:_EDGE]), seam.last(block, max(1, len(block) - _EDGE))
            if first and last and first < last:
                head, tail = block[: first[0]], block[last[0] :]
                if tokens := tokenizer.count_utf8(data[len(head.encode()) : -len(tail.encode())]):
                    self._fed += len(block)
                    self._add(self._held + head)
                    self._total = self._total.plus(Measure(tokens))
                    self._held, self._searched = tail, 0
                    return
        self.feed(block)

    def measure(self, text: str) -> Measure:
        tokenizer = self._tokenizer
        if max(self._expected, self._fed) > BULK_ALONE:
            return tokenizer.measure_bulk(text)
        if isinstance(tokenizer, RankVocabulary) and tokenizer.is_lossless:
            return Measure(tokenizer.count(text))
        return tokenizer.measure(text)
