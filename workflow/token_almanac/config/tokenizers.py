"""The config's entries for tokenizers."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from token_almanac.config.base import Entry, Name, Positive, Sha256, Strings

_KEYS_OF_FILES = ("sha256", "files", "exclude", "normalize", "lowercase", "chat", "chat_sha256")


class TokenizerEntry(Entry):
    tiktoken: str | None = None
    ctok: Literal["3.0", "4.8"] | None = None
    anthropic: str | None = None
    openai: str | None = None
    mix: Name | None = None  # makes it a toy tokenizer, which the run trains on this mix
    merges: Annotated[int, Field(ge=0)] | None = None  # how many of the mix's; all by default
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
        return ("tiktoken", "ctok", *super()._source_keys(), "anthropic", "openai", "mix")

    @model_validator(mode="after")
    def _check_toy(self) -> Self:
        if self.merges is not None and not self.mix:
            raise ValueError("`merges:` goes with `mix:`")
        if self.mix and self.pattern:
            raise ValueError(f"it has its mix's pattern. Move `pattern:` to mixes.{self.mix}")
        for key in _KEYS_OF_FILES if self.mix else ():
            if key in self.plain():
                raise ValueError(f"a tokenizer that is trained on a mix takes no `{key}:`")
        return self

    @property
    def provider(self) -> str | None:
        """The provider whose API counts for this tokenizer, if any."""
        return "anthropic" if self.anthropic else "openai" if self.openai else None

    @property
    def estimate(self) -> bool:
        """Whether its counts are estimates, because its vocabulary is not public."""
        return bool(self.provider or self.ctok)
