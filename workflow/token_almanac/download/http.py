"""Download one URL, with timeouts, retries and a progress bar."""

import netrc
import os
import time
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import requests

from token_almanac.core.errors import UserError
from token_almanac.core.progress import bar
from token_almanac.download import retries

TIMEOUT = 20.0  # seconds without a byte
ATTEMPTS = 3  # few, since an entry usually has another source to fall back on
MAX_BYTES = 8 << 30


def download(url: str, target: Path, headers: Mapping[str, str] | None = None) -> None:
    """Save the URL's content at `target`.

    No error message quotes the URL or the library's own message, as they may hold a credential.
    """
    for attempt in range(ATTEMPTS):
        reply_headers = None
        try:
            _download_once(url, target, headers)
            return
        except requests.HTTPError as error:
            assert error.response is not None
            failure = f"HTTP {error.response.status_code}"
            if not retries.is_temporary(error.response.status_code):
                raise UserError(failure) from None
            reply_headers = error.response.headers
        except requests.exceptions.ChunkedEncodingError:
            failure = "the reply was cut short"
        except requests.exceptions.SSLError:
            raise UserError("its certificate is not trusted") from None
        except requests.RequestException as error:
            stalled = isinstance(error, requests.Timeout) or "timed out" in str(error)
            failure = f"no reply for {TIMEOUT:g} s" if stalled else "could not connect"
        if attempt + 1 < ATTEMPTS:
            time.sleep(retries.wait_before_retry(failure, attempt, reply_headers))
    raise UserError(f"{failure} ({ATTEMPTS} tries)")


def _download_once(url: str, target: Path, headers: Mapping[str, str] | None) -> None:
    with (
        _Session() as session,
        session.get(url, headers=headers, auth=_add_login, stream=True, timeout=TIMEOUT) as reply,
    ):
        reply.raise_for_status()
        length = reply.headers.get("Content-Length", "")
        label = Path(urlsplit(url).path).name
        with (
            target.open("wb") as file,
            bar(label, int(length) if length.isdigit() else None, "B") as progress,
        ):
            for block in reply.iter_content(1 << 16):
                progress.update(file.write(block))
                if file.tell() > MAX_BYTES:
                    raise UserError(f"it passes the limit of {MAX_BYTES >> 30} GB")


def _add_login(request: requests.PreparedRequest) -> requests.PreparedRequest:
    """Add the login in the URL, or else this host's in .netrc, unless a token is already set.

    Left alone, requests would send .netrc's `default` login to every host, in place of any token.
    """
    url = str(request.url)
    login = requests.utils.get_auth_from_url(url)
    if not any(login):
        login = _netrc_login(urlsplit(url).hostname or "")
    if any(login) and "Authorization" not in request.headers:
        requests.auth.HTTPBasicAuth(*login)(request)
    return request


def _netrc_login(host: str) -> tuple[str, str]:
    try:
        hosts = netrc.netrc(os.path.expanduser(os.environ.get("NETRC", "~/.netrc"))).hosts
    except (OSError, netrc.NetrcParseError):
        return "", ""
    user, _, password = hosts.get(host, ("", "", ""))
    return user, password


class _Session(requests.Session):
    def rebuild_auth(
        self, prepared_request: requests.PreparedRequest, response: requests.Response
    ) -> None:
        """Drop the credentials on a redirect to another server, and add that server's own."""
        old_url, new_url = response.request.url, prepared_request.url
        if self.should_strip_auth(old_url, new_url):  # type: ignore[no-untyped-call]
            prepared_request.headers.pop("Authorization", None)
        _add_login(prepared_request)
