"""Get a reply to each prompt: from the store if it has one, or else by parallel requests."""

import math
import queue
import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from token_almanac.config.reading import AskSettings
from token_almanac.core.errors import UserError, note
from token_almanac.core.progress import bar
from token_almanac.studies.comprehension.client import ChatClient
from token_almanac.studies.comprehension.replies import Reply, ReplyStore
from token_almanac.studies.comprehension.spending import (
    ReplyPricing,
    SpendingLimit,
    dollars,
    spending_limit,
)

_MAX_FAILURES_IN_A_ROW = 8  # after this many, the server is taken to be down


@dataclass
class SendResult:
    replies: dict[str, Reply] = field(default_factory=dict)  # by prompt, including stored ones
    requests: int = 0  # the prompts that were sent this time
    usd: float = 0.0  # what those cost
    usd_is_estimate: bool = False  # whether some of them are counted at their worst case
    stop_reason: str = ""  # why some prompts have no reply


def send(
    prompts: Sequence[str],
    settings: AskSettings,
    client: ChatClient,
    store: ReplyStore,
    pricing: ReplyPricing,
) -> SendResult:
    """Collect replies until every prompt has one, the limit is reached or the server is down."""
    stored = {prompt: store.get(client.request_hash(prompt)) for prompt in prompts}
    result = SendResult({prompt: reply for prompt, reply in stored.items() if reply})
    unsent = [prompt for prompt, reply in stored.items() if not reply]
    if not unsent:
        note(f"all {len(stored):,} replies of {settings.model} are stored, so nothing is sent")
        return result

    client.open()
    budget = SpendingLimit(spending_limit(settings, pricing), pricing, client.max_tokens)
    for prompt, reply in result.replies.items():  # a resumed run knows what this server bills
        budget.learn_from(prompt, reply)
    store.prepare()
    _announce(settings, budget, unsent, len(result.replies))
    try:
        _Sender(client, store, budget, result).send_all(unsent, settings.parallel)
    except KeyboardInterrupt:
        note("the replies so far are kept, and running again goes on from them")
        raise
    finally:
        client.stopped.set()
    result.usd, result.usd_is_estimate = budget.spent, budget.is_estimate
    return result


def _announce(
    settings: AskSettings, budget: SpendingLimit, unsent: Sequence[str], stored: int
) -> None:
    """Say what is about to be sent, where to, and what it may cost."""
    upper_bound = sum(map(budget.upper_bound, unsent))
    if upper_bound:
        cost = f"They cost up to {dollars(upper_bound)}, with full-length replies"
    else:
        cost = "The model has no known price, so only costs that the server states are counted"
    if math.isinf(budget.limit):
        limit = "Spending has no limit"
    else:
        limit = f"Spending stops at {dollars(budget.limit)}"
    already = f" ({stored:,} more are answered already)" if stored else ""
    note(
        f"sending {len(unsent):,} requests for {settings.model} to {settings.base_url}{already}. "
        f"{cost}. {limit}"
    )


class _Sender:
    """Runs each request on a thread of its own, and gathers the replies on the calling thread."""

    def __init__(
        self, client: ChatClient, store: ReplyStore, budget: SpendingLimit, result: SendResult
    ) -> None:
        self._client, self._store, self._budget, self._result = client, store, budget, result
        self._finished: queue.Queue[tuple[str, Reply | Exception]] = queue.Queue()
        self._in_flight = 0
        self._error: Exception | None = None
        self._has_stored_replies = bool(result.replies)
        self._has_new_reply = False
        self._failures_in_a_row = 0

    def send_all(self, prompts: Sequence[str], parallel: int) -> None:
        waiting = deque(prompts)
        with bar("asking", len(prompts), " requests") as progress:
            progress.unit_scale = False
            while True:
                # Requests go one at a time until one succeeds. So a wrong key or option is met
                # once, and the budget has seen a real bill before several are at stake.
                self._start_requests(waiting, parallel if self._has_new_reply else 1)
                if not self._in_flight:
                    break
                self._collect_one()
                progress.update()

        if isinstance(self._error, UserError) and self._has_any_reply:
            raise UserError(f"{self._error} The replies so far are kept.")
        if self._error:
            raise self._error
        if waiting and not self._result.stop_reason:
            budget = self._budget
            self._result.stop_reason = (
                f"{'up to ' if budget.is_estimate else ''}{dollars(budget.spent)} is spent, and "
                f"the next request could cost {dollars(budget.worst_case(waiting[0]))}, past the "
                f"limit of {dollars(budget.limit)}"
            )

    @property
    def _has_any_reply(self) -> bool:
        return self._has_stored_replies or self._has_new_reply

    def _start_requests(self, waiting: deque[str], max_in_flight: int) -> None:
        if self._error or self._result.stop_reason:
            return
        while waiting and self._in_flight < max_in_flight and self._budget.reserve(waiting[0]):
            self._in_flight += 1
            # A daemon thread, so that Ctrl-C needn't wait for a slow reply.
            threading.Thread(target=self._request, args=(waiting.popleft(),), daemon=True).start()

    def _request(self, prompt: str) -> None:
        try:
            reply = self._client.ask(prompt, partial(self._budget.charge_failed_attempt, prompt))
            self._budget.settle(prompt, reply)
            self._store.put(self._client.request_hash(prompt), reply)
            self._finished.put((prompt, reply))
        except Exception as error:  # `send_all` raises it again
            self._client.stopped.set()
            self._finished.put((prompt, error))

    def _collect_one(self) -> None:
        prompt, reply = self._finished.get()
        self._in_flight -= 1
        if isinstance(reply, Exception):
            self._error = self._error or reply
            return
        self._result.replies[prompt] = reply
        self._result.requests += 1
        self._has_new_reply |= not reply.failure

        # Once the server has answered, a rejection is the fault of one prompt, such as its length.
        seems_down = reply.is_retryable or not self._has_any_reply
        self._failures_in_a_row = self._failures_in_a_row + 1 if seems_down else 0
        if self._failures_in_a_row >= _MAX_FAILURES_IN_A_ROW:
            self._result.stop_reason = (
                f"{self._failures_in_a_row} requests in a row failed ({reply.failure})"
            )
