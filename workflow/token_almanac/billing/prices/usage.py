"""What a provider says that it billed, in one form whatever its habit.

genai-prices reads the providers' own fields. What gateways and frameworks add is read here.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from token_almanac.core.errors import UserError

KINDS = ("input", "cache_read", "cache_write", "output", "reasoning")
NO_OUTPUT = "output, which the log doesn't give"
UNEXPLAINED = "tokens in the usage's total that are neither input nor output"
# Each of our fields, by its name in genai-prices.
_UNITS = {
    "input": "input_tokens",
    "cache_read": "cache_read_tokens",
    "cache_write": "cache_write_tokens",
    "cache_write_1h": "cache_write_1h_tokens",
    "output": "output_tokens",
    "reasoning": "output_reasoning_tokens",
}
# The field that marks a form, the one that holds its output, and its reader in genai-prices.
_FORMS = (
    ("prompt_tokens", "completion_tokens", "openai", "chat"),
    ("promptTokenCount", "candidatesTokenCount", "google", "default"),
    ("inputTokens", "outputTokens", "aws", "default"),
    ("input_tokens_details", "output_tokens", "openai", "responses"),
    ("input_tokens", "output_tokens", "anthropic", "default"),
)
# Where LiteLLM, LangChain, the AI SDK, DeepSeek, Mistral and Moonshot write the same things.
_ELSEWHERE = {
    "cache_read": (
        *("cache_read_input_tokens", "prompt_cache_hit_tokens", "num_cached_tokens"),
        *("cached_tokens", "input_token_details.cache_read", "cachedInputTokens"),
    ),
    "cache_write": (
        *("cache_creation_input_tokens", "prompt_tokens_details.cache_creation_tokens"),
        "input_token_details.cache_creation",
    ),
    "cache_write_1h": (
        "cache_creation.ephemeral_1h_input_tokens",
        "prompt_tokens_details.cache_creation_token_details.ephemeral_1h_input_tokens",
        "input_token_details.ephemeral_1h_input_tokens",
    ),
    "reasoning": ("reasoning_tokens", "reasoningTokens", "output_token_details.reasoning"),
}
_TOTALS = ("total_tokens", "totalTokens", "totalTokenCount")
_IS_COUNT = re.compile(r"(^|_)tokens$|Tokens$|[tT]okenCount$|token_count$|_requests$")


@dataclass(frozen=True)
class Usage:
    """In tokens. `input` includes both kinds of cached tokens, and `output` includes reasoning."""

    input: int
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0
    cache_write_1h: int = 0  # of `cache_write`, those kept for an hour
    other: Mapping[str, int] = field(default_factory=dict)  # audio, searches: genai-prices' units
    unpriced: tuple[str, ...] = ()  # what was billed too, and has no unit there
    passes: tuple["Usage", ...] = ()  # where the model ran more than once, each has its own rate
    fee_usd: float | None = None  # as the bill states it, where a price list can't tell

    def as_json(self) -> dict[str, int]:
        return {kind: getattr(self, kind) for kind in KINDS}

    def units(self) -> dict[str, int]:
        """As genai-prices takes it."""
        return {unit: getattr(self, name) for name, unit in _UNITS.items()} | dict(self.other)

    def lacking(self, *what: str) -> "Usage":
        return replace(self, unpriced=(*self.unpriced, *what)) if what else self


def whole(value: object, name: str) -> int:
    """A warehouse exports a count as text, and pandas as 12.0."""
    if not (found := re.fullmatch(r"([0-9]{1,15})(\.0+)?", str(value))):
        raise UserError(f"`{name:.80}` must be a whole number of tokens")
    return int(found[1])


def _cleaned(value: Any, key: str = "") -> Any:
    """Without nulls, and with every count an int."""
    if isinstance(value, dict):
        return {k: _cleaned(v, k) for k, v in value.items() if v is not None and v != ""}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return whole(value, key) if _IS_COUNT.search(key) else value


def _camel(value: Any) -> Any:
    """Google's Python SDK dumps its fields in snake case."""
    if isinstance(value, dict):
        return {re.sub("_(.)", lambda m: m[1].upper(), k): _camel(v) for k, v in value.items()}
    return [_camel(item) for item in value] if isinstance(value, list) else value


def _first(data: dict[str, Any], paths: tuple[str, ...]) -> int:
    for path in paths:
        value: Any = data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value:
            return whole(value, path)
    return 0


def _extracted(data: dict[str, Any], provider: str, flavor: str) -> dict[str, int]:
    import genai_prices

    reply = {"usage": data, "usageMetadata": data}
    try:
        found = genai_prices.extract_usage(reply, provider_id=provider, api_flavor=flavor)
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"its usage can't be read: {error}") from None
    return {unit: int(count) for unit, count in vars(found.usage).items() if count}


def _unread(data: dict[str, Any], usage: Usage) -> Iterator[str]:
    if data.get("inference_geo") == "us":
        yield "the surcharge for inference in the US"
    if usage.fee_usd is None and (data.get("search_context_size") or data.get("num_sources_used")):
        yield "the fee for search"
    if data.get("prompt_audio_seconds"):
        yield "audio by the second"
    for holder in ("server_tool_use", "server_tool_use_details", "serverToolUsage"):
        for key, count in data[holder].items() if isinstance(data.get(holder), dict) else ():
            is_priced = key == "web_search_requests" and "web_searches" in usage.other
            if count and not is_priced and key != "web_fetch_requests":  # a fetch has no fee
                yield f"the fee for {key.replace('_', ' '):.40}"
    if not (usage.cache_read or usage.cache_write):
        for key, count in data.items():
            if "cache" in key.lower() and "miss" not in key and isinstance(count, int) and count:
                yield f"`{key:.40}`, a field that we don't know"


def reconciled(usage: Usage, total: int = 0) -> Usage:
    """Some hosts leave cached or reasoning tokens out of their sums. The numbers tell which."""
    cached = usage.cache_read + usage.cache_write
    gap = total - usage.input - usage.output
    if cached > usage.input or (cached and gap in (cached, cached + usage.reasoning)):
        usage, gap = replace(usage, input=usage.input + cached), gap - cached
    if usage.reasoning > usage.output or (usage.reasoning and gap == usage.reasoning):
        usage, gap = replace(usage, output=usage.output + usage.reasoning), gap - usage.reasoning
    if gap > 0 and gap == usage.other.get("input_audio_tokens"):
        return replace(usage, input=usage.input + gap)
    if gap > 0 and NO_OUTPUT not in usage.unpriced:
        return usage.lacking(UNEXPLAINED)
    return usage


def _one(data: dict[str, Any]) -> Usage | None:
    form = next((form for form in _FORMS if form[0] in data), None)
    if form is None:
        return None
    _, output, provider, flavor = form
    units = _extracted({output: 0} | data, provider, flavor)
    units.pop("cache_write_5m_tokens", None)  # it is the price of any write that isn't for an hour
    own: dict[str, Any] = {name: units.pop(unit, 0) for name, unit in _UNITS.items()}
    for name, paths in _ELSEWHERE.items():
        own[name] = own[name] or _first(data, paths)
    own["cache_write"] = max(own["cache_write"], own["cache_write_1h"])
    usage, total = Usage(**own, other=units), _first(data, _TOTALS)
    # Perplexity's fee for a request turns on the size of its search.
    fee = data["cost"].get("request_cost") if isinstance(data.get("cost"), dict) else None
    if isinstance(fee, int | float | Decimal) and 0 <= fee < 1e6:
        usage = replace(usage, fee_usd=float(fee))
    if output not in data and total != usage.input + usage.output:
        usage = usage.lacking(NO_OUTPUT)
    return reconciled(usage.lacking(*_unread(data, usage)), total)


def _with_iterations(top: Usage, iterations: list[Any]) -> Usage:
    """Anthropic's top-level counts leave out a compaction, and the advice of another model."""
    steps = [step for step in iterations if isinstance(step, dict)]
    own = [step for step in steps if step.get("type") != "advisor_message"]
    if len(own) < len(steps):
        top = top.lacking("the tokens of an advisor model")
    passes = [usage for usage in map(_one, own) if usage]
    if len(passes) < 2:
        return top
    passes[-1] = replace(
        passes[-1], other=top.other, reasoning=min(top.reasoning, passes[-1].output)
    )
    sums: dict[str, Any] = {name: sum(getattr(each, name) for each in passes) for name in _UNITS}
    return replace(top, **sums, passes=tuple(passes))


def stated_cost(reported: Mapping[str, Any]) -> float | None:
    """Return the dollars that a usage object states under `cost`, if it does."""
    stated = reported.get("cost")
    stated = stated.get("total_cost") if isinstance(stated, dict) else stated
    try:
        return float(stated) if stated and 0 < float(stated) < 1e9 else None
    except (TypeError, ValueError, OverflowError):
        return None


def read_usage(reported: Mapping[str, Any], model: str = "") -> Usage | None:
    """A reply's `usage` or `usageMetadata`, of any provider. None if it has no count of input."""
    data = dict(reported)
    if isinstance(data.get("billed_units"), dict):  # Cohere's
        data = data["billed_units"]
    data = _cleaned(_camel(data) if "prompt_token_count" in data else data)
    usage = _one(data)
    if usage and UNEXPLAINED in usage.unpriced and "gemini" in model and data.get("total_tokens"):
        # In OpenAI's shape, Google shows its thinking only in the total.
        thought = data["total_tokens"] - usage.input - usage.output
        rest = tuple(what for what in usage.unpriced if what != UNEXPLAINED)
        usage = replace(usage, output=usage.output + thought, reasoning=thought, unpriced=rest)
    if usage and isinstance(data.get("iterations"), list):
        return _with_iterations(usage, data["iterations"])
    return usage
