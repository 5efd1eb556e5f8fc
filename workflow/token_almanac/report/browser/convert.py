"""A tokenizer.json as a Kit. Byte-level BPE is converted here.

A SentencePiece model as a Kit.

A tokenizer.json of BERT's cased WordPiece as a Kit.
"""

import sys
from itertools import groupby
from typing import Any

import sentencepiece

from token_almanac.report.browser import kitoken
from token_almanac.report.browser.kitoken import SPACE, Inexact, KitokenModel, WordPiece
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.sentencepiece_model import BYTE, NORMAL, UNUSED, USER_DEFINED, Proto
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec, steps_of

_WITHOUT_PREFIX = b"\x1a\x02\x18\x00"  # appended to a model, it stops it adding a space


def _check(proto: Proto) -> None:
    if not proto.is_bpe:
        raise Inexact("it is a SentencePiece model other than BPE")
    if not proto.byte_fallback:
        raise Inexact("it has no tokens for single bytes")
    if proto.character_map or proto.trims_spaces or not proto.marks_word_starts:
        raise Inexact("it rewrites text by rules of its own")


def _sentencepiece_merge_order(model: Any, normal: list[int]) -> list[kitoken.Token]:
    texts, scores = model.id_to_piece(normal), model.get_score(normal)
    # kitoken takes a word that is a piece for that piece, even where no merges lead to it.
    reached = [
        (-score, -len(text), number, text)
        for number, text, score, ids in zip(normal, texts, scores, model.encode(texts), strict=True)
        if ids == [number]
    ]
    reached.sort()
    # Of equal scores SentencePiece merges the leftmost, and kitoken the first listed. These agree
    # for runs of spaces, listed longest first.
    for _, group in groupby(reached, key=lambda piece: piece[0]):
        tied = [text for *_, text in group if len(text) > 1]
        if len(tied) > 1 and any(text.strip(SPACE) for text in tied):
            raise Inexact("some of its merges have the same score")
    return [(number, text.encode()) for *_, number, text in reached]


def from_sentencepiece(data: bytes) -> KitokenModel:
    proto = Proto.of(data)
    _check(proto)
    ids = proto.ids
    if ids[UNUSED]:
        raise Inexact("it has pieces that are merged and then taken apart")
    model = sentencepiece.SentencePieceProcessor(model_proto=data + _WITHOUT_PREFIX)
    tokens = _sentencepiece_merge_order(model, ids[NORMAL])
    spelled = {text for _, text in tokens}
    single = [(number, bytes.fromhex(model.id_to_piece(number)[3:5])) for number in ids[BYTE]]
    prefix = [kitoken.prepend(SPACE)] if proto.adds_space else []
    return KitokenModel(
        tokens + [token for token in single if token[1] not in spelled],
        normalizers=(kitoken.replace(" ", SPACE), *prefix),
        whole=tuple((number, model.id_to_piece(number).encode()) for number in ids[USER_DEFINED]),
        by_character=True,
    )


# What "aXa" gives on this vocabulary tells how the character X is treated.
_TELLING = {"[UNK]": 0, "a": 1, "##a": 2, "b": 3}
_DROPPED, _SPACE, _ALONE = b"\1\2", b"\1\1", b"\1\0\1"


def _classes(spec: Spec) -> dict[bytes, str]:
    """Ranges for a regex, measured on tokenizers, whose Unicode tables may not be kitoken's."""
    model = spec["model"] | {"vocab": _TELLING, "unk_token": "[UNK]"}
    engine = Engine(spec | {"model": model, "added_tokens": [], "post_processor": None})
    codes = [*range(ord("a")), *range(ord("c"), 0xD800), *range(0xE000, sys.maxunicode + 1)]
    treated: list[bytes] = []
    for start in range(0, len(codes), 1 << 14):
        text = " b ".join(f"a{chr(code)}a" for code in codes[start : start + (1 << 14)])
        treated += bytes(engine.encode(text)).split(b"\3")
    ranges = dict.fromkeys((_DROPPED, _SPACE, _ALONE), "")
    for (kind, _), run in groupby(range(len(codes)), lambda at: (treated[at], codes[at] - at)):
        if kind in ranges:
            places = list(run)
            ranges[kind] += rf"\x{{{codes[places[0]]:x}}}-\x{{{codes[places[-1]]:x}}}"
    return ranges


def from_wordpiece(spec: Spec) -> KitokenModel:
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
    ranges = _classes(spec)
    unknown = model["vocab"][model["unk_token"]]
    words = f"[{ranges[_ALONE]}]|[^{ranges[_ALONE]}{ranges[_SPACE]}]+"
    return KitokenModel(
        [(number, text.encode()) for text, number in model["vocab"].items()],
        normalizers=(kitoken.remove(f"[{ranges[_DROPPED]}]"),),
        splits=(kitoken.split(words, keep_gaps=False),),
        word_piece=WordPiece(unknown, model["max_input_chars_per_word"]),
    )


_BYTE_LEVEL = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
# tokenizers reads the `{1,3}+` and `$` of OpenAI's older patterns in another way than tiktoken.
_READ_ALIKE = {
    _BYTE_LEVEL,
    *(PATTERNS[name] for name in ("o200k_base", "llama3", "qwen", "tekken")),
}


def _form(spec: Spec) -> kitoken.Form | None:
    match [step["type"] for step in steps_of(spec.get("normalizer"))]:
        case []:
            return None
        case ["NFC"]:
            return "NFC"
        case ["NFKC"]:
            return "NFKC"
    raise Inexact("it rewrites text by rules of its own")


def _pattern(spec: Spec) -> str:
    """Only a pattern that we know: the two engines read other regular expressions differently."""
    match list(steps_of(spec.get("pre_tokenizer"))):
        case [{"type": "ByteLevel", "add_prefix_space": False} as step] if step.get(
            "use_regex", True
        ):
            return _BYTE_LEVEL
        case [
            {"type": "Split", "pattern": {"Regex": str(pattern)}, "behavior": "Isolated"} as step,
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False},
        ] if pattern in _READ_ALIKE and not step.get("invert"):
            return pattern
    raise Inexact("it splits text into words by rules of its own")


def _added(spec: Spec) -> list[Spec]:
    added = [token for token in spec.get("added_tokens") or [] if not token["special"]]
    if any(token.get(key) for token in added for key in ("lstrip", "rstrip", "single_word")) or (
        len({token.get("normalized") for token in added}) > 1
    ):
        raise Inexact("its added tokens have rules of their own")
    return added


def _merge_order(spec: Spec) -> list[kitoken.Token]:
    """kitoken joins any two neighbours that make a token, and tokenizers only the listed pairs.

    They agree once the tokens that no merges lead to are left out.
    """
    model = spec["model"]
    pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"])
    made = [text for text, _ in groupby("".join(pair) for pair in pairs)]
    if len(set(made)) < len(made):
        raise Inexact("it makes one token by merges of different ranks")
    if not BYTE_OF.keys() <= model["vocab"].keys():
        raise Inexact("it lacks tokens for some single bytes")
    bare = dict.fromkeys(("normalizer", "pre_tokenizer", "post_processor", "decoder"))
    merging = model | {"ignore_merges": False, "dropout": None}
    engine = Engine(spec | bare | {"added_tokens": [], "model": merging})
    reached = [text for text in made if engine.encode(text) == [model["vocab"][text]]]
    if model.get("ignore_merges") and len(reached) + len(BYTE_OF) < len(model["vocab"]):
        raise Inexact("it has tokens that stand only for whole words")
    return [(model["vocab"][t], bytes(map(BYTE_OF.__getitem__, t))) for t in [*BYTE_OF, *reached]]


def from_tokenizer_json(spec: Spec) -> KitokenModel:
    model = spec["model"]
    if isinstance(model["vocab"], list):
        raise Inexact("the engine adds a Unigram model's scores with less precision")
    if "max_input_chars_per_word" in model:
        return from_wordpiece(spec)
    affixes = model.get("continuing_subword_prefix") or model.get("end_of_word_suffix")
    if "merges" not in model or affixes:
        raise Inexact("it is a tokenizer.json other than byte-level BPE or WordPiece")
    form, pattern, added = _form(spec), _pattern(spec), _added(spec)
    return KitokenModel(
        _merge_order(spec),
        form=form,
        splits=(kitoken.split(pattern, keep_gaps=True),),
        whole=tuple((token["id"], token["content"].encode()) for token in added),
        whole_first=not any(token["normalized"] for token in added),
    )
