"""Send one prompt to a server of OpenAI's Chat Completions API, with retries.

`download/endpoints.py` decides which key the address gets, and `download/retries.py` how long to
wait. All threads share one client, so that they all pause when the server asks.
"""

import re
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from token_almanac.billing.prices.replies import price_reply
from token_almanac.config.reading import AskSettings
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json
from token_almanac.download import retries
from token_almanac.download.endpoints import Endpoint
from token_almanac.studies.comprehension.replies import Reply

RETRIES = 6
TIMEOUT = 600  # seconds
MAX_TOKENS_WITH_REASONING = 8192
MAX_TOKENS_WITHOUT_REASONING = 1024
OPENAI_MODEL = re.compile(r"(ft:)?(gpt-\d|chatgpt-|o\d)")
# Two failures after which the server may still bill the request.
CONNECTION_LOST = "the connection broke or timed out"
MALFORMED = "the reply is no chat completion"

_NON_REASONING_MODEL = re.compile(r"(openai/|ft:)?(gpt-[34]|chatgpt-4)")
_UNSUPPORTED = re.compile(r"unsupported|not supported|unrecognized|not permitted|deprecated")
_OVERLOADED = (503, 529)  # the only server errors that say that the model never ran

Options = dict[str, int]


class ChatClient:
    def __init__(self, settings: AskSettings) -> None:
        self._settings = settings
        self.stopped = threading.Event()  # once it is set, no thread makes another attempt

        may_reason = not _NON_REASONING_MODEL.match(settings.model)
        usual = MAX_TOKENS_WITH_REASONING if may_reason else MAX_TOKENS_WITHOUT_REASONING
        self.max_tokens = settings.max_tokens or usual
        # OpenAI's newer models refuse the option's old name, and many servers ignore its new one.
        is_openai_model = bool(OPENAI_MODEL.match(settings.model))
        limit_name = "max_completion_tokens" if is_openai_model else "max_tokens"
        self._options: Options = {limit_name: self.max_tokens}
        if not (may_reason and is_openai_model):  # those refuse a temperature
            self._options["temperature"] = 0

        self._paused_until = 0.0  # by time.monotonic()
        self._has_had_reply = False
        self._noted_statuses: set[int] = set()

    def request_hash(self, prompt: str) -> str:
        """Return the key of a prompt's reply, in the cache and in published runs."""
        return sha256_json([self._settings.base_url, self._settings.model, self.max_tokens, prompt])

    def open(self) -> None:
        """Prepare to send. Raise UserError if the address needs a key that is not set."""
        self._endpoint = Endpoint("openai", self._settings.base_url, self._settings.key_from)
        self._completions = self._endpoint.client(TIMEOUT).chat.completions.with_raw_response

    def ask(self, prompt: str, charge_failed_attempt: Callable[[], bool]) -> Reply:
        """Send a prompt, and return the reply, which says so if this one request failed.

        A failure that every request would meet, such as a wrong key, raises UserError instead.
        `charge_failed_attempt` is called after each server error that may have been billed, and
        returns whether there is money left to try again.
        """
        sdk, model = self._endpoint.sdk, self._settings.model
        messages = [{"role": "user", "content": prompt}]
        options = self._options
        failure = "it was not sent"
        for attempt in range(RETRIES + 1):
            if self.stopped.wait(max(self._paused_until - time.monotonic(), 0)):
                break
            try:
                response = self._completions.create(model=model, messages=messages, **options)
            except sdk.APIConnectionError:
                return self._connection_failure()
            except sdk.APIStatusError as error:
                status = error.status_code
                failure = f"HTTP {status}"
                self._raise_if_fatal(error)
                if retries.is_temporary(status):
                    if status >= 500 and status not in _OVERLOADED and not charge_failed_attempt():
                        break
                    self._pause_all_threads(error, attempt)
                elif adapted := self._adapt_options(error, options):
                    options = adapted
                else:
                    self._note_rejection(error)
                    return Reply(error=failure)
            else:
                # Only now is it known that a changed option was the cause of the rejection. The
                # server's message may have merely quoted our request, or the data in it.
                self._options = options
                return self._parse_response(response.http_response)
        return Reply(error=failure, is_retryable=True)

    def _parse_response(self, response: Any) -> Reply:
        body = None
        try:
            body = response.json()
            reply = self._parse_choice(body["choices"][0])
            self._has_had_reply = True
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            reply = Reply(error=MALFORMED, is_retryable=True)
        raw_usage = body.get("usage") if isinstance(body, dict) else None
        return self._with_usage(reply, raw_usage) if isinstance(raw_usage, dict) else reply

    def _parse_choice(self, choice: Any) -> Reply:
        text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        finish = "refusal" if refusal else str(choice.get("finish_reason") or "")
        return Reply(
            text=self._safe_to_store(refusal or text),
            finish=self._safe_to_store(finish),
            is_retryable=finish.lower() == "error",
        )

    def _safe_to_store(self, text: str) -> str:
        """Remove the key, and any lone surrogate, which can't be written as UTF-8."""
        return self._endpoint.redact(text).encode(errors="replace").decode()

    def _with_usage(self, reply: Reply, raw_usage: dict[str, Any]) -> Reply:
        try:
            usage = price_reply(raw_usage, self._settings.model, tariff=None).usage
        except UserError:  # the counts are malformed, but a stated cost may still be good
            return replace(reply, raw_usage={"cost": raw_usage.get("cost")})
        if usage is None:
            return replace(reply, raw_usage=raw_usage)
        return replace(
            reply,
            raw_usage=raw_usage,
            input_tokens=usage.input or None,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            output_tokens=usage.output,
        )

    def _connection_failure(self) -> Reply:
        """Give up on a request whose connection failed, since a retry could be billed twice."""
        if not self._has_had_reply:
            raise UserError(
                f"{self._settings.base_url} can't be reached, or gave no reply. Check the "
                "address, and that its server is running."
            ) from None
        return Reply(error=CONNECTION_LOST, is_retryable=True)

    def _adapt_options(self, error: Any, sent: Options) -> Options | None:
        """Return the options to try next if the server seems to reject one of them."""
        if error.status_code not in (400, 422):
            return None
        message = str(error.body).lower()
        if "temperature" in sent and "temperature" in message:
            return {name: value for name, value in sent.items() if name != "temperature"}
        # A prompt that is too long also gets a message about max_tokens. Renaming the option then
        # could remove the limit on output, so the message must say that the name is unsupported.
        names = ["max_tokens", "max_completion_tokens"]
        old, new = names if names[0] in sent else reversed(names)
        if old in message and old in self._options and _UNSUPPORTED.search(message):
            return {new if name == old else name: value for name, value in sent.items()}
        return None

    def _describe(self, error: Any) -> str:
        return f"{self._settings.base_url} answered HTTP {error.status_code}"

    def _raise_if_fatal(self, error: Any) -> None:
        self._endpoint.raise_if_fatal(error)
        if error.status_code in (403, 404, 405):
            cause = self._endpoint.server_message(error) or "no cause given"
            raise UserError(
                f"{self._describe(error)}: {cause}. Check the model's name, and the address, "
                "which usually ends in /v1."
            )

    def _pause_all_threads(self, error: Any, attempt: int) -> None:
        wait = retries.wait_before_retry(self._describe(error), attempt, error.response.headers)
        self._paused_until = max(self._paused_until, time.monotonic() + wait)

    def _note_rejection(self, error: Any) -> None:
        """Show the server's message, once for each HTTP status."""
        if error.status_code not in self._noted_statuses:
            self._noted_statuses.add(error.status_code)
            note(f"{self._describe(error)}: {self._endpoint.server_message(error)}")
