"""The keys of a tokenizer, and of a model that uses one."""

from typing import Literal

from pydantic import model_validator

from token_almanac.config.base import Entry, Name, Positive, Strict, Strings


class TokenizerEntry(Entry):
    tiktoken: str | None = None
    ctok: Literal["3.0", "4.8"] | None = None
    anthropic: str | None = None
    openai: str | None = None
    pattern: str | None = None
    normalize: Literal["NFC", "NFKC"] | None = None
    lowercase: bool | None = None
    chat: Entry | None = None
    title: str = ""
    models: Strings = []
    note: str = ""
    accuracy: str = ""
    untried: bool = False
    samples: bool = False
    share: bool = False
    max_requests: Positive = 1000
    requests_per_minute: Positive | None = None

    def _origins(self) -> tuple[str, ...]:
        return ("tiktoken", "ctok", *super()._origins(), "anthropic", "openai")

    @property
    def provider(self) -> str | None:
        return "anthropic" if self.anthropic else "openai" if self.openai else None

    @property
    def estimate(self) -> bool:
        return bool(self.provider or self.ctok)


class ModelEntry(Strict):
    """Whatever is left out comes from data/models.yaml."""

    provider: str | None = None
    model: str | None = None
    tokenizer: Name | None = None
    title: str = ""
    maker: str = ""
    featured: bool = False
    window: Positive | None = None
    input_limit: Positive | None = None

    @model_validator(mode="before")
    @classmethod
    def _by_name_alone(cls, settings: object) -> object:
        return {} if settings is True else settings
