"""tiktoken's rank files, and the small file that keeps a pattern beside one.

Patterns by name, and the rank files that we know by their hash.

A rank file doesn't say how to split text, and a wrong pattern gives counts that look right. So a
pattern is never guessed.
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
from token_almanac.core.files import write_text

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


Normalize = Literal["NFC", "NFKC"]

# Base64, or a lone = for the empty token with which Whisper's file ends.
_TOKEN = rb"(?:=|(?=\S)(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?)"
_LINES = rb"(?:\s*+%s[ \t]++\d{1,10}+[ \t]*+(?![^\r\n]))*+\s*+" % _TOKEN


def parse(data: bytes, name: str) -> dict[bytes, int]:
    sound = re.match(_LINES, data)
    if sound and sound.end() < len(data):
        number = len(data[: sound.end() + 1].splitlines())
        raise UserError(
            f"{name}: line {number} is not a base64 token and a rank. Mend the rank file."
        )
    return parse_sound(data)


def parse_sound(data: bytes) -> dict[bytes, int]:
    """For a file that needs no checking. A loop over its lines would take twice as long."""
    words = data.split()
    return dict(zip(map(a2b_base64, words[::2]), map(int, words[1::2]), strict=True))


def parse_for(data: bytes, text: bytes) -> dict[bytes, int]:
    """Of a sound file, every token that is in the text, and few others. BPE looks up no more.

    Four characters of base64 spell three bytes, so most lines are ruled out undecoded.
    """
    parts = {text[at : at + size] for size in (1, 2, 3) for at in range(len(text))}
    spelled = {b2a_base64(part, newline=False) for part in parts} | {b""}
    words = data.split()
    return {
        a2b_base64(token): int(rank)
        for token, rank in zip(words[::2], words[1::2], strict=True)
        if token[:4] in spelled and token[4:8] in spelled
    }


def dump(tokens: Iterable[bytes] | Mapping[bytes, int]) -> str:
    """Tokens without ranks of their own are numbered from 0."""
    if isinstance(tokens, Mapping):
        numbered: Iterable[tuple[int, bytes]] = sorted((rank, t) for t, rank in tokens.items())
    else:
        numbered = enumerate(tokens)
    return "".join(f"{b2a_base64(t, newline=False).decode() or '='} {n}\n" for n, t in numbered)


def companion(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def save(
    path: Path,
    tokens: Iterable[bytes] | Mapping[bytes, int],
    pattern: str,
    normalize: Normalize | None = None,
) -> None:
    text = dump(tokens)
    record = {"pattern": pattern, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    record |= {"normalize": normalize} if normalize else {}
    write_text(companion(path), json.dumps(record, indent=2) + "\n")
    write_text(path, text)


def saved_beside(path: Path, needed: bool = True) -> tuple[str | None, Normalize | None]:
    """The pattern and normalisation that `save` left, if they belong to this very file."""
    beside = companion(path)
    if not beside.is_file():
        return None, None
    try:
        record = json.loads(read_text(beside))
        is_own = record["sha256"] == hashlib.sha256(read_text(path).encode()).hexdigest()
        if is_own and record.get("normalize") in (None, *get_args(Normalize)):
            return str(record["pattern"]), record.get("normalize")
    except (ValueError, KeyError, TypeError):
        pass
    if not needed:
        return None, None
    raise UserError(
        f"{beside} was not written for this {path.name}. Train again, or give the pattern "
        "with --pattern or `pattern:`."
    )
