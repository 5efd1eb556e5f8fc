"""Read a provider's `usage` object into one form, and account for every count in it.

genai-prices' extractors read the providers' own fields. `_OTHER_NAMES` adds the fields of gateways
and frameworks. Each non-zero count, at any depth, ends up in one of three places:

- in a field of `Usage`, where it is priced;
- in `_PARTS`, the counts known to be part of a priced count;
- by name in `Usage.unpriced`, which marks the total.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from token_almanac.core.errors import UserError

if TYPE_CHECKING:
    from genai_prices.types import UsageExtractor

KINDS = ("input", "cache_read", "cache_write", "output", "reasoning")
NO_OUTPUT = "output, which the log doesn't give"
TOTAL_IS_HIGHER = "tokens in the usage's total that are neither input nor output"
TOTAL_IS_LOWER = "counts that add up to more than the usage's own total"
_DECLINED = "an attempt that was declined before any output, which is billed in some categories"

# Each field of `Usage`, and the name of its unit in genai-prices.
_UNITS = {
    "input": "input_tokens",
    "cache_read": "cache_read_tokens",
    "cache_write": "cache_write_tokens",
    "cache_write_1h": "cache_write_1h_tokens",
    "output": "output_tokens",
    "reasoning": "output_reasoning_tokens",
}
# The forms of usage: the paths that identify one, its key for output, and the provider and flavor
# of its extractor in genai-prices. The first form whose paths are all present is used.
_FORMS = (
    (("prompt_tokens", "citation_tokens"), "completion_tokens", "perplexity", "default"),
    (("prompt_tokens", "num_search_queries"), "completion_tokens", "perplexity", "default"),
    (("prompt_tokens", "cached_prompt_text_tokens"), "completion_tokens", "x-ai", "default"),
    (("prompt_tokens",), "completion_tokens", "openai", "chat"),
    (("promptTokenCount",), "candidatesTokenCount", "google", "default"),
    (("total_input_tokens",), "total_output_tokens", "google", "decisions"),
    (("inputTokens",), "outputTokens", "aws", "default"),
    (("tokens.input_tokens",), "tokens", "cohere", "tokens"),
    (("input_tokens", "tool_calls_details"), "output_tokens", "perplexity", "responses"),
    (
        ("input_tokens", "input_tokens_details.text_tokens", "input_tokens_details.image_tokens"),
        *("output_tokens", "openai", "images"),
    ),
    (("input_tokens", "input_tokens_details"), "output_tokens", "openai", "responses"),
    (("input_tokens", "input_token_details"), "output_tokens", "openai", "realtime"),
    (("input_tokens",), "output_tokens", "anthropic", "default"),
)
# Where LiteLLM, LangChain, the AI SDK, DeepSeek, Mistral and others put the same units. Paths are
# written as `_normalized` gives them, so `input.` stands for any object of details about input.
_OTHER_NAMES = {
    "cache_read_tokens": (
        *("input.cached_tokens", "input.cache_read", "input.cache_read_tokens"),
        *("input.cache_read_input_tokens", "cache_read_input_tokens", "cache_read_tokens"),
        *("cache_read_input_token_count", "prompt_cache_hit_tokens", "num_cached_tokens"),
        *("cached_tokens", "cached_input_tokens"),
    ),
    "cache_write_tokens": (
        *("input.cache_write_tokens", "input.cache_creation_tokens", "input.cache_creation"),
        *("cache_creation_input_tokens", "cache_write_input_tokens", "cache_write_tokens"),
        "cache_write_input_token_count",
    ),
    **{
        f"cache_write_{lifetime}_tokens": (
            f"cache_creation.ephemeral_{lifetime}_input_tokens",
            f"input.cache_creation_token_details.ephemeral_{lifetime}_input_tokens",
            f"input.ephemeral_{lifetime}_input_tokens",
        )
        for lifetime in ("5m", "1h")
    },
    "output_reasoning_tokens": (
        *("output.reasoning_tokens", "output.reasoning", "output.thinking_tokens"),
        "reasoning_tokens",
    ),
    "input_audio_tokens": ("input.audio_tokens", "input.audio", "audio_prompt_tokens"),
    "input_image_tokens": ("input.image_tokens",),
    "input_video_tokens": ("input.video_tokens",),
    "output_audio_tokens": ("output.audio_tokens", "output.audio"),
    "output_image_tokens": ("output.image_tokens",),
    "web_searches": (
        *("server_tool_use.web_search_requests", "server_tool_use_details.web_search_requests"),
        "input.web_search_requests",
    ),
}
_UNIT_AT = {path: unit for unit, paths in _OTHER_NAMES.items() for path in paths}
_PARTS = {
    *("input.text_tokens", "input.no_cache_tokens", "prompt_cache_miss_tokens"),
    *("output.text_tokens", "output.accepted_prediction_tokens"),
    *("output.rejected_prediction_tokens", "draft_tokens", "draft_tokens_acceptance"),
    # LangChain gives the uncached input and the visible output again under the tier's name.
    *("input.flex", "input.priority", "output.flex", "output.priority"),
    "server_tool_use.web_fetch_requests",  # a fetch is billed only as its tokens
}
_TOTALS = ("total_tokens", "total_token_count")
_DETAILS = re.compile(r"(input|prompt|output|completion)_tokens?_details\.((flex|priority)_)?")
_COUNT_KEY = re.compile(r"(^|_)tokens$|Tokens$|[tT]okenCount$|token_count$|_requests$")
_TIMING_OR_COST = re.compile(
    r"(^|[_.])(costs?|price|usd|ms|time|latency|duration|ttft|per_second)($|[_.])"
)
_NUMBER = re.compile(r"[0-9]{1,30}(\.[0-9]+)?")


@dataclass(frozen=True)
class Usage:
    """What one request was billed for, in tokens.

    `input` includes cache reads and writes, and `output` includes reasoning.
    """

    input: int
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0
    cache_write_1h: int = 0  # the part of `cache_write` that is kept for an hour
    other: Mapping[str, int] = field(default_factory=dict)  # audio, searches: genai-prices' units
    unpriced: tuple[str, ...] = ()  # what else was billed, or may have been
    passes: tuple["Usage", ...] = ()  # each run of a model, if there were several
    fee_usd: float | None = None  # a fee that the usage states and no price list has
    model: str = ""  # the model that ran a pass, if the usage names it
    is_sum: bool = False  # it adds up several requests, so its length selects no price tier

    def as_json(self) -> dict[str, int]:
        return {kind: getattr(self, kind) for kind in KINDS}

    def units(self) -> dict[str, int]:
        """Return the counts under the names that genai-prices takes."""
        return {unit: getattr(self, name) for name, unit in _UNITS.items()} | dict(self.other)

    def with_unpriced(self, *reasons: str) -> "Usage":
        return replace(self, unpriced=(*self.unpriced, *reasons)) if reasons else self


def read_usage(reported: Mapping[str, Any], model: str = "") -> Usage | None:
    """Read a reply's `usage` or `usageMetadata`. Return None if it has no count of input.

    >>> read_usage({"input_tokens": 5, "cache_read_input_tokens": 90, "output_tokens": 2}).input
    95
    """
    data = dict(reported)
    if isinstance(data.get("billed_units"), dict):
        # Cohere counts its own template under `tokens`, and bills only `billed_units`.
        unbilled = ("billed_units", "tokens", "cached_tokens")
        data = {key: data[key] for key in data if key not in unbilled} | data["billed_units"]
    data = _cleaned(_in_camel_case(data) if "prompt_token_count" in data else data)
    iterations = data.pop("iterations") if isinstance(data.get("iterations"), list) else []
    usage = _read_one_pass(data, model)
    return _with_iterations(usage, iterations) if usage and iterations else usage


def stated_cost(reported: Mapping[str, Any]) -> float | None:
    """Return the dollars that an object states under `cost`, if it does."""
    stated = reported.get("cost")
    stated = stated.get("total_cost") if isinstance(stated, dict) else stated
    try:
        return float(stated) if stated and 0 < float(stated) < 1e9 else None
    except (TypeError, ValueError, OverflowError):
        return None


def whole_number(value: object, name: str) -> int:
    """Read a count, which a warehouse may export as "12" and pandas as 12.0."""
    if not (found := re.fullmatch(r"([0-9]{1,15})(\.0+)?", str(value))):
        raise UserError(f"`{name:.80}` must be a whole number of tokens")
    return int(found[1])


def is_count(path: str, value: object) -> bool:
    """Tell whether a value in a usage object is a non-zero count, and not a timing or a cost."""
    if isinstance(value, str):
        value = float(value) if _NUMBER.fullmatch(value) else 0
    if not value or isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return False
    name = _normalized(path)
    key = name.rpartition(".")[2]
    if _COUNT_KEY.search(key) and isinstance(value, int):
        return True
    return not _TIMING_OR_COST.search(name)


def unknown_count(path: str) -> str:
    """Describe a count that we can't price, for `Usage.unpriced`."""
    return f"`{path:.60}`, a count that we don't know"


def check_against_total(usage: Usage, total: int) -> Usage:
    """Make a usage agree with the log's own total, or else mark it. A total of 0 means none.

    Some hosts leave cached tokens out of input, or reasoning out of output. The numbers show that:
    either the part is larger than the whole, or it equals the gap to the total.
    """
    cached = usage.cache_read + usage.cache_write
    gap = total - usage.input - usage.output
    if cached > usage.input or (cached and gap in (cached, cached + usage.reasoning)):
        usage, gap = replace(usage, input=usage.input + cached), gap - cached
    if usage.reasoning > usage.output or (usage.reasoning and gap == usage.reasoning):
        usage, gap = replace(usage, output=usage.output + usage.reasoning), gap - usage.reasoning
    if not (total and gap) or NO_OUTPUT in usage.unpriced:
        return usage
    if gap == usage.other.get("input_audio_tokens"):
        return replace(usage, input=usage.input + gap)
    if gap == -cached and usage.input < 2 * cached:
        # The total leaves the cache out, as did the input, which was smaller than the cache.
        return usage
    return usage.with_unpriced(TOTAL_IS_HIGHER if gap > 0 else TOTAL_IS_LOWER)


def _read_one_pass(data: dict[str, Any], model: str = "") -> Usage | None:
    """Read the counts of one run of a model."""
    form = next((form for form in _FORMS if all(_has(data, path) for path in form[0])), None)
    if form is None:
        return None
    _, output_key, provider, flavor = form
    extractor, extracted_paths = _extractor(provider, flavor)
    units = _extract(extractor, {output_key: 0} | data)

    total, unpriced = 0, []
    for path, value in _leaves(data):
        if path in extracted_paths or not is_count(path, value):
            continue
        name = _normalized(path)
        if name in _TOTALS:
            total = whole_number(value, path)
        elif unit := _UNIT_AT.get(name):
            # A second field for the same unit repeats the first. If it is larger, it says more.
            count = whole_number(value, path)
            if count > units.setdefault(unit, count):
                unpriced.append(f"`{path:.60}`, which disagrees with another count")
        elif name not in _PARTS:
            unpriced.append(unknown_count(path))

    # A write for five minutes has the ordinary price of a write, so it needs no unit of its own.
    by_lifetime = units.pop("cache_write_5m_tokens", 0) + units.get("cache_write_1h_tokens", 0)
    counts: dict[str, Any] = {name: units.pop(unit, 0) for name, unit in _UNITS.items()}
    counts["cache_write"] = max(counts["cache_write"], by_lifetime)
    usage = Usage(**counts, other=units, fee_usd=_request_fee(data))

    if output_key not in data and total != usage.input + usage.output:
        unpriced.append(NO_OUTPUT)
    if data.get("inference_geo") == "us":
        unpriced.append("the surcharge for inference in the US")
    if usage.fee_usd is None and data.get("search_context_size"):
        unpriced.append("the fee for search")
    if provider == "perplexity" and total == usage.input + data.get(output_key, 0):
        total = 0  # its total leaves out reasoning and citations
    usage = check_against_total(usage.with_unpriced(*unpriced), total)
    if TOTAL_IS_HIGHER in usage.unpriced and "gemini" in model and "total_tokens" in data:
        return _with_hidden_thinking(usage, total)
    return usage


def _with_hidden_thinking(usage: Usage, total: int) -> Usage:
    """Add Gemini's thinking tokens, which in OpenAI's form show only in the total."""
    hidden = total - usage.input - usage.output
    return replace(
        usage,
        output=usage.output + hidden,
        reasoning=usage.reasoning + hidden,
        unpriced=tuple(reason for reason in usage.unpriced if reason != TOTAL_IS_HIGHER),
    )


def _request_fee(data: dict[str, Any]) -> float | None:
    """Return Perplexity's fee for a request, which depends on the size of its search."""
    fee = data["cost"].get("request_cost") if isinstance(data.get("cost"), dict) else None
    return float(fee) if isinstance(fee, int | float | Decimal) and 0 <= fee < 1e6 else None


def _with_iterations(top: Usage, iterations: list[Any]) -> Usage:
    """Add up Anthropic's `iterations`, since the top level describes only the returned message.

    The others are compactions, an advisor's turns, and attempts that a model declined before a
    fallback took over. Each is billed at the prices of the model that ran it. An attempt that was
    declined before any output is billed only for some kinds of refusal. Source: Anthropic's
    "Server-side fallback pricing".
    """
    steps = [step if isinstance(step, dict) else {"iteration": step} for step in iterations]
    passes, unpriced = [], []
    for step, following in zip(steps, [*steps[1:], {}], strict=True):
        usage, model = _read_one_pass(step), str(step.get("model", ""))
        if step.get("type") == "advisor_message" and not (usage and model):
            unpriced.append("the tokens of an advisor model")
        elif usage is None:
            unpriced += [unknown_count(path) for path, n in _leaves(step) if is_count(path, n)]
        elif following.get("type") == "fallback_message" and not usage.output:
            unpriced.append(_DECLINED)
        else:
            passes.append(replace(usage, model=model))
            unpriced += usage.unpriced
    top = top.with_unpriced(*unpriced)
    if len(passes) < 2:
        return top
    last = passes[-1]
    passes[-1] = replace(last, other=top.other, reasoning=min(top.reasoning, last.output))
    sums: dict[str, Any] = {name: sum(getattr(each, name) for each in passes) for name in _UNITS}
    return replace(top, **sums, passes=tuple(passes))


@functools.cache
def _extractor(provider: str, flavor: str) -> tuple["UsageExtractor", frozenset[str]]:
    """Return one of genai-prices' extractors, and the paths that it reads."""
    from genai_prices.data_snapshot import get_snapshot

    host = next(host for host in get_snapshot().providers if host.id == provider)
    extractor = next(each for each in host.extractors or () if each.api_flavor == flavor)
    paths = set()
    for mapping in extractor.mappings:
        steps = [mapping.path] if isinstance(mapping.path, str) else mapping.path
        # A step that is no key picks an item of a list by its label, such as AUDIO.
        names = (s if isinstance(s, str) else getattr(s.match, "equals", "") for s in steps)
        paths.add(".".join(names))
    return extractor, frozenset(paths)


def _extract(extractor: "UsageExtractor", data: dict[str, Any]) -> dict[str, int]:
    reply = data
    for key in reversed([extractor.root] if isinstance(extractor.root, str) else extractor.root):
        reply = {str(key): reply}
    try:
        _, found = extractor.extract(reply)
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"its usage can't be read: {error}") from None
    return {unit: int(count) for unit, count in vars(found).items() if count}


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each plain value with its path, such as `promptTokensDetails.AUDIO.tokenCount`.

    An item of a list goes by its label, or by its index if it has no label or repeats one.
    """
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        labels = set()
        for index, item in enumerate(value):
            label = item.get("modality") or item.get("ttl") if isinstance(item, dict) else None
            step = label if isinstance(label, str) and label not in labels else str(index)
            labels.add(step)
            yield from _leaves(item, f"{path}.{step}")
    else:
        yield path, value


@functools.lru_cache(1024)
def _normalized(path: str) -> str:
    """Spell a path in one way: `inputTokenDetails.cacheReadTokens` is `input.cache_read_tokens`."""
    name = re.sub("(?<=[a-z])(?=[A-Z])", "_", path).lower()
    if details := _DETAILS.match(name):
        side = "input" if details[1] in ("input", "prompt") else "output"
        return f"{side}.{name[details.end() :]}"
    return name


def _has(data: Any, path: str) -> bool:
    for key in path.split("."):
        if not isinstance(data, dict) or key not in data:
            return False
        data = data[key]
    return True


def _cleaned(value: Any, key: str = "") -> Any:
    """Drop nulls and empty strings, and make every count of tokens an int."""
    if isinstance(value, dict):
        return {k: _cleaned(v, k) for k, v in value.items() if v is not None and v != ""}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return whole_number(value, key) if _COUNT_KEY.search(key) else value


def _in_camel_case(value: Any) -> Any:
    """Undo the snake case in which Google's Python SDK dumps its fields."""
    if isinstance(value, dict):
        return {
            re.sub("_(.)", lambda match: match[1].upper(), key): _in_camel_case(inner)
            for key, inner in value.items()
        }
    return [_in_camel_case(item) for item in value] if isinstance(value, list) else value
