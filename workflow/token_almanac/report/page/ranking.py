"""Rank the rows of a run's tables, once, for the findings, the page's scripts and the card.

`Comparison` ranks tokenizers on one text, or on the median of many. The card prints comparisons
directly. For the page, `add_ranks` writes their results into the rows, as columns that the
findings and the scripts read. No script works out a winner for itself.

    ranked        whether the count may be ranked at all; it may not if text was lost
    rank          1 for the fewest tokens, shared in a tie; None for a row that takes no part
    few_corpora   on a typical figure, whether it rests on only one or two corpora
    halved        on an extension's curve, whether the premium is at most half of what it was
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from token_almanac.core import metrics
from token_almanac.core.metrics import Row, group, group_by_columns
from token_almanac.runs.tables.ranking import may_rank

SEVERAL_CORPORA = 3  # a typical figure from fewer corpora is marked

K = TypeVar("K")
ReadTable = Callable[[str], list[Row]]  # returns another table's rows, with their ranks


def ranks(values: Mapping[K, float], tolerance: float = 0) -> dict[K, int]:
    """Rank values from the lowest. Ties share the better rank: 5, 5 and 7 rank 1, 1 and 3.

    A value is beaten only by those that are lower by more than `tolerance`, as a share of it.
    """
    return {
        key: 1 + sum(other < value * (1 - tolerance) for other in values.values())
        for key, value in values.items()
    }


@dataclass(frozen=True)
class TokenizerScore:
    """One tokenizer's result in a comparison. Lower is better."""

    value: float | None  # None if too much of the text is unknown to the tokenizer
    ranked: bool
    estimate: bool
    altered: bool  # the tokens don't decode back to the text

    @classmethod
    def from_rows(cls, value: float | None, rows: Sequence[Row]) -> "TokenizerScore":
        """Give a value the caveats of all the rows that it was computed from."""
        return cls(
            value=value or None,
            ranked=all(row["ranked"] for row in rows),
            estimate=any(row["estimate"] for row in rows),
            altered=any(row["preserves_text"] is False for row in rows),
        )


@dataclass(frozen=True)
class Comparison:
    """Tokenizers' scores on the same text. One that didn't count the text has no score."""

    label: str
    scores: Mapping[str, TokenizerScore]
    tolerance: float = 0  # scores that differ by no more than this share are tied

    @property
    def values(self) -> dict[str, float]:
        """Every valid value, including those that may not be ranked."""
        return {name: score.value for name, score in self.scores.items() if score.value}

    @property
    def contenders(self) -> dict[str, float]:
        """The values that may be ranked."""
        return {name: value for name, value in self.values.items() if self.scores[name].ranked}

    @property
    def ranks(self) -> dict[str, int]:
        return ranks(self.contenders, self.tolerance)

    @property
    def estimate(self) -> bool:
        """Whether an estimate may have decided the order."""
        return any(self.scores[name].estimate for name in self.contenders)

    def place(self, name: str) -> int | None:
        """Return a tokenizer's rank, or None if it has none or has no rival."""
        return self.ranks.get(name) if len(self.contenders) > 1 else None

    def tied_with(self, name: str) -> list[str]:
        """List the other tokenizers that share this one's rank."""
        order = self.ranks
        return [other for other in order if other != name and order[other] == order.get(name)]

    def is_draw(self) -> bool:
        return set(self.ranks.values()) == {1}

    def best_other(self, name: str) -> str | None:
        """Return the best tokenizer besides this one. In a tie, the first by name."""
        values = self.contenders
        return min(sorted(values.keys() - {name}), key=values.__getitem__, default=None)

    def margin(self, name: str) -> float | None:
        """Compare a tokenizer with the best other one: -0.1 means 10% fewer tokens."""
        values, other = self.values, self.best_other(name)
        return values[name] / values[other] - 1 if other and name in values else None


def exact_ratio(row: Row) -> float | None:
    """Return a valid row's `ratio_to_baseline` unrounded, so that one token more is not a tie."""
    usable = row["valid"] and row["ratio_to_baseline"]
    return row["tokens"] / row["baseline_tokens"] if usable else None


def language_of(row: Row) -> str:
    """Return the key under which a row of languages.csv counts once in a median."""
    return metrics.language_key(row["iso639_3"], row["language"])


def compare_texts(label: str, rows: Sequence[Row]) -> Comparison:
    """Compare tokenizers on rows of languages.csv: on one text, or on the median language of many.

    A tokenizer that isn't valid on all the texts gets no value, since its median isn't comparable.
    """
    text_count = len({row["language"] for row in rows})
    scores = {}
    for tokenizer, counts in group(rows, lambda row: row["tokenizer"]).items():
        ratios = [(language_of(row), ratio) for row in counts if (ratio := exact_ratio(row))]
        value = metrics.median_language(ratios) if len(ratios) == text_count else None
        scores[tokenizer] = TokenizerScore.from_rows(value, counts)
    return Comparison(label, scores)


def _typical_ratio(row: Row) -> float | None:
    """Return a typical `ratio_to_baseline` from its tokens if it has them, which round less."""
    scale = row["baseline_tokens"]
    ratio: float | None = row["ratio_to_baseline"]
    return row["tokens_per_million_words"] / scale if scale else ratio


def compare_typical(label: str, rows: Sequence[Row]) -> Comparison:
    """Compare tokenizers on rows of typical.csv, as `compare_texts` does for languages.csv.

    A language in two scripts counts once in a median.
    """
    tag_count = len({row["tag"] for row in rows})
    scores = {}
    for tokenizer, figures in group(rows, lambda row: row["tokenizer"]).items():
        ratios = [(row["tag"].partition("-")[0], _typical_ratio(row)) for row in figures]
        value = metrics.median_language(ratios) if len(figures) == tag_count else None
        scores[tokenizer] = TokenizerScore.from_rows(value, figures)
    return Comparison(label, scores)


def corpora_by_tag(typical: Iterable[Row]) -> dict[str, int]:
    """Count each language's pooled corpora: the most that any tokenizer could count it in."""
    by_tag = group(typical, lambda row: row["tag"])
    return {tag: max(row["corpora"] for row in rows) for tag, rows in by_tag.items()}


def add_ranks(table: str, rows: list[Row], read_table: ReadTable) -> None:
    """Add the columns that this module's docstring lists to a table's rows, where they apply."""
    if rows and "valid" in rows[0]:
        for row in rows:
            row["ranked"] = may_rank(
                row["valid"],
                preserves_text=row.get("preserves_text"),
                reference_valid=row.get("reference_valid"),
                trained_on=row.get("trained_on"),
            )
    match table:
        case "languages":
            for counts in group_by_columns(rows, "corpus", "language").values():
                _record(compare_texts("", counts), counts)
        case "language_summary":
            _rank_summaries(rows, read_table("languages"))
        case "typical":
            _rank_typical(rows)
        case "typical_summary":
            _rank_typical_summaries(rows, read_table("typical"))
        case "formats":
            _rank_formats(rows)
        case "extensions":
            _mark_halved(group_by_columns(rows, "tokenizer", "corpus", "language").values())
        case "extension_tests":
            _mark_halved(
                group_by_columns(rows, "tokenizer", "corpus", "language", "test_corpus").values()
            )


def _record(comparison: Comparison, rows: Iterable[Row]) -> None:
    order = comparison.ranks
    for row in rows:
        row["rank"] = order.get(row["tokenizer"])


def _rank_summaries(summaries: list[Row], languages: list[Row]) -> None:
    """Rank tokenizers on each set of texts that language_summary.csv has a `coverage` for."""
    by_corpus = group(languages, lambda row: row["corpus"])
    for (corpus, _), rivals in group_by_columns(summaries, "corpus", "coverage").items():
        # The set is all the valid texts of a tokenizer that has `own_coverage`.
        owners = {row["tokenizer"] for row in rivals if row["own_coverage"]}
        covered = {
            row["language"]
            for row in by_corpus.get(corpus, [])
            if row["tokenizer"] in owners and row["valid"] and row["reference_valid"]
            if not row["trained_on"]
        }
        counts = [row for row in by_corpus.get(corpus, []) if row["language"] in covered]
        _record(compare_texts("", counts), rivals)


def _rank_typical(rows: list[Row]) -> None:
    """Rank each language's typical figures. One that lacks a corpus is of other text: unranked."""
    for row in rows:
        row["ranked"] = may_rank(row["complete"], preserves_text=row["preserves_text"])
        row["few_corpora"] = row["corpora"] < SEVERAL_CORPORA and row["tag"] != row["reference"]
    for figures in group_by_columns(rows, "tag").values():
        _record(compare_typical("", figures), figures)


def _rank_typical_summaries(summaries: list[Row], typical: list[Row]) -> None:
    corpora = corpora_by_tag(typical)
    for (min_corpora,), rivals in group_by_columns(summaries, "min_corpora").items():
        figures = [row for row in typical if corpora[row["tag"]] >= min_corpora]
        _record(compare_typical("", figures), rivals)


def _rank_formats(rows: list[Row]) -> None:
    """Rank the formats that keep the data exact, for each data set, size and tokenizer."""
    for renderings in group_by_columns(rows, "dataset", "records", "tokenizer").values():
        # Compact JSON wins a tie, since a format that saves nothing is no reason to switch.
        order = ranks(
            {
                row["format"]: row["tokens"] - (0.5 if row["format"] == "json_compact" else 0)
                for row in renderings
                if row["ranked"] and row["fidelity"] == "exact"
            }
        )
        for row in renderings:
            row["rank"] = order.get(row["format"])


def _mark_halved(curves: Iterable[list[Row]]) -> None:
    """Mark the points at which added tokens have halved the premium that a curve starts with."""
    for curve in curves:
        start = min(curve, key=lambda row: row["merges"])
        for row in curve:
            # The two premiums are cross-multiplied, so that rounding can't decide.
            now = row["tokens"] * start["reference_tokens"]
            before = start["tokens"] * row["reference_tokens"]
            row["halved"] = 2 * now <= before
