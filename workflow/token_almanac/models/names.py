"""A model's name, as an API or a gateway spells it, to what we know of that model."""

import re
from dataclasses import replace

from token_almanac.config.catalogue import our_tokenizers
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import Model
from token_almanac.errors import UserError, suggest
from token_almanac.models.listed import ModelInfo, listed

# Prefixes that say who serves a model, and each one's id in genai-prices.
_HOSTS = {
    **{host: host for host in ("azure", "openrouter", "groq", "cerebras", "novita", "together")},
    "azure_ai": "azure",
    "bedrock": "aws",
    "vertex_ai": "google",
    "together_ai": "together",
}
# Prefixes that only repeat the maker. Any other owner may have changed the vocabulary.
_MAKER = re.compile(
    r"(openai|anthropic|google|gemini|models|mistral|mistralai|meta-llama|qwen|deepseek"
    r"|deepseek-ai|moonshot|moonshotai|zai|zai-org|z-ai|microsoft|cohere|allenai)/"
    r"|((us|eu|apac|global)\.)?anthropic\."
)
_FINE_TUNED = re.compile(r"ft:([^:]+)(?::.*)?|(.+)[.:]ft-.*")
# A snapshot of the same model. Mistral's `-2407` and the like are not: they name another model.
_SNAPSHOT = re.compile(r"([-@]20\d\d-?\d\d-?\d\d|-00\d|-v\d:\d|-latest|-(preview|exp)-\d\d-\d\d)$")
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


def configured(name: str, entry: Model) -> ModelInfo | None:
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


def described(name: str, entry: Model) -> ModelInfo:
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


def _by_spelling(name: str) -> ModelInfo | None:
    host, _, served = name.lower().partition("/")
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
    model = _listed_or_snapshot(bare) or _known_to_tiktoken(bare)
    if model and "anthropic." in name.lower():
        return _served_by(model, "aws", name)
    return model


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
