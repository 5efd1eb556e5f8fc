"""Send the requests that the cache can't answer, side by side, within a limit on spending."""

import math
import queue
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.config.reading import Asking
from token_almanac.core.errors import UserError, note
from token_almanac.core.progress import bar
from token_almanac.studies.comprehension.client import (
    LOST,
    MALFORMED,
    ChatClient,
    Reply,
    ReplyCache,
)

_TEMPLATE_TOKENS = 100  # what a server may wrap a message in
_FAILURES_IN_A_ROW = 8  # after these, the server is taken to be down


@dataclass
class Sent:
    replies: dict[str, Reply] = field(default_factory=dict)  # by prompt
    requests: int = 0
    usd: float = 0.0  # a reply without usage counts at the most that it could have cost
    stop: str = ""  # why some prompts have no reply


def dollars(usd: float) -> str:
    """To the cent, or to two digits."""
    places = max(2, 1 - math.floor(math.log10(usd))) if usd else 2
    return f"${usd:,.{places}f}"


def _most(prompt: str, room: int, tariff: Tariff | None) -> float:
    """No tokenizer makes more tokens than there are bytes, so this needs none."""
    return tariff.plain_usd(len(prompt.encode()) + _TEMPLATE_TOKENS, room) if tariff else 0.0


def _announce(asking: Asking, most: Mapping[str, float], cached: int, priced: bool) -> None:
    if not most:
        note(f"all {cached:,} replies of {asking.model} are at hand, so nothing is sent")
        return
    cost = "The model has no known price, so the limit on dollars doesn't apply"
    if priced:
        cost = (
            f"They can cost at most {dollars(sum(most.values()))}, if every reply is as long as "
            f"allowed. Spending stops at {dollars(asking.max_usd)}"
        )
    known = f" ({cached:,} more are answered already)" if cached else ""
    note(f"sending {len(most):,} requests for {asking.model} to {asking.base_url}{known}. {cost}")


class _Sender:
    def __init__(
        self, client: ChatClient, cache: ReplyCache, tariff: Tariff | None, sent: Sent
    ) -> None:
        self._client, self._cache, self._tariff, self._sent = client, cache, tariff, sent
        self._done: queue.Queue[tuple[str, Reply | Exception]] = queue.Queue()
        self.flying: dict[str, float] = {}  # the most that each can cost
        self.excess = 1.0  # how far a server has billed beyond that, as by a hidden prompt
        self.error: Exception | None = None
        self.has_answer = bool(sent.replies)
        self._failures = 0

    def _work(self, prompt: str) -> None:
        try:
            reply = self._client.ask(prompt)
            self._cache.put(self._client.request(prompt), reply)
            self._done.put((prompt, reply))
        except Exception as error:  # raised again on the main thread
            self._client.stopped.set()
            self._done.put((prompt, error))

    def start(self, prompt: str, most: float) -> None:
        self.flying[prompt] = most
        # A daemon, so that an interrupt needn't wait for a slow reply.
        threading.Thread(target=self._work, args=(prompt,), daemon=True).start()

    def collect(self) -> None:
        prompt, reply = self._done.get()
        most = self.flying.pop(prompt)
        if isinstance(reply, Exception):
            self.error = self.error or reply
            return
        self._sent.replies[prompt] = reply
        self._sent.requests += 1
        usd = reply.usd(self._tariff)
        if usd is None:
            usd = most * self.excess if reply.error in ("", LOST, MALFORMED) else 0.0
        self._sent.usd += usd
        self.excess = max(self.excess, usd / most if most else 0)
        self.has_answer = self.has_answer or not reply.error
        # Once some are answered, a rejection is the request's own fault, such as its length.
        is_down = reply.passing or not self.has_answer
        self._failures = self._failures + 1 if is_down else 0
        if self._failures >= _FAILURES_IN_A_ROW:
            self._sent.stop = f"{self._failures} requests in a row failed ({reply.error})"


def send(
    prompts: Sequence[str],
    asking: Asking,
    client: ChatClient,
    cache: ReplyCache,
    tariff: Tariff | None,
) -> Sent:
    found = {prompt: cache.get(client.request(prompt)) for prompt in prompts}
    sent = Sent({prompt: reply for prompt, reply in found.items() if reply})
    most = {p: _most(p, client.room, tariff) for p, reply in found.items() if not reply}
    if most:
        client.open()
        cache.prepare()
    _announce(asking, most, len(sent.replies), tariff is not None)
    sender, waiting = _Sender(client, cache, tariff, sent), list(reversed(most))
    try:
        with bar("asking", len(most), " requests") as progress:
            progress.unit_scale = False
            while sender.flying or (waiting and not (sent.stop or sender.error)):
                # The first goes alone, so that a wrong key or option is met once.
                is_free = len(sender.flying) < (asking.parallel if sent.requests else 1)
                if waiting and is_free and not (sent.stop or sender.error):
                    at_stake = (sum(sender.flying.values()) + most[waiting[-1]]) * sender.excess
                    if sent.usd + at_stake <= asking.max_usd:
                        sender.start(waiting[-1], most[waiting.pop()])
                        continue
                    if not sender.flying:
                        sent.stop = (
                            f"{dollars(sent.usd)} is spent, and the next request could cost "
                            f"{dollars(at_stake)}, past the limit of {dollars(asking.max_usd)}"
                        )
                        break
                sender.collect()
                progress.update()
    except KeyboardInterrupt:
        note("the replies so far are kept, and running again goes on from them")
        raise
    finally:
        client.stopped.set()
    if isinstance(sender.error, UserError) and sender.has_answer:
        raise UserError(f"{sender.error} The replies so far are kept.")
    if sender.error:
        raise sender.error
    return sent
