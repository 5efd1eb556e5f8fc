"""Patterns by name, and the rank files that we know by their hash.

A rank file doesn't say how to split text, and a wrong pattern gives counts that look right. So a
pattern is never guessed.
"""

from typing import Literal, NamedTuple

from tiktoken_ext import openai_public

from token_almanac.config.tokenizers import TokenizerEntry

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _caseless(digits: str) -> str:
    return rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|{digits}|{_SIGNS}[\r\n]*|{_SPACES}"


def _cased(suffix: str, digits: str) -> str:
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


class Known(NamedTuple):
    pattern: str  # a name in PATTERNS, or a regex
    special_tokens: int
    normalize: Literal["NFC", "NFKC"] | None = None


OPENAI = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": Known("r50k_base", 1),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": Known("p50k_base", 1),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": Known("cl100k_base", 5),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": Known("o200k_base", 2),
}
LLAMA3 = "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55"
LLAMA4 = "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed"
RANK_FILES = {
    **OPENAI,
    LLAMA3: Known("llama3", 256),
    LLAMA4: Known("o200k_base", 2048),
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": Known("qwen", 208, "NFC"),
    "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103": Known(KIMI_PATTERN, 256),
}

# What mistral-common gives a Tekken file that lists no special tokens.
TEKKEN_SPECIAL = (
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]"),
    *("[TOOL_RESULTS]", "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]"),
    *("[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"),
    "[TOOL_CONTENT]",
)

# Gemma's SentencePiece files mark these as pieces that text can spell, as they mark `<table>`.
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
    """Which of OpenAI's encodings an entry is, under whatever name it is configured."""
    if entry.pattern or entry.normalize:
        return None
    known = OPENAI.get(str(entry.sha256))
    return entry.tiktoken or (known.pattern if known else None)
