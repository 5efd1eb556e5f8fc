"""A tokenizer.json of BERT's cased WordPiece as a Kit."""

import sys
from itertools import groupby

from token_almanac.report.browser import kitoken
from token_almanac.report.browser.kitoken import Inexact, KitokenModel, WordPiece
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.tokenizer_json import Spec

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
