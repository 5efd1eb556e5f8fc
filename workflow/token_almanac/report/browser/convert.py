"""Convert a SentencePiece model or a tokenizer.json to a `KitokenModel`.

Three kinds are supported: SentencePiece BPE, byte-level BPE, and BERT's cased WordPiece. Anything
that kitoken might count differently raises Inexact, with a reason that the page shows.
"""

import sys
from itertools import groupby
from typing import Any, NamedTuple

import sentencepiece

from token_almanac.report.browser import kitoken
from token_almanac.report.browser.kitoken import SPACE, Inexact, KitokenModel, WordPiece
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.sentencepiece_model import (
    BYTE,
    NORMAL,
    UNUSED,
    USER_DEFINED,
    SentencePieceSettings,
)
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec, steps_of

# Appended to a serialized SentencePiece model, this turns off `add_dummy_prefix`.
_WITHOUT_DUMMY_PREFIX = b"\x1a\x02\x18\x00"

_GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
# The patterns that kitoken and tokenizers read alike. OpenAI's older ones are not among them,
# because tokenizers reads their `{1,3}+` and `$` differently from tiktoken.
_SUPPORTED_PATTERNS = {
    _GPT2_PATTERN,
    *(PATTERNS[name] for name in ("o200k_base", "llama3", "qwen", "tekken")),
}

# With this tiny vocabulary, the ids of "aXa" show how BERT's rules treat the character X.
_PROBE_VOCABULARY = {"[UNK]": 0, "a": 1, "##a": 2, "b": 3}
_DROPPED = b"\1\2"  # a ##a
_WHITESPACE = b"\1\1"  # a a
_PUNCTUATION = b"\1\0\1"  # a [UNK] a: X is a word of its own, as a CJK character is too
_PROBE_BATCH_SIZE = 1 << 14


class _Piece(NamedTuple):
    id: int
    text: str
    score: float


def from_sentencepiece(data: bytes) -> KitokenModel:
    proto = SentencePieceSettings.of(data)
    if not proto.is_bpe:
        raise Inexact("it is a SentencePiece model other than BPE")
    if not proto.byte_fallback:
        raise Inexact("it has no tokens for single bytes")
    if proto.character_map or proto.trims_spaces or not proto.marks_word_starts:
        raise Inexact("it rewrites text by rules of its own")
    ids = proto.ids
    if ids[UNUSED]:
        raise Inexact("it has pieces that are merged and then taken apart")

    model = sentencepiece.SentencePieceProcessor(model_proto=data + _WITHOUT_DUMMY_PREFIX)
    tokens = _sentencepiece_merge_order(model, ids[NORMAL])
    taken = {token_bytes for _, token_bytes in tokens}
    for token_id in ids[BYTE]:
        byte = bytes.fromhex(model.id_to_piece(token_id)[3:5])  # the piece is spelled <0x41>
        if byte not in taken:
            tokens.append((token_id, byte))
    added = [(token_id, model.id_to_piece(token_id).encode()) for token_id in ids[USER_DEFINED]]
    prefix = [kitoken.prepend(SPACE)] if proto.adds_space else []
    return KitokenModel(
        tokens,
        normalizers=(kitoken.replace(" ", SPACE), *prefix),
        added_tokens=tuple(added),
        by_character=True,
    )


def _sentencepiece_merge_order(model: Any, ids: list[int]) -> list[kitoken.Token]:
    texts, scores = model.id_to_piece(ids), model.get_score(ids)
    # kitoken encodes a word that equals a piece as that piece, even if no merges lead to it. So
    # keep only the pieces that SentencePiece itself can reach.
    pieces = [
        _Piece(token_id, text, score)
        for token_id, text, score, encoded in zip(
            ids, texts, scores, model.encode(texts), strict=True
        )
        if encoded == [token_id]
    ]
    pieces.sort(key=lambda piece: (-piece.score, -len(piece.text), piece.id))
    # On equal scores, SentencePiece merges the leftmost pair and kitoken the first one listed.
    # These agree only for runs of spaces, listed longest first.
    for _, same_score in groupby(pieces, key=lambda piece: piece.score):
        tied = [piece.text for piece in same_score if len(piece.text) > 1]
        if len(tied) > 1 and any(text.strip(SPACE) for text in tied):
            raise Inexact("some of its merges have the same score")
    return [(piece.id, piece.text.encode()) for piece in pieces]


def from_tokenizer_json(spec: Spec) -> KitokenModel:
    model = spec["model"]
    if isinstance(model["vocab"], list):
        raise Inexact("the engine adds a Unigram model's scores with less precision")
    if "max_input_chars_per_word" in model:
        return _from_wordpiece(spec)
    has_affixes = model.get("continuing_subword_prefix") or model.get("end_of_word_suffix")
    if "merges" not in model or has_affixes:
        raise Inexact("it is a tokenizer.json other than byte-level BPE or WordPiece")
    normal_form, pattern, added = _normal_form(spec), _split_pattern(spec), _added_tokens(spec)
    return KitokenModel(
        _bpe_merge_order(spec),
        normal_form=normal_form,
        splits=(kitoken.split(pattern, keep_gaps=True),),
        added_tokens=tuple((token["id"], token["content"].encode()) for token in added),
        added_before_normalizing=not any(token["normalized"] for token in added),
    )


def _normal_form(spec: Spec) -> kitoken.NormalForm | None:
    match [step["type"] for step in steps_of(spec.get("normalizer"))]:
        case []:
            return None
        case ["NFC"]:
            return "NFC"
        case ["NFKC"]:
            return "NFKC"
    raise Inexact("it rewrites text by rules of its own")


def _split_pattern(spec: Spec) -> str:
    """Return the pre-tokenizer's regex, if it is one that both engines are known to read alike."""
    match list(steps_of(spec.get("pre_tokenizer"))):
        case [{"type": "ByteLevel", "add_prefix_space": False} as step]:
            if step.get("use_regex", True):
                return _GPT2_PATTERN
        case [
            {"type": "Split", "pattern": {"Regex": str(pattern)}, "behavior": "Isolated"} as step,
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False},
        ]:
            if pattern in _SUPPORTED_PATTERNS and not step.get("invert"):
                return pattern
    raise Inexact("it splits text into words by rules of its own")


def _added_tokens(spec: Spec) -> list[Spec]:
    """Return the added tokens other than special ones, which are never matched in a text."""
    added = [token for token in spec.get("added_tokens") or [] if not token["special"]]
    options = ("lstrip", "rstrip", "single_word")
    has_options = any(token.get(option) for token in added for option in options)
    is_mixed = len({token.get("normalized") for token in added}) > 1
    if has_options or is_mixed:
        raise Inexact("its added tokens have rules of their own")
    return added


def _bpe_merge_order(spec: Spec) -> list[kitoken.Token]:
    """List the single bytes, and then the merged tokens in the order of their merges.

    kitoken joins any two neighbours that form a token, while tokenizers joins only the listed
    pairs. They agree once the tokens that no merges lead to are left out.
    """
    model = spec["model"]
    vocabulary = model["vocab"]
    pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"])
    merged = [text for text, _ in groupby("".join(pair) for pair in pairs)]
    if len(set(merged)) < len(merged):
        raise Inexact("it makes one token by merges of different ranks")
    if not BYTE_OF.keys() <= vocabulary.keys():
        raise Inexact("it lacks tokens for some single bytes")

    no_steps = dict.fromkeys(("normalizer", "pre_tokenizer", "post_processor", "decoder"))
    merges_only = model | {"ignore_merges": False, "dropout": None}
    engine = Engine(spec | no_steps | {"added_tokens": [], "model": merges_only})
    reachable = [text for text in merged if engine.encode(text) == [vocabulary[text]]]
    if model.get("ignore_merges") and len(reachable) + len(BYTE_OF) < len(vocabulary):
        raise Inexact("it has tokens that stand only for whole words")
    return [
        (vocabulary[text], bytes(BYTE_OF[character] for character in text))
        for text in [*BYTE_OF, *reachable]
    ]


def _from_wordpiece(spec: Spec) -> KitokenModel:
    model, normalizer = spec["model"], spec.get("normalizer") or {}
    if (
        normalizer.get("type") != "BertNormalizer"
        or not normalizer["clean_text"]
        or normalizer["lowercase"]
        or normalizer.get("strip_accents")
    ):
        raise Inexact("it rewrites text by rules of its own")
    if (
        spec.get("pre_tokenizer") != {"type": "BertPreTokenizer"}
        or model["continuing_subword_prefix"] != "##"
    ):
        raise Inexact("it splits text into words by rules of its own")
    if not all(token["special"] for token in spec.get("added_tokens") or []):
        raise Inexact("its added tokens have rules of their own")

    classes = _character_classes(spec)
    punctuation, whitespace = classes[_PUNCTUATION], classes[_WHITESPACE]
    word_pattern = f"[{punctuation}]|[^{punctuation}{whitespace}]+"
    unknown_id = model["vocab"][model["unk_token"]]
    return KitokenModel(
        [(token_id, text.encode()) for text, token_id in model["vocab"].items()],
        normalizers=(kitoken.remove(f"[{classes[_DROPPED]}]"),),
        splits=(kitoken.split(word_pattern, keep_gaps=False),),
        word_piece=WordPiece(unknown_id, model["max_input_chars_per_word"]),
    )


def _character_classes(spec: Spec) -> dict[bytes, str]:
    """Return regex ranges of the characters that BERT drops, splits at, or makes words of.

    We find them by trying every character on tokenizers, because its Unicode tables may differ
    from kitoken's.
    """
    model = spec["model"] | {"vocab": _PROBE_VOCABULARY, "unk_token": "[UNK]"}
    engine = Engine(spec | {"model": model, "added_tokens": [], "post_processor": None})
    # Every code point except the probe's own two letters and the surrogates.
    codes = [*range(ord("a")), *range(ord("c"), 0xD800), *range(0xE000, sys.maxunicode + 1)]
    outcomes: list[bytes] = []
    for start in range(0, len(codes), _PROBE_BATCH_SIZE):
        batch = codes[start : start + _PROBE_BATCH_SIZE]
        ids = engine.encode(" b ".join(f"a{chr(code)}a" for code in batch))
        outcomes += bytes(ids).split(b"\3")  # the id of "b" separates the probes

    # Among consecutive code points, a code minus its index is constant.
    runs = groupby(range(len(codes)), lambda index: (outcomes[index], codes[index] - index))
    classes = dict.fromkeys((_DROPPED, _WHITESPACE, _PUNCTUATION), "")
    for (outcome, _), run in runs:
        if outcome in classes:
            indexes = list(run)
            first, last = codes[indexes[0]], codes[indexes[-1]]
            classes[outcome] += rf"\x{{{first:x}}}-\x{{{last:x}}}"
    return classes
