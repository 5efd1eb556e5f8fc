"""A tokenizer.json as a Kit. Byte-level BPE is converted here."""

from itertools import groupby

from token_almanac.report.browser import from_wordpiece, kitoken
from token_almanac.report.browser.kitoken import Inexact, KitokenModel
from token_almanac.tokenization.hf_engine import Engine
from token_almanac.tokenization.known import PATTERNS
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec, steps_of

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
        return from_wordpiece.from_wordpiece(spec)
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
