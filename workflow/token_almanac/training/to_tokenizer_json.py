"""Convert a rank file or a SentencePiece model to a tokenizer.json that gives the same ids."""

import base64
import json
import re
from collections.abc import Collection, Iterable

from token_almanac.core.errors import UserError
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import (
    CONTROL,
    NORMAL,
    UNKNOWN,
    UNUSED,
    USER_DEFINED,
    SentencePieceSettings,
    SentencePieceVocabulary,
)
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec, added_token, steps_of

SPACE = "▁"  # how SentencePiece writes a space
# Text on which regex engines tend to disagree: numbers, case, marks, and runs of whitespace.
PROBE = (
    "They'LL pay $1234567.89 for getUserByID's cafe\u0301\n\n\tx  = [1]; //\r\n"
    "नमस्ते ሰላም። 你好，世界 a \n b  \n"
)
_LETTER_OF = {byte: letter for letter, byte in BYTE_OF.items()}


def byte_level_text(data: bytes) -> str:
    """Write bytes as a byte-level tokenizer.json does: b" the" gives "Ġthe"."""
    return data.decode("latin-1").translate(_LETTER_OF)


def from_ranks(vocabulary: RankVocabulary) -> Spec:
    """Convert a rank file. The result has no special tokens, since a rank file names none."""
    ranks, pattern = vocabulary.ranks, vocabulary.pattern
    in_order = sorted(filter(None, ranks), key=ranks.__getitem__)
    vocab = {byte_level_text(token): ranks[token] for token in in_order}
    is_known_pattern = pattern in PATTERNS.values()
    if is_known_pattern:
        # The tokenizers library reads {1,3}+ as a repeat of a repeat, and tiktoken as possessive.
        pattern = pattern.replace("{1,3}+", "{1,3}")
    split = {
        "type": "Split",
        "pattern": {"Regex": pattern},
        "behavior": "Isolated",
        "invert": False,
    }
    byte_level = {
        "type": "ByteLevel",
        "add_prefix_space": False,
        "trim_offsets": False,
        "use_regex": False,
    }
    spec: Spec = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": vocabulary.normalize} if vocabulary.normalize else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, byte_level]},
        "post_processor": None,
        "decoder": byte_level,
        "model": {
            "type": "BPE",
            "ignore_merges": True,  # look a whole word up first, as tiktoken does
            "vocab": vocab,
            "merges": _all_merges(vocab),
        },
    }
    if not is_known_pattern and not _encodes_alike(spec, vocabulary):  # tests cover the known ones
        raise UserError(
            "no tokenizer.json was written: the tokenizers library and tiktoken read this pattern "
            "differently. Use a known pattern, or a simpler one."
        )
    return spec


def _encodes_alike(spec: Spec, vocabulary: RankVocabulary) -> bool:
    try:
        return Engine(spec).encode(PROBE) == vocabulary.encode(PROBE)
    except (ValueError, UserError):
        return False


def _all_merges(tokens: Collection[str]) -> list[list[str]]:
    """List every way to make a token from two others, in the order of the tokens.

    tiktoken and SentencePiece have no list of merges. They merge any two parts that spell a token.
    """
    return [
        [token[:split], token[split:]]
        for token in tokens
        for split in range(1, len(token))
        if token[:split] in tokens and token[split:] in tokens
    ]


def from_sentencepiece(vocabulary: SentencePieceVocabulary) -> Spec:
    """Convert a SentencePiece BPE model."""
    model, proto = vocabulary.model, SentencePieceSettings.of(vocabulary.data)
    if not proto.is_bpe or proto.ids[UNUSED] or not proto.marks_word_starts:
        raise UserError(
            f"{vocabulary.name} is a SentencePiece model that no BPE tokenizer.json can express. "
            "Use the tokenizer.json that its model comes with."
        )
    ids = list(range(model.get_piece_size()))
    pieces, scores = model.id_to_piece(ids), model.get_score(ids)
    # Of equal scores, SentencePiece merges the leftmost. For runs of spaces that is the longest.
    merge_order = sorted(proto.ids[NORMAL], key=lambda n: (-scores[n], -len(pieces[n])))

    added = {n: added_token(n, pieces[n]) for n in proto.ids[CONTROL] + proto.ids[UNKNOWN]}
    for n in proto.ids[USER_DEFINED]:
        # The library normalises a `normalized` token too, which would put a space before it.
        added[n] = added_token(n, pieces[n], special=False, normalized=not proto.adds_space)
    for token in vocabulary.added:
        added[token["id"]] = {**token, "normalized": False}

    decoders = [_replace("String", SPACE, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if proto.adds_space:
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return {
        "version": "1.0",
        "added_tokens": [added[number] for number in sorted(added)],
        "normalizer": sentencepiece_normalizer(vocabulary),
        "pre_tokenizer": None,
        "post_processor": None,
        "decoder": {"type": "Sequence", "decoders": decoders},
        "model": {
            "type": "BPE",
            "unk_token": pieces[model.unk_id()],
            "fuse_unk": True,
            "byte_fallback": proto.byte_fallback,
            "vocab": dict(zip(pieces, ids, strict=True)),
            "merges": _all_merges(dict.fromkeys(pieces[n] for n in merge_order)),
        },
    }


def sentencepiece_normalizer(vocabulary: SentencePieceVocabulary) -> Spec:
    """Return a SentencePiece model's normalisation as the `normalizer` of a tokenizer.json."""
    proto = SentencePieceSettings.of(vocabulary.data)
    steps: list[Spec] = []
    if proto.character_map:
        table = base64.b64encode(proto.character_map).decode()
        steps.append({"type": "Precompiled", "precompiled_charsmap": table})
    if proto.trims_spaces:
        steps.append(_replace("Regex", r"\A +| +\z| +(?= )", ""))
    if proto.adds_space:
        steps.append({"type": "Prepend", "prepend": SPACE})
    steps.append(_replace("String", " ", SPACE))
    return {"type": "Sequence", "normalizers": steps}


def _replace(kind: str, pattern: str, content: str) -> Spec:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def dumps(spec: Spec) -> str:
    """Return the text of a tokenizer.json in which every token keeps its id."""
    return json.dumps(with_fixed_ids(spec), ensure_ascii=False, separators=(",", ":")) + "\n"


def with_fixed_ids(spec: Spec) -> Spec:
    """Return a spec whose vocabulary lists every id, in order, so that the library keeps them.

    The library ignores the id of an added token that is not in the vocabulary, and numbers it from
    the vocabulary's size. So added tokens are listed there too, and placeholders fill unused ids.
    """
    added = {token["id"]: token for token in spec.get("added_tokens") or []}
    tokens = {number: token for token, number in spec["model"]["vocab"].items()}
    for number in range(max(tokens | added)):
        if number not in tokens and number not in added:
            added[number] = added_token(number, f"<|reserved_{number}|>")
    unlisted = {number: token["content"] for number, token in added.items() if number not in tokens}
    tokens |= unlisted
    vocab = {tokens[number]: number for number in sorted(tokens)}
    if len(vocab) < len(tokens):
        twice = next(token for number, token in tokens.items() if vocab[token] != number)
        raise UserError(f"the tokenizer's files give two ids to {twice!r:.60}. Save them again.")
    return spec | {
        "added_tokens": [added[number] for number in sorted(added)],
        "decoder": _decoding_as_typed(spec.get("decoder"), unlisted.values()),
        "model": spec["model"] | {"vocab": vocab},
    }


def _decoding_as_typed(decoder: Spec | None, added_tokens: Iterable[str]) -> Spec | None:
    """Return a decoder that decodes these added tokens to their own text.

    A byte-level decoder takes the é of "Résumé" for the single byte 0xE9. So a step before it
    rewrites such a token as its UTF-8 bytes in byte-level text, "RÃ©sumÃ©".
    """
    steps = list(steps_of(decoder))
    rewrites = [
        _replace("Regex", rf"\A{re.escape(token)}\z", byte_level_text(token.encode()))
        for token in added_tokens
        if any(letter in BYTE_OF and not letter.isascii() for letter in token)
    ]
    if not rewrites or not any(step["type"] == "ByteLevel" for step in steps):
        return decoder
    return {"type": "Sequence", "decoders": [*rewrites, *steps]}
