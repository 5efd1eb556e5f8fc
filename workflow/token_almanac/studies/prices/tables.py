"""Write the prices study's tables: each model's prices, and what the same content costs on it."""

import datetime
from collections.abc import Iterable, Iterator, Mapping

from token_almanac.billing.prices.cache_rules import cache_rule
from token_almanac.billing.prices.price_list import Prices, Tier, look_up
from token_almanac.config.known_models import ModelInfo, require_model
from token_almanac.config.models import ModelEntry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.runs.tables.rows.prices import Candidate, ModelCost, Price, TypicalCost
from token_almanac.studies import examples
from token_almanac.studies.prices.typical import typical_costs
from token_almanac.tokenization.models import (
    fallback_tokenizer_for,
    successor_of,
    tokenizer_of,
)


def _looked_up(model: ModelInfo, date: datetime.date) -> Prices:
    """Return a model's prices, which are empty if its entry names no provider."""
    if found := look_up(model, date):
        return found
    if model.provider:
        raise UserError(
            f"models.{model.name}: genai-prices has no '{model.priced_as or model.name}' at "
            f"'{model.provider}'. Correct its `provider:` or `model:`, or give its `prices:`."
        )
    return Prices(
        provider="",
        date=date,
        source="",
        tiers=(Tier(0, None, None, None, None),),
        window=model.window,
        window_source=model.window_source,
        input_limit=model.input_limit,
        input_limit_source=model.input_limit_source,
        note="It has no price, since its entry has neither `prices` nor a `provider`.",
    )


def prices(
    name: str, entry: ModelEntry, date: datetime.date, tokenizers: Mapping[str, TokenizerEntry]
) -> Iterator[Price]:
    """Yield a row for each of a model's price tiers."""
    model = require_model(name, entry)
    found = _looked_up(model, date)
    own, fallback = tokenizer_of(model, tokenizers), fallback_tokenizer_for(model, tokenizers)
    tokenizer = own.name if own and own.in_config else ""
    needed = own or fallback
    missing = needed.name if needed and not needed.in_config else ""
    whose = "Its tokenizer" if own else "Its fallback tokenizer"
    notes = [found.note, f"{whose}, {missing}, is not in this run." if missing else ""]
    successor = successor_of(model, tokenizers)
    cache = cache_rule(found.tariff.listing.model.id) if found.tariff else None
    later = found.next_tariff

    def next_price(kind: str, tier: Tier) -> float | None:
        return later.rate(kind, tier.above_tokens + 1) if later else None

    for tier in found.tiers:
        yield Price(
            model=name,
            provider=found.provider,
            tokenizer=tokenizer,
            context_window=found.window,
            above_tokens=tier.above_tokens,
            input_price=tier.input,
            cache_read_price=tier.cache_read,
            cache_write_price=tier.cache_write,
            output_price=tier.output,
            date=date.isoformat(),
            source=found.source,
            title=model.title,
            maker=model.maker or ("" if found.is_own else found.provider),
            featured=entry.featured,
            newest=model.newest,
            estimate=bool(tokenizer and tokenizers[tokenizer].estimate),
            evidence=own.evidence if own else model.evidence,
            stand_in=fallback.name if fallback and fallback.in_config else "",
            input_limit=found.input_limit,
            window_source=found.window_source,
            input_limit_source=found.input_limit_source,
            note=" ".join(filter(None, notes)),
            own_price=found.is_own,
            changes_on=later.time.date().isoformat() if later else "",
            next_input_price=next_price("input", tier),
            next_cache_read_price=next_price("cache_read", tier),
            next_cache_write_price=next_price("cache_write", tier),
            next_output_price=next_price("output", tier),
            cache_minimum=cache.minimum if cache else None,
            cache_step=cache.step if cache else None,
            cache_lifetime=cache.lifetime if cache else None,
            cache_source=cache.source if cache else "",
            missing_tokenizer=missing,
            successor=successor.name if successor else "",
        )


def costs(priced: Iterable[Price], languages: list[LanguageRow]) -> Iterator[ModelCost]:
    """Price each text on each model, at the rates for short requests."""
    for price in priced:
        if price.above_tokens == 0 and price.input_price is not None:
            yield from (_cost(price, row) for row in languages if row.tokenizer == price.tokenizer)


def _cost(price: Price, text: LanguageRow) -> ModelCost:
    per_word = text.tokens / text.reference_words if text.valid and text.reference_words else None

    def dollars(per_million_tokens: float | None) -> float | None:
        if per_word is None or per_million_tokens is None:
            return None
        return per_word * per_million_tokens

    return ModelCost(
        model=price.model,
        corpus=text.corpus,
        language=text.language,
        tokenizer=text.tokenizer,
        input_usd=dollars(price.input_price),
        output_usd=dollars(price.output_price),
        estimate=text.estimate,
        valid=text.valid,
        tokens_per_million_words=None if per_word is None else round(per_word * 1e6),
        tag=text.tag,
        own_price=price.own_price,
    )


def candidates() -> Iterator[Candidate]:
    """Yield the probabilities of an example distribution under each decoding rule."""
    for rule in examples.rules():
        for rank, probability in enumerate(examples.reshape(rule), 1):
            yield Candidate(rule=rule, rank=rank, probability=probability)


def write(
    job: Job,
    models: dict[str, ModelEntry],
    prices_date: datetime.date,
    tokenizers: list[Input[TokenizerEntry]],
) -> None:
    entries = {each.name: each.pinned() for each in tokenizers}
    priced = [
        row for name, entry in models.items() for row in prices(name, entry, prices_date, entries)
    ]
    job.write(Price, priced)
    languages = job.read(LanguageRow)
    job.write(ModelCost, costs(priced, languages))
    job.write(TypicalCost, typical_costs(priced, languages))
    job.write(Candidate, candidates())
