"""Collect what a model needs besides its vocabulary: special tokens, settings and chat templates.

None of these is included in a text's count. They are needed to extend a tokenizer, and to say how
much room to leave for BOS and EOS when a text is split.
"""

from dataclasses import dataclass

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.download.selection import Files
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.rank_file import LLAMA3, LLAMA4
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.settings_files import TokenizerSettings
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec, added_token, steps_of


def _reserved(kind: str, start: int, stop: int) -> list[str]:
    return [f"{kind}reserved_special_token_{number}" for number in range(start, stop)]


# Llama's special tokens are in Meta's code, and not in its rank files. By the file's hash, these
# are their names in order of id, and the padding token. `make adapt` checks them against Meta's.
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
# The tokens that tiktoken's encodings and Tekken use for each role.
_USUAL_ROLES = {
    "bos_token": ("<s>", "<|startoftext|>"),
    "eos_token": ("</s>", "<|endoftext|>"),
    "pad_token": ("<pad>",),
    "unk_token": ("<unk>",),
}


@dataclass(frozen=True)
class SpecialTokens:
    """A tokenizer's special tokens, with the settings and templates that say how to use them."""

    added: dict[int, Spec]  # by id, each as a tokenizer.json lists it
    post_processor: Spec | None  # the step of a tokenizer.json that adds BOS and EOS
    settings: Spec  # the keys of tokenizer_config.json
    template_files: dict[str, str]  # the text of each .jinja file, by its path in the folder
    roles: dict[str, str]  # as in {"eos_token": "</s>"}
    templates: dict[str, str]  # the chat templates by name, wherever they were saved
    model_type: str  # from config.json, or else empty


def special_tokens_of(tokenizer: Tokenizer, entry: TokenizerEntry) -> SpecialTokens:
    """Collect a tokenizer's special tokens. Its settings files override its vocabulary file."""
    files = chat_files(tokenizer.name, entry)
    try:
        return _collect(tokenizer, files)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"the settings of {tokenizer.name} are broken "
            f"({type(error).__name__}: {error!s:.200}). Save the tokenizer again."
        ) from None


def _collect(tokenizer: Tokenizer, files: Files) -> SpecialTokens:
    built_in, defaults = _built_in(tokenizer)
    saved = TokenizerSettings(files, defaults)
    settings = dict(saved.values)
    if settings.get("tokenizer_class") == "SentencePieceBackend":  # this class adds no BOS
        settings["add_bos_token"] = False
    if isinstance(tokenizer, JsonVocabulary):
        spec = tokenizer.outline
    else:
        spec = saved.read_json("tokenizer.json")
    tokens = [*built_in, *saved.added_tokens(), *(spec.get("added_tokens") or [])]
    added = {token["id"]: token for token in tokens}
    return SpecialTokens(
        added=added,
        post_processor=spec.get("post_processor") or _post_processor(added, saved.roles, settings),
        settings=settings,
        template_files=saved.template_files,
        roles=saved.roles,
        templates=saved.templates,
        model_type=saved.model_type,
    )


def _built_in(tokenizer: Tokenizer) -> tuple[list[Spec], Spec]:
    """Return the special tokens and settings given by the vocabulary file, or by its maker."""
    if isinstance(tokenizer, JsonVocabulary):
        return tokenizer.outline.get("added_tokens") or [], {}
    if isinstance(tokenizer, SentencePieceVocabulary):
        return _built_into_sentencepiece(tokenizer)
    if isinstance(tokenizer, RankVocabulary):
        return _built_into_ranks(tokenizer)
    return [], {}


def _built_into_sentencepiece(tokenizer: SentencePieceVocabulary) -> tuple[list[Spec], Spec]:
    model = tokenizer.model
    role_ids = {
        "bos_token": model.bos_id(),
        "eos_token": model.eos_id(),
        "pad_token": model.pad_id(),
        "unk_token": model.unk_id(),
    }
    roles = {role: model.id_to_piece(token) for role, token in role_ids.items() if token >= 0}
    added = [
        added_token(token, model.id_to_piece(token))
        for token in range(model.get_piece_size())
        if model.is_control(token) or model.is_unknown(token)
    ]
    return added, roles | {"add_bos_token": "bos_token" in roles}


def _built_into_ranks(tokenizer: RankVocabulary) -> tuple[list[Spec], Spec]:
    if tokenizer.sha256 in _LLAMA:
        names, padding = _LLAMA[tokenizer.sha256]
        numbered = enumerate(names, start=tokenizer.info.size or 0)
        added = [added_token(token, f"<|{name}|>") for token, name in numbered]
        role_names = {"bos_token": names[0], "eos_token": names[1], "pad_token": padding}
        roles = {role: f"<|{name}|>" for role, name in role_names.items()}
        return added, roles | {"add_bos_token": True}
    special = tokenizer.special_names
    roles = {
        role: text
        for role, usual_texts in _USUAL_ROLES.items()
        for text in usual_texts
        if text in special.values()
    }
    added = [added_token(token, text) for token, text in special.items()]
    return added, roles | {"add_bos_token": roles.get("bos_token") == "<s>"}


def _post_processor(added: dict[int, Spec], roles: dict[str, str], settings: Spec) -> Spec | None:
    """Build a post-processor that does what `add_bos_token` and `add_eos_token` ask for."""
    ids = {token["content"]: token_id for token_id, token in added.items()}

    def tokens_to_add(role: str) -> list[str]:
        return [roles[role]] if settings.get(f"add_{role}") and roles.get(role) in ids else []

    before, after = tokens_to_add("bos_token"), tokens_to_add("eos_token")
    if not before and not after:
        return None

    def template(sequence: str, type_id: int) -> list[Spec]:
        return [
            *({"SpecialToken": {"id": text, "type_id": type_id}} for text in before),
            {"Sequence": {"id": sequence, "type_id": type_id}},
            *({"SpecialToken": {"id": text, "type_id": type_id}} for text in after),
        ]

    return {
        "type": "TemplateProcessing",
        "single": template("A", 0),
        "pair": template("A", 0) + template("B", 1),
        "special_tokens": {
            text: {"id": text, "ids": [ids[text]], "tokens": [text]} for text in before + after
        },
    }


def max_special_tokens(tokenizer: Tokenizer) -> int:
    """Return the most special tokens (BOS, EOS) that can be added around a text."""
    if isinstance(tokenizer, SentencePieceVocabulary):
        return sum(token >= 0 for token in (tokenizer.model.bos_id(), tokenizer.model.eos_id()))
    if not isinstance(tokenizer, JsonVocabulary):
        return 0
    if processor := tokenizer.outline.get("post_processor"):
        try:
            return sum(map(_tokens_added_by, steps_of(processor)))
        except (LookupError, TypeError, AttributeError):
            raise UserError(
                f"the post_processor of {tokenizer.name} is damaged. Save the tokenizer again."
            ) from None
    # Without a post-processor, the model's own code may still add a pair that the file defines.
    added = {token["content"] for token in tokenizer.outline.get("added_tokens") or []}
    return max(len(added & pair) for pair in ({"[CLS]", "[SEP]"}, {"<s>", "</s>"}))


def _tokens_added_by(step: Spec) -> int:
    if step["type"] == "TemplateProcessing":
        names = (item["SpecialToken"]["id"] for item in step["single"] if "SpecialToken" in item)
        return sum(len(step["special_tokens"][name]["ids"]) for name in names)
    return 2 if step["type"] in ("BertProcessing", "RobertaProcessing") else 0
