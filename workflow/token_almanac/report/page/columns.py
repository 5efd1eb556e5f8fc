"""Columns that the page adds to a run's tables, so that no script defines them again."""

from typing import Any

from token_almanac.core.metrics import Row, len4_error
from token_almanac.runs.tables.ranking import may_rank


def _to_baseline(rows: list[Row], baseline: str) -> dict[str, list[Any]]:
    """For a run from before these columns. A row's `reference_tokens` are on its own units."""
    tokens = {
        (row["corpus"], row["language"]): row["reference_tokens"]
        for row in rows
        if row["tokenizer"] == baseline and row["reference_valid"]
    }
    bases = [tokens.get((row["corpus"], row["language"])) for row in rows]
    return {
        "baseline_tokens": bases,
        "ratio_to_baseline": [
            round(row["tokens"] / base, 4) if base else None
            for row, base in zip(rows, bases, strict=True)
        ],
    }


def added(table: str, rows: list[Row], baseline: str) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    if rows and ("valid" in rows[0] or table == "typical"):  # which has only valid figures
        found["ranked"] = [
            may_rank(
                row.get("valid", True),
                preserves_text=row.get("preserves_text"),
                reference_valid=row.get("reference_valid"),
            )
            for row in rows
        ]
    if rows and table == "languages":
        errors = (len4_error(row["chars"], row["tokens"]) for row in rows)
        found["len4_error"] = [error and round(error, 4) for error in errors]
        if "ratio_to_baseline" not in rows[0]:
            found |= _to_baseline(rows, baseline)
    return found
