"""The config's entries for models, and for the prices that a user gives them."""

from typing import Annotated

from pydantic import Field, model_validator

from token_almanac.config.base import Name, Positive, StrictModel

_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class OwnPrices(StrictModel):
    """Dollars per million tokens. Without a cache price, cached tokens cost as much as input."""

    input: _Dollars
    output: _Dollars
    cache_read: _Dollars | None = None
    cache_write: _Dollars | None = None


class ModelEntry(StrictModel):
    """A model to price. Any key that is left out comes from the list of known models."""

    provider: str | None = None
    model: str | None = None
    tokenizer: Name | None = None
    add_tokenizer: bool = True  # whether a run that lacks the model's tokenizer gets it
    prices: OwnPrices | None = None
    title: str = ""
    maker: str = ""
    featured: bool = False
    window: Positive | None = None
    input_limit: Positive | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_true(cls, settings: object) -> object:
        return {} if settings is True else settings
