"""Writing a Hugging Face tokenizer.json, and one that gives a rank file's ids."""

import json
from collections.abc import Collection
from pathlib import Path

from token_almanac.core.errors import UserError
from token_almanac.core.files import write_text
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec, added_token

_VISIBLE = {byte: character for character, byte in BYTE_OF.items()}
# Where engines for regular expressions part ways: numbers, case, marks, and runs of whitespace.
PROBE = (
    "They'LL pay $1234567.89 for getUserByID's cafe\u0301\n\n\tx  = [1]; //\r\n"
    "नमस्ते ሰላም። 你好，世界 a \n b  \n"
)


def _pattern(pattern: str) -> str:
    """Oniguruma reads {1,3}+ as a repeat of a repeat, where tiktoken reads it as possessive."""
    return pattern.replace("{1,3}+", "{1,3}") if pattern in PATTERNS.values() else pattern


def in_letters(data: bytes) -> str:
    """As a byte-level file writes bytes."""
    return data.decode("latin-1").translate(_VISIBLE)


def every_merge(tokens: Collection[str]) -> list[list[str]]:
    """tiktoken and SentencePiece join any two parts that spell a token, so each way to cut one
    is a merge."""
    return [
        [token[:cut], token[cut:]]
        for token in tokens
        for cut in range(1, len(token))
        if token[:cut] in tokens and token[cut:] in tokens
    ]


def describe(vocabulary: RankVocabulary) -> Spec:
    ranks = vocabulary.ranks
    vocab = {in_letters(t): ranks[t] for t in sorted(filter(None, ranks), key=ranks.__getitem__)}
    split = {"pattern": {"Regex": _pattern(vocabulary.pattern)}, "behavior": "Isolated"}
    as_bytes = {"add_prefix_space": False, "trim_offsets": False, "use_regex": False}
    steps = [{"type": "Split", **split, "invert": False}, {"type": "ByteLevel", **as_bytes}]
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": vocabulary.normalize} if vocabulary.normalize else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "post_processor": None,
        "decoder": steps[1],
        # With ignore_merges, a whole word is looked up first, as in tiktoken.
        "model": {
            "type": "BPE",
            "ignore_merges": True,
            "vocab": vocab,
            "merges": every_merge(vocab),
        },
    }


def checked(vocabulary: RankVocabulary) -> Spec:
    spec = describe(vocabulary)
    if vocabulary.pattern not in PATTERNS.values():  # the tests check those
        try:
            same = Engine(spec).encode(PROBE) == vocabulary.encode(PROBE)
        except ValueError:
            same = False
        if not same:
            raise UserError(
                "no tokenizer.json was written: the tokenizers library reads this pattern "
                "otherwise than tiktoken. Use a known pattern, or a plainer one."
            )
    return spec


def with_every_id(spec: Spec) -> Spec:
    """The library numbers added tokens afresh, from the vocabulary's size on. So the vocabulary
    lists them too, and placeholders hold the unused ids."""
    added = {token["id"]: token for token in spec.get("added_tokens") or []}
    tokens = {number: token for token, number in spec["model"]["vocab"].items()}
    for number in range(max(tokens | added)):
        if number not in tokens and number not in added:
            added[number] = added_token(number, f"<|reserved_{number}|>")
    tokens = {number: token["content"] for number, token in added.items()} | tokens
    vocab = {tokens[number]: number for number in sorted(tokens)}
    if len(vocab) < len(tokens):
        twice = next(token for number, token in tokens.items() if vocab[token] != number)
        raise UserError(f"the tokenizer's files give two ids to {twice!r:.60}. Save them again.")
    in_order = [added[number] for number in sorted(added)]
    return spec | {"added_tokens": in_order, "model": spec["model"] | {"vocab": vocab}}


def save(path: Path, spec: Spec) -> None:
    text = json.dumps(with_every_id(spec), ensure_ascii=False, separators=(",", ":"))
    write_text(path, text + "\n")
