"""Price replies, and keep the total within the user's limit.

Before a request is sent, the most that it can cost is reserved. When its reply comes, the
reservation is replaced by the real cost. So requests in flight count against the limit, and a
request whose cost we never learn is charged in full.
"""

import math
import threading
from dataclasses import dataclass

from token_almanac.billing.prices.replies import price_reply
from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage
from token_almanac.config.reading import DEFAULT_MAX_USD, AskSettings
from token_almanac.core.errors import UserError
from token_almanac.download.endpoints import is_loopback
from token_almanac.studies.comprehension.client import CONNECTION_LOST, MALFORMED
from token_almanac.studies.comprehension.replies import Reply

_MESSAGE_OVERHEAD = 100  # tokens that a server's chat template may add to a prompt


def dollars(usd: float) -> str:
    """Format an amount to the cent, or to two significant digits if that is finer."""
    places = max(2, 1 - math.floor(math.log10(usd))) if usd else 2
    return f"${usd:,.{places}f}"


@dataclass(frozen=True)
class ReplyPricing:
    """One model's prices. They are found by its name, whatever the server's address."""

    model: str
    tariff: Tariff | None  # None if the model has no known price

    def plain_usd(self, input_tokens: int, output_tokens: int) -> float:
        """Price tokens with no cache discount. Return 0 if no price is known."""
        return self.tariff.plain_usd(input_tokens, output_tokens) if self.tariff else 0.0

    def reply_usd(self, reply: Reply) -> float | None:
        """Return the higher of a reply's listed and stated costs, or None if it has neither."""
        if reply.raw_usage is not None:
            return price_reply(reply.raw_usage, self.model, self.tariff).usd
        if self.tariff is None or reply.input_tokens is None:
            return None
        usage = Usage(
            input=reply.input_tokens,
            cache_read=reply.cache_read_tokens,
            cache_write=reply.cache_write_tokens,
            output=reply.output_tokens,
        )
        return self.tariff.cost(usage).usd

    def knows_cost_of(self, reply: Reply) -> bool:
        """Return whether a reply states its cost, or has both token counts and a price."""
        if price_reply(reply.raw_usage or {}, self.model, self.tariff).stated_usd:
            return True
        return bool(self.tariff and reply.input_tokens and reply.output_tokens)


def spending_limit(settings: AskSettings, pricing: ReplyPricing) -> float:
    """Return the limit in dollars. Raise UserError if it can't be enforced for lack of a price."""
    limit = DEFAULT_MAX_USD if settings.max_usd is None else settings.max_usd
    is_presumed_free = settings.max_usd is None and is_loopback(settings.base_url)
    if pricing.tariff is None and math.isfinite(limit) and not is_presumed_free:
        raise UserError(
            f"{settings.model} has no known price, so spending can't be kept within "
            f"{dollars(limit)}, and nothing was sent. Give its `prices:` under `models:` in a "
            "config, or lift the limit with --max-usd inf (`max_usd: inf` in a config)."
        )
    return limit


class SpendingLimit:
    """The dollars spent and reserved so far. Any thread may call its methods."""

    def __init__(self, limit: float, pricing: ReplyPricing, max_tokens: int) -> None:
        self.limit = limit
        self.spent = 0.0
        self.is_estimate = False  # whether `spent` includes a cost that no reply confirmed
        self._pricing = pricing
        self._max_tokens = max_tokens
        self._lock = threading.RLock()
        self._in_flight: set[str] = set()
        # A server can bill more than the upper bound, by adding a hidden prompt or a fee, or by
        # ignoring max_tokens. These two record the worst case so far.
        self._overshoot = 1.0  # as a multiple of the upper bound
        self._highest_usd = 0.0

    def upper_bound(self, prompt: str) -> float:
        """Price a prompt at one token a byte, which no tokenizer exceeds, with a full reply."""
        return self._pricing.plain_usd(len(prompt.encode()) + _MESSAGE_OVERHEAD, self._max_tokens)

    def worst_case(self, prompt: str) -> float:
        """Return the amount to reserve for a prompt, given what this server has billed so far."""
        return max(self.upper_bound(prompt) * self._overshoot, self._highest_usd)

    def learn_from(self, prompt: str, reply: Reply) -> float:
        """Raise later reservations if a reply cost more than expected. Return its known cost."""
        usd = max(self._pricing.reply_usd(reply) or 0, self._usd_with_hidden_output(reply))
        with self._lock:
            self._highest_usd = max(self._highest_usd, usd)
            if bound := self.upper_bound(prompt):
                self._overshoot = max(self._overshoot, usd / bound)
        return usd

    def reserve(self, prompt: str) -> bool:
        """Reserve a request's worst case, and return True, unless that would pass the limit."""
        with self._lock:
            at_stake = sum(map(self.worst_case, self._in_flight | {prompt}))
            if self.spent + at_stake > self.limit:
                return False
            self._in_flight.add(prompt)
            return True

    def charge_failed_attempt(self, prompt: str) -> bool:
        """Charge an attempt that may have been billed. Return whether another one fits."""
        with self._lock:
            self.spent += self.worst_case(prompt)
            self.is_estimate = True
            return self.reserve(prompt)

    def settle(self, prompt: str, reply: Reply) -> None:
        """Replace a request's reservation with what it cost."""
        with self._lock:
            self._in_flight.remove(prompt)
            usd = self.learn_from(prompt, reply)
            may_be_billed = reply.error in ("", CONNECTION_LOST, MALFORMED)
            if may_be_billed and not self._pricing.knows_cost_of(reply):
                usd = self.worst_case(prompt)
            self.is_estimate |= usd > (self._pricing.reply_usd(reply) or 0)
            self.spent += usd

    def _usd_with_hidden_output(self, reply: Reply) -> float:
        """Price the tokens that appear only in `total_tokens` as output, or return 0 if none do.

        Some servers report reasoning that way. `price_reply` knows Gemini to, but only by name.
        """
        total = (reply.raw_usage or {}).get("total_tokens")
        input_tokens = reply.input_tokens or 0
        if not isinstance(total, int) or total <= input_tokens + reply.output_tokens:
            return 0.0
        return self._pricing.plain_usd(input_tokens, total - input_tokens)
