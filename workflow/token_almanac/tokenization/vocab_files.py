"""vocab.json with merges.txt, and vocab.txt, each rewritten as a tokenizer.json.

Neither says how text is prepared. That comes from the entry or from the settings that
`save_pretrained` wrote, and is otherwise asked for: a wrong guess gives counts that look right.
"""

import json
from collections.abc import Mapping
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text
from token_almanac.download.selection import Files
from token_almanac.download.vocabularies import MAX_FILE_MB, SETTINGS
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import expand_pattern
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec

# By the name of transformers' class, or else by the model's type.
_SPLITS_AS_GPT2 = {"gpt2", "gptj", "gptneo", "roberta", "bart", "longformer", "opt", "whisper"}
_SPLITS_AS_BERT = {"bert", "distilbert", "electra", "mobilebert", "mpnet", ""}
_BERT_SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def saved_json(files: Files, name: str) -> Any:
    """One of a saved tokenizer's files, read as transformers reads it. Empty if it is absent."""
    try:
        return json.loads(read_text(files[name], limit_mb=MAX_FILE_MB)) if name in files else {}
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not JSON ({error}). Mend it, or save it again.") from None


def _saved(files: Files) -> Spec:
    return {name: saved_json(files, name) for name in SETTINGS}


def added_beside(files: Files) -> list[Spec]:
    """The tokens that the files of settings declare, as a tokenizer.json lists them."""
    saved = _saved(files)
    settings = saved["special_tokens_map.json"] | saved["tokenizer_config.json"]
    return _added({}, set(), settings, saved["added_tokens.json"])


def to_spec(name: str, files: Files, entry: TokenizerEntry) -> Spec:
    saved = _saved(files)
    settings = saved["special_tokens_map.json"] | saved["tokenizer_config.json"]
    family = settings.get("tokenizer_class") or saved["config.json"].get("model_type") or ""
    family = family.lower().replace("_", "").removesuffix("fast").removesuffix("tokenizer")
    read = _bpe if "merges.txt" in files else _wordpiece
    spec, special = read(name, files, entry, family, settings)
    vocab = spec["model"]["vocab"]
    spec["added_tokens"] = _added(vocab, special, settings, saved["added_tokens.json"])
    return {"version": "1.0", "post_processor": None, **spec}


def _bpe(
    name: str, files: Files, entry: TokenizerEntry, family: str, settings: Spec
) -> tuple[Spec, set[str]]:
    vocab = json.loads(read_text(files["vocab.json"]))
    lines = read_text(files["merges.txt"]).split("\n")
    merges = [line.split(" ") for line in lines if line and not line.startswith("#version")]
    if not {"Ġ", "Ċ"} <= vocab.keys() or "a</w>" in vocab:
        raise UserError(f"{name} is not a byte-level BPE like GPT-2's. {_CONVERT}")
    is_qwen = family == "qwen2"
    pattern = entry.pattern or (
        "qwen" if is_qwen else "r50k_base" if family in _SPLITS_AS_GPT2 else ""
    )
    if not pattern:
        raise UserError(
            f"{name}: vocab.json and merges.txt don't say how to split text. Give the pattern "
            "with --pattern, or `pattern:` in its entry: a regex, or r50k_base if it is GPT-2's."
        )
    regex = expand_pattern(pattern)
    as_gpt2 = regex == PATTERNS["r50k_base"]
    space = bool(settings.get("add_prefix_space")) and as_gpt2
    level = dict(type="ByteLevel", add_prefix_space=space, trim_offsets=True, use_regex=as_gpt2)
    split = dict(type="Split", pattern={"Regex": regex}, behavior="Isolated", invert=False)
    normalize = entry.normalize or ("NFC" if is_qwen else None)
    spec = {
        "normalizer": normalize and {"type": normalize},
        "pre_tokenizer": level if as_gpt2 else dict(type="Sequence", pretokenizers=[split, level]),
        "decoder": level,
        "model": {"type": "BPE", "vocab": vocab, "merges": merges},
    }
    # What no merge makes, such as <|endoftext|>, no text can spell.
    return spec, vocab.keys() - BYTE_OF.keys() - {"".join(merge) for merge in merges}


def _wordpiece(
    name: str, files: Files, entry: TokenizerEntry, family: str, settings: Spec
) -> tuple[Spec, set[str]]:
    words = read_text(files["vocab.txt"]).removesuffix("\n").split("\n")
    unknown = _content(settings.get("unk_token") or "[UNK]")
    if family not in _SPLITS_AS_BERT or unknown not in words:
        raise UserError(f"{name} is not a WordPiece vocabulary like BERT's. {_CONVERT}")
    lowercase = settings.get("do_lower_case") if entry.lowercase is None else entry.lowercase
    if lowercase is None:
        raise UserError(
            f"{name}: vocab.txt doesn't say whether text is lowered first. Give --lowercase or "
            "--no-lowercase, or `lowercase:` in its entry."
        )
    spec = {
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": settings.get("tokenize_chinese_chars", True),
            "strip_accents": settings.get("strip_accents"),
            "lowercase": lowercase,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {
            "type": "WordPiece",
            "vocab": {word: number for number, word in enumerate(words)},
            "unk_token": unknown,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    return spec, {unknown, *_BERT_SPECIAL} & {*words}


def _content(token: Any) -> str:
    return str(token["content"] if isinstance(token, dict) else token)


def _added(
    vocab: Mapping[str, int], special: set[str], settings: Spec, added: Mapping[str, int]
) -> list[Spec]:
    """The special tokens, and the words that were added after training."""
    named = [value for key, value in settings.items() if key.endswith("_token")]
    named += settings.get("additional_special_tokens") or []
    special = special | {_content(token) for token in named if isinstance(token, str | dict)}
    ids = {token: vocab[token] for token in special if token in vocab} | dict(added)
    tokens = {
        number: {"content": text, "special": text in special, "normalized": text not in special}
        for text, number in ids.items()
    }
    for number, token in (settings.get("added_tokens_decoder") or {}).items():
        tokens[int(number)] = token
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    return [plain | tokens[number] | {"id": number} for number in sorted(tokens)]


_CONVERT = "Load it in transformers, and give the tokenizer.json that `save_pretrained` writes."
