"""A SentencePiece BPE model as a tokenizer.json that gives the same ids."""

import base64

from token_almanac.tokenization.sentencepiece_model import (
    CONTROL,
    NORMAL,
    UNKNOWN,
    UNUSED,
    USER_DEFINED,
    Proto,
    SentencePieceVocabulary,
)
from token_almanac.tokenization.tokenizer_json import Spec, added_token
from token_almanac.training.base import refusal
from token_almanac.training.json_file import every_merge

SPACE = "▁"


def _replace(kind: str, pattern: str, content: str) -> Spec:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def normalizer(proto: Proto) -> Spec:
    steps: list[Spec] = []
    if proto.character_map:
        table = base64.b64encode(proto.character_map).decode()
        steps.append({"type": "Precompiled", "precompiled_charsmap": table})
    if proto.trims_spaces:
        steps.append(_replace("Regex", r"\A +| +\z| +(?= )", ""))
    if proto.adds_space:
        steps.append({"type": "Prepend", "prepend": SPACE})
    return {"type": "Sequence", "normalizers": [*steps, _replace("String", " ", SPACE)]}


def _decoder(proto: Proto) -> Spec:
    steps: list[Spec] = [_replace("String", SPACE, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if proto.adds_space:
        steps.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return {"type": "Sequence", "decoders": steps}


def describe(vocabulary: SentencePieceVocabulary) -> Spec:
    model, proto = vocabulary.model, Proto.of(vocabulary.data)
    if not proto.is_bpe:
        raise refusal(vocabulary.name, "a SentencePiece model other than BPE")
    if proto.ids[UNUSED] or not proto.marks_word_starts:
        raise refusal(vocabulary.name, "a SentencePiece model that no tokenizer.json can express")
    ids = list(range(model.get_piece_size()))
    pieces, scores = model.id_to_piece(ids), model.get_score(ids)
    # Of equal scores SentencePiece merges the leftmost. For runs of spaces, that is the longest.
    order = sorted(proto.ids[NORMAL], key=lambda n: (-scores[n], -len(pieces[n])))
    added = {n: added_token(n, pieces[n]) for n in proto.ids[CONTROL] + proto.ids[UNKNOWN]}
    # The library would put the added space before a token that it looks for in normalised text.
    added |= {
        n: added_token(n, pieces[n], special=False, normalized=not proto.adds_space)
        for n in proto.ids[USER_DEFINED]
    }
    added |= {token["id"]: {**token, "normalized": False} for token in vocabulary.added}
    return {
        "version": "1.0",
        "added_tokens": [added[number] for number in sorted(added)],
        "normalizer": normalizer(proto),
        "pre_tokenizer": None,
        "post_processor": None,
        "decoder": _decoder(proto),
        "model": {
            "type": "BPE",
            "unk_token": pieces[model.unk_id()],
            "fuse_unk": True,
            "byte_fallback": proto.byte_fallback,
            "vocab": dict(zip(pieces, ids, strict=True)),
            "merges": every_merge(dict.fromkeys(pieces[number] for number in order)),
        },
    }
