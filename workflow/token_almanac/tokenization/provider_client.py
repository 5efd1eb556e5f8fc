"""Send one request to a provider's token-counting endpoint, through its official SDK."""

import importlib
import inspect
import time
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from token_almanac.core.errors import UserError
from token_almanac.download import retries
from token_almanac.download.endpoints import Endpoint

RETRIES = 5
TIMEOUT = 60  # seconds


def _parameters(*methods: Any) -> set[str]:
    """Return the request fields that SDK methods take, without the SDK's own options."""
    names = {name for method in methods for name in inspect.signature(method).parameters}
    return {name for name in names - {"self", "timeout", "model"} if not name.startswith("extra_")}


class CountingClient:
    """Counts for one model. It needs the SDK and a key only once a request is really sent."""

    def __init__(self, provider: str, model: str) -> None:
        self._provider = provider
        self._model = model
        self._endpoint = Endpoint(provider)

    @cached_property
    def _client(self) -> Any:
        return self._endpoint.client(TIMEOUT)

    def fields(self) -> tuple[set[str], set[str]]:
        """Return the fields that the counting endpoint accepts, and those of a real request."""
        resources = importlib.import_module(f"{self._endpoint.sdk.__name__}.resources")
        if self._provider == "anthropic":
            stable, beta = resources.Messages, resources.beta.Messages
            accepted = _parameters(stable.count_tokens, beta.count_tokens)
            return accepted, _parameters(stable.create, beta.create)
        responses = importlib.import_module("openai.resources.responses")
        known = _parameters(responses.Responses.create, resources.chat.Completions.create)
        return _parameters(responses.InputTokens.count), known

    def count(self, request: Mapping[str, Any]) -> int:
        """Return the request's input tokens, retrying temporary failures."""
        sdk, method = self._endpoint.sdk, self._method_for(request)
        for attempt in range(RETRIES + 1):
            headers = None
            try:
                return self._read_count(method(model=self._model, **request))
            except sdk.APIStatusError as error:
                self._raise_unless_temporary(error)
                failure = f"{self._provider} answered HTTP {error.status_code}"
                headers = error.response.headers
            except sdk.APITimeoutError:
                failure = f"{self._provider} gave no reply in {TIMEOUT} s"
            except sdk.APIConnectionError:
                failure = f"{self._provider} could not be reached"
            except (sdk.APIError, ValueError):  # such as a reply that is not JSON
                return self._read_count(None)
            except TypeError as error:
                raise UserError(f"the {self._provider} SDK refuses the request: {error}") from None
            if attempt < RETRIES:
                time.sleep(retries.wait_before_retry(failure, attempt, headers))
        raise UserError(
            f"{failure} after {RETRIES} retries. Run again later: the replies so far are kept."
        )

    def _method_for(self, request: Mapping[str, Any]) -> Any:
        if self._provider == "openai":
            return self._client.responses.input_tokens.count
        stable = self._client.messages.count_tokens
        needs_beta = not request.keys() <= _parameters(stable)
        return self._client.beta.messages.count_tokens if needs_beta else stable

    def _read_count(self, reply: object) -> int:
        count = getattr(reply, "input_tokens", None)
        if not isinstance(count, int):
            raise UserError(f"{self._provider} answered without a count. Check any proxy.")
        return count

    def _raise_unless_temporary(self, error: Any) -> None:
        self._endpoint.raise_if_fatal(error)
        start = f"{self._provider} answered HTTP {error.status_code}"
        message = self._endpoint.server_message(error) or "no cause given"
        if error.status_code == 403:
            raise UserError(f"{start}, no permission to use {self._model}: {message}.")
        if not retries.is_temporary(error.status_code):
            raise UserError(f"{start} for {self._model}: {message}.")
