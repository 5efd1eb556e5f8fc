"""A model's name, as an API or a gateway spells it, to what we know of that model.

data/models.yaml: each model's tokenizer, with the evidence for it.

Which tokenizer counts for a model. The commands, the requests and the prices all ask here.
"""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from token_almanac.bundle import ROOT
from token_almanac.config.catalogue import our_name, our_tokenizers
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import ModelEntry, TokenizerEntry
from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.yaml_text import read_yaml


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str
    maker: str
    tokenizer: str | None = None  # None unless there is evidence
    tokenizer_from_config: bool = False  # then it is the name of a config's entry, not of ours
    evidence: str = ""
    nearest: str | None = None  # a stand-in to offer for an unknown tokenizer, never to assume
    provider: str | None = None  # who bills for it, by its id in genai-prices
    priced_as: str | None = None  # its name there, if that differs
    newest: bool = False  # of its maker's models
    window: int | None = None  # where genai-prices has none
    window_source: str = ""
    input_limit: int | None = None  # where less than the window
    input_limit_source: str = ""


@functools.cache
def listed() -> dict[str, ModelInfo]:
    """Every model under its name and under each of its aliases."""
    found: dict[str, ModelInfo] = {}
    for family in read_yaml(ROOT / "data" / "models.yaml"):
        for name, own in family.pop("models").items():
            fields = family | ({"title": own} if isinstance(own, str) else own)
            aliases = fields.pop("aliases", [])
            found |= dict.fromkeys([name, *aliases], ModelInfo(name=name, **fields))
    return found


# Prefixes that say who serves a model, and each one's id in genai-prices.
_HOSTS = {
    **{host: host for host in ("azure", "openrouter", "groq", "cerebras", "novita", "together")},
    "azure_ai": "azure",
    "bedrock": "aws",
    "bedrock_converse": "aws",
    "vertex_ai": "google",
    "together_ai": "together",
}
# Prefixes that only repeat the maker. Any other owner may have changed the vocabulary.
_MAKER = re.compile(
    r"(openai|anthropic|google|gemini|models|mistral|mistralai|meta-llama|qwen|deepseek"
    r"|deepseek-ai|moonshot|moonshotai|zai|zai-org|z-ai|microsoft|cohere|allenai)/"
)
# Bedrock's ids: an ARN or a route, a region, the maker, the model, a version and a window.
_BEDROCK = re.compile(
    r"(?:arn:aws[^/]*/|converse/|invoke/)?(?P<id>(?:[a-z-]{2,6}\.)?"
    r"(?:anthropic|openai|meta|mistral|qwen|google|deepseek|moonshotai|zai)\."
    r"(?P<model>.+?)(?:-v\d(?::\d)?|-\d:\d)?)(?::\d+k)?"
)
_VERTEX = re.compile(r"(?:projects/[^/]+/locations/[^/]+/)?publishers/[^/]+/models/")
_FINE_TUNED = re.compile(r"ft:([^:]+)(?::.*)?|(.+)[.:]ft-.*")
# A snapshot of the same model. Mistral's `-2407` and the like are not: they name another model.
_SNAPSHOT = re.compile(
    r"((-v\d)?[-@]20\d\d-?\d\d-?\d\d|-00\d|-v\d:\d|-latest|@default|-maas|-exp"
    r"|-(preview|exp)-\d\d-(20)?\d\d)$"
)
_TIKTOKEN = "OpenAI's tiktoken maps the name to it"


def find_model(name: str, config: Config | None = None) -> ModelInfo | None:
    """None where the name is a tokenizer's, or no model's that we know."""
    if config and name in config.tokenizers:
        return None
    if config and name in config.models:
        return configured(name, config.models[name])
    return None if name in our_tokenizers() else _by_spelling(name)


def moves(name: str) -> bool:
    """Whether its maker points the name at one model after another."""
    return name.lower().endswith("-latest")


def configured(name: str, entry: ModelEntry) -> ModelInfo | None:
    """A config's entry, laid over what we know of the model."""
    named = _by_spelling(name)
    model = _by_spelling(entry.model or name) or named
    if model is None and not (entry.provider or entry.tokenizer):
        return None
    model = replace(model, name=name) if model else ModelInfo(name, name, "")
    if not named or named.title != model.title:  # two entries may price one model
        model = replace(model, title=name)
    if entry.provider and entry.provider != model.provider:
        model = _served_by(model, entry.provider, name)
    if entry.tokenizer and entry.tokenizer != model.tokenizer:
        model = replace(model, tokenizer=entry.tokenizer, evidence="the config", nearest=None)
    if entry.tokenizer:
        model = replace(model, tokenizer_from_config=True)
    if entry.window:
        model = replace(model, window=entry.window, window_source="the config")
    if entry.input_limit:
        model = replace(model, input_limit=entry.input_limit, input_limit_source="the config")
    return replace(
        model,
        title=entry.title or model.title,
        maker=entry.maker or model.maker,
        priced_as=entry.model or model.priced_as,
    )


def described(name: str, entry: ModelEntry) -> ModelInfo:
    """As `configured`, for an entry that must be a model's."""
    if model := configured(name, entry):
        return model
    raise UserError(
        f"config: models.{name} is no model that we know, so give its `provider:` and its "
        f"`tokenizer:`. {suggest(name, listed())}"
    )


def _served_by(model: ModelInfo, provider: str, name: str) -> ModelInfo:
    """Another host has its own prices, and may have a smaller window."""
    return replace(model, provider=provider, priced_as=name, window=None, window_source="")


def _on_bedrock(own_id: str, name: str) -> ModelInfo | None:
    # It writes llama3-3-70b for llama-3.3-70b.
    name = re.sub(r"^llama(\d)-(\d)-", r"llama-\1.\2-", name).replace("llama4-", "llama-4-")
    model = _listed_or_snapshot(name)
    return model and _served_by(model, "aws", own_id)


def _by_spelling(name: str) -> ModelInfo | None:
    if bedrock := _BEDROCK.fullmatch(name.lower()):
        return _on_bedrock(bedrock["id"], bedrock["model"])
    host, _, served = _VERTEX.sub("vertex_ai/", name.lower()).partition("/")
    if host in _HOSTS:
        model = _by_spelling(served)
        if model and model.provider != _HOSTS[host]:
            return _served_by(model, _HOSTS[host], served)
        return model
    bare = name.lower()
    while maker := _MAKER.match(bare):
        bare = bare[maker.end() :]
    if tuned := _FINE_TUNED.fullmatch(bare):
        base = _by_spelling(tuned[1] or tuned[2])
        # Fine-tuning keeps the tokenizer, but not the price.
        return base and replace(
            base, name=name, title=f"{base.title}, fine-tuned", provider=None, newest=False
        )
    return _listed_or_snapshot(bare) or _known_to_tiktoken(bare)


def _listed_or_snapshot(name: str) -> ModelInfo | None:
    # Gateways write claude-sonnet-4.5 for claude-sonnet-4-5.
    name = re.sub(r"(?<=\d)\.(?=\d)", "-", name) if name.startswith("claude-") else name
    if model := listed().get(name):
        return replace(model, priced_as=model.priced_as or model.name)
    if snapshot := _SNAPSHOT.search(name):
        model = _listed_or_snapshot(name[: snapshot.start()])
        # A snapshot can have a price of its own, as gpt-4o-2024-05-13 has.
        return model and replace(model, priced_as=name)
    return None


def _known_to_tiktoken(name: str) -> ModelInfo | None:
    from tiktoken.model import encoding_name_for_model

    try:
        encoding = encoding_name_for_model(name)
    except KeyError:
        return None
    # These have the same ordinary tokens.
    same = {"gpt2": "r50k_base", "p50k_edit": "p50k_base", "o200k_harmony": "gpt_oss"}
    tokenizer = same.get(encoding, encoding)
    return ModelInfo(
        name, name, "OpenAI", tokenizer, evidence=_TIKTOKEN, provider="openai", priced_as=name
    )


Entries = Mapping[str, TokenizerEntry]  # a config's `tokenizers`


class ModelTokenizer(NamedTuple):
    name: str  # the config's name for it, or else ours
    entry: TokenizerEntry
    in_config: bool
    evidence: str


def _ours(name: str, entries: Entries, evidence: str) -> ModelTokenizer:
    """A config may hold one of ours under another name, and give our name to another file."""
    same = sorted(other for other, entry in entries.items() if our_name(entry) == name)
    if not same:
        return ModelTokenizer(name, our_tokenizers()[name], False, evidence)
    called = name if name in same else same[0]
    return ModelTokenizer(called, entries[called], True, evidence)


def tokenizer_of(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """The one that the model's entry names, or else the established one. None without either."""
    if not model.tokenizer:
        return None
    if not model.tokenizer_from_config:
        return _ours(model.tokenizer, entries, model.evidence)
    entry = entries[model.tokenizer]
    evidence = model.evidence if our_name(entry) == model.tokenizer else "the config"
    return ModelTokenizer(model.tokenizer, entry, True, evidence)


def stand_in_for(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """The nearest tokenizer, for a model that has none. Whatever it counts is a guess."""
    return _ours(model.nearest, entries, model.evidence) if model.nearest else None
