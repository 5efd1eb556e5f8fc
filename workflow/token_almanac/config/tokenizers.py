"""The config's entries for tokenizers, and for the models that use them."""

from typing import Literal

from pydantic import model_validator

from token_almanac.config.base import Entry, Name, Positive, Sha256, StrictModel, Strings


class TokenizerEntry(Entry):
    tiktoken: str | None = None
    ctok: Literal["3.0", "4.8"] | None = None
    anthropic: str | None = None
    openai: str | None = None
    pattern: str | None = None
    normalize: Literal["NFC", "NFKC"] | None = None
    lowercase: bool | None = None
    chat: Entry | None = None
    chat_sha256: Sha256 | None = None  # of the chat template and settings beside the vocabulary
    title: str = ""
    models: Strings = []
    note: str = ""
    accuracy: str = ""
    untried: bool = False
    samples: bool = False
    share: bool = False
    max_requests: Positive = 1000
    requests_per_minute: Positive | None = None

    def _source_keys(self) -> tuple[str, ...]:
        return ("tiktoken", "ctok", *super()._source_keys(), "anthropic", "openai")

    @property
    def provider(self) -> str | None:
        """The provider whose API counts for this tokenizer, if any."""
        return "anthropic" if self.anthropic else "openai" if self.openai else None

    @property
    def estimate(self) -> bool:
        """Whether its counts are estimates, because its vocabulary is not public."""
        return bool(self.provider or self.ctok)


class ModelEntry(StrictModel):
    """A model to price. Any key that is left out comes from data/models.yaml."""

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
    def _accept_true(cls, settings: object) -> object:
        return {} if settings is True else settings
