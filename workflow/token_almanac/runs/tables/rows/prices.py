"""The tables of prices, and of what the same content costs."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_PRICE = "$ per million tokens"
ModelName = Annotated[str, About("The model's name in the config")]
OwnPrice = Annotated[bool, About("The prices are the user's own, from the config")]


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
    stand_in: Annotated[str, About("If its tokenizer is unknown, its maker's newest; never ranked")]
    input_limit: Annotated[int | None, About("The most input, if below the window", "tokens")]
    window_source: Annotated[str, About("Where `context_window` is from")]
    input_limit_source: Annotated[str, About("Where `input_limit` is from")]
    note: Annotated[str, About("What qualifies the prices, such as the time of day")]
    own_price: OwnPrice
    changes_on: Annotated[str, About("The day of the next change that the price list knows of")]
    next_input_price: Annotated[float | None, About("`input_price` from that day", _PRICE, 6)]
    next_cache_read_price: Annotated[
        float | None, About("`cache_read_price` from that day", _PRICE, 6)
    ]
    next_cache_write_price: Annotated[
        float | None, About("`cache_write_price` from that day", _PRICE, 6)
    ]
    next_output_price: Annotated[float | None, About("`output_price` from that day", _PRICE, 6)]
    cache_minimum: Annotated[
        int | None, About("The shortest prompt prefix that is cached; empty if unknown", "tokens")
    ]
    cache_step: Annotated[int | None, About("A prefix is cached in multiples of this", "tokens")]
    cache_lifetime: Annotated[
        int | None, About("How long a prefix stays cached after its last use", "seconds")
    ]
    cache_source: Annotated[str, About("Where these rules for caching are from")]
    missing_tokenizer: Annotated[
        str,
        About("Its tokenizer, or its fallback, if that is not in the run"),
    ]
    successor: Annotated[str, About("Its maker's newest tokenizer, if the model has an older one")]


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
    tag: c.Tag
    own_price: OwnPrice


@table("typical_costs")
class TypicalCost:
    """A language on a model: its typical tokens at the model's price."""

    model: Key[ModelName]
    tag: Key[c.Tag]
    corpora: c.Corpora
    input_usd: Annotated[
        float | None, About("`tokens_per_million_words` as input in short, uncached requests", "$")
    ]
    input_usd_min: Annotated[
        float | None, About("The same for the corpus that takes the fewest tokens", "$")
    ]
    input_usd_max: Annotated[float | None, About("And for the one that takes the most", "$")]
    estimate: c.Estimate
    tokenizer: c.Tokenizer
    output_usd: Annotated[float | None, About("`input_usd` at the price of output", "$")]
    tokens_per_million_words: c.TokensPerMillionWords
    own_price: OwnPrice = False


@table("sampling")
class Candidate:
    """A candidate token under a decoding rule."""

    rule: Key[Annotated[str, About("The rule and its setting")]]
    rank: Key[Annotated[int, About("The candidate's place, likeliest first")]]
    probability: Annotated[float, About("Its chance of being drawn")]
