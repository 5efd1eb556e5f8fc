"""Choose the files that hold the vocabulary in a saved tokenizer's folder or a Hub repository."""

from collections.abc import Collection

from token_almanac.core.errors import UserError

MAX_FILE_MB = 512
# Files that are a complete tokenizer by themselves, in order of preference.
SELF_CONTAINED = (
    "tokenizer.json",
    "tekken.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
    "tiktoken.model",
)
# The older formats need the settings files too, which say how to split and lowercase text.
BPE_PAIR = ("merges.txt", "vocab.json")
WORD_LIST = ("vocab.txt",)
SETTINGS = ("added_tokens.json", "config.json", "special_tokens_map.json", "tokenizer_config.json")


def with_settings(layout: Collection[str], names: Collection[str]) -> list[str]:
    """Return the files in `layout`, plus the settings files among `names`."""
    return sorted([*layout, *(name for name in SETTINGS if name in names)])


def choose(names: Collection[str]) -> list[str]:
    """Return which of a folder's files to load. Raises UserError if that is unclear."""
    for name in SELF_CONTAINED:
        if name in names:
            # A .model file doesn't hold the words that were added to it after training.
            has_additions = name.endswith(".model") and "added_tokens.json" in names
            return with_settings([name], names) if has_additions else [name]
    ranks = [name for name in names if name.endswith(".tiktoken") and "/" not in name]
    others = [name for name in names if name.endswith(".model") and "/" not in name]
    if len(ranks) == 1 and not others:
        return ranks
    if ranks:
        raise UserError(f"it has several vocabularies: {', '.join(sorted(ranks + others))}")
    for layout in (BPE_PAIR, WORD_LIST):
        if all(name in names for name in layout):
            return with_settings(layout, names)
    raise UserError(
        "it has no vocabulary that we read (tokenizer.json, tekken.json, a SentencePiece model, "
        "a rank file, vocab.json with merges.txt, or vocab.txt)"
    )
