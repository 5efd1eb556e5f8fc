"""The config's keys for the training studies: mixes, evaluations, extensions and parity."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from token_almanac.config.base import Name, StrictModel, Strings, require_one_of

Identifier = Literal[
    "uuid4", "sha256", "base64", "timestamp", "ipv4", "integer", "amount", "alias"
]  # fmt: skip


class Slice(StrictModel):
    """A part of a configured text, to train or evaluate a toy tokenizer on."""

    corpus: Name | None = None
    documents: Name | None = None
    records: Name | None = None
    identifiers: Identifier | None = None
    languages: Strings = []
    units: list[str | int] = []
    format: Name | None = None  # for records; compact JSON by default

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_one_of(self, ("corpus", "documents", "records", "identifiers"))
        if (self.languages or self.units) and not self.corpus:
            raise ValueError("`languages:` and `units:` go with `corpus:`")
        if self.format and not self.records:
            raise ValueError("`format:` goes with `records:`")
        return self

    @property
    def entry(self) -> tuple[str, str] | None:
        """The section and name of the entry that this is a part of."""
        named = {"corpora": self.corpus, "documents": self.documents, "records": self.records}
        return next(((section, name) for section, name in named.items() if name), None)


def sources(parts: Iterable[Slice]) -> list[str]:
    """Return the labels of the entries that the slices are taken from."""
    return sorted({".".join(part.entry) for part in parts if part.entry})


class TrainingSlice(Slice):
    """A slice of a mix. Its share of the training bytes is its weight over the sum of them all."""

    weight: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None


class Mix(StrictModel):
    """The training data of a toy tokenizer, and the sizes at which to measure it."""

    train: Annotated[list[TrainingSlice], Field(min_length=1)]
    pattern: Annotated[str, Field(min_length=1)] = "o200k_base"  # a known one's name, or a regex
    merges: Annotated[int, Field(ge=0, le=1_000_000)] = 32_000
    budgets: list[Annotated[int, Field(ge=0)]] = []  # more numbers of merges to report
    # The sizes at which to train the other algorithms. These count entries: 256 bytes + merges.
    compare: list[Annotated[int, Field(gt=256)]] = []

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if len({part.weight is None for part in self.train}) > 1:
            raise ValueError("give every slice under `train:` a `weight:`, or none of them")
        return self


class Experiment(StrictModel):
    """Trains on some units of a corpus and measures on the rest. It is named after the corpus."""

    languages: Strings = []
    held_out: Annotated[
        list[str | int],
        BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value),
    ] = []

    @model_validator(mode="before")
    @classmethod
    def _accept_true(cls, value: object) -> object:
        return {} if value is True else value


class Extensions(Experiment):
    """Adds merges to real tokenizers."""

    tokenizers: Strings = []
    test: Strings | None = None  # other corpora to measure on; None for all of them
    merges: Annotated[int, Field(gt=0, le=100_000)] = 2000


class Parity(Experiment):
    """Compares plain BPE with parity-aware BPE."""

    merges: Annotated[int, Field(gt=0, le=100_000)] = 8192
