"""Run a byte-level BPE that is given as ranks and a pattern, with tiktoken."""

import operator
import re
import unicodedata
from binascii import a2b_base64
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import tiktoken

from token_almanac.core.errors import UserError, suggest
from token_almanac.tokenization import rank_file, safe_splits
from token_almanac.tokenization.base import (
    Info,
    Measure,
    Vocabulary,
    check_token_ids,
    is_library_failure,
)
from token_almanac.tokenization.rank_file import PATTERNS, RANK_FILES, TEKKEN_SPECIAL

if TYPE_CHECKING:
    from token_almanac.tokenization.bulk import BulkCounter

# Near a million, tiktoken's regex engine overflows its stack and panics.
MAX_WHITESPACE = 500_000
_SHORT_TEXT = 50_000  # characters
_MAX_SHORT_COUNTS = 3  # after this many short texts, it is cheaper to load every token
_MAX_TEKKEN_SPECIAL = 1_000_000  # real files have 1,000
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_MUCH_SPACE = re.compile(rf"(?<!\s)\s{{{MAX_WHITESPACE + 1}}}")


def expand_pattern(pattern: str) -> str:
    """Return the regular expression for a pattern's name, or check one that is given in full."""
    if pattern in PATTERNS:
        return PATTERNS[pattern]
    import regex

    if re.fullmatch(r"[\w-]*", pattern):
        raise UserError(f"no pattern is named '{pattern}'. {suggest(pattern, PATTERNS)}")
    try:
        matches_empty_text = regex.compile(pattern).match("")
    except regex.error as error:
        raise UserError(f"the pattern is not a regular expression: {error}. Fix it.") from None
    if matches_empty_text:
        raise UserError("the pattern matches empty text. Use + in place of *.")
    return pattern


class RankVocabulary(Vocabulary):
    """A rank file or a Tekken file. `ranks` may be the file's bytes, with their verified `sha256`.

    Parsing every token is most of the loading time, so a file that we know by its hash is parsed
    only on demand. A very long text goes to the faster engine in bulk.py, and a short one needs
    only a few tokens, so often it is never parsed in full.
    """

    def __init__(
        self,
        name: str,
        ranks: dict[bytes, int] | bytes,
        pattern: str,
        special_tokens: int = 0,
        normalize: Literal["NFC", "NFKC"] | None = None,
        sha256: str = "",
    ) -> None:
        if isinstance(ranks, bytes) and sha256 not in RANK_FILES:
            ranks = rank_file.parse(ranks, name)
        size = ranks.count(b" ") if isinstance(ranks, bytes) else len(ranks)
        super().__init__(name, Info("byte-level BPE", size, special_tokens))
        self._source = ranks
        self._short_counts = 0
        self.pattern = pattern
        self.normalize = normalize
        self.sha256 = sha256
        self.special_names: dict[int, str] = {}  # by id, where its file or tiktoken gives them
        if isinstance(ranks, dict):
            _check_ranks(name, ranks)
        # The known patterns match every character, so the tokens always spell the text.
        self.is_lossless = pattern in PATTERNS.values()
        if not self.is_lossless:
            self._encoding = self._build(self.ranks)  # now, so that a bad pattern fails at once
        if self.is_lossless and normalize != "NFKC":
            self.safe_split = safe_splits.AFTER_WORD

    @cached_property
    def ranks(self) -> dict[bytes, int]:
        source = self._source
        return rank_file.parse_unchecked(source) if isinstance(source, bytes) else source

    @cached_property
    def _encoding(self) -> tiktoken.Encoding:
        return self._build(self.ranks)

    @cached_property
    def _bulk(self) -> "BulkCounter | None":
        from token_almanac.tokenization import bulk

        return bulk.counter_for(self._source, self.pattern, self.sha256)

    def _build(self, ranks: dict[bytes, int]) -> tiktoken.Encoding:
        try:
            return tiktoken.Encoding(
                self.name, pat_str=self.pattern, mergeable_ranks=ranks, special_tokens={}
            )
        except (ValueError, OverflowError) as error:
            raise UserError(
                f"tiktoken refuses the pattern or ranks of {self.name}: {error}"
            ) from None

    def _normalized(self, text: str) -> str:
        if not self.normalize or text.isascii():
            return text
        # Going by line is safe, since nothing composes across a line end. It is also faster, since
        # most lines pass Python's quick check for text that is already normalized.
        return "\n".join([unicodedata.normalize(self.normalize, line) for line in text.split("\n")])

    def encode(self, text: str) -> list[int]:
        if _has_huge_whitespace_run(text):
            raise UserError(
                f"the text has a run of over {MAX_WHITESPACE:,} whitespace characters, the "
                f"limit for {self.name}. Shorten the run."
            )
        encoding = self._encoding
        try:
            return encoding.encode_ordinary(self._normalized(text))
        except BaseException as error:  # as when a custom pattern matches empty text here
            if not is_library_failure(error):
                raise
            raise UserError(
                f"tiktoken failed on this text ({error!s:.200}). Check the pattern of {self.name}."
            ) from None

    def decode(self, ids: list[int]) -> str:
        return self._encoding.decode(ids)

    def _preserves(self, text: str, ids: list[int]) -> bool:
        is_sure = self.is_lossless and (text.isascii() or not _SURROGATE.search(text))
        return is_sure or super()._preserves(text, ids)

    def token_bytes(self, token: int) -> bytes:
        return self._encoding.decode_single_token_bytes(token)

    def count(self, text: str) -> int:
        if len(text) <= _SHORT_TEXT and self._short_counts < _MAX_SHORT_COUNTS:
            self._short_counts += 1
            if isinstance(self._source, bytes) and "_encoding" not in vars(self):
                return self._count_short(self._source, self._normalized(text))
        return self.count_bulk(text) if _has_huge_whitespace_run(text) else super().count(text)

    def _count_short(self, data: bytes, text: str) -> int:
        """Count a short text with only the tokens that it may contain, to skip loading the rest."""
        ranks = rank_file.parse_for(data, _utf8(text))
        return len(self._build(ranks).encode_ordinary(text)) if text else 0

    def measure(self, text: str) -> Measure:
        return self.measure_bulk(text) if _has_huge_whitespace_run(text) else super().measure(text)

    def measure_bulk(self, text: str) -> Measure:
        return Measure(self.count_bulk(text)) if self.is_lossless else super().measure(text)

    def count_bulk(self, text: str) -> int:
        """Count with the faster engine, which only pays off if there is a lot of text."""
        tokens = self._bulk.count(_utf8(self._normalized(text))) if self._bulk else None
        return len(self.encode(text)) if tokens is None else tokens

    def count_utf8(self, data: bytes) -> int | None:
        """Count UTF-8 bytes with the faster engine. Return None if it can't be used."""
        return self._bulk.count(data) if self._bulk and not self.normalize else None


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # lone surrogates: replace them, as tiktoken does
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _check_ranks(name: str, ranks: dict[bytes, int]) -> None:
    if missing := sum(bytes([byte]) not in ranks for byte in range(256)):
        raise UserError(f"{name} lacks {missing} of the 256 single bytes. Get the whole file.")
    if len(set(ranks.values())) < len(ranks):
        raise UserError(f"{name} gives one rank to two tokens. Fix the rank file.")
    check_token_ids(ranks.values(), name)


def _has_huge_whitespace_run(text: str) -> bool:
    # First sample every 1,000th character: such a run would make 400 samples in a row whitespace.
    if len(text) <= MAX_WHITESPACE or not re.search(r"\s{400}", text[:: MAX_WHITESPACE // 500]):
        return False
    return bool(_TOO_MUCH_SPACE.search(text))


def from_tekken(name: str, spec: Mapping[str, Any]) -> RankVocabulary:
    """Load Mistral's tekken.json. It lists more ranks than the models use, so drop the rest."""
    config = spec["config"]
    special = config["default_num_special_tokens"]
    if not 0 <= special <= _MAX_TEKKEN_SPECIAL:
        raise ValueError(f"it claims {special} special tokens")
    used = spec["vocab"][: config["default_vocab_size"] - special]
    ranks = {
        a2b_base64(item["token_bytes"]): operator.index(item["rank"]) + special for item in used
    }
    pattern = config["pattern"]
    if not pattern:
        raise ValueError("its pattern is empty")
    vocabulary = RankVocabulary(name, ranks, pattern, special)
    listed = {token["rank"]: token["token_str"] for token in spec.get("special_tokens") or []}
    if not all(isinstance(text, str) for text in listed.values()):
        raise ValueError("a special token has no text")
    names = listed or dict(enumerate(TEKKEN_SPECIAL))
    vocabulary.special_names = {
        token: names.get(token, f"<SPECIAL_{token}>") for token in range(special)
    }
    return vocabulary
