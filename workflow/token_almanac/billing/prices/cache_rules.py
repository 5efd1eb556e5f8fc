"""Each model's rules for prompt caching, with their sources.

The prices of reads and writes are in the model's tariff: `cache_write` for the default lifetime,
and `cache_write_1h` for the long one. A model with no price for a write writes at the price of
input.
"""

import functools
import re
from typing import NamedTuple

MINUTE, HOUR = 60, 3600
# The values of `Logged.cache_ttl` whose writes have a listed price. OpenAI's 12 hours has none.
PRICED_LIFETIMES = ("", "off", "5m", "30m", "1h")


class CacheRule(NamedTuple):
    minimum: int | None  # the shortest prefix that is cached, in tokens. None if we don't know it
    lifetime: int  # seconds since the last use
    source: str
    step: int = 1  # a prefix is cached in multiples of so many tokens
    long_lifetime: int | None = None  # which a request can ask for, at a higher price for writes
    is_automatic: bool = True  # a request is cached without asking

    def cacheable(self, tokens: float) -> int:
        """Return how many tokens of a prefix of this length the cache takes."""
        size = round(tokens)
        return size - size % self.step if size >= (self.minimum or 0) else 0

    def lifetime_for(self, asks_for_long: bool) -> int:
        return self.long_lifetime if asks_for_long and self.long_lifetime else self.lifetime


def _claude(minimum: int | None, listed_by: str = 'Anthropic\'s "Prompt caching"') -> CacheRule:
    source = f"the lifetimes in Anthropic's SDK (`cache_control.ttl`); the minimum in {listed_by}"
    return CacheRule(minimum, 5 * MINUTE, source, long_lifetime=HOUR, is_automatic=False)


def _openai(lifetime: int, source: str) -> CacheRule:
    return CacheRule(1024, lifetime, f"OpenAI's guide to prompt caching; {source}", step=128)


def _gemini(minimum: int) -> CacheRule:
    source = 'the Gemini API\'s "Context caching". It promises no lifetime, so we assume one'
    return CacheRule(minimum, 5 * MINUTE, source)


_LITELLM = "litellm 1.115.1"
# The first pattern that is found in the model's id applies.
RULES = {
    r"gpt-5\.[6-9]|gpt-[6-9]": _openai(30 * MINUTE, "`prompt_cache_options` in openai 3.76.1"),
    r"gpt-5|gpt-4\.1(?!-mini|-nano)": _openai(
        24 * HOUR,
        "`prompt_cache_retention` in openai 3.76.1, which gives this as the most, and as the "
        "default without zero data retention",
    ),
    r"gpt-(?!oss)|\bo\d\b|codex|computer-use": _openai(
        5 * MINUTE, 'Microsoft\'s "Prompt caching", which gives 5 to 10 minutes as typical'
    ),
    r"claude-(fable|mythos)-5|claude-(opus|sonnet|haiku)-5[-.]5": _claude(512, _LITELLM),
    r"claude-opus-5(?![-.]\d\b)": _claude(512),
    r"claude-opus-4[-.]7|claude-3[-.]5-haiku": _claude(2048),
    r"claude-haiku-4[-.]5|claude-opus-4[-.][56]": _claude(4096),
    r"claude-3[-.][57]-sonnet": _claude(1024, "LiteLLM's docs"),
    r"claude-(opus|sonnet)-4|claude-4-|claude-sonnet-5(?![-.]\d\b)": _claude(1024),
    r"claude": _claude(None, "no source"),
    r"gemini-2\.5": _gemini(2048),
    r"gemini-([3-9]|[a-z-]+-latest)": _gemini(4096),
}
UNKNOWN = CacheRule(None, 5 * MINUTE, "none: we assume the shortest lifetime of the others")


@functools.lru_cache(256)
def cache_rule(model_id: str) -> CacheRule:
    """Find the rule for a model, by its id in genai-prices."""
    return next((rule for ids, rule in RULES.items() if re.search(ids, model_id)), UNKNOWN)
