"""The keys that say which model to ask and what. `almanac formats --ask` has a flag for each."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from token_almanac.config.base import Positive, Strict, Strings


def _address(url: str) -> str:
    """An address is shown and published, so it may hold no secret. No message quotes it."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an http or https address, such as http://127.0.0.1:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("it may hold no password or query. Put the key in a variable")
    return url.rstrip("/").removesuffix("/chat/completions")


def _variable(name: str) -> str:
    if not (name.isidentifier() and name.isupper()):
        raise ValueError("give the name of an environment variable, in capitals, and not the key")
    return name


class Asking(Strict):
    model: Annotated[str, Field(min_length=1)]
    base_url: Annotated[str, AfterValidator(_address)]
    key_from: Annotated[str, AfterValidator(_variable)] | None = None
    formats: Strings = []
    count: Annotated[int, Field(gt=0, le=100_000)] = 120
    sizes: Annotated[list[Annotated[int, Field(ge=2)]], Field(min_length=1)] = [5, 15, 40]
    seed: int = 0
    margin: Annotated[float, Field(ge=0.1, le=50)] = 3
    max_tokens: Positive | None = None
    max_usd: Annotated[float, Field(ge=0)] = 1
    parallel: Annotated[int, Field(gt=0, le=64)] = 4


class ReadingEntry(Asking):
    records: Strings = []  # all that allow it, if empty
    note: str = ""  # shown with its figure
