"""Build and print the table of `almanac count`: files, folder subtotals, totals and prices."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from token_almanac.billing.prices.price_list import CAVEAT, Prices, prices_of
from token_almanac.billing.prices.tariff import format_rate
from token_almanac.cli import output
from token_almanac.config.known_models import ModelInfo
from token_almanac.config.load import load_files
from token_almanac.config.schema import Config
from token_almanac.core.errors import note
from token_almanac.core.metrics import len4_error
from token_almanac.tokenization.find import find_entry, find_fallback_tokenizer
from token_almanac.tokenization.models import find_model


@dataclass(frozen=True)
class CountRow:
    """The count of one file, folder or request on one tokenizer."""

    file: str
    tokenizer: str
    tokens: int
    chars: int
    size: int  # in bytes of UTF-8
    estimate: bool
    valid: bool = True
    preserves_text: bool | None = None  # None where an estimate can't tell
    uncounted: bool = False  # the request has content that we can't count, so this is a lower bound
    input_usd: float | None = None
    prices_date: str | None = None
    own_price: bool = False  # the price is from the config
    fallback: str = ""  # the tokenizer that counted, if the model's own is unknown

    @property
    def len4_error(self) -> float | None:
        error = len4_error(self.chars, self.tokens)
        return None if error is None else round(error, 4)

    @property
    def loss(self) -> str:
        return output.describe_loss(self.valid, self.preserves_text is not False)

    @property
    def remark(self) -> str:
        marks = []
        if self.fallback:
            marks.append(f"a guess: counted with {self.fallback}")
        elif self.estimate:
            marks.append("estimate")
        if self.uncounted:
            marks.append("a lower bound")
        return ", ".join(filter(None, [*marks, self.loss]))

    def as_json(self, usable: int | None) -> dict[str, object]:
        """Return the row for --json. `usable` is the window less the reserve, if there is one."""
        return {
            "file": self.file,
            "tokenizer": self.tokenizer,
            "tokens": self.tokens,
            "chars": self.chars,
            "bytes": self.size,
            "len4_error": self.len4_error,
            "estimate": self.estimate,
            "valid": self.valid,
            "preserves_text": self.preserves_text,
            "input_usd": None if self.input_usd is None else round(self.input_usd, 12),
            "prices_date": self.prices_date,
            **({"own_price": True} if self.own_price else {}),
            **({"stand_in": self.fallback} if self.fallback else {}),
            **({"floor": True} if self.uncounted else {}),
            **({"window_share": round(self.tokens / usable, 4)} if usable else {}),
        }


def total(label: str, rows: Sequence[CountRow]) -> list[CountRow]:
    """Add up the rows, giving one total for each tokenizer."""
    totals = []
    for name in dict.fromkeys(row.tokenizer for row in rows):
        group = [row for row in rows if row.tokenizer == name]
        dollars = [row.input_usd for row in group if row.input_usd is not None]
        totals.append(
            CountRow(
                file=label,
                tokenizer=name,
                tokens=sum(row.tokens for row in group),
                chars=sum(row.chars for row in group),
                size=sum(row.size for row in group),
                estimate=any(row.estimate for row in group),
                valid=all(row.valid for row in group),
                preserves_text=all(row.preserves_text is not False for row in group),
                uncounted=any(row.uncounted for row in group),
                input_usd=sum(dollars) if len(dollars) == len(group) else None,
                fallback=group[0].fallback,
            )
        )
    return totals


def with_subtotals(
    rows: Sequence[CountRow], tops: Mapping[str, Path], depth: int | None
) -> Iterator[CountRow]:
    """Yield the rows, with a subtotal after each folder's contents, down to `depth` levels.

    `tops` maps each file that was found in a folder to the folder that the user named.
    """
    for top, group in itertools.groupby(rows, lambda row: tops.get(row.file)):
        inside = list(group)
        if top is None:
            yield from inside
        else:
            yield from _contents(inside, top, depth)
            if len(inside) < len(rows):  # or it would repeat the total
                yield from total(os.path.join(top, ""), inside)


def _contents(rows: list[CountRow], folder: Path, depth: int | None) -> Iterator[CountRow]:
    if depth == 0:
        return
    level = len(folder.parts)
    for name, group in itertools.groupby(rows, lambda row: Path(row.file).parts[level]):
        inside = list(group)
        if Path(inside[0].file) == folder / name:
            yield from inside
        else:
            yield from _contents(inside, folder / name, depth and depth - 1)
            yield from total(os.path.join(folder / name, ""), inside)


def _dollars(row: CountRow) -> str:
    if row.input_usd is None:
        return ""
    # Show three significant digits of a small price, and a large one to the cent.
    exponent = int(f"{row.input_usd:.2e}".partition("e")[2])
    return f"{'≈' if row.estimate else ''}${row.input_usd:,.{max(2, 2 - exponent)}f}"


def print_counts(rows: Sequence[CountRow], usable: int | None) -> None:
    priced = any(row.input_usd is not None for row in rows)
    lines = [
        [
            *(row.file, row.tokenizer, row.tokens, row.chars, row.size),
            "" if row.len4_error is None else f"{row.len4_error:+.0%}",
            *([f"{row.tokens / usable:.1%}"] if usable else []),
            *([_dollars(row)] if priced else []),
            row.remark,
        ]
        for row in rows
    ]
    numbers = ["tokens", "chars", "bytes", "chars/4 error"]
    numbers += [f"of {usable:,} usable"] if usable else []
    numbers += ["as input"] if priced else []
    output.print_table(["file", "tokenizer", *numbers, ""], lines, "<<" + ">" * len(numbers) + "<")


def _model(name: str, config: Config) -> ModelInfo | None:
    """Return the model that a -t names, or None if it names only a tokenizer."""
    if find_fallback_tokenizer(name, config):
        return find_model(name, config)
    entry = find_entry(name, config)
    if entry.provider:
        model = getattr(entry, entry.provider)
        return find_model(model, config) or ModelInfo(model, model, "", provider=entry.provider)
    return None if entry.path == name else find_model(name, config)


class Pricing:
    """Prices the counted text as uncached input, for each -t that names a model."""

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
        """Return the rows with their prices.

        A request's length can change its rate. Each file is priced as one request, unless all the
        files are sent `together`.
        """
        sums: Counter[str] = Counter()
        for row in rows:
            sums[row.tokenizer] += row.tokens
        priced = []
        for row in rows:
            if (prices := self._prices.get(row.tokenizer)) and row.valid:
                request = sums[row.tokenizer] if together else row.tokens
                self._largest[row.tokenizer] = max(self._largest[row.tokenizer], request)
                dollars = prices.input_usd(request) * row.tokens / request if request else 0.0
                row = replace(row, input_usd=dollars, prices_date=prices.date.isoformat())
                row = replace(row, own_price=prices.is_own)
            priced.append(row)
        return priced

    def caveats(self) -> dict[str, str]:
        """Say of each priced model whether its prices are the user's own, or about to change."""
        priced = {name: self._prices[name] for name in self._largest}
        return {
            name: caveat
            for name, prices in priced.items()
            if prices.tariff and (caveat := prices.tariff.listing.caveat(prices.date))
        }

    def footnotes(self) -> Iterator[str]:
        """Yield the lines under the table, which give each model's rates and their date."""
        if self._largest:
            yield ""
        for name, largest in self._largest.items():
            prices = self._prices[name]
            first, *later = prices.tiers
            rates = f"{format_rate(first.input)} a million input tokens" + "".join(
                f", {format_rate(tier.input)} in a request of over {tier.above_tokens:,}"
                for tier in later
                if largest > tier.above_tokens
            )
            line = f"{name}: {rates}"
            line += "." if prices.is_own else f", from {prices.provider}. Prices of {prices.date}."
            if caveat := self.caveats().get(name):
                line += f" {caveat}."
            if largest > (limit := prices.input_limit or prices.window or largest):
                line += f" It takes at most {limit:,} tokens in one request."
            yield f"{line} {prices.note}".rstrip()
        if len(self._largest) > 1:
            yield CAVEAT
