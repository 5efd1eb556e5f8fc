"""Connect to an LLM API. This module alone decides which credentials go to which address.

A provider's key and account headers (OPENAI_API_KEY, OPENAI_ORG_ID, OPENAI_PROJECT_ID,
OPENAI_CUSTOM_HEADERS, and Anthropic's equivalents) go only to the provider's own address, or to
the one in its OPENAI_BASE_URL or ANTHROPIC_BASE_URL. Any other address gets only the key that the
user names with `key_from`. Redirects are never followed.
"""

import importlib
import ipaddress
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from token_almanac.core.errors import UserError

OFFICIAL_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_CLIENT_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}
_OUT_OF_CREDIT = {"insufficient_quota", "billing_hard_limit_reached", "billing_error"}
# The headers that describe the request itself. The SDK reads the last one back from the reply.
_REQUEST_HEADERS = {"content-length", "transfer-encoding", "x-stainless-raw-response"}
_SHORTEST_REAL_KEY = 8


def is_loopback(url: str) -> bool:
    """Return whether the URL names a server on this machine."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _normalized(url: str) -> tuple[str, str, int, str]:
    """Return a URL's scheme, host, port and path, so that two spellings of it compare equal."""
    parts = urlsplit(url.strip())
    port = parts.port or (443 if parts.scheme == "https" else 80)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts.scheme, parts.hostname or "", port, path


def _configured_url(provider: str) -> str:
    """Return the address in the provider's BASE_URL variable, or else its official address."""
    variable = f"{provider.upper()}_BASE_URL"
    url = os.environ.get(variable, "").strip() or OFFICIAL_URLS[provider]
    try:
        scheme, host, _, _ = _normalized(url)
    except ValueError:
        scheme = host = ""
    if scheme not in ("http", "https") or not host:
        raise UserError(f"{variable} is not an http or https address. Correct it, or unset it.")
    return url


def _is_official(provider: str, url: str) -> bool:
    """Return whether the URL is the provider's own, or a regional one such as eu.api.openai.com."""
    scheme, host, port, _ = _normalized(url)
    official_host = urlsplit(OFFICIAL_URLS[provider]).hostname
    return (scheme, port) == ("https", 443) and f".{host}".endswith(f".{official_host}")


def _error_details(error: Any) -> Mapping[str, Any]:
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
    return body if isinstance(body, dict) else {"message": body}


class Endpoint:
    """An address that speaks a provider's API, with the credentials that it may be sent.

    `provider` is "openai" or "anthropic". Without a `base_url`, the address is the one in the
    environment, or else the official one. `key_from` is the name of an environment variable.
    """

    def __init__(self, provider: str, base_url: str | None = None, key_from: str | None = None):
        self.provider = provider
        self.url = base_url or _configured_url(provider)
        self.label = base_url or provider  # for messages; a URL in a variable may hold a password
        self._key_from = key_from
        self._is_official = _is_official(provider, self.url)
        is_configured = _normalized(self.url) == _normalized(_configured_url(provider))
        self._is_trusted = self._is_official or is_configured
        usual_variable = f"{provider.upper()}_API_KEY" if self._is_trusted else None
        self._key_variable = key_from or usual_variable

    @cached_property
    def sdk(self) -> Any:
        """The provider's official Python package."""
        try:
            return importlib.import_module(self.provider)
        except ImportError:
            raise UserError(
                f'this needs the {self.provider} SDK. In the clone: pip install ".[providers]"'
            ) from None

    @cached_property
    def _key(self) -> str:
        """The key to send, which is empty if there is none and the address may not need one."""
        variable = self._key_variable
        key = os.environ.get(variable, "").strip() if variable else ""
        if not key and (self._key_from or self._is_official):
            raise UserError(f"{self.label} needs a key. Set {variable}.")
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"{variable} holds a character that no key has. Set it again.")
        return key

    def client(self, timeout: float) -> Any:
        """Return the SDK's client, with its own retries turned off (see retries.py)."""
        key = self._key
        http_client = self.sdk.DefaultHttpxClient(
            follow_redirects=False,  # a redirect would take the key and the data elsewhere
            trust_env=not is_loopback(self.url),  # and so would a proxy, for a local server
            event_hooks={"request": [] if self._is_trusted else [self._replace_headers]},
        )
        return getattr(self.sdk, _CLIENT_CLASSES[self.provider])(
            api_key=key or "none",  # given no key, the SDK would look for one itself
            base_url=self.url,
            max_retries=0,
            timeout=self.sdk.Timeout(timeout, connect=10),
            http_client=http_client,
        )

    def _replace_headers(self, request: Any) -> None:
        """Remove whatever headers the SDK took from the environment, just before sending."""
        for name in set(request.headers) - _REQUEST_HEADERS:
            del request.headers[name]
        request.headers["Host"] = request.url.netloc.decode("ascii")
        request.headers["Accept"] = request.headers["Content-Type"] = "application/json"
        request.headers["User-Agent"] = "token-almanac"
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def redact(self, text: str) -> str:
        """Replace the key with ***. A short key is a placeholder, and may be an ordinary word."""
        return text.replace(self._key, "***") if len(self._key) >= _SHORTEST_REAL_KEY else text

    def server_message(self, error: Any) -> str:
        """Return what the server said in an SDK's APIStatusError, shortened and redacted."""
        details = _error_details(error)
        message = str(details.get("message") or details.get("detail") or "")
        return self.redact(message)[:300].rstrip(".")

    def raise_if_fatal(self, error: Any) -> None:
        """Raise UserError if an SDK's APIStatusError means a redirect, a bad key or no credit."""
        status, details = error.status_code, _error_details(error)
        start = f"{self.label} answered HTTP {status}"
        if status < 400:
            raise UserError(f"{start}, a redirect, which isn't followed. Give the final address.")
        if status == 401:  # the server's message is left out, since it may quote part of the key
            if self._key:
                raise UserError(f"{start}: it refuses the key. Check {self._key_variable}.")
            if self._key_variable:
                raise UserError(f"{start}: it needs a key. Set {self._key_variable}.")
            raise UserError(
                f"{start}: it needs a key, and none was sent. Put its key in an environment "
                "variable, and name that with --key-from (`key_from:` in a config)."
            )
        if status == 402 or _OUT_OF_CREDIT & {str(details.get("code")), str(details.get("type"))}:
            raise UserError(
                f"{start}: the account's quota or credit is used up. Check its plan and billing."
            )
