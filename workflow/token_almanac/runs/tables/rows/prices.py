"""The tables of prices, and of what the same content costs."""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

_PRICE = "$ per million tokens"
ModelName = Annotated[str, About("The model's name in the config")]
OwnPrice = Annotated[bool, About("True if the prices are the user's own, from the config")]


@table("prices")
class Price:
    """One row for each model and price tier.

    A tier applies to requests with more input than `above_tokens`.
    """

    model: Key[ModelName]
    provider: Annotated[str, About("The provider that charges these prices")]
    tokenizer: Annotated[str, About("The model's tokenizer, if it is known and is in the run")]
    context_window: Annotated[
        int | None, About("The most tokens of input and output together", "tokens")
    ]
    above_tokens: Key[
        Annotated[int, About("These prices apply to requests with more input than this", "tokens")]
    ]
    input_price: Annotated[float | None, About("The price of uncached input", _PRICE, 6)]
    cache_read_price: Annotated[
        float | None, About("The price of input read from the prompt cache", _PRICE, 6)
    ]
    cache_write_price: Annotated[
        float | None, About("The price of input written to the prompt cache", _PRICE, 6)
    ]
    output_price: Annotated[float | None, About("The price of output", _PRICE, 6)]
    date: Annotated[str, About("The date on which these prices applied")]
    source: Annotated[str, About("Where the prices come from")]
    title: Annotated[str, About("The model's display name")]
    maker: Annotated[str, About("Who made the model, which is not always its provider")]
    featured: Annotated[bool, About("True if the model represents its maker in short comparisons")]
    newest: Annotated[bool, About("True if it is its maker's newest model")]
    estimate: c.Estimate
    evidence: Annotated[str, About("How we know the model's tokenizer, or why we don't")]
    stand_in: Annotated[
        str,
        About(
            "The fallback tokenizer (the maker's newest), if the model's own is unknown. Such "
            "counts are never ranked"
        ),
    ]
    input_limit: Annotated[
        int | None,
        About(
            "The most input that a request may have, if that is less than the context window",
            "tokens",
        ),
    ]
    window_source: Annotated[str, About("Where `context_window` comes from")]
    input_limit_source: Annotated[str, About("Where `input_limit` comes from")]
    note: Annotated[str, About("Any condition on the prices, such as the time of day")]
    own_price: OwnPrice
    changes_on: Annotated[
        str, About("The date of the next price change that the price list knows of")
    ]
    next_input_price: Annotated[float | None, About("`input_price` from that date", _PRICE, 6)]
    next_cache_read_price: Annotated[
        float | None, About("`cache_read_price` from that date", _PRICE, 6)
    ]
    next_cache_write_price: Annotated[
        float | None, About("`cache_write_price` from that date", _PRICE, 6)
    ]
    next_output_price: Annotated[float | None, About("`output_price` from that date", _PRICE, 6)]
    cache_minimum: Annotated[
        int | None, About("The shortest prompt prefix that is cached; empty if unknown", "tokens")
    ]
    cache_step: Annotated[int | None, About("A prefix is cached in multiples of this", "tokens")]
    cache_lifetime: Annotated[
        int | None, About("How long a prefix stays cached after its last use", "seconds")
    ]
    cache_source: Annotated[str, About("Where these caching rules come from")]
    missing_tokenizer: Annotated[
        str,
        About("The model's tokenizer, or its fallback, if the run doesn't have it"),
    ]
    successor: Annotated[str, About("The maker's newest tokenizer, if the model has an older one")]


@table("model_costs")
class ModelCost:
    """One row for each model and translation.

    This is the price of equal text, not of equal quality or equally long answers.
    """

    model: Key[ModelName]
    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: c.Tokenizer
    input_usd: Annotated[
        float | None,
        About(
            "The cost of `tokens_per_million_words` as input, in short requests with nothing "
            "cached",
            "$",
        ),
    ]
    output_usd: Annotated[float | None, About("The cost of the same tokens as output", "$")]
    estimate: c.Estimate
    valid: c.Valid
    tokens_per_million_words: Annotated[
        int | None,
        About(
            "The tokens for a million words of the reference language, or their translation. "
            "Empty if the count is not valid",
            "tokens",
        ),
    ]
    tag: c.Tag
    own_price: OwnPrice


@table("typical_costs")
class TypicalCost:
    """One row for each model and language, with the language's typical tokens at the model's
    prices.
    """

    model: Key[ModelName]
    tag: Key[c.Tag]
    corpora: c.Corpora
    input_usd: Annotated[
        float | None,
        About(
            "The cost of `tokens_per_million_words` as input, in short requests with nothing "
            "cached",
            "$",
        ),
    ]
    input_usd_min: Annotated[
        float | None, About("The same cost for the corpus that takes the fewest tokens", "$")
    ]
    input_usd_max: Annotated[
        float | None, About("The same cost for the corpus that takes the most tokens", "$")
    ]
    estimate: c.Estimate
    tokenizer: c.Tokenizer
    output_usd: Annotated[
        float | None, About("The cost of `tokens_per_million_words` as output", "$")
    ]
    tokens_per_million_words: c.TokensPerMillionWords
    own_price: OwnPrice = False


@table("sampling")
class Candidate:
    """One row for each candidate token under each sampling rule, such as a temperature or top-p."""

    rule: Key[Annotated[str, About("The sampling rule and its setting")]]
    rank: Key[Annotated[int, About("The candidate's rank, with the likeliest first")]]
    probability: Annotated[float, About("The probability that the candidate is picked")]
