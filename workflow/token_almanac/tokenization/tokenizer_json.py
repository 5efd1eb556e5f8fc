"""Run a Hugging Face tokenizer.json with the tokenizers library."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from token_almanac.tokenization import safe_splits
from token_almanac.tokenization.base import Info, Measure, Vocabulary, check_token_ids
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.rank_file import PATTERNS

Spec = dict[str, Any]  # the content of a tokenizer.json, or a part of it
_NEVER_TYPED = "\ufdd0"  # a Unicode noncharacter, which no real text contains
_BYTE_TOKEN = re.compile(r"<0x([0-9A-F]{2})>")
# Byte-level files write each byte as a visible character: itself, or else one from U+0100 on.
_VISIBLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
BYTE_OF = {chr(byte): byte for byte in _VISIBLE} | {
    chr(0x100 + index): byte for index, byte in enumerate(sorted({*range(256)} - {*_VISIBLE}))
}
# Normalizers that never act across a space.
_LOCAL_NORMALIZERS = {
    *("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "BertNormalizer", "Precompiled")
}


def steps_of(component: Spec | None) -> Iterator[Spec]:
    """Yield the steps of a normalizer, pre-tokenizer or decoder, flattening any Sequence."""
    if component and component.get("type") == "Sequence":
        for inner in next((value for value in component.values() if isinstance(value, list)), []):
            yield from steps_of(inner)
    elif component:
        yield component


def added_token(number: int, content: str, special: bool = True, normalized: bool = False) -> Spec:
    """Return an entry for a tokenizer.json's `added_tokens`."""
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip"), False)
    return {"id": number, "content": content, **flags, "normalized": normalized, "special": special}


def _model_type(model: Spec) -> str:
    """Return the model's algorithm. Older files don't state it, so infer it from their keys."""
    if "type" in model:
        return str(model["type"])
    if isinstance(model["vocab"], list):
        return "Unigram"
    return "BPE" if "merges" in model else "WordPiece" if "unk_token" in model else "WordLevel"


def _splits_at_spaces(step: Spec) -> bool:
    match step["type"]:
        case "ByteLevel":
            return bool(step.get("use_regex", True))
        case "Metaspace":
            return bool(step.get("split", True))
        case "Split":
            return step["pattern"].get("Regex") in PATTERNS.values()
    return step["type"] in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit")


def _words_stand_alone(spec: Spec) -> bool:
    """Return whether no step of the tokenizer can act across a space between two words."""
    steps = [step for step in steps_of(spec.get("pre_tokenizer")) if step["type"] != "Digits"]
    return (
        bool(steps)
        and _splits_at_spaces(steps[0])
        and all(step.get("prepend_scheme") != "first" for step in steps)
        and all(step["type"] in _LOCAL_NORMALIZERS for step in steps_of(spec.get("normalizer")))
        and not any(
            token.get("lstrip") or token.get("rstrip") or re.search(r"\S |^ \S", token["content"])
            for token in spec.get("added_tokens") or []
            if not token["special"]
        )
    )


def _may_drop_characters(model: Spec, byte_level: bool) -> bool:
    """Return whether this is a BPE that silently drops characters that are not in its alphabet."""
    if _model_type(model) != "BPE" or model.get("unk_token"):
        return False
    fallback = [f"<0x{byte:02X}>" for byte in range(256)] if model.get("byte_fallback") else []
    alphabet = BYTE_OF if byte_level else fallback
    return not alphabet or any(letter not in model["vocab"] for letter in alphabet)


def _added_tokens_decoded_as_text(spec: Spec) -> set[int]:
    """Return the added tokens that a byte-level decoder has a Replace step for.

    An extension writes these steps, so that a token such as "Résumé" is not mistaken for
    byte-level letters. tokenizers 0.23 obeys them, but 1.0 ignores a byte-level BPE's decoder.
    """
    replacements = {
        bytes(BYTE_OF.get(letter, 0) for letter in step["content"])
        for step in steps_of(spec.get("decoder"))
        if step["type"] == "Replace"
    }
    added = spec.get("added_tokens") or []
    return {token["id"] for token in added if token["content"].encode() in replacements}


class JsonVocabulary(Vocabulary):
    """A tokenizer.json. `outline` is the file without its large `model` section."""

    def __init__(self, name: str, spec: Spec) -> None:
        model, kind = spec["model"], _model_type(spec["model"])
        special = [token for token in spec.get("added_tokens") or [] if token["special"]]
        if kind == "Unigram":
            # Special tokens are also pieces of the model, which would match "<s>" in plain text.
            for token in special:
                token["content"] = _NEVER_TYPED + token["content"]
                if token["id"] < len(model["vocab"]):
                    model["vocab"][token["id"]][0] = token["content"]
        if model.get("dropout"):
            model["dropout"] = None  # it would make the count random
        check_token_ids((token["id"] for token in spec.get("added_tokens") or []), name)
        if isinstance(model["vocab"], dict):
            check_token_ids(model["vocab"].values(), name)
        self._engine = Engine(spec, name)
        self.outline = {key: value for key, value in spec.items() if key != "model"}
        steps = [*steps_of(spec.get("pre_tokenizer")), *steps_of(spec.get("decoder"))]
        self._byte_level = any(step["type"] == "ByteLevel" for step in steps)
        self._byte_level |= bool(model.get("byte_level"))
        self._prefix = model.get("continuing_subword_prefix") or ""
        self._suffix = model.get("end_of_word_suffix") or ""
        self._added = {token["id"] for token in spec.get("added_tokens") or []}
        self._special = {token["id"] for token in special}
        self._decoded_as_text = _added_tokens_decoded_as_text(spec) if self._byte_level else set()
        algorithm = "byte-level BPE" if kind == "BPE" and self._byte_level else kind
        size = self._engine.size() - len(special)
        if algorithm == "byte-level BPE":
            # tokenizers 1.0 counts an added token such as "a b" twice if the vocabulary lists it.
            added = {token["content"] for token in spec.get("added_tokens") or []}
            size = len(model["vocab"].keys() | added) - len(special)
        super().__init__(name, Info(algorithm, size, len(special)))
        unknown = model.get("unk_token")
        self.unknown_id = self._engine.id(unknown) if unknown else model.get("unk_id")
        self._lossy_spec = spec if _may_drop_characters(model, self._byte_level) else None
        if _words_stand_alone(spec):
            self.safe_split = safe_splits.split_at_spaces(self.encode)

    def spec(self) -> Spec:
        """Return a fresh copy of the file, without padding, truncation or dropout."""
        spec: Spec = json.loads(self._engine.json)
        return spec

    def encode(self, text: str) -> list[int]:
        return self._engine.encode(text)

    def decode(self, ids: list[int]) -> str:
        if self._decoded_as_text and not self._decoded_as_text.isdisjoint(ids):
            return b"".join(map(self.token_bytes, ids)).decode(errors="replace")
        return self._engine.decode(ids)

    def measure(self, text: str) -> Measure:
        """Measure the text. Characters that the tokenizer drops count as unknown tokens."""
        measure = super().measure(text)
        if measure.preserved or not self._lossy_spec:
            return measure
        engine = self._with_unknown_token
        return measure._replace(unknown=engine.encode(text).count(engine.id(_NEVER_TYPED) or 0))

    @functools.cached_property
    def _with_unknown_token(self) -> Engine:
        """A copy of the tokenizer that gives an unknown token where this one drops text."""
        spec = self._lossy_spec or {}
        added = {token["content"]: token["id"] for token in spec.get("added_tokens") or []}
        vocab = spec["model"]["vocab"] | added
        vocab[_NEVER_TYPED] = max(vocab.values(), default=0) + 1
        model = spec["model"] | {"vocab": vocab, "unk_token": _NEVER_TYPED, "fuse_unk": False}
        return Engine(spec | {"model": model})

    def _is_ordinary(self, token: int) -> bool:
        return token not in self._special and self._engine.token(token) is not None

    def token_bytes(self, token: int) -> bytes:
        """Return a token's bytes, with markers such as ##, </w>, Ġ and ▁ turned into spacing."""
        text = (self._engine.token(token) or "").removeprefix(_NEVER_TYPED)
        if self._prefix:
            text = text[len(self._prefix) :] if text.startswith(self._prefix) else " " + text
        if token in self._added:
            return text.encode()
        space = b" " if self._suffix and text.endswith(self._suffix) else b""
        text = text.removesuffix(self._suffix)
        if self._byte_level and all(character in BYTE_OF for character in text):
            return bytes(BYTE_OF[character] for character in text) + space
        if byte := _BYTE_TOKEN.fullmatch(text):
            return bytes.fromhex(byte[1])
        return text.replace("▁", " ").encode() + space
