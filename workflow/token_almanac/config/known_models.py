"""Look up a model by name, however an API or a gateway spells it.

data/models.yaml lists each model's tokenizer, with the evidence for it. A config's `models:` can
override that.
"""

import functools
import re
from dataclasses import dataclass, replace
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.config.models import ModelEntry, OwnPrices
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


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str
    maker: str
    tokenizer: str | None = None  # None unless there is evidence
    tokenizer_from_config: bool = False  # if so, `tokenizer` names an entry in the user's config
    evidence: str = ""
    nearest: str | None = None  # a fallback tokenizer, used only if the user asks for it
    successor: str | None = None  # its maker's newest tokenizer, if this model has an older one
    prices: OwnPrices | None = None  # the user's own, which replace the listed ones
    provider: str | None = None  # who bills for it, by its id in genai-prices
    priced_as: str | None = None  # its name there, if that differs
    on_vertex: bool = False  # Google has two price lists under one provider id
    newest: bool = False  # of its maker's models
    window: int | None = None  # where genai-prices has none
    window_source: str = ""
    input_limit: int | None = None  # where less than the window
    input_limit_source: str = ""


@functools.cache
def _model_list() -> dict[str, Any]:
    return dict(read_yaml(ROOT / "data" / "models.yaml"))


def _newer_tokenizer(maker: str, tokenizer: str | None) -> str | None:
    """Return a maker's newest known tokenizer, unless it is the given one."""
    newest: str | None = _model_list()["newest_tokenizers"].get(maker)
    return None if newest == tokenizer else newest


@functools.cache
def known_models() -> dict[str, ModelInfo]:
    """Return every model in data/models.yaml, under its name and under each of its aliases."""
    found: dict[str, ModelInfo] = {}
    for family in _model_list()["families"]:
        for name, details in family["models"].items():
            fields = family | ({"title": details} if isinstance(details, str) else details)
            del fields["models"]
            aliases, tokenizer = fields.pop("aliases", []), fields.get("tokenizer")
            newer = _newer_tokenizer(fields["maker"], tokenizer)
            fields.setdefault("successor" if tokenizer else "nearest", newer)
            found |= dict.fromkeys([name, *aliases], ModelInfo(name=name, **fields))
    return found


def is_moving_alias(name: str) -> bool:
    """Return whether this is an alias that the provider repoints to newer models."""
    return name.lower().endswith("-latest")


def configured_model(name: str, entry: ModelEntry) -> ModelInfo | None:
    """Apply a config's `models:` entry over what we know of the model."""
    named = model_named(name)
    model = model_named(entry.model or name) or named
    if model is None and not (entry.provider or entry.tokenizer or entry.prices):
        return None
    model = replace(model, name=name) if model else ModelInfo(name, name, "")
    if not named or named.title != model.title:  # two entries may price one model
        model = replace(model, title=name)
    if entry.provider and entry.provider != model.provider:
        model = _served_by(model, entry.provider, name)
    if entry.tokenizer and entry.tokenizer != model.tokenizer:
        model = replace(model, tokenizer=entry.tokenizer, evidence="the config")
        model = replace(model, nearest=None, successor=None)
    if not model.tokenizer and not model.nearest:
        model = replace(model, nearest=_model_list()["newest_tokenizers"].get(entry.maker))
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
        prices=entry.prices,
    )


def require_model(name: str, entry: ModelEntry) -> ModelInfo:
    """Return the model that a config's entry describes. Raises UserError if it is unknown."""
    if model := configured_model(name, entry):
        return model
    raise UserError(
        f"config: models.{name} is no model that we know, so give its `tokenizer:`, and its "
        f"`prices:` or `provider:`. {suggest(name, known_models())}"
    )


def _served_by(model: ModelInfo, provider: str, name: str) -> ModelInfo:
    """Return the model as another host serves it, with that host's prices and context window."""
    return replace(model, provider=provider, priced_as=name, window=None, window_source="")


def _on_bedrock(bedrock_id: str, name: str) -> ModelInfo | None:
    # Bedrock writes llama3-3-70b for llama-3.3-70b.
    name = re.sub(r"^llama(\d)-(\d)-", r"llama-\1.\2-", name).replace("llama4-", "llama-4-")
    model = _listed_or_snapshot(name)
    return model and _served_by(model, "aws", bedrock_id)


def model_named(name: str) -> ModelInfo | None:
    """Find a model after removing host, maker, fine-tuning and snapshot affixes from its name."""
    if bedrock := _BEDROCK.fullmatch(name.lower()):
        return _on_bedrock(bedrock["id"], bedrock["model"])
    host, _, served = _VERTEX.sub("vertex_ai/", name.lower()).partition("/")
    if host in _HOSTS:
        model = model_named(served)
        if model and model.provider != _HOSTS[host]:
            return _served_by(model, _HOSTS[host], served)
        return replace(model, on_vertex=True) if model and host == "vertex_ai" else model
    bare = name.lower()
    while maker := _MAKER.match(bare):
        bare = bare[maker.end() :]
    if tuned := _FINE_TUNED.fullmatch(bare):
        base = model_named(tuned[1] or tuned[2])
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
    model = ModelInfo(name, name, "OpenAI", tokenizer, evidence=_TIKTOKEN, provider="openai")
    successor = None if tokenizer == "gpt_oss" else _newer_tokenizer("OpenAI", tokenizer)
    return replace(model, priced_as=name, successor=successor)
