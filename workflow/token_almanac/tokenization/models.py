"""Look up a model by name, however an API or a gateway spells it, and find its tokenizer.

data/models.yaml lists each model's tokenizer, with the evidence for it. A config's `models:` can
override that. Counting, billing and the price tables all look models up here.
"""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from token_almanac.bundle import ROOT
from token_almanac.config.catalogue import built_in_name, built_in_tokenizers
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import ModelEntry, TokenizerEntry
from token_almanac.core.errors import UserError, suggest
from token_almanac.core.parsers.yaml_text import read_yaml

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


Entries = Mapping[str, TokenizerEntry]  # a config's `tokenizers`


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str
    maker: str
    tokenizer: str | None = None  # None unless there is evidence
    tokenizer_from_config: bool = False  # if so, `tokenizer` names an entry in the user's config
    evidence: str = ""
    nearest: str | None = None  # a fallback tokenizer, used only if the user asks for it
    provider: str | None = None  # who bills for it, by its id in genai-prices
    priced_as: str | None = None  # its name there, if that differs
    newest: bool = False  # of its maker's models
    window: int | None = None  # where genai-prices has none
    window_source: str = ""
    input_limit: int | None = None  # where less than the window
    input_limit_source: str = ""


class ModelTokenizer(NamedTuple):
    """The tokenizer that counts for a model, and why we believe that it is the right one."""

    name: str  # the config's name for it, or else ours
    entry: TokenizerEntry
    in_config: bool
    evidence: str


@functools.cache
def known_models() -> dict[str, ModelInfo]:
    """Return every model in data/models.yaml, under its name and under each of its aliases."""
    found: dict[str, ModelInfo] = {}
    for family in read_yaml(ROOT / "data" / "models.yaml"):
        for name, details in family.pop("models").items():
            fields = family | ({"title": details} if isinstance(details, str) else details)
            aliases = fields.pop("aliases", [])
            found |= dict.fromkeys([name, *aliases], ModelInfo(name=name, **fields))
    return found


def find_model(name: str, config: Config | None = None) -> ModelInfo | None:
    """Return the model with this name, or None if it is unknown or names a tokenizer."""
    if config and name in config.tokenizers:
        return None
    if config and name in config.models:
        return _from_config(name, config.models[name])
    return None if name in built_in_tokenizers() else _by_spelling(name)


def is_moving_alias(name: str) -> bool:
    """Return whether this is an alias that the provider repoints to newer models."""
    return name.lower().endswith("-latest")


def _from_config(name: str, entry: ModelEntry) -> ModelInfo | None:
    """Apply a config's `models:` entry over what we know of the model."""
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


def require_model(name: str, entry: ModelEntry) -> ModelInfo:
    """Return the model that a config's entry describes. Raises UserError if it is unknown."""
    if model := _from_config(name, entry):
        return model
    raise UserError(
        f"config: models.{name} is no model that we know, so give its `provider:` and its "
        f"`tokenizer:`. {suggest(name, known_models())}"
    )


def _served_by(model: ModelInfo, provider: str, name: str) -> ModelInfo:
    """Return the model as another host serves it, with that host's prices and context window."""
    return replace(model, provider=provider, priced_as=name, window=None, window_source="")


def _on_bedrock(bedrock_id: str, name: str) -> ModelInfo | None:
    # Bedrock writes llama3-3-70b for llama-3.3-70b.
    name = re.sub(r"^llama(\d)-(\d)-", r"llama-\1.\2-", name).replace("llama4-", "llama-4-")
    model = _listed_or_snapshot(name)
    return model and _served_by(model, "aws", bedrock_id)


def _by_spelling(name: str) -> ModelInfo | None:
    """Find a model after removing host, maker, fine-tuning and snapshot affixes from its name."""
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
    if model := known_models().get(name):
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


def _built_in(name: str, entries: Entries, evidence: str) -> ModelTokenizer:
    """Return a tokenizer from our catalogue, by the name that the config gives it.

    A config may list it under another name, and may use our name for a different file.
    """
    aliases = sorted(other for other, entry in entries.items() if built_in_name(entry) == name)
    if not aliases:
        return ModelTokenizer(name, built_in_tokenizers()[name], False, evidence)
    config_name = name if name in aliases else aliases[0]
    return ModelTokenizer(config_name, entries[config_name], True, evidence)


def tokenizer_of(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """Return the model's configured or established tokenizer, or None if it has neither."""
    if not model.tokenizer:
        return None
    if not model.tokenizer_from_config:
        return _built_in(model.tokenizer, entries, model.evidence)
    entry = entries[model.tokenizer]
    evidence = model.evidence if built_in_name(entry) == model.tokenizer else "the config"
    return ModelTokenizer(model.tokenizer, entry, True, evidence)


def fallback_tokenizer_for(model: ModelInfo, entries: Entries) -> ModelTokenizer | None:
    """Return the fallback for a model whose tokenizer is unknown. Its counts are guesses."""
    return _built_in(model.nearest, entries, model.evidence) if model.nearest else None
