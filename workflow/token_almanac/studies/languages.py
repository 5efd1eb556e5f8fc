"""Each language's premium over the reference, and its change between any two tokenizers."""

from itertools import combinations

import numpy as np

from token_almanac.corpora.language_info import separates_words
from token_almanac.studies.counts import Counted, ratio
from token_almanac.studies.statistics import MIN_UNITS, ratio_intervals, resampled_totals
from token_almanac.tables.schema import Row, Tables, grouped

Intervals = list[tuple[float, float] | None]


def _intervals(
    corpus: Counted, names: list[str], own: list[Row], paired: list[Row]
) -> tuple[Intervals, Intervals]:
    """For each tokenizer's premium, and for the ratio within each pair of tokenizers."""
    pairs = list(combinations(range(len(names)), 2))
    if len(own) < MIN_UNITS:
        return [None] * len(names), [None] * len(pairs)
    per_unit = [corpus.counts[name].of("tokens", rows) for rows in (own, paired) for name in names]
    purpose = f"bootstrap/{corpus.name}/{own[0]['language']}"
    totals = resampled_totals(np.array(per_unit, dtype=np.float64).T, purpose)
    return (
        ratio_intervals(totals[:, : len(names)], totals[:, len(names) :]),
        ratio_intervals(totals[:, [b for _, b in pairs]], totals[:, [a for a, _ in pairs]]),
    )


def _premium_row(cell: Row, base: Row, interval: tuple[float, float] | None, script: str) -> Row:
    tokens, spaced = cell["tokens"], separates_words(script, cell["chars"], cell["words"])
    low, high = interval or (None, None)
    return cell | {
        "reference_tokens": base["tokens"],
        "reference_words": base["words"],
        "reference_chars": base["chars"],
        "premium": ratio(tokens, base["tokens"]),
        "premium_low": low,
        "premium_high": high,
        "chars_per_token": ratio(cell["chars"], tokens),
        "bytes_per_token": ratio(cell["bytes"], tokens),
        "tokens_per_word": ratio(tokens, cell["words"]) if spaced else None,
        "valid": bool(cell["valid"] and tokens),
        "reference_valid": bool(base["valid"] and base["tokens"]),
    }


def _change_row(old: Row, new: Row, interval: tuple[float, float] | None) -> Row:
    return {
        "from_tokenizer": old["tokenizer"],
        "to_tokenizer": new["tokenizer"],
        "from_tokens": old["tokens"],
        "to_tokens": new["tokens"],
        "change": ratio(new["tokens"] - old["tokens"], old["tokens"]),
        "change_low": interval[0] - 1 if interval else None,
        "change_high": interval[1] - 1 if interval else None,
        "valid": bool(old["valid"] and new["valid"] and old["tokens"] and new["tokens"]),
    }


def tabulate(corpus: Counted, reference: str) -> Tables:
    by_language = grouped(corpus.rows, "language")
    reference_rows = {row["unit"]: row for row in by_language[(reference,)]}
    languages, migration = [], []
    for (language,), unsorted in by_language.items():
        own = sorted(unsorted, key=lambda row: row["unit"])  # so that row order changes no draw
        paired = [reference_rows[row["unit"]] for row in own]
        cells, bases = corpus.cells(own), corpus.cells(paired)
        if not cells:
            continue
        premiums, changes = _intervals(corpus, list(cells), own, paired)
        where = {"corpus": corpus.name, "language": language}
        about = {key: own[0][key] for key in ("name", "script", "iso639_3")}
        about |= {"units": len(own), "reference": reference}
        for (name, cell), interval in zip(cells.items(), premiums, strict=True):
            row = _premium_row(cell, bases[name], interval, about["script"])
            if not separates_words(
                paired[0]["script"], row["reference_chars"], row["reference_words"]
            ):
                row["reference_words"] = None
            languages.append(row | where | about)
        for pair, interval in zip(combinations(cells.values(), 2), changes, strict=True):
            migration.append(where | _change_row(*pair, interval))
    return {"languages": languages, "migration": migration}
