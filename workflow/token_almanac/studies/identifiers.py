"""Generate reproducible random identifiers of eight kinds, such as UUIDs and timestamps."""

import base64
import datetime
import hashlib
import uuid
from collections.abc import Callable

ITEMS = 1000  # of each kind


def _random_below(data: bytes, limit: int) -> int:
    return int.from_bytes(data[:16]) % limit


def _timestamp(data: bytes) -> str:
    since = datetime.timedelta(milliseconds=_random_below(data, 7 * 365 * 86_400_000))
    return (datetime.datetime(2020, 1, 1) + since).isoformat(timespec="milliseconds") + "Z"


def _random_number(data: bytes, fewest: int, most: int) -> int:
    """Draw a number of `fewest` to `most` digits. Every length is equally likely."""
    low: int = 10 ** (fewest + _random_below(data[16:], most - fewest + 1) - 1)
    return low + _random_below(data, 9 * low)


# Each function turns 48 random bytes into an identifier.
KINDS: dict[str, Callable[[bytes], str]] = {
    "uuid4": lambda data: str(uuid.UUID(bytes=data[:16], version=4)),
    "sha256": lambda data: data[:32].hex(),
    "base64": lambda data: base64.b64encode(data).decode(),
    "timestamp": _timestamp,
    "ipv4": lambda data: ".".join(map(str, data[:4])),
    "integer": lambda data: str(_random_number(data, 1, 9)),
    "amount": lambda data: f"{_random_number(data, 4, 7):,}.{_random_below(data[32:], 100):02}",
    "alias": lambda data: f"t{1 + _random_below(data, 999)}",
}


def draw(kind: str) -> list[str]:
    """Return the identifiers of one kind. SHAKE-256 gives the same ones on every platform."""
    seeds = (f"token-almanac/{kind}/{index}".encode() for index in range(ITEMS))
    return [KINDS[kind](hashlib.shake_256(seed).digest(48)) for seed in seeds]


def one_per_line(kind: str) -> str:
    return "".join(f"{item}\n" for item in draw(kind))
