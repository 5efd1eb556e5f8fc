"""The special tokens that a model's tokenizer puts around a text, which no count includes."""

from typing import Any

from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.ranks import RankVocabulary


def _added_by(step: dict[str, Any]) -> int:
    if step["type"] == "TemplateProcessing":
        marks = (item["SpecialToken"]["id"] for item in step["single"] if "SpecialToken" in item)
        return sum(len(step["special_tokens"][mark]["ids"]) for mark in marks)
    return 2 if step["type"] in ("BertProcessing", "RobertaProcessing") else 0


def most_framing(tokenizer: Tokenizer) -> int:
    """How many its files add, or, where they leave that to the model's code, could add."""
    if isinstance(tokenizer, RankVocabulary):  # which needs neither of the engines below
        return 0
    from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
    from token_almanac.tokenization.tokenizer_json import JsonVocabulary, steps_of

    if isinstance(tokenizer, SentencePieceVocabulary):
        return sum(token >= 0 for token in (tokenizer.model.bos_id(), tokenizer.model.eos_id()))
    if not isinstance(tokenizer, JsonVocabulary):
        return 0
    if processor := tokenizer.outline.get("post_processor"):
        return sum(map(_added_by, steps_of(processor)))
    added = {token["content"] for token in tokenizer.outline.get("added_tokens") or []}
    return max(len(added & ends) for ends in ({"[CLS]", "[SEP]"}, {"<s>", "</s>"}))
