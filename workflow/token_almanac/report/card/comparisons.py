"""A run's tables as contests: on this text, which tokenizer needs the fewest tokens?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from token_almanac.core import metrics
from token_almanac.core.metrics import Row, grouped
from token_almanac.report.page.names import spoken
from token_almanac.report.page.view import View


@dataclass(frozen=True)
class TokenizerScore:
    value: float | None  # None where too much of the text is unknown to the tokenizer
    ranked: bool
    estimate: bool
    altered: bool  # the tokens don't give the text back


@dataclass(frozen=True)
class Comparison:
    """The lowest ranked score wins. A tokenizer that didn't count the text has none."""

    label: str
    scores: Mapping[str, TokenizerScore]

    @property
    def values(self) -> dict[str, float]:
        return {name: score.value for name, score in self.scores.items() if score.value}

    @property
    def contenders(self) -> dict[str, float]:
        return {name: value for name, value in self.values.items() if self.scores[name].ranked}

    @property
    def estimate(self) -> bool:
        """Whether an estimate may have decided the order."""
        return any(self.scores[name].estimate for name in self.contenders)

    def place(self, name: str) -> int | None:
        """Those that tie share the better place."""
        contenders = self.contenders
        if name not in contenders or len(contenders) < 2:
            return None
        return 1 + sum(value < contenders[name] for value in contenders.values())

    def level_with(self, name: str) -> list[str]:
        """The others whose score is the same."""
        contenders = self.contenders
        return [o for o, value in contenders.items() if o != name and value == contenders.get(name)]

    def is_draw(self) -> bool:
        return len(set(self.contenders.values())) == 1

    def best_other(self, name: str) -> str | None:
        others = {other: value for other, value in self.contenders.items() if other != name}
        return min(sorted(others), key=others.__getitem__) if others else None

    def margin(self, name: str) -> float | None:
        """A tokenizer's score over that of the best other, less one."""
        values, other = self.values, self.best_other(name)
        return values[name] / values[other] - 1 if other and name in values else None


def _score(value: float | None, rows: Sequence[Row]) -> TokenizerScore:
    return TokenizerScore(
        value or None,
        all(row["ranked"] for row in rows),
        any(row["estimate"] for row in rows),
        any(row["preserves_text"] is False for row in rows),
    )


def _ratio(row: Row) -> float | None:
    """ratio_to_baseline, unrounded, so that one token more is no tie."""
    usable = row["valid"] and row["ratio_to_baseline"]
    return row["tokens"] / row["baseline_tokens"] if usable else None


def texts(rows: Sequence[Row], labels: Mapping[str, str]) -> dict[str, Comparison]:
    """One for each text among a corpus's rows of languages.csv."""
    return {
        text: Comparison(
            labels[text], {row["tokenizer"]: _score(_ratio(row), [row]) for row in cells}
        )
        for (text,), cells in grouped(rows, "language").items()
    }


def language_of(row: Row) -> str:
    return metrics.language_key(row["iso639_3"], row["language"])


def covered(rows: Sequence[Row], subject: str) -> Sequence[Row]:
    """The rows of the texts on which the subject is valid; all, if there is none."""
    kept = {row["language"] for row in rows if row["tokenizer"] == subject and _ratio(row)}
    return [row for row in rows if row["language"] in kept] or rows


def median_language(label: str, rows: Sequence[Row], subject: str) -> Comparison:
    """Over the texts that the subject covers. Another that doesn't cover them all has no value."""
    kept = covered(rows, subject)
    total = len({row["language"] for row in kept})
    scores = {}
    for (tokenizer,), cells in grouped(kept, "tokenizer").items():
        ratios = [(language_of(row), _ratio(row)) for row in cells if _ratio(row)]
        value = metrics.median_language(ratios) if len(ratios) == total else None
        scores[tokenizer] = _score(value, cells)
    return Comparison(label, scores)


def _totals(name: str, rows: Sequence[Row], per: float) -> Comparison:
    """Each tokenizer's tokens in these rows, divided by `per`."""
    by_tokenizer = grouped(rows, "tokenizer")
    most = max(map(len, by_tokenizer.values()))
    scores = {}
    for (tokenizer,), cells in by_tokenizer.items():
        if per and len(cells) == most:  # a provider is not sent private data sets
            valid = all(row["valid"] for row in cells)
            scores[tokenizer] = _score(valid * sum(row["tokens"] for row in cells) / per, cells)
    return Comparison(spoken(name), scores)


def _over_baseline(name: str, rows: Sequence[Row], baseline: str) -> Comparison:
    return _totals(name, rows, sum(row["tokens"] for row in rows if row["tokenizer"] == baseline))


def content(view: View, *kinds: str) -> list[Comparison]:
    rows = grouped((row for row in view.rows("content") if row["kind"] in kinds), "kind", "name")
    return [_over_baseline(name, cells, view.baseline) for (_, name), cells in rows.items()]


def identifiers(view: View) -> list[Comparison]:
    """In tokens for each."""
    rows = grouped((row for row in view.rows("content") if row["kind"] == "identifier"), "name")
    return [_totals(name, cells, cells[0]["items"]) for (name,), cells in rows.items()]


def formats(view: View) -> list[Comparison]:
    """Each format, summed over the data sets whose values it holds, at their largest."""
    kept = []
    for rows in grouped(view.rows("formats"), "dataset").values():
        largest = max(row["records"] for row in rows)
        kept += [row for row in rows if row["records"] == largest and row["fidelity"] != "lossy"]
    by_format = sorted(grouped(kept, "format").items())
    return [_over_baseline(name, rows, view.baseline) for (name,), rows in by_format]
