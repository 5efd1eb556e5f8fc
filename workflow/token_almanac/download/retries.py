"""The retry policy for every HTTP request: which failures to retry, and how long to wait.

Each caller runs its own loop, because each handles a case that the libraries' loops don't.
urllib3's can't restart a download that breaks off in its body. The SDKs' resend a request that
timed out, which may be billed twice, and keep other threads sending during a server's pause.
"""

import random
import re
from collections.abc import Mapping

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from token_almanac.core.errors import UserError, note

BACKOFF = 0.5  # seconds before the first retry, doubled for each later one
MAX_WAIT = 120  # seconds; if a server asks for a longer pause, we stop instead
_ANNOUNCED_WAIT = 5  # seconds; a pause this long would look like a hang without a note


def is_temporary(status: int) -> bool:
    """Return whether a request that got this HTTP status may succeed if it is sent again."""
    return status in (408, 409, 429) or status >= 500


def wait_before_retry(
    failure: str, attempt: int, headers: Mapping[str, str] | None = None
) -> float:
    """Return the seconds to wait after a failed attempt, counting attempts from 0.

    The reply's Retry-After header decides, and otherwise exponential backoff with jitter does.
    `failure` starts any message, as in "openai answered HTTP 429". Raises UserError if the server
    asks for more than MAX_WAIT.
    """
    wait = _requested_wait(headers or {})
    if wait is None:
        return float(BACKOFF * 2**attempt * random.uniform(1, 1.25))
    if wait > MAX_WAIT:
        raise UserError(f"{failure}, and it asks to wait {wait:.0f} s. Run again then.")
    if wait >= _ANNOUNCED_WAIT:
        note(f"{failure}; waiting {wait:.0f} s, as it asks")
    return wait


def _requested_wait(headers: Mapping[str, str]) -> float | None:
    # LLM APIs also send milliseconds and fractions, which the HTTP standard doesn't have.
    for name, units_per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = headers.get(name, "").strip()
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
            return float(value) / units_per_second
    try:
        return Retry().parse_retry_after(headers.get("retry-after", ""))  # a date
    except InvalidHeader:
        return None
