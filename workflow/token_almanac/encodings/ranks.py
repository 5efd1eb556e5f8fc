"""Byte-level BPE given as ranks and a pattern, run by tiktoken."""

import base64
import re
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import tiktoken

from token_almanac.encodings import seams
from token_almanac.encodings.base import Info, Measure, Vocabulary
from token_almanac.encodings.known import OPENAI, PATTERNS
from token_almanac.errors import UserError, suggest

if TYPE_CHECKING:
    from token_almanac.encodings.bulk import BulkCounter

# Near a million, tiktoken's regex engine overflows its stack and panics.
MAX_WHITESPACE = 500_000
_TOO_MUCH_SPACE = re.compile(rf"(?<!\s)\s{{{MAX_WHITESPACE + 1}}}")


def expand_pattern(pattern: str) -> str:
    """A known pattern's name, or a regular expression, as a regular expression."""
    import regex

    if pattern in PATTERNS:
        return PATTERNS[pattern]
    if re.fullmatch(r"[\w-]*", pattern):
        raise UserError(f"no pattern is named '{pattern}'. {suggest(pattern, PATTERNS)}")
    try:
        matches_nothing = regex.compile(pattern).match("")
    except regex.error as error:
        raise UserError(f"the pattern is not a regular expression: {error}. Mend it.") from None
    if matches_nothing:
        raise UserError("the pattern matches empty text. Use + in place of *.")
    return pattern


class RankVocabulary(Vocabulary):
    def __init__(
        self,
        name: str,
        ranks: dict[bytes, int],
        pattern: str,
        special_tokens: int = 0,
        normalize: Literal["NFC", "NFKC"] | None = None,
        sha256: str = "",
    ) -> None:
        super().__init__(name, Info("byte-level BPE", len(ranks), special_tokens))
        if missing := sum(bytes([byte]) not in ranks for byte in range(256)):
            raise UserError(f"{name} lacks {missing} of the 256 single bytes. Get the whole file.")
        if len(set(ranks.values())) < len(ranks):
            raise UserError(f"{name} gives one rank to two tokens. Mend the rank file.")
        try:
            self._encoding = tiktoken.Encoding(
                name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
            )
        except (ValueError, OverflowError) as error:
            raise UserError(f"tiktoken refuses the pattern or ranks of {name}: {error}") from None
        self._ranks = ranks
        self._normalize = normalize
        self._bulk: BulkCounter | None = None
        known = OPENAI.get(sha256)
        tested = known and PATTERNS[known.pattern] == pattern and not normalize
        self._bulk_pattern = known.pattern if known and tested else None
        if pattern in PATTERNS.values() and normalize != "NFKC":
            self.seam = seams.AFTER_WORD

    def encode(self, text: str) -> list[int]:
        if _overflows(text):
            raise UserError(
                f"the text has a run of over {MAX_WHITESPACE:,} whitespace characters, the "
                f"limit for {self.name}. Shorten the run."
            )
        if self._normalize:
            text = unicodedata.normalize(self._normalize, text)
        return self._encoding.encode_ordinary(text)

    def decode(self, ids: list[int]) -> str:
        return self._encoding.decode(ids)

    def token_bytes(self, token: int) -> bytes:
        return self._encoding.decode_single_token_bytes(token)

    def count(self, text: str) -> int:
        return self.measure(text).tokens if _overflows(text) else super().count(text)

    def measure(self, text: str) -> Measure:
        return self.measure_bulk(text) if _overflows(text) else super().measure(text)

    def measure_bulk(self, text: str) -> Measure:
        if self._bulk_pattern:
            from token_almanac.encodings.bulk import BulkCounter

            self._bulk = self._bulk or BulkCounter(self._ranks, self._bulk_pattern)
            if (tokens := self._bulk.count(text)) is not None:
                return Measure(tokens)
        return super().measure(text)


def _overflows(text: str) -> bool:
    # A run that long covers every one of a long stretch of samples, which is quick to rule out.
    if len(text) <= MAX_WHITESPACE or not re.search(r"\s{400}", text[:: MAX_WHITESPACE // 500]):
        return False
    return bool(_TOO_MUCH_SPACE.search(text))


def from_tekken(name: str, spec: Mapping[str, Any]) -> RankVocabulary:
    """Mistral's file lists more ranks than its models use; the rest must be cut."""
    config = spec["config"]
    special = config["default_num_special_tokens"]
    used = spec["vocab"][: config["default_vocab_size"] - special]
    ranks = {base64.b64decode(item["token_bytes"]): item["rank"] + special for item in used}
    return RankVocabulary(name, ranks, config["pattern"], special)
