"""One question to one address, through OpenAI's Chat Completions.

The retries are ours. The SDK's would send a request again that timed out, which may be billed
twice, and would keep the other threads sending while a server asks for a pause.

A model's reply, and the cache of replies. It holds no key, and a request only as a hash.
"""

import json
import os
import random
import re
import threading
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.billing.prices.usage import Usage, read_usage
from token_almanac.config.reading import Asking
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json, write_text
from token_almanac.download import cache


@dataclass(frozen=True)
class Reply:
    text: str = ""
    finish: str = ""  # the server's `finish_reason`, or "refusal"
    input_tokens: int | None = None  # with the cached ones; None if the server gave no usage
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0  # with reasoning
    error: str = ""  # in our own words, since a server's may quote the data
    passing: bool = False  # whether the error may go away if the request is sent again

    def usd(self, tariff: Tariff | None) -> float | None:
        if tariff is None or self.input_tokens is None:
            return None
        cached = self.cache_read_tokens, self.cache_write_tokens
        return tariff.cost(Usage(self.input_tokens, *cached, self.output_tokens)).usd


class ReplyCache:
    def __init__(self, recorded: Mapping[str, Reply] | None = None) -> None:
        """Those `recorded` in a run come first, so that the run is reproduced."""
        self._recorded = recorded or {}
        self._folder = cache.root() / "answers"

    def get(self, request: str) -> Reply | None:
        if request in self._recorded:
            return self._recorded[request]
        try:
            return Reply(**json.loads((self._folder / f"{request}.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):  # a damaged one is asked again
            return None

    def prepare(self) -> None:
        """Replies quote the user's data, so only the user may read them."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def put(self, request: str, reply: Reply) -> None:
        if not reply.error:
            write_text(self._folder / f"{request}.json", json.dumps(asdict(reply)))


OPENAI = "https://api.openai.com/v1"
RETRIES = 6
BACKOFF = 0.5  # seconds, doubled at each retry, unless the reply names a wait
MAX_WAIT = 120
TIMEOUT = 600
ROOM_TO_REASON = 8192
ROOM_TO_ANSWER = 1024
OPENAIS = re.compile(r"(ft:)?(gpt-\d|chatgpt-|o\d)")
# Any model that isn't known never to reason gets room for it.
_NEVER_REASONS = re.compile(r"(openai/|ft:)?(gpt-[34]|chatgpt-4)")
LOST = "the connection broke or timed out"
MALFORMED = "the reply is no chat completion"
_LIMITS = ("max_tokens", "max_completion_tokens")


class ChatClient:
    def __init__(self, asking: Asking) -> None:
        self._asking, self.stopped = asking, threading.Event()
        reasons = not _NEVER_REASONS.match(asking.model)
        self.room = asking.max_tokens or (ROOM_TO_REASON if reasons else ROOM_TO_ANSWER)
        # Many servers ignore the limit's newer name, and OpenAI's newer models refuse the older.
        self._options = {_LIMITS[bool(OPENAIS.match(asking.model))]: self.room}
        if not (reasons and OPENAIS.match(asking.model)):
            self._options["temperature"] = 0
        self._variable = asking.key_from or "OPENAI_API_KEY"
        self._resume_at, self._answered = 0.0, False
        self._told: set[int] = set()

    def request(self, prompt: str) -> str:
        """What a reply is cached under."""
        return sha256_json([self._asking.base_url, self._asking.model, self.room, prompt])

    def open(self) -> None:
        import openai

        self._key = os.environ.get(self._variable, "").strip()
        address = self._asking.base_url
        if not self._key and (self._asking.key_from or address == OPENAI):
            raise UserError(f"{address} needs a key. Set {self._variable}.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{self._variable} holds a character that no key has. Set it again.")
        # A redirect would take the data elsewhere, as would a proxy for a server on this machine.
        is_local = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
        self._service = openai.OpenAI(
            api_key=self._key or "none",
            base_url=address,
            max_retries=0,
            timeout=openai.Timeout(TIMEOUT, connect=10),
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        ).chat.completions.with_raw_response

    def ask(self, prompt: str) -> Reply:
        """A failure of this request alone is a Reply. One that all would meet is a UserError."""
        import openai

        failure = "it was not sent"
        for attempt in range(RETRIES + 1):
            if self.stopped.wait(max(self._resume_at - time.monotonic(), 0)):
                break
            options: dict[str, Any] = self._options
            try:
                messages: Any = [{"role": "user", "content": prompt}]
                raw = self._service.create(model=self._asking.model, messages=messages, **options)
                return self._read(raw.http_response)
            except openai.APIStatusError as error:
                failure = f"HTTP {error.status_code}"
                if self._adapt(error, options):
                    continue
                if (wait := self._wait_after(error, attempt)) is None:
                    return Reply(error=failure)
                self._resume_at = max(self._resume_at, time.monotonic() + wait)
            except openai.APIConnectionError:
                if not self._answered:
                    raise UserError(
                        f"{self._asking.base_url} can't be reached, or gave no reply. Check the "
                        "address, and that its server is running."
                    ) from None
                return Reply(error=LOST, passing=True)
        return Reply(error=failure, passing=True)

    def _hidden(self, text: str) -> str:
        """A short key is a placeholder, and may well be a word of the reply."""
        return text.replace(self._key, "***") if len(self._key) >= 8 else text

    def _read(self, response: Any) -> Reply:
        try:
            body = response.json()
            choice, usage = body["choices"][0], read_usage(body.get("usage") or {}) or Usage(0)
            text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
            if isinstance(text, list):
                text = "".join(part["text"] for part in text if part.get("type") == "text")
            reply = Reply(
                text=self._hidden(refusal or text).encode(errors="replace").decode(),
                finish="refusal" if refusal else str(choice.get("finish_reason") or ""),
                input_tokens=usage.input or None,
                cache_read_tokens=usage.cache_read,
                cache_write_tokens=usage.cache_write,
                output_tokens=usage.output,
            )
        except (ValueError, LookupError, TypeError, AttributeError, UserError):
            return Reply(error=MALFORMED, passing=True)
        self._answered = True
        return reply

    def _adapt(self, error: Any, sent: dict[str, Any]) -> bool:
        """Drop or rename an option that the model refuses. True if there was one."""
        said = str(error.body).lower()
        refuses = re.search(
            r"unsupported|not supported|unrecognized|not permitted|deprecated", said
        )
        if error.status_code not in (400, 422) or not refuses:
            return False
        if "temperature" in said and "temperature" in sent:
            self._options = {name: value for name, value in sent.items() if name != "temperature"}
            return True
        old, new = _LIMITS if _LIMITS[0] in sent else reversed(_LIMITS)
        if old not in said:
            return False
        self._options = {new if name == old else name: value for name, value in sent.items()}
        return True

    def _wait_after(self, error: Any, attempt: int) -> float | None:
        """Seconds until the next try, or None if another would fail too."""
        from token_almanac.download.http import asked_wait

        status = error.status_code
        start = f"{self._asking.base_url} answered HTTP {status}"
        body = error.body if isinstance(error.body, dict) else {"message": error.body}
        said = self._hidden(str(body.get("message") or body.get("detail") or ""))[:300].rstrip(".")
        if status == 401:  # the body may quote a part of the key
            raise UserError(f"{start}: it refuses the key. Check {self._variable}.")
        if status == 402 or "insufficient_quota" in (body.get("code"), body.get("type")):
            raise UserError(f"{start}: the account's credit is used up. Check its billing.")
        if status < 400:
            raise UserError(f"{start}, a redirect, which isn't followed. Give the final address.")
        if status in (403, 404, 405):
            raise UserError(
                f"{start}: {said or 'no cause given'}. Check the model's name, and the address, "
                "which usually ends in /v1."
            )
        if status not in (408, 409, 429) and status < 500:
            if status not in self._told:
                self._told.add(status)
                note(f"{start}: {said}")
            return None
        wait = asked_wait(error.response.headers)
        if wait is None:
            return float(BACKOFF * 2**attempt * random.uniform(1, 1.25))
        if wait > MAX_WAIT:
            raise UserError(f"{start}, and asks to wait {wait:.0f} s. Run again then.")
        if wait >= 5:
            note(f"{start}; waiting {wait:.0f} s, as it asks")
        return wait
