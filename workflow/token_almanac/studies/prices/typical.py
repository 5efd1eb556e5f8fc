"""Price each language's typical text on each model."""

from collections.abc import Iterable, Iterator, Sequence

from token_almanac.core.metrics import group
from token_almanac.runs.tables.rows.languages import LanguageRow, Typical
from token_almanac.runs.tables.rows.prices import Price, TypicalCost
from token_almanac.studies.languages import typical


def _typical_cost(price: Price, figure: Typical, reference_per_word: float | None) -> TypicalCost:
    def dollars(premium: float, per_million_tokens: float | None) -> float | None:
        if reference_per_word is None or per_million_tokens is None:
            return None
        return premium * reference_per_word * per_million_tokens

    return TypicalCost(
        model=price.model,
        tag=figure.tag,
        corpora=figure.corpora,
        input_usd=dollars(figure.premium, price.input_price),
        input_usd_min=dollars(figure.premium_min, price.input_price),
        input_usd_max=dollars(figure.premium_max, price.input_price),
        estimate=figure.estimate,
        tokenizer=figure.tokenizer,
        output_usd=dollars(figure.premium, price.output_price),
        tokens_per_million_words=figure.tokens_per_million_words,
    )


def typical_costs(
    priced: Iterable[Price], languages: Sequence[LanguageRow]
) -> Iterator[TypicalCost]:
    """Price each language's typical text, from the counts, since typical.csv is rounded."""
    figures = group(typical.figures(languages), lambda row: row.tokenizer)
    references = typical.references(languages)
    for price in priced:
        if price.above_tokens == 0 and price.input_price is not None and price.tokenizer in figures:
            per_word = typical.tokens_per_word(references[price.tokenizer])
            yield from (
                _typical_cost(price, figure, per_word) for figure in figures[price.tokenizer]
            )
