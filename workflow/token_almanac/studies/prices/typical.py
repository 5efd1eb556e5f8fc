"""Price each language's typical text on each model."""

from collections.abc import Iterable, Iterator, Sequence

from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import LanguageRow, Typical
from token_almanac.runs.tables.rows.prices import Price, TypicalCost
from token_almanac.studies.languages import typical


def _dollars(tokens: int | None, per_million_tokens: float | None) -> float | None:
    if tokens is None or per_million_tokens is None:
        return None
    return tokens * per_million_tokens / 1e6


def _typical_cost(price: Price, figure: Typical) -> TypicalCost:
    return TypicalCost(
        model=price.model,
        tag=figure.tag,
        corpora=figure.corpora,
        input_usd=_dollars(figure.tokens_per_million_words, price.input_price),
        input_usd_min=_dollars(figure.tokens_min, price.input_price),
        input_usd_max=_dollars(figure.tokens_max, price.input_price),
        estimate=figure.estimate,
        tokenizer=figure.tokenizer,
        own_price=price.own_price,
        output_usd=_dollars(figure.tokens_per_million_words, price.output_price),
        tokens_per_million_words=figure.tokens_per_million_words,
    )


def typical_costs(
    priced: Iterable[Price], languages: Sequence[LanguageRow]
) -> Iterator[TypicalCost]:
    """Price each language's typical tokens, at the rates for short requests."""
    figures = group(typical.figures(languages), lambda row: row.tokenizer)
    for price in priced:
        if price.above_tokens == 0 and price.input_price is not None:
            yield from (_typical_cost(price, figure) for figure in figures.get(price.tokenizer, []))
