"""Convert the older formats to a tokenizer.json: vocab.json with merges.txt, and vocab.txt.

Neither format says how text is normalized and pre-tokenized. That comes from the config entry, or
from the settings that `save_pretrained` wrote. Otherwise we ask the user, because a wrong guess
gives counts that look right.
"""

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.download.selection import Files
from token_almanac.tokenization.rank_file import PATTERNS
from token_almanac.tokenization.ranks import expand_pattern
from token_almanac.tokenization.settings_files import TokenizerSettings
from token_almanac.tokenization.tokenizer_json import BYTE_OF, Spec

# Model families, as `_family` spells them.
_SPLITS_AS_GPT2 = {"gpt2", "gptj", "gptneo", "roberta", "bart", "longformer", "opt", "whisper"}
_SPLITS_AS_BERT = {"bert", "distilbert", "electra", "mobilebert", "mpnet", ""}
_BERT_SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
_CONVERT = "Load it in transformers, and give the tokenizer.json that `save_pretrained` writes."


def to_spec(name: str, files: Files, entry: TokenizerEntry) -> Spec:
    """Return the content of an equivalent tokenizer.json."""
    settings = TokenizerSettings(files)
    convert = _bpe if "merges.txt" in files else _wordpiece
    spec, special = convert(name, files, entry, settings)
    spec["added_tokens"] = settings.added_tokens(spec["model"]["vocab"], special)
    return {"version": "1.0", "post_processor": None, **spec}


def _family(settings: TokenizerSettings) -> str:
    """Return the model family: "gpt2" for the class GPT2TokenizerFast, or for that model type."""
    name = str(settings.values.get("tokenizer_class") or settings.model_type)
    return name.lower().replace("_", "").removesuffix("fast").removesuffix("tokenizer")


def _bpe(
    name: str, files: Files, entry: TokenizerEntry, settings: TokenizerSettings
) -> tuple[Spec, set[str]]:
    """Convert vocab.json with merges.txt. Return the spec and the special tokens."""
    vocab = settings.read_json("vocab.json")
    lines = read_text(files["merges.txt"]).split("\n")
    merges = [line.split(" ") for line in lines if line and not line.startswith("#version")]
    if not {"Ġ", "Ċ"} <= vocab.keys() or "a</w>" in vocab:  # Ġ is a space, and Ċ a newline
        raise UserError(f"{name} is not a byte-level BPE like GPT-2's. {_CONVERT}")

    family = _family(settings)
    if entry.pattern:
        pattern = expand_pattern(entry.pattern)
    elif family == "qwen2":
        pattern = PATTERNS["qwen"]
    elif family in _SPLITS_AS_GPT2:
        pattern = PATTERNS["r50k_base"]
    else:
        raise UserError(
            f"{name}: vocab.json and merges.txt don't say how to split text. Give the pattern "
            "with --pattern, or `pattern:` in its entry: a regex, or r50k_base if it is GPT-2's."
        )

    is_gpt2_pattern = pattern == PATTERNS["r50k_base"]  # ByteLevel has this one built in
    byte_level = {
        "type": "ByteLevel",
        "add_prefix_space": is_gpt2_pattern and bool(settings.values.get("add_prefix_space")),
        "trim_offsets": True,
        "use_regex": is_gpt2_pattern,
    }
    split = {
        "type": "Split",
        "pattern": {"Regex": pattern},
        "behavior": "Isolated",
        "invert": False,
    }
    split_first = {"type": "Sequence", "pretokenizers": [split, byte_level]}
    normalize = entry.normalize or ("NFC" if family == "qwen2" else None)
    spec = {
        "normalizer": {"type": normalize} if normalize else None,
        "pre_tokenizer": byte_level if is_gpt2_pattern else split_first,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocab, "merges": merges},
    }
    # A token that is neither a byte nor the result of a merge, such as <|endoftext|>, is special.
    return spec, vocab.keys() - BYTE_OF.keys() - {"".join(merge) for merge in merges}


def _wordpiece(
    name: str, files: Files, entry: TokenizerEntry, settings: TokenizerSettings
) -> tuple[Spec, set[str]]:
    """Convert vocab.txt. Return the spec and the special tokens."""
    words = read_text(files["vocab.txt"]).removesuffix("\n").split("\n")
    unknown = settings.roles.get("unk_token") or "[UNK]"
    if _family(settings) not in _SPLITS_AS_BERT or unknown not in words:
        raise UserError(f"{name} is not a WordPiece vocabulary like BERT's. {_CONVERT}")
    lowercase = settings.values.get("do_lower_case") if entry.lowercase is None else entry.lowercase
    if lowercase is None:
        raise UserError(
            f"{name}: vocab.txt doesn't say whether text is lowercased first. Give --lowercase or "
            "--no-lowercase, or `lowercase:` in its entry."
        )
    spec = {
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": settings.values.get("tokenize_chinese_chars", True),
            "strip_accents": settings.values.get("strip_accents"),
            "lowercase": lowercase,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {
            "type": "WordPiece",
            "vocab": {word: token for token, word in enumerate(words)},
            "unk_token": unknown,
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    return spec, {unknown, *_BERT_SPECIAL} & set(words)
