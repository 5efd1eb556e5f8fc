"""What the counted text costs as input, where `-t` names a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from token_almanac.billing.prices.price_list import CAVEAT, Prices, Tier, prices_of
from token_almanac.cli.count_rows import CountRow
from token_almanac.config.load import load_files
from token_almanac.config.schema import Config
from token_almanac.core.errors import note
from token_almanac.tokenization.find import find_entry, find_stand_in
from token_almanac.tokenization.listed import ModelInfo
from token_almanac.tokenization.model_names import find_model


def _model(name: str, config: Config) -> ModelInfo | None:
    if find_stand_in(name, config):
        return find_model(name, config)
    entry = find_entry(name, config)
    if entry.provider:
        own = getattr(entry, entry.provider)
        return find_model(own, config) or ModelInfo(own, own, "", provider=entry.provider)
    return None if entry.path == name else find_model(name, config)


def _rate(tier: Tier) -> str:
    dollars = tier.input or 0
    return f"${dollars:.2f}" if round(dollars, 2) == dollars else f"${dollars:g}"


class Pricing:
    def __init__(self, rows: Sequence[CountRow], configfiles: Sequence[str], wanted: bool) -> None:
        self._prices: dict[str, Prices] = {}
        self._largest: Counter[str] = Counter()  # each model's largest request
        if not wanted:
            return
        config = load_files(configfiles)
        for name in dict.fromkeys(row.tokenizer for row in rows):
            if model := _model(name, config):
                if prices := prices_of(model, config.prices_date):
                    self._prices[name] = prices
                else:
                    note(f"no price is known for {name}")

    def priced(self, rows: Sequence[CountRow], together: bool) -> list[CountRow]:
        """A request's length sets its rate. Each file is one, unless they are sent `together`."""
        sums: Counter[str] = Counter()
        for row in rows:
            sums[row.tokenizer] += row.tokens
        found = []
        for row in rows:
            if (prices := self._prices.get(row.tokenizer)) and row.valid:
                request = sums[row.tokenizer] if together else row.tokens
                self._largest[row.tokenizer] = max(self._largest[row.tokenizer], request)
                dollars = prices.input_usd(request) * row.tokens / request if request else 0.0
                row = replace(row, input_usd=dollars, prices_date=prices.date.isoformat())
            found.append(row)
        return found

    def footnotes(self) -> Iterator[str]:
        if self._largest:
            yield ""
        for name, largest in self._largest.items():
            prices = self._prices[name]
            first, *later = prices.tiers
            rates = f"{_rate(first)} a million input tokens" + "".join(
                f", {_rate(tier)} in a request of over {tier.above_tokens:,}"
                for tier in later
                if largest > tier.above_tokens
            )
            line = f"{name}: {rates}, from {prices.provider}. Prices of {prices.date}."
            if largest > (limit := prices.input_limit or prices.window or largest):
                line += f" It takes at most {limit:,} tokens in one request."
            yield f"{line} {prices.note}".rstrip()
        if len(self._largest) > 1:
            yield CAVEAT
