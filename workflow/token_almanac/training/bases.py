"""Extending any BPE: a rank file as tiktoken runs it, and the rest as tokenizers does."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.tokenizer_json import JsonVocabulary
from token_almanac.training import extension, from_sentencepiece, json_extension
from token_almanac.training.base import Base, refusal
from token_almanac.training.json_base import JsonBase

AnyBase: TypeAlias = Base | JsonBase
Extended: TypeAlias = extension.Extension | json_extension.JsonExtension


def base_of(tokenizer: Tokenizer) -> AnyBase:
    info = tokenizer.info
    if isinstance(tokenizer, RankVocabulary):
        return Base(tokenizer)
    if isinstance(tokenizer, JsonVocabulary) and info.algorithm.endswith("BPE"):
        return JsonBase(tokenizer, tokenizer.spec())
    if isinstance(tokenizer, SentencePieceVocabulary) and info.algorithm.endswith("BPE"):
        return JsonBase(tokenizer, from_sentencepiece.describe(tokenizer))
    raise refusal(tokenizer.name, "an estimate" if info.estimate else info.algorithm)


def extend(
    base: AnyBase,
    words: Mapping[str, int],
    merges: int,
    min_count: int = 1,
    first_id: int | None = None,
    on_merge: Callable[[Extended, int], object] | None = None,
) -> Extended:
    if isinstance(base, Base):
        return extension.extend(base, words, merges, min_count, first_id, on_merge)
    return json_extension.extend(base, words, merges, min_count, first_id, on_merge)
