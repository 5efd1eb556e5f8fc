"""Estimate a request's token usage on another model, from what its own model billed."""

from dataclasses import replace

from token_almanac.billing.caching import CacheUse
from token_almanac.billing.counting import Priced, RequestCount
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.logs.replies import text_in
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.cache_rules import cache_rule
from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage

SCALED = "a guess: the log has no request to count, so the billed input is scaled"
UNSCALED = "a guess: a tokenizer is unknown, so the billed tokens are taken as they are"
COPIED = "what was billed and can't be counted is copied over as a guess"
CACHE_MISS = "a cache read is lost, since no earlier request in the log is still in that cache"
# Where a log has no text at all, two tokenizers are compared on this.
_SAMPLE = (
    "I have looked at the order, and the parcel left our warehouse on Tuesday. It should reach you "
    "within three working days. If it hasn't come by Monday, write to us again and we will either "
    "send another or return your money, whichever you prefer. You can also change the delivery "
    "address until the driver sets out.\n\nHere is a summary of what the system found:\n\n"
    "- **Status:** shipped on 14 March\n- **Items:** two lamps and a spare cable\n\n"
    '{"order_id": 48213, "status": "in_transit", "carrier": "post", "total": 74.5}'
)
_MAX_SAMPLE_CHARS = 20_000  # which is enough for a ratio


def reprice(
    logged: Logged, usage: Usage, own: Priced, new: Priced, cache: CacheUse
) -> tuple[RequestCount, Usage]:
    """Return a request's count and usage on the new model, which we assume reasons as long."""
    count = replace(new.count, projected=True, remarks=())
    input_tokens, visible_output = _scaled(logged, usage, own.model, new.model)
    if count.parts["unsplit"]:
        count = replace(
            count,
            tokens=input_tokens,
            parts=count.parts | {"unsplit": input_tokens},
            estimate=True,
            billed=None,
            cached=0,
            extrapolated=(SCALED if own.model and new.model else UNSCALED,),
        )
    else:
        input_tokens = _recounted(usage, own.count, count)
        if input_tokens > count.tokens:
            count = replace(count, remarks=(COPIED,))
    if usage.cache_read and not cache.read:
        count = replace(count, remarks=(*count.remarks, CACHE_MISS))

    estimate = replace(
        _with_cache(usage, input_tokens, new.tariff, cache),
        output=visible_output + usage.reasoning,
        reasoning=usage.reasoning,
        other={unit: n for unit, n in usage.other.items() if not unit.endswith("_tokens")},
        unpriced=usage.unpriced,
        is_sum=usage.is_sum,
    )
    if any("audio" in unit or "output_image" in unit for unit in usage.other):
        estimate = estimate.with_unpriced("audio or generated images, which are priced as text")
    if usage.fee_usd:
        estimate = estimate.with_unpriced("the fee for search")
    return count, estimate


def _scaled(
    logged: Logged, usage: Usage, old: RequestModel | None, new: RequestModel | None
) -> tuple[int, int]:
    """Scale the input and the visible output by the two tokenizers' counts of a logged text."""
    reply, history = text_in(logged.reply), _history_text(logged)
    # A reply of a few words shows its own length, but says little about the input's.
    input_ratio = _token_ratio(reply if len(reply) >= len(_SAMPLE) else "", old, new)
    output_ratio = _token_ratio(
        reply or (history if len(history) >= len(_SAMPLE) else ""), old, new
    )
    return round(usage.input * input_ratio), round((usage.output - usage.reasoning) * output_ratio)


def _token_ratio(text: str, old: RequestModel | None, new: RequestModel | None) -> float:
    """Return the new model's tokens for each of the old one's, or 1 if a tokenizer is unknown."""
    text = text[:_MAX_SAMPLE_CHARS] or _SAMPLE
    return new.count(text) / (old.count(text) or 1) if old and new else 1


def _history_text(logged: Logged) -> str:
    """Join what the assistant said earlier in the conversation, or else all of its messages."""
    messages = logged.conversation.messages if logged.conversation else ()
    own = [message.text for message in messages if message.role == "assistant" and message.texts]
    return "\n".join(own or [message.text for message in messages])


def _recounted(usage: Usage, own: RequestCount, new: RequestCount) -> int:
    """Return our count on the new model, plus the billed input that no count of the body shows."""
    ours = new.tokens if own.parts["unsplit"] else own.tokens
    if own.ceiling and usage.input < ours:  # the provider dropped a part of the history
        return round(new.tokens * usage.input / ours)
    is_lower_bound = (new if own.parts["unsplit"] else own).uncounted or usage.passes
    uncounted = max(usage.input - ours, 0) if is_lower_bound else 0
    if any("image" in cause for cause in new.uncounted):
        uncounted = round(uncounted * _image_factor(new.model) / _image_factor(own.model))
    return new.tokens + uncounted


def _image_factor(model: str) -> float:
    """GPT-4o mini bills 2,833 tokens of an image where GPT-4o bills 85, for the same dollars."""
    return 2833 / 85 if "gpt-4o-mini" in model else 1


def _with_cache(usage: Usage, input_tokens: int, tariff: Tariff | None, cache: CacheUse) -> Usage:
    """Split the input on the new model into cache reads, cache writes and uncached tokens."""
    if not (tariff and tariff.has_rate("cache_read") and usage.input):
        return Usage(input_tokens)
    rule, scale = cache_rule(tariff.listing.model.id), input_tokens / usage.input
    read = rule.cacheable(cache.read * scale)
    if not tariff.has_rate("cache_write"):
        return Usage(input_tokens, read)
    # A request writes what a later one reads. If its bill shows writes, it asks for them, and so
    # it would write that much on the new model too, whether or not anything reads it.
    asked = usage.cache_read + usage.cache_write if usage.cache_write else 0
    written = max(rule.cacheable(max(cache.kept, asked) * scale) - read, 0)
    for_an_hour = 0
    if tariff.has_rate("cache_write_1h") and usage.cache_write:
        for_an_hour = written * usage.cache_write_1h // usage.cache_write
    elif tariff.has_rate("cache_write_1h") and cache.is_long:
        for_an_hour = written
    return Usage(input_tokens, read, written, cache_write_1h=for_an_hour)
