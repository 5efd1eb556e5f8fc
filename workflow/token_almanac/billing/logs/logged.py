"""One request of a log, whichever tool wrote the log."""

import datetime
from dataclasses import dataclass
from typing import Any

from token_almanac.billing.apis.conversation import Conversation
from token_almanac.billing.prices.tariff import STANDARD
from token_almanac.billing.prices.usage import Usage


@dataclass(frozen=True)
class Logged:
    file: str
    line: int  # in a list of requests, its place in the list
    model: str
    conversation: Conversation | None  # None only beside a bill or a failure
    usage: Usage | None = None
    called: frozenset[str] = frozenset()  # the tools that its reply calls, as logged or as forced
    answered: str = ""  # the model, as its reply names it
    host: str | None = None  # by its id in genai-prices
    time: datetime.datetime | None = None
    tier: str = STANDARD
    failed: bool = False  # or for another reason not billed
    max_output: int | None = None
    stated_usd: float | None = None  # what the log itself says that it cost
    words: Any = None  # its reply, or whatever else shows what kind of text it is
    why_no_body: str = ""
    remarks: tuple[str, ...] = ()

    def all_called(self) -> frozenset[str]:
        """With the tools that its history shows."""
        messages = self.conversation.messages if self.conversation else ()
        answered = (message.name for message in messages if message.role == "tool")
        return self.called.union(answered, (call.name for m in messages for call in m.calls))


@dataclass(frozen=True)
class Problem:
    """A line or a file that couldn't be counted. The message names it."""

    message: str


def problem_at(file: str, line: int, error: object) -> Problem:
    return Problem(f"{file}, line {line}: {str(error).removesuffix('.')}.")
