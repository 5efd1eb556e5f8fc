"""Byte-level BPE given as ranks and a pattern, run by tiktoken."""

import re
import unicodedata
from binascii import a2b_base64
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import tiktoken

from token_almanac.core.errors import UserError, suggest
from token_almanac.tokenization import rank_file, safe_splits
from token_almanac.tokenization.base import Info, Measure, Vocabulary
from token_almanac.tokenization.rank_file import PATTERNS, RANK_FILES, TEKKEN_SPECIAL

if TYPE_CHECKING:
    from token_almanac.tokenization.bulk import BulkCounter

# Near a million, tiktoken's regex engine overflows its stack and panics.
MAX_WHITESPACE = 500_000
SHORT = 50_000  # characters
_SHORT_COUNTS = 3  # after so many, loading every token is the cheaper way
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_MUCH_SPACE = re.compile(rf"(?<!\s)\s{{{MAX_WHITESPACE + 1}}}")


def expand_pattern(pattern: str) -> str:
    """A known pattern's name, or a regular expression, as a regular expression."""
    if pattern in PATTERNS:
        return PATTERNS[pattern]
    import regex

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
    """`ranks` may be a rank file's bytes, and `sha256` their checked hash.

    A file that we know by its hash is sound, so it is parsed only when tiktoken needs it. A long
    text goes to the faster engine and a short one needs few tokens, so neither may pay for that.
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
        self._given = ranks
        self._short_counts = 0
        self.pattern = pattern
        self.normalize = normalize
        self.sha256 = sha256
        self.special_names: dict[int, str] = {}  # by id, where its file or tiktoken gives them
        if isinstance(ranks, dict):
            _check(name, ranks)
        # The known patterns match every character, so the tokens always spell the text.
        self.is_lossless = pattern in PATTERNS.values()
        if not self.is_lossless:
            self._encoding = self._build(self.ranks)  # now, so that a refusal comes on loading
        if self.is_lossless and normalize != "NFKC":
            self.seam = safe_splits.AFTER_WORD

    @cached_property
    def ranks(self) -> dict[bytes, int]:
        given = self._given
        return rank_file.parse_sound(given) if isinstance(given, bytes) else given

    @cached_property
    def _encoding(self) -> tiktoken.Encoding:
        return self._build(self.ranks)

    @cached_property
    def _bulk(self) -> "BulkCounter | None":
        from token_almanac.tokenization import bulk

        return bulk.counter_for(self._given, self.pattern, self.sha256)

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
        # Nothing composes across a line end, and most lines pass the quick check that a long
        # text fails as a whole.
        return "\n".join([unicodedata.normalize(self.normalize, line) for line in text.split("\n")])

    def encode(self, text: str) -> list[int]:
        if _overflows(text):
            raise UserError(
                f"the text has a run of over {MAX_WHITESPACE:,} whitespace characters, the "
                f"limit for {self.name}. Shorten the run."
            )
        return self._encoding.encode_ordinary(self._normalized(text))

    def decode(self, ids: list[int]) -> str:
        return self._encoding.decode(ids)

    def _preserves(self, text: str, ids: list[int]) -> bool:
        is_sure = self.is_lossless and (text.isascii() or not _SURROGATE.search(text))
        return is_sure or super()._preserves(text, ids)

    def token_bytes(self, token: int) -> bytes:
        return self._encoding.decode_single_token_bytes(token)

    def count(self, text: str) -> int:
        if len(text) <= SHORT and self._short_counts < _SHORT_COUNTS:
            self._short_counts += 1
            if isinstance(self._given, bytes) and "_encoding" not in vars(self):
                return self._count_short(self._given, self._normalized(text))
        return self.count_bulk(text) if _overflows(text) else super().count(text)

    def _count_short(self, data: bytes, text: str) -> int:
        """Loading every token takes far longer than counting a prompt, which needs few of them."""
        ranks = rank_file.parse_for(data, _utf8(text))
        return len(self._build(ranks).encode_ordinary(text)) if text else 0

    def measure(self, text: str) -> Measure:
        return self.measure_bulk(text) if _overflows(text) else super().measure(text)

    def measure_bulk(self, text: str) -> Measure:
        return Measure(self.count_bulk(text)) if self.is_lossless else super().measure(text)

    def count_bulk(self, text: str) -> int:
        """`count`, where so much text is to come that the faster engine is worth its start-up."""
        tokens = self._bulk.count(_utf8(self._normalized(text))) if self._bulk else None
        return len(self.encode(text)) if tokens is None else tokens

    def count_utf8(self, data: bytes) -> int | None:
        """The faster engine's count of a text that is encoded already, if it can give one."""
        return self._bulk.count(data) if self._bulk and not self.normalize else None


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # it has halves of surrogate pairs, which tiktoken treats so
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _check(name: str, ranks: dict[bytes, int]) -> None:
    if missing := sum(bytes([byte]) not in ranks for byte in range(256)):
        raise UserError(f"{name} lacks {missing} of the 256 single bytes. Get the whole file.")
    if len(set(ranks.values())) < len(ranks):
        raise UserError(f"{name} gives one rank to two tokens. Mend the rank file.")
    if max(ranks.values()) >= 2**32 - 1:
        raise UserError(f"{name} has a rank that is too large for tiktoken. Mend the rank file.")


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
    ranks = {a2b_base64(item["token_bytes"]): item["rank"] + special for item in used}
    vocabulary = RankVocabulary(name, ranks, config["pattern"], special)
    listed = {token["rank"]: token["token_str"] for token in spec.get("special_tokens") or []}
    names = listed or dict(enumerate(TEKKEN_SPECIAL))
    vocabulary.special_names = {n: names.get(n, f"<SPECIAL_{n}>") for n in range(special)}
    return vocabulary
