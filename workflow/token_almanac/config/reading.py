"""The settings for asking a model: the config's `reading` entries, and the flags of `--ask`."""

import math
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

from token_almanac.config.base import Positive, StrictModel, Strings

DEFAULT_MAX_USD = 1


def _check_base_url(url: str) -> str:
    """Check a base URL. It gets published, so it may hold no secret, and errors don't quote it."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an http or https address, such as http://127.0.0.1:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("it must not have a password or a query. Put the key in a variable")
    return url.rstrip("/").removesuffix("/chat/completions")


def _check_variable_name(name: str) -> str:
    if not (name.isidentifier() and name.isupper()):
        raise ValueError("give the name of an environment variable, in capitals, and not the key")
    return name


def _not_negative(usd: float) -> float:
    if not usd >= 0:  # which also catches NaN
        raise ValueError("give dollars from 0 up, or inf for no limit")
    return usd


# "No limit" is the string "inf" in a file, because JSON has no infinity.
_Limit = Annotated[
    float,
    BeforeValidator(lambda usd: math.inf if usd == "inf" else usd),
    AfterValidator(_not_negative),
    PlainSerializer(lambda usd: "inf" if usd == math.inf else usd),
]


class AskSettings(StrictModel):
    """docs/formats.md explains each field, under the flag of the same name."""

    model: Annotated[str, Field(min_length=1)]
    base_url: Annotated[str, AfterValidator(_check_base_url)]
    key_from: Annotated[str, AfterValidator(_check_variable_name)] | None = None
    formats: Strings = []
    count: Annotated[int, Field(gt=0, le=100_000)] = 120
    sizes: Annotated[list[Annotated[int, Field(ge=2)]], Field(min_length=1)] = [5, 15, 40]
    seed: int = 0
    margin: Annotated[float, Field(ge=0.1, le=50)] = 3
    max_tokens: Positive | None = None
    max_usd: _Limit | None = None  # None is DEFAULT_MAX_USD, but lets a local model have no price
    parallel: Annotated[int, Field(gt=0, le=64)] = 4


class ReadingEntry(AskSettings):
    records: Strings = []  # if empty, all that have `send_to_providers: true`
    note: str = ""  # shown with its figure
