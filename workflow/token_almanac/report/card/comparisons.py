"""Choose the rows for each of the card's comparisons. report/page/ranking.py ranks them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.report.page.names import display_name
from token_almanac.report.page.ranking import (
    Comparison,
    TokenizerScore,
    compare_texts,
    compare_typical,
    exact_ratio,
)
from token_almanac.report.page.view import View

TOLERANCE = 0.005  # the card calls a difference of up to this share a tie


def _with_ties(comparison: Comparison) -> Comparison:
    return replace(comparison, tolerance=TOLERANCE)


def typical(label: str, rows: Sequence[Row]) -> Comparison:
    """Compare tokenizers on rows of typical.csv: one language's, or the median of many."""
    return _with_ties(compare_typical(label, rows))


def texts(rows: Sequence[Row], names: Mapping[str, str]) -> dict[str, Comparison]:
    """Compare tokenizers on each text in a corpus's rows. `names` maps labels to display names."""
    by_text = group_by_columns(rows, "language")
    return {
        label: _with_ties(compare_texts(names[label], counts))
        for (label,), counts in by_text.items()
    }


def covered(rows: Sequence[Row], subject: str) -> Sequence[Row]:
    """Keep the rows of the texts on which the subject is valid, or all rows if there are none."""
    valid = {row["language"] for row in rows if row["tokenizer"] == subject and exact_ratio(row)}
    return [row for row in rows if row["language"] in valid] or rows


def median_language(label: str, rows: Sequence[Row], subject: str) -> Comparison:
    """Compare tokenizers on the median language, among the texts on which the subject is valid."""
    return _with_ties(compare_texts(label, covered(rows, subject)))


def content(view: View, *kinds: str) -> list[Comparison]:
    """Compare tokenizers on each content of these kinds, as a ratio to the baseline."""
    rows = group_by_columns(
        (row for row in view.rows("content") if row["kind"] in kinds), "kind", "name"
    )
    return [_over_baseline(name, counts, view.baseline) for (_, name), counts in rows.items()]


def identifiers(view: View) -> list[Comparison]:
    """Compare tokenizers on each kind of identifier, in tokens per identifier."""
    rows = group_by_columns(
        (row for row in view.rows("content") if row["kind"] == "identifier"), "name"
    )
    return [_totals(name, counts, counts[0]["items"]) for (name,), counts in rows.items()]


def formats(view: View) -> list[Comparison]:
    """Compare tokenizers on each format, summed over the data sets that it holds without loss.

    Each data set counts at its largest size.
    """
    kept = []
    for rows in group_by_columns(view.rows("formats"), "dataset").values():
        largest = max(row["records"] for row in rows)
        kept += [row for row in rows if row["records"] == largest and row["fidelity"] != "lossy"]
    by_format = sorted(group_by_columns(kept, "format").items())
    return [_over_baseline(name, rows, view.baseline) for (name,), rows in by_format]


def _over_baseline(name: str, rows: Sequence[Row], baseline: str) -> Comparison:
    return _totals(name, rows, sum(row["tokens"] for row in rows if row["tokenizer"] == baseline))


def _totals(name: str, rows: Sequence[Row], divisor: float) -> Comparison:
    """Compare each tokenizer's total tokens in these rows, divided by `divisor`."""
    by_tokenizer = group_by_columns(rows, "tokenizer")
    row_count = max(map(len, by_tokenizer.values()))
    scores = {}
    for (tokenizer,), counts in by_tokenizer.items():
        # A provider's API is not sent private data sets, so its total would be of less text.
        if divisor and len(counts) == row_count:
            is_valid = all(row["valid"] for row in counts)
            value = sum(row["tokens"] for row in counts) / divisor if is_valid else None
            scores[tokenizer] = TokenizerScore.from_rows(value, counts)
    return Comparison(display_name(name), scores, TOLERANCE)
