"""Read and write tiktoken's rank files, and know the pre-tokenizer patterns that go with them.

A rank file has one line for each token: its bytes in base64, and its rank. It doesn't say how to
split text into words, and a wrong pattern gives counts that look right. So we never guess: the
pattern comes from the user, from a companion file, or from recognizing the file by its hash.
"""

import hashlib
import json
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from tiktoken_ext import openai_public

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError

Normalize = Literal["NFC", "NFKC"]

# The building blocks of the known patterns.
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _caseless(digits: str) -> str:
    """Build a pattern that keeps a run of letters together, whatever their case."""
    return rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|{digits}|{_SIGNS}[\r\n]*|{_SPACES}"


def _cased(suffix: str, digits: str) -> str:
    """Build a pattern that starts a new word at a capital, as in get|User|By|Id."""
    words = f"{_LEAD}{_UPPER}*{_LOWER}+{suffix}|{_LEAD}{_UPPER}+{_LOWER}*{suffix}"
    return rf"{words}|{digits}|{_SIGNS}[\r\n/]*|{_SPACES}"


PATTERNS: dict[str, str] = {
    "r50k_base": openai_public.r50k_pat_str,
    "p50k_base": openai_public.r50k_pat_str,
    "cl100k_base": (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
    "o200k_base": _cased(f"{_CONTRACTION}?", r"\p{N}{1,3}"),
    "llama3": _caseless(r"\p{N}{1,3}"),
    "qwen": _caseless(r"\p{N}"),
    "tekken": _cased("", r"\p{N}"),
}

_NOT_HAN = r"&&[^\p{Han}]]"
_KIMI_UPPER, _KIMI_LOWER = (letters.removesuffix("]") + _NOT_HAN for letters in (_UPPER, _LOWER))
# From tokenization_kimi.py. It has no name, since only tiktoken's engine reads its `&&`.
KIMI_PATTERN = "|".join(
    [
        r"[\p{Han}]+",
        f"{_LEAD}{_KIMI_UPPER}*{_KIMI_LOWER}+{_CONTRACTION}?",
        f"{_LEAD}{_KIMI_UPPER}+{_KIMI_LOWER}*{_CONTRACTION}?",
        rf"\p{{N}}{{1,3}}|{_SIGNS}[\r\n]*|{_SPACES}",
    ]
)


class KnownFile(NamedTuple):
    """What a published rank file needs, and doesn't itself say."""

    pattern: str  # a name in PATTERNS, or a regex
    special_tokens: int
    normalize: Normalize | None = None


# By the file's SHA-256.
OPENAI = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": KnownFile("r50k_base", 1),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": KnownFile("p50k_base", 1),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": KnownFile("cl100k_base", 5),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": KnownFile("o200k_base", 2),
}
LLAMA3 = "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55"
LLAMA4 = "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed"
RANK_FILES = {
    **OPENAI,
    LLAMA3: KnownFile("llama3", 256),
    LLAMA4: KnownFile("o200k_base", 2048),
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": KnownFile(
        "qwen", 208, "NFC"
    ),
    "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103": KnownFile(
        KIMI_PATTERN, 256
    ),
}

# What mistral-common gives a Tekken file that lists no special tokens.
TEKKEN_SPECIAL = (
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]"),
    *("[TOOL_RESULTS]", "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]"),
    *("[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"),
    "[TOOL_CONTENT]",
)

# The hashes of Gemma's SentencePiece files, and a regex for their control tokens. The files mark
# those as pieces that text can spell, just like `<table>`, so we correct their type on loading.
GEMMA = {
    "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
    "a96dfa1c296977bd225176202b305aeb29f3f49cc7d54b15bd31e998f91b9736",  # Gemma 3
    "1299c11d7cf632ef3b4e11937501358ada021bbdf7c47638d13c0ee982f2e79c",  # the same, in Google's SDK
    "9f318ac4dc02f8580e3f65ff0b37286e7c3d1e5d664737bb2c8ca812b5453162",  # Gemma 4
}
GEMMA_CONTROL = (
    rb'<\|[a-z_"]+\|?>|<[a-z_]+\|>|<(?:start|end)_of_[a-z]+>|<(?:unused\d+|mask|2mass)>'
    rb"|\[(?:multimodal|@BOS@|toxicity=0)\]"
)


def openai_encoding(entry: TokenizerEntry) -> str | None:
    """Return which of OpenAI's encodings an entry is, whatever its name, or None."""
    if entry.pattern or entry.normalize:
        return None
    known = OPENAI.get(str(entry.sha256))
    return entry.tiktoken or (known.pattern if known else None)


# Base64, or a lone = for the empty token with which Whisper's file ends.
_TOKEN = rb"(?:=|(?=\S)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?)"
_LINES = rb"(?:\s*+%s[ \t]++\d{1,10}+[ \t]*+(?![^\r\n]))*+\s*+" % _TOKEN


def parse(data: bytes, name: str) -> dict[bytes, int]:
    """Parse a rank file. Raises UserError with the number of the first bad line."""
    valid = re.match(_LINES, data)
    if valid and valid.end() < len(data):
        number = len(data[: valid.end() + 1].splitlines())
        raise UserError(
            f"{name}: line {number} is not a base64 token and a rank. Fix the rank file."
        )
    return parse_unchecked(data)


def parse_unchecked(data: bytes) -> dict[bytes, int]:
    """Parse a file that is known to be valid. This is twice as fast as a loop over its lines."""
    words = data.split()
    return dict(zip(map(a2b_base64, words[::2]), map(int, words[1::2]), strict=True))


def parse_for(data: bytes, text: bytes) -> dict[bytes, int]:
    """Parse only the tokens that may occur in the text, which are all that BPE will look up.

    The file must be valid. Four characters of base64 encode three bytes, so we can rule out most
    tokens without decoding them: their first two groups must each occur in the text.
    """
    ngrams = {text[start : start + size] for size in (1, 2, 3) for start in range(len(text))}
    groups = {b2a_base64(ngram, newline=False) for ngram in ngrams} | {b""}
    words = data.split()
    return {
        a2b_base64(token): int(rank)
        for token, rank in zip(words[::2], words[1::2], strict=True)
        if token[:4] in groups and token[4:8] in groups
    }


def dump(tokens: Iterable[bytes] | Mapping[bytes, int]) -> str:
    """Return a rank file's text. Tokens that come without ranks are numbered from 0."""
    if isinstance(tokens, Mapping):
        numbered: Iterable[tuple[int, bytes]] = sorted(
            (rank, token) for token, rank in tokens.items()
        )
    else:
        numbered = enumerate(tokens)
    return "".join(
        f"{b2a_base64(token, newline=False).decode() or '='} {rank}\n" for rank, token in numbered
    )


def companion(path: Path) -> Path:
    """Return the path of the JSON file in which `almanac train` saves a rank file's pattern."""
    return path.with_name(path.name + ".json")


def saved_beside(path: Path, needed: bool = True) -> tuple[str | None, Normalize | None]:
    """Return the pattern and normalization in a rank file's companion, if it has one.

    A companion that was written for other content is an error if `needed`, and else ignored.
    """
    beside = companion(path)
    if not beside.is_file():
        return None, None
    try:
        record = json.loads(read_text(beside))
        hash_matches = record["sha256"] == hashlib.sha256(read_text(path).encode()).hexdigest()
        if hash_matches and record.get("normalize") in (None, *get_args(Normalize)):
            return str(record["pattern"]), record.get("normalize")
    except (ValueError, KeyError, TypeError):
        pass
    if not needed:
        return None, None
    raise UserError(
        f"{beside} was not written for this {path.name}. Train again, or give the pattern "
        "with --pattern or `pattern:`."
    )
