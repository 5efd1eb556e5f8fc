"""The settings that transformers gives a tokenizer when its tokenizer_config.json has none.

Some come from the tokenizer's class: GemmaTokenizer pads on the left, for example. An extension is
saved with the generic class, so it has to state them. The tables are those of transformers 5.27
for its BPE classes, and `make adapt` checks them against the installed version.
"""

from collections.abc import Container

from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.special_tokens import SpecialTokens
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec

GENERIC_DEFAULTS: Spec = {
    "clean_up_tokenization_spaces": False,
    "model_input_names": ["input_ids", "attention_mask"],
    "padding_side": "right",
    "truncation_side": "right",
}


def _roles(**tokens: str) -> Spec:
    return {f"{role}_token": token for role, token in tokens.items()}


_END = "<|endoftext|>"
_LEFT = {"padding_side": "left"}
_GPT2 = _roles(unk=_END, bos=_END, eos=_END)
_QWEN = _roles(unk=_END, eos=_END, pad=_END)
_LLAMA = _roles(unk="<unk>", bos="<s>", eos="</s>")
_GEMMA = _roles(unk="<unk>", bos="<bos>", eos="<eos>", pad="<pad>", mask="<mask>")
_ROBERTA = _LLAMA | _roles(sep="</s>", cls="<s>", pad="<pad>", mask="<mask>")

# By the name of the class, without "Tokenizer" or "TokenizerFast".
CLASS_DEFAULTS: dict[str, Spec] = {
    **dict.fromkeys(("Bart", "Blenderbot", "LED", "Luke", "Mvp", "Nllb", "Roberta"), _ROBERTA),
    "CodeLlama": _LLAMA | _LEFT,
    "Cohere": _roles(unk="<UNK>", bos="<BOS_TOKEN>", eos="<|END_OF_TURN_TOKEN|>", pad="<PAD>")
    | _roles(cls="<CLS>", sep="<SEP>", mask="<MASK_TOKEN>")
    | _LEFT,
    "Deberta": _roles(unk="[UNK]", bos="[CLS]", eos="[SEP]", pad="[PAD]")
    | _roles(cls="[CLS]", sep="[SEP]", mask="[MASK]")
    | {"model_input_names": ["input_ids", "attention_mask", "token_type_ids"]},
    "Ergo": _roles(unk="<unk>", bos="<bos>", eos="<ctrl100>", pad="<pad>") | _LEFT,
    "Gemma": _GEMMA | _LEFT,
    "GPT2": _GPT2,
    "GPTNeoX": _GPT2 | _roles(pad="<|padding|>"),
    "Llama": _LLAMA | _LEFT,
    "Nougat": _LLAMA | _roles(pad="<pad>"),
    "Qwen2": _QWEN,
    "Qwen3_5": _QWEN,
    "Siglip2": _GEMMA | _LEFT,
    "Whisper": _GPT2,
}
# If tokenizer_config.json names no class, it is chosen by the `model_type` of config.json.
MODEL_TYPES = {
    "Blenderbot": ("blenderbot",),
    "CodeLlama": ("code_llama",),
    "Cohere": ("aya_vision", "cohere", "cohere2"),
    "Deberta": ("deberta",),
    "Ergo": ("ergo",),
    "Gemma": ("gemma", "gemma2", "gemma3", "gemma3_text", "gemma3n", "recurrent_gemma", "t5gemma"),
    "GPT2": ("codegen", "dbrx", "gpt2", "gpt_neo", "gptj", "opt", "phi", "starcoder2"),
    "GPTNeoX": ("falcon_mamba", "gpt_neox", "mamba", "mamba2", "mpt", "olmo", "olmoe", "rwkv"),
    "Llama": ("idefics", "idefics2"),
    "Qwen2": ("qwen2", "qwen2_moe", "qwen2_vl", "qwen2_5_vl", "qwen3", "qwen3_moe", "qwen3_vl"),
    "Qwen3_5": ("qwen3_5", "qwen3_5_moe", "qwen4", "qwen4_moe"),
    "Roberta": ("bart", "longformer", "roberta"),
    "Whisper": ("whisper",),
}


def effective_settings(tokenizer: Tokenizer, special_tokens: SpecialTokens) -> Spec:
    """Return the tokenizer's settings, with the defaults that transformers would fill in."""
    from_class = CLASS_DEFAULTS.get(_class_of(special_tokens))
    if from_class is None:
        # A bare SentencePiece BPE model is loaded with Llama's or Gemma's class, and both pad left.
        is_bare = "tokenizer_class" not in special_tokens.settings
        is_sentencepiece = isinstance(tokenizer, SentencePieceVocabulary)
        is_bpe = tokenizer.info.algorithm.endswith("BPE")
        from_class = _LEFT if is_bare and is_sentencepiece and is_bpe else {}
    # Naming a token that doesn't exist would make transformers add it, past the model's last id.
    existing = {token["content"] for token in special_tokens.added.values()}
    defaults = GENERIC_DEFAULTS | from_class | _from_tokenizer_json(tokenizer)
    return _without_other_tokens(defaults, existing) | special_tokens.settings


def _class_of(special_tokens: SpecialTokens) -> str:
    if name := special_tokens.settings.get("tokenizer_class"):
        return str(name).removesuffix("Fast").removesuffix("Tokenizer")
    model_type = special_tokens.model_type
    return next((name for name, types in MODEL_TYPES.items() if model_type in types), "")


def _from_tokenizer_json(tokenizer: Tokenizer) -> Spec:
    """Return the defaults that transformers reads from a file's `padding` and `truncation`."""
    outline = tokenizer.outline if isinstance(tokenizer, JsonVocabulary) else {}
    padding, truncation = outline.get("padding") or {}, outline.get("truncation") or {}
    defaults = {}
    if "direction" in padding:
        defaults["padding_side"] = padding["direction"].lower()
    if "pad_token" in padding:
        defaults["pad_token"] = padding["pad_token"]
    if "direction" in truncation:
        defaults["truncation_side"] = truncation["direction"].lower()
    return defaults


def _without_other_tokens(settings: Spec, tokens: Container[str]) -> Spec:
    return {
        key: value
        for key, value in settings.items()
        if not key.endswith("_token") or value in tokens
    }
