"""The tables of prices, and of what the same content costs."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_PRICE = "$ per million tokens"
ModelName = Annotated[str, About("The model's name in the config")]


@table("prices")
class Price:
    """A model's prices, for requests with more input than `above_tokens`."""

    model: Key[ModelName]
    provider: Annotated[str, About("Whose prices these are")]
    tokenizer: Annotated[str, About("Its tokenizer, if that is established and in the run")]
    context_window: Annotated[int | None, About("For input and output together", "tokens")]
    above_tokens: Key[Annotated[int, About("The input size above which these hold", "tokens")]]
    input_price: Annotated[float | None, About("For input", _PRICE, 6)]
    cache_read_price: Annotated[float | None, About("For input read from a cache", _PRICE, 6)]
    cache_write_price: Annotated[float | None, About("For input written to a cache", _PRICE, 6)]
    output_price: Annotated[float | None, About("For output", _PRICE, 6)]
    date: Annotated[str, About("The day on which they held")]
    source: Annotated[str, About("Where they are from")]
    title: Annotated[str, About("The model's name for a reader")]
    maker: Annotated[str, About("Who made it, which is not always who bills for it")]
    featured: Annotated[bool, About("It stands for its maker in a short comparison")]
    newest: Annotated[bool, About("It is its maker's newest model")]
    estimate: c.Estimate
    evidence: Annotated[str, About("Why it has that tokenizer, or why none")]
    stand_in: Annotated[str, About("If its tokenizer is unknown, the run's nearest; never ranked")]
    input_limit: Annotated[int | None, About("The most input, if below the window", "tokens")]
    window_source: Annotated[str, About("Where `context_window` is from")]
    input_limit_source: Annotated[str, About("Where `input_limit` is from")]
    note: Annotated[str, About("What qualifies the prices, such as the time of day")]


@table("model_costs")
class ModelCost:
    """A text on a model. This is the price of equal text, not of equal quality or answers."""

    model: Key[ModelName]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: c.Tokenizer
    input_usd: Annotated[
        float | None, About("`tokens_per_million_words` as input in short, uncached requests", "$")
    ]
    output_usd: Annotated[float | None, About("The same as output", "$")]
    estimate: c.Estimate
    valid: c.Valid
    tokens_per_million_words: Annotated[
        int | None,
        About("What the reference says in a million words; empty if not valid", "tokens"),
    ]


@table("typical_costs")
class TypicalCost:
    """A language on a model: its typical premium times the reference's own typical price."""

    model: Key[ModelName]
    tag: Key[c.Tag]
    corpora: c.Corpora
    input_usd: Annotated[
        float | None, About("`tokens_per_million_words` as input in short, uncached requests", "$")
    ]
    input_usd_min: Annotated[float | None, About("The same at the lowest corpus's premium", "$")]
    input_usd_max: Annotated[float | None, About("And at the highest's", "$")]
    estimate: c.Estimate
    tokenizer: c.Tokenizer
    output_usd: Annotated[float | None, About("`input_usd` at the price of output", "$")]
    tokens_per_million_words: c.TokensPerMillionWords


@table("sampling")
class Candidate:
    """A candidate token under a decoding rule."""

    rule: Key[Annotated[str, About("The rule and its setting")]]
    rank: Key[Annotated[int, About("The candidate's place, likeliest first")]]
    probability: Annotated[float, About("Its chance of being drawn")]
