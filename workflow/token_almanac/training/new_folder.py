"""Save a newly trained BPE tokenizer as a folder that both transformers and tiktoken load.

tokenizer.json, tokenizer_config.json   For `AutoTokenizer.from_pretrained(folder)`
NAME.tiktoken, NAME.tiktoken.json       The ranks and the pattern, for tiktoken

Special tokens take the ids after the learned tokens. None is added to a text automatically, so
both libraries give the counts that training reported.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from token_almanac.core.errors import UserError, suggest
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.tokenizer_json import Spec, added_token
from token_almanac.training import rank_files, to_tokenizer_json
from token_almanac.training.bpe import Model
from token_almanac.training.transformers_folder import GENERIC_CLASS, SETTINGS, TOKENIZER

EXTRA = "extra"  # the one role that several tokens can have
ROLES = ("bos", "eos", "pad", "unk", "sep", "cls", "mask", EXTRA)


class SpecialToken(NamedTuple):
    role: str
    text: str


def parse_special_tokens(arguments: Sequence[str]) -> list[SpecialToken]:
    """Parse arguments such as "eos=<|end|>"."""
    tokens: list[SpecialToken] = []
    for argument in arguments:
        role, _, text = argument.partition("=")
        if not text.strip():
            raise UserError(f"--special takes ROLE=TEXT, such as eos='<|end|>', not '{argument}'.")
        if role not in ROLES:
            raise UserError(f"'{role}' is not a special token's role. {suggest(role, ROLES)}")
        if role != EXTRA and any(token.role == role for token in tokens):
            raise UserError(f"--special gives {role} twice. Make the second one {EXTRA}={text}.")
        tokens.append(SpecialToken(role, text))
    return tokens


def special_token_ids(model: Model, special_tokens: Sequence[SpecialToken]) -> dict[str, int]:
    """Return each special token's id, by its text. One text with two roles has one id."""
    texts = dict.fromkeys(token.text for token in special_tokens)
    return {text: number for number, text in enumerate(texts, len(model.vocabulary))}


def files(model: Model, name: str, special_tokens: Sequence[SpecialToken] = ()) -> dict[str, str]:
    """Return the text of each of the folder's files, by its name. The model must be byte-level."""
    pattern = model.settings.pattern
    ranks = {token: rank for rank, token in enumerate(model.vocabulary)}
    spec = to_tokenizer_json.from_ranks(RankVocabulary(name, ranks, pattern))
    for text, number in special_token_ids(model, special_tokens).items():
        if text.encode() in ranks or text in spec["model"]["vocab"]:
            raise UserError(
                f"the special token '{text}' is also an ordinary token. Choose a text that the "
                "training text doesn't use, such as <|end|>."
            )
        spec["added_tokens"].append(added_token(number, text))
    for_tiktoken = rank_files.contents(Path(f"{name}.tiktoken"), ranks, pattern)
    return {path.name: text for path, text in for_tiktoken.items()} | {
        SETTINGS: json.dumps(_settings(special_tokens), indent=2) + "\n",
        TOKENIZER: to_tokenizer_json.dumps(spec),  # last, so that a partial folder doesn't load
    }


def _settings(special_tokens: Sequence[SpecialToken]) -> Spec:
    settings: Spec = {"tokenizer_class": GENERIC_CLASS, "clean_up_tokenization_spaces": False}
    for role, text in special_tokens:
        if role == EXTRA:
            settings.setdefault("additional_special_tokens", []).append(text)
        else:
            settings[f"{role}_token"] = text
    return settings
