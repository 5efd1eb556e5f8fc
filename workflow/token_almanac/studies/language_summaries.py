"""Summaries across languages: per tokenizer, per script, and between corpora."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import median

from token_almanac.files import sha256_json
from token_almanac.studies.statistics import gini, quantile, spearman
from token_almanac.tables.ranking import premium_is_ranked
from token_almanac.tables.schema import Row, Tables, grouped

MIN_SHARED_LANGUAGES = 3


def _per_language(rows: Iterable[Row]) -> list[float]:
    """A language counts once, as the median of its texts. Each `und` text stands alone."""
    premiums: dict[tuple[str, str], list[float]] = {}
    for row in rows:
        code = row["iso639_3"]
        key = code, row["language"] if code == "und" else ""
        premiums.setdefault(key, []).append(row["premium"])
    return [median(values) for values in premiums.values()]


def _summaries(corpus: str, rows: list[Row]) -> Iterator[Row]:
    """Each tokenizer on its own valid texts, and on every other's that it also covers."""
    everything = {row["language"] for row in rows}
    valid = {
        tokenizer: {row["language"]: row for row in cells if premium_is_ranked(row)}
        for (tokenizer,), cells in grouped(rows, "tokenizer").items()
    }
    for texts in {frozenset(cells) for cells in valid.values() if cells}:
        coverage = "all" if texts == everything else sha256_json(sorted(texts))[:8]
        for tokenizer, cells in valid.items():
            if texts <= cells.keys():
                covered = [cells[language] for language in sorted(texts)]
                premiums = _per_language(covered)
                worst = max(covered, key=lambda row: row["premium"])
                reference = cells.get(worst["reference"])
                yield {
                    "corpus": corpus,
                    "coverage": coverage,
                    "tokenizer": tokenizer,
                    "own_coverage": len(texts) == len(cells),
                    "texts": len(texts),
                    "languages": len(premiums),
                    "median_premium": median(premiums),
                    "p90_premium": quantile(premiums, 0.9),
                    "worst_premium": worst["premium"],
                    "worst_language": worst["language"],
                    "gini": gini(premiums),
                    "gini_over_texts": gini([row["premium"] for row in covered]),
                    "reference_tokens": reference["tokens"] if reference else None,
                }


def _scripts(rows: list[Row]) -> Iterator[Row]:
    for cells in grouped(rows, "corpus", "script", "tokenizer").values():
        valid = [row for row in cells if premium_is_ranked(row)]
        premiums = _per_language(valid)
        yield cells[0] | {
            "texts": len(cells),
            "valid_texts": len(valid),
            "languages": len(premiums),
            "median_premium": median(premiums) if premiums else None,
        }


def _agreement(first: list[Row], second: list[Row]) -> Iterator[Row]:
    """Languages that both corpora have, matched by code and script, over the same reference."""

    def reference(rows: list[Row]) -> tuple[str, str]:
        row = next(row for row in rows if row["language"] == row["reference"])
        return row["iso639_3"], row["script"]

    def matchable(rows: list[Row]) -> dict[tuple[str, ...], list[Row]]:
        kept = (row for row in rows if premium_is_ranked(row) and row["iso639_3"] != "und")
        return grouped(kept, "tokenizer", "iso639_3", "script")

    if reference(first) != reference(second) or reference(first)[0] == "und":
        return
    theirs = matchable(second)
    for key, ours in matchable(first).items():
        if key in theirs and key[1:] != reference(first):
            yield min([*ours, *theirs[key]], key=lambda row: (len(row["name"]), row["name"])) | {
                "corpus": first[0]["corpus"],
                "other_corpus": second[0]["corpus"],
                "premium": median(row["premium"] for row in ours),
                "other_premium": median(row["premium"] for row in theirs[key]),
            }


def _agreement_summary(rows: list[Row]) -> Row:
    first, second = [row["premium"] for row in rows], [row["other_premium"] for row in rows]
    return rows[0] | {
        "languages": len(rows),
        "spearman": spearman(first, second) if len(rows) >= MIN_SHARED_LANGUAGES else None,
        "median_gap": median(max(a / b, b / a) - 1 for a, b in zip(first, second, strict=True)),
    }


def tabulate(languages: list[Row]) -> Tables:
    corpora = dict(sorted(grouped(languages, "corpus").items()))
    agreement = [row for pair in combinations(corpora.values(), 2) for row in _agreement(*pair)]
    pairs = grouped(agreement, "corpus", "other_corpus", "tokenizer")
    return {
        "language_summary": [
            r for (name,), rows in corpora.items() for r in _summaries(name, rows)
        ],
        "scripts": list(_scripts(languages)),
        "agreement": agreement,
        "agreement_summary": [_agreement_summary(rows) for rows in pairs.values()],
    }
