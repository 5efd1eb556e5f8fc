"""What a model needs of its tokenizer besides the vocabulary: special tokens and chat templates.

The special tokens that a model's tokenizer puts around a text, which no count includes.
"""

from dataclasses import dataclass
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.files import read_text
from token_almanac.download.selection import Files
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.rank_file import LLAMA3, LLAMA4
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec, added_token
from token_almanac.tokenization.vocab_files import added_beside, saved_json

_SETTINGS = ("special_tokens_map.json", "tokenizer_config.json", "chat_template.json")


def _reserved(kind: str, start: int, stop: int) -> list[str]:
    return [f"{kind}reserved_special_token_{number}" for number in range(start, stop)]


# Meta's package has these in its code and not in its files: the names after the ordinary tokens,
# and which one pads. `make adapt` checks them against it.
_LLAMA = {
    LLAMA3: (
        [
            *("begin_of_text", "end_of_text", *_reserved("", 0, 2), "finetune_right_pad_id"),
            *("step_id", "start_header_id", "end_header_id", "eom_id", "eot_id", "python_tag"),
            *("image", *_reserved("", 2, 246)),
        ],
        "finetune_right_pad_id",
    ),
    LLAMA4: (
        [
            *("begin_of_text", "end_of_text", "fim_prefix", "fim_middle", "fim_suffix"),
            *("header_start", "header_end", "eom", "eot", "step"),
            *(*_reserved("text_post_train_", 0, 6), "python_start", "python_end"),
            *("finetune_right_pad", *_reserved("text_post_train_", 8, 69)),
            *("image_start", "image_end", *_reserved("vision_", 0, 2)),
            *("tile_x_separator", "tile_y_separator", *_reserved("vision_", 2, 6)),
            *("image", *_reserved("vision_", 6, 7), "patch", *_reserved("vision_", 7, 1048)),
            *_reserved("reasoning_", 0, 8),
            *("reasoning_thinking_start", "reasoning_thinking_end", *_reserved("", 0, 904)),
        ],
        "finetune_right_pad",
    ),
}
# The tokens that tiktoken's encodings and Tekken use for each purpose.
_USUAL_ROLES = {
    "bos_token": ("<s>", "<|startoftext|>"),
    "eos_token": ("</s>", "<|endoftext|>"),
    "pad_token": ("<pad>",),
    "unk_token": ("<unk>",),
}


@dataclass(frozen=True)
class Framing:
    added: dict[int, Spec]  # by id, as a tokenizer.json lists them
    post_processor: Spec | None
    settings: Spec  # of tokenizer_config.json
    template_files: dict[str, str]  # their texts, by their paths in the folder

    @property
    def roles(self) -> dict[str, str]:
        """Such as eos_token, with its text."""
        named = {key: value for key, value in self.settings.items() if key.endswith("_token")}
        texts = {key: v.get("content") if isinstance(v, dict) else v for key, v in named.items()}
        return {key: text for key, text in texts.items() if isinstance(text, str)}

    @property
    def templates(self) -> dict[str, str]:
        """By name. As in transformers, files come before tokenizer_config.json."""
        found = self.settings.get("chat_template") or []
        if self.template_files:
            stems = (path.rpartition("/")[2].removesuffix(".jinja") for path in self.template_files)
            names = ("default" if stem == "chat_template" else stem for stem in stems)
            return dict(zip(names, self.template_files.values(), strict=True))
        if isinstance(found, str):
            return {"default": found}
        return found if isinstance(found, dict) else {t["name"]: t["template"] for t in found}


def _built_in(tokenizer: Tokenizer) -> tuple[list[Spec], Spec]:
    """The added tokens and the settings that the vocabulary's own file, or its maker, gives."""
    if isinstance(tokenizer, JsonVocabulary):
        return tokenizer.outline.get("added_tokens") or [], {}
    if isinstance(tokenizer, SentencePieceVocabulary):
        model = tokenizer.model
        ids = {role: getattr(model, f"{role}_id")() for role in ("bos", "eos", "pad", "unk")}
        roles = {f"{role}_token": model.id_to_piece(n) for role, n in ids.items() if n >= 0}
        pieces = range(model.get_piece_size())
        special = [n for n in pieces if model.is_control(n) or model.is_unknown(n)]
        added = [added_token(n, model.id_to_piece(n)) for n in special]
        return added, roles | {"add_bos_token": "bos_token" in roles}
    if not isinstance(tokenizer, RankVocabulary):
        return [], {}
    if tokenizer.sha256 in _LLAMA:
        names, pad = _LLAMA[tokenizer.sha256]
        added = [added_token(n, f"<|{t}|>") for n, t in enumerate(names, tokenizer.info.size or 0)]
        roles = {"bos_token": names[0], "eos_token": names[1], "pad_token": pad}
        return added, {key: f"<|{name}|>" for key, name in roles.items()} | {"add_bos_token": True}
    named = tokenizer.special_names
    roles = {role: t for role, usual in _USUAL_ROLES.items() for t in usual if t in named.values()}
    added = [added_token(number, token) for number, token in named.items()]
    return added, roles | {"add_bos_token": roles.get("bos_token") == "<s>"}


def _putting_around(framing: Framing) -> Spec | None:
    """A post-processor that does what add_bos_token and add_eos_token say."""
    ids = {token["content"]: number for number, token in framing.added.items()}
    roles = {key: text for key, text in framing.roles.items() if text in ids}
    before, after = (
        [roles[role]] if framing.settings.get(f"add_{role}") and role in roles else []
        for role in ("bos_token", "eos_token")
    )
    if not before + after:
        return None

    def around(text: str, kind: int) -> list[Spec]:
        ends = [[{"SpecialToken": {"id": t, "type_id": kind}} for t in e] for e in (before, after)]
        return [*ends[0], {"Sequence": {"id": text, "type_id": kind}}, *ends[1]]

    return {
        "type": "TemplateProcessing",
        "single": around("A", 0),
        "pair": around("A", 0) + around("B", 1),
        "special_tokens": {t: {"id": t, "ids": [ids[t]], "tokens": [t]} for t in before + after},
    }


def _gathered(tokenizer: Tokenizer, files: Files) -> Framing:
    added, settings = _built_in(tokenizer)
    for name in _SETTINGS:
        settings |= saved_json(files, name)
    if settings.get("tokenizer_class") == "SentencePieceBackend":  # which puts nothing around
        settings["add_bos_token"] = False
    if isinstance(tokenizer, JsonVocabulary):
        whole = tokenizer.outline
    else:
        whole = saved_json(files, "tokenizer.json")
    declared = [*added_beside(files), *(whole.get("added_tokens") or [])]
    templates = {name: read_text(path) for name, path in files.items() if name.endswith(".jinja")}
    by_id = {token["id"]: token for token in [*added, *declared]}
    framing = Framing(by_id, whole.get("post_processor"), settings, templates)
    _ = framing.templates  # now, so that a broken list of them is refused
    return Framing(by_id, framing.post_processor or _putting_around(framing), settings, templates)


def framing_of(tokenizer: Tokenizer, entry: TokenizerEntry) -> Framing:
    """What its folder, repository or `chat:` says, over what its own file does."""
    files = chat_files(tokenizer.name, entry)
    try:
        return _gathered(tokenizer, files)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"the settings of {tokenizer.name} are broken ({type(error).__name__}: {error!s:.80}). "
            "Save the tokenizer again."
        ) from None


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
