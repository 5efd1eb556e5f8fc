"""The usage that one model was billed, as another model would be billed it."""

from dataclasses import replace

from token_almanac.billing.caching import cacheable
from token_almanac.billing.counting import Priced, RequestCount
from token_almanac.billing.logs.logged import Logged
from token_almanac.billing.logs.replies import words_in
from token_almanac.billing.model import RequestModel
from token_almanac.billing.prices.usage import Usage

GUESS = "a guess: the log has no request to count, so the billed input is scaled"
BLIND_GUESS = "a guess: a tokenizer is unknown, so the billed tokens are taken as they are"
CARRIED = "what was billed and can't be counted is carried over as a guess"
# Where a log has no text at all, two tokenizers are compared on this.
_SAMPLE = (
    "I have looked at the order, and the parcel left our warehouse on Tuesday. It should reach you "
    "within three working days. If it hasn't come by Monday, write to us again and we will either "
    "send another or return your money, whichever you prefer. You can also change the delivery "
    "address until the driver sets out.\n\nHere is a summary of what the system found:\n\n"
    "- **Status:** shipped on 14 March\n- **Items:** two lamps and a spare cable\n\n"
    '{"order_id": 48213, "status": "in_transit", "carrier": "post", "total": 74.5}'
)
_MOST_CHARS = 20_000  # of a sample, which is enough for a ratio


def _ratio(text: str, old: RequestModel | None, new: RequestModel | None) -> float:
    """The new model's tokens for each of the old one's. 1 unless both tokenizers are known."""
    text = text[:_MOST_CHARS] or _SAMPLE
    return new.count(text) / (old.count(text) or 1) if old and new else 1


def _said(logged: Logged) -> str:
    messages = logged.conversation.messages if logged.conversation else ()
    own = [message.text for message in messages if message.role == "assistant" and message.texts]
    return "\n".join(own or [message.text for message in messages])


def _scaled(
    logged: Logged, usage: Usage, old: RequestModel | None, new: RequestModel | None
) -> tuple[int, int]:
    """Input and visible output, by how the two tokenizers cut the request's or its reply's text."""
    words = words_in(logged.words)
    # A reply of a few words shows its own length, but says little of the input's.
    said = _said(logged)
    of_input = _ratio(words if len(words) >= len(_SAMPLE) else "", old, new)
    of_output = _ratio(words or (said if len(said) >= len(_SAMPLE) else ""), old, new)
    return round(usage.input * of_input), round((usage.output - usage.reasoning) * of_output)


def _image_factor(model: str) -> float:
    """GPT-4o mini bills 2,833 tokens of an image where GPT-4o bills 85, for the same dollars."""
    return 2833 / 85 if "gpt-4o-mini" in model else 1


def _recounted(usage: Usage, own: RequestCount, moved: RequestCount) -> int:
    """Our count on the new model, with what the bill shows that no count of the body can."""
    ours = moved.tokens if own.parts["unsplit"] else own.tokens
    if own.ceiling and usage.input < ours:
        return round(moved.tokens * usage.input / ours)
    is_floor = (moved if own.parts["unsplit"] else own).uncounted or usage.passes
    rest = max(usage.input - ours, 0) if is_floor else 0
    if any("image" in cause for cause in moved.uncounted):
        rest = round(rest * _image_factor(moved.model) / _image_factor(own.model))
    return moved.tokens + rest


def _cached(usage: Usage, sent: int, own: Priced, new: Priced, later: int | None) -> Usage:
    """The same share of the input is cached, within the new model's minimum."""
    tariff = new.tariff
    if not (tariff and tariff.rate("cache_read", 0) is not None and usage.input):
        return Usage(sent)
    scale = sent / usage.input
    read = cacheable(usage.cache_read * scale, new.model)
    if tariff.rate("cache_write", 0) is None:
        return Usage(sent, read)
    # A cache that is free to write to, as most of OpenAI's are, leaves no writes in a bill.
    if usage.cache_write or (own.tariff and own.tariff.rate("cache_write", 0) is not None):
        kept = (usage.cache_read + usage.cache_write) * scale
    elif later is not None:
        kept = min(later, sent)
    else:
        kept = sent if read else 0  # all the rest, as in an agent's loop
    written = max(cacheable(kept, new.model) - read, 0)
    has_hour = usage.cache_write and tariff.rate("cache_write_1h", 0) is not None
    hour = written * usage.cache_write_1h // usage.cache_write if has_hour else 0
    return Usage(sent, read, written, cache_write_1h=hour)


def move(
    logged: Logged, usage: Usage, own: Priced, new: Priced, later: int | None
) -> tuple[RequestCount, Usage]:
    """The new model is taken to reason for as many tokens as the old one did."""
    found = replace(new.count, projected=True, remarks=())
    sent, visible = _scaled(logged, usage, own.model, new.model)
    if found.parts["unsplit"]:
        found = replace(
            found,
            tokens=sent,
            parts=found.parts | {"unsplit": sent},
            estimate=True,
            billed=None,
            cached=0,
            extrapolated=(GUESS if own.model and new.model else BLIND_GUESS,),
        )
    else:
        sent = _recounted(usage, own.count, found)
        found = replace(found, remarks=(CARRIED,)) if sent > found.tokens else found
    moved = replace(
        _cached(usage, sent, own, new, later),
        output=visible + usage.reasoning,
        reasoning=usage.reasoning,
        other={unit: n for unit, n in usage.other.items() if not unit.endswith("_tokens")},
        unpriced=usage.unpriced,
    )
    if any("audio" in unit or "output_image" in unit for unit in usage.other):
        moved = moved.lacking("audio or drawn images, which are taken as text")
    return found, moved.lacking("the fee for search") if usage.fee_usd else moved
