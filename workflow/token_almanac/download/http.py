"""Download one URL, with timeouts, bounded retries and a progress bar."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.parse import urlsplit

import requests

from token_almanac.core.errors import UserError
from token_almanac.core.progress import bar

TIMEOUT = 20.0  # seconds without a byte
ATTEMPTS = 3
BACKOFF = 0.5
MAX_WAIT = 30  # seconds, where a reply asks for a pause
MAX_BYTES = 8 << 30


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks us to wait before the next try, if it says."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) / per_second
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None


def download(url: str, target: Path, headers: Mapping[str, str] | None = None) -> None:
    # The library's own messages quote the URL, which may hold a credential.
    wait = None
    for attempt in range(ATTEMPTS):
        time.sleep(wait or BACKOFF * attempt)
        try:
            _download(url, target, headers)
            return
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 500
            failure = f"HTTP {status}"
            if status < 500 and status != 429:
                raise UserError(failure) from None
            wait = None if error.response is None else asked_wait(error.response.headers)
            if wait and wait > MAX_WAIT:
                raise UserError(f"{failure}, and it asks to wait {wait:.0f} s") from None
        except requests.exceptions.ChunkedEncodingError:
            failure = "the reply was cut short"
        except requests.exceptions.SSLError:
            raise UserError("its certificate is not trusted") from None
        except requests.RequestException as error:
            stalled = isinstance(error, requests.Timeout) or "timed out" in str(error)
            failure = f"no reply for {TIMEOUT:g} s" if stalled else "could not connect"
    raise UserError(f"{failure} ({ATTEMPTS} tries)")


def _download(url: str, target: Path, headers: Mapping[str, str] | None) -> None:
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        label = Path(urlsplit(url).path).name
        with (
            target.open("wb") as file,
            bar(label, int(length) if length.isdigit() else None, "B") as progress,
        ):
            for block in response.iter_content(1 << 16):
                progress.update(file.write(block))
                if file.tell() > MAX_BYTES:
                    raise UserError(f"it passes the limit of {MAX_BYTES >> 30} GB")
