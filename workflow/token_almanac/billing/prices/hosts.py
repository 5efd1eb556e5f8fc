"""Work out which host served a request, and find that host's prices for the model.

A request gets its own host's price or none. Where the host may charge more than the list that we
have, the listing says so in `unpriced`, which marks the total.
"""

import datetime
import functools
import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from token_almanac.billing.prices.tariff import (
    STANDARD,
    PriceListing,
    Tariff,
    listing_for,
    listing_of,
    noon,
)
from token_almanac.config.schema import Config
from token_almanac.tokenization.models import find_model

MAX_NAME = 500  # characters. A longer name is no model's, and is not looked up
_VERTEX_NAME = re.compile(r"vertex_ai/|(projects/.*/)?publishers/")
_REGIONAL_ADDRESS = re.compile(
    r"[\w-]+-aiplatform\.googleapis\.com|aiplatform\.\w+\.rep\.googleapis\.com"
    r"|\w+\.api\.openai\.com"
)
# Labels that name a protocol, a gateway or a framework, and so say nothing about the host. Any
# server that speaks OpenAI's protocol is logged as `openai`.
_NOT_A_HOST = re.compile(
    r"(custom_|text-completion-|aiohttp_)?openai([._].*)?|litellm.*|langchain|models|unknown|_other"
)
_SELF_HOSTED = re.compile(r"ollama|vllm|lm_studio|llamafile|llama.cpp")
# Hosts that sell other makers' open models. One is the default host of each such model.
_RESELLERS = ("groq", "cerebras", "novita", "together")
# Makers whose closed models any proxy must in the end buy from them.
_CLOSED_MAKERS = ("openai", "anthropic", "google", "x-ai")
_OPEN_MODELS = re.compile(r"gpt-oss|gemma")

_PLUS_10_PERCENT = Decimal("1.1")
# By host: the multiplier at a regional endpoint, for the first pattern that matches the model's
# id. For any other model, the surcharge is named as unpriced.
_REGIONAL_MULTIPLIERS = {
    # OpenAI's "Data residency": 10% more for models released from 5 March 2026, the day of GPT-5.4.
    "openai": (
        (r"gpt-5\.[4-9]|gpt-[6-9]", _PLUS_10_PERCENT),
        (r"gpt-[345]|o\d|text-embedding", Decimal(1)),
    ),
    # For Claude, genai-prices' comments and Anthropic's "Claude on Vertex AI": 10% more from
    # version 4.5 on. For Gemini, `regional_endpoint_uplift_multiplier` in litellm 1.115.1.
    "google": (
        (r"claude-3|claude-(4-)?(opus|sonnet)(-4(-[01])?)?$", Decimal(1)),
        (r"claude-", _PLUS_10_PERCENT),
        (r"gemini-(3\.[5-8]|4)-|gemini-3\.1-flash-lite$", _PLUS_10_PERCENT),
        (r"gemini-2\.5-|gemini-3(\.1)?-(pro|flash)-preview$", Decimal(1)),
    ),
}
# genai-prices lists Gemini at the Gemini API's prices. For these models, litellm 1.115.1 has the
# same prices on Vertex AI. Others may differ: Gemini 2.0 Flash costs half as much again there.
_SAME_ON_VERTEX = re.compile(
    r"gemini-(2\.5|3|3\.[15-8])-(pro|flash|flash-lite)(-preview)?|gemini-2\.0-flash-lite"
    r"|gemini-4-(argon|carbon|hydrogen|neon)"
)
# Since December 2026 the Gemini API reroutes these to newer models, and bills them as those.
# Vertex AI does not, according to genai-prices' comments, so it keeps the prices of this day.
_REROUTED = ("gemini-2.5-pro", "gemini-2.5-flash")
_BEFORE_REROUTING = datetime.date(2026, 11, 30)


class Host(NamedTuple):
    """What a log says about where a request went."""

    provider: str | None = None  # its id in genai-prices, or else the log's own label
    address: str = ""  # the host name alone, since the rest of a URL may hold a key
    is_vertex: bool = False  # Google has two price lists under one id

    @property
    def label(self) -> str:
        return self.provider or self.address


NO_HOST = Host()


@functools.lru_cache(256)
def identify_host(url: str = "", label: str = "") -> Host:
    """Identify a host by its URL, or else by its name in a log. The URL is never called."""
    from genai_prices.data_snapshot import get_snapshot

    authority, _, path = re.sub(r"^\w+://", "", url.lower()).partition("/")
    address = re.sub(r"^.*@|[?#].*|:\d+$", "", authority)
    is_vertex = "aiplatform." in address or "vertex" in label.lower()
    if address.startswith("bedrock-"):
        return Host("aws", address)
    if address.endswith(".api.openai.com"):
        return Host("openai", address)
    providers = get_snapshot().providers
    known = (p.id for p in providers if re.match(p.api_pattern, f"https://{address}/{path}"))
    return Host(next(known, None) or _provider_called(label.lower()), address, is_vertex)


def _provider_called(label: str) -> str | None:
    """Return a host's id from its name in LiteLLM's or OpenTelemetry's logs.

    A label that we don't know is returned as it is. It matches no price list.
    """
    from genai_prices.data_snapshot import find_provider_by_id, get_snapshot

    if not label or _NOT_A_HOST.fullmatch(label):
        return None
    if _SELF_HOSTED.search(label):
        return "self-hosted"
    first_word = re.split(r"[._]", label)[0]
    spelled_out = {"gcp": "google", "az": "azure", "x": "x-ai"}.get(first_word, first_word)
    providers = get_snapshot().providers
    found = find_provider_by_id(providers, spelled_out) or find_provider_by_id(providers, label)
    return found.id if found else label[:40]


def find_listing(
    config: Config, asked: str, answered: str = "", host: Host = NO_HOST
) -> PriceListing | None:
    """Find the prices of the model that answered, on the host that the request went to."""
    named = find_model((asked or answered)[:MAX_NAME], config)
    if named and named.prices:  # the user's own prices hold at any address
        return listing_for(named)
    entry = config.models.get(asked)
    if entry and (entry.provider or entry.model):
        listing = _by_name(asked, config, entry.provider or host.provider)
    else:
        listing = _by_reply(asked, answered, config, host.provider)
    if not (listing and listing.at(noon(config.prices_date)).rate("input")):
        return None
    is_host_named = host.provider or (entry and entry.provider) or _names_host(asked, listing)
    if host.address and not is_host_named:
        return _at_unknown_address(listing, host.address)
    return at_endpoint(listing, host.address, host.is_vertex or bool(_VERTEX_NAME.match(asked)))


def tariff_of(
    name: str, config: Config, tier: str = STANDARD, time: datetime.datetime | None = None
) -> Tariff | None:
    """Find a model's tariff by its name alone, by default at the config's `prices_date`."""
    listing = find_listing(config, name)
    return listing.at(time or noon(config.prices_date), tier) if listing else None


def is_host_assumed(name: str, host: Host, listing: PriceListing) -> bool:
    """Tell whether an open model got its default host's price because nothing named a host."""
    return listing.host.id in _RESELLERS and not (host.provider or _names_host(name, listing))


def current_snapshot(listing: PriceListing) -> PriceListing | None:
    """For a dated snapshot with a price of its own, return the listing of its undated name."""
    undated = re.sub(r"-(20\d\d-\d\d-\d\d|(0\d|1[012])[0-3]\d)$", "", listing.model.id)
    found = listing_of(undated, listing.host.id)
    if found is None or found.model is listing.model:
        return None
    return replace(listing, model=found.model, lender=found.lender)


def _by_reply(asked: str, answered: str, config: Config, host: str | None) -> PriceListing | None:
    """Prefer the model that the reply names, but stay on the host of the request's name."""
    listing = _by_name(asked, config, host)
    if listing and listing.host.id == "aws":
        return listing  # a reply on Bedrock drops the region, which has its own price
    if listing is None:
        info = find_model(asked[:MAX_NAME], config)
        if info and ("/" in asked or info.provider == "aws"):
            return None  # a known model on a host with no list. The reply would lead to the maker
        if "/" in asked:
            host = host or _provider_called(asked.partition("/")[0].lower())
    return _by_name(answered, config, host or (listing.host.id if listing else None)) or listing


def _by_name(name: str, config: Config, host: str | None) -> PriceListing | None:
    """Try each spelling of a name in the host's list, or in that of the model's default host."""
    if not name or len(name) > MAX_NAME:
        return None
    info = find_model(name, config)
    if info and info.prices and host in (None, info.provider):
        return listing_for(info)
    spellings = [name, name.partition("/")[2], name.rpartition("/")[2]]
    if info and not info.provider and not host:  # fine-tuned, or open and hosted by many
        return None
    if info and info.provider:
        own = info.priced_as or info.name
        spellings = [own] if host in (None, info.provider) else [*spellings, own]
        host = host or info.provider
    elif not host:
        # The model is too new or too rare for our own list. A prefix names its host.
        prefix, _, rest = name.partition("/")
        host, spellings = (prefix, [rest]) if rest else (None, [name])
    if name.startswith("ft:") or ".ft-" in name:
        spellings = [name]
    listings = (listing_of(spelling, host) for spelling in spellings if spelling)
    return next(filter(None, listings), None)


def _names_host(name: str, listing: PriceListing) -> bool:
    """Tell whether a model's name says who serves it, as `azure/gpt-4o` and Bedrock's ids do."""
    host = listing.host.id
    has_prefix = host in ("azure", "openrouter", *_RESELLERS) and name.lower().startswith(host)
    return has_prefix or host == "aws" or bool(_VERTEX_NAME.match(name))


def _at_unknown_address(listing: PriceListing, address: str) -> PriceListing | None:
    """Assume that a closed model was bought from its maker, and mark that.

    Anyone may serve an open model at any price, so that gets none.
    """
    if listing.host.id not in _CLOSED_MAKERS or _OPEN_MODELS.search(listing.model.id):
        return None
    reason = f"any difference between {listing.host.name}'s price and that at {address:.60}"
    return replace(listing, unpriced=(reason,))


def at_endpoint(listing: PriceListing, address: str, is_vertex: bool) -> PriceListing:
    """Adjust a listing for Vertex AI and for regional endpoints."""
    model, unpriced = listing.model.id, []
    if is_vertex and listing.host.id == "google":
        if model in _REROUTED:
            listing = replace(listing, frozen_on=_BEFORE_REROUTING)
        if model.startswith("gemini") and not _SAME_ON_VERTEX.fullmatch(model):
            unpriced.append("any difference between the Gemini API's price and Vertex AI's")
    if _REGIONAL_ADDRESS.fullmatch(address) or ".us-gov-" in address:
        rules = _REGIONAL_MULTIPLIERS.get(listing.host.id, ())
        if multiplier := next((m for pattern, m in rules if re.match(pattern, model)), None):
            listing = replace(listing, multiplier=multiplier)
        else:
            unpriced.append("any surcharge for a regional endpoint")
    return replace(listing, unpriced=tuple(unpriced))
