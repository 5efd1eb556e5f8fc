import csv
import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac.studies import budgets, language_summaries, statistics
from token_almanac.studies.claims import ledger
from token_almanac.studies.claims.bench import Bench
from token_almanac.tables import csv_file


def test_gini_is_the_mean_absolute_difference():
    values = [random.Random(seed).uniform(1, 9) for seed in range(30)]
    differences = sum(abs(a - b) for a, b in itertools.product(values, repeat=2))
    assert statistics.gini(values) == pytest.approx(differences / (2 * 30 * sum(values)))
    assert statistics.quantile(values, 0.9) == pytest.approx(np.quantile(values, 0.9))


def test_spearman_with_ties():
    expected = np.corrcoef([1, 2.5, 2.5, 4], [1, 3, 2, 4])[0, 1]
    assert statistics.spearman([1, 5, 5, 9], [1, 30, 20, 400]) == pytest.approx(expected)


def test_the_interval_is_paired_and_covers_the_truth():
    def interval(pairs, purpose):
        totals = statistics.resampled_totals(pairs, purpose)
        return statistics.ratio_intervals(totals[:, :1], totals[:, 1:])[0]

    draw, covered = np.random.default_rng(1), 0
    base = draw.integers(10, 200, 60).astype(float)
    assert interval(np.stack([2 * base, base], 1), "x") == (2, 2)
    for trial in range(200):
        low, high = interval(np.stack([draw.poisson(1.5 * base), base], 1), str(trial))
        covered += low <= 1.5 <= high
    assert 180 <= covered <= 198


def test_a_language_counts_once_and_coverage_is_shared():
    texts = {
        "en": ("eng", 1),
        "a1": ("aaa", 2),
        "a2": ("aaa", 4),
        "u1": ("und", 5),
        "u2": ("und", 9),
    }
    common = {"corpus": "c", "script": "Latin", "reference": "en", "reference_valid": True}
    rows = [
        common
        | {
            "language": language,
            "iso639_3": code,
            "premium": premium,
            "tokenizer": name,
            "tokens": 1,
        }
        | {"valid": (name, language) != ("lossy", "u2")}
        for language, (code, premium) in texts.items()
        for name in ("whole", "lossy")
    ]
    found = {
        (row["tokenizer"], row["texts"]): (
            row["languages"],
            row["median_premium"],
            row["worst_premium"],
        )
        for row in language_summaries.tabulate(rows)["language_summary"]
    }
    assert found == {("whole", 5): (4, 4, 9), ("whole", 4): (3, 3, 5), ("lossy", 4): (3, 3, 5)}


def test_overlap_finds_a_copied_passage():
    words = [f"w{n}" for n in range(60)]
    held_out = {
        "leaked": budgets.Evaluation(["\n".join(words[:39])]),
        "clean": budgets.Evaluation([" ".join(words[30:])]),
    }
    assert budgets.overlaps([" ".join(words[:29])], held_out) == {"leaked": 0.5, "clean": 0}


def test_the_grid():
    grid = budgets.grid(32_000, [1000, 99_000])
    assert {*range(65), *(2**n for n in range(15)), 1000, 32_000} <= {*grid}
    assert (max(grid), budgets.grid(3)) == (32_000, [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("published", "measured", "expected"),
    [
        ("23.8", 23.76, ("23.8", "reproduced")),
        ("23.8", 23.74, ("23.7", "close")),
        ("10", 11.2, ("11", "differs")),
        ("-33", -33.4, ("-33", "reproduced")),
        ("5 to 10", 10.4, ("10.4", "differs")),
        ("a < b", {"a": 2, "b": 2}, ("a (2) = b (2)", "differs")),
        ("x y", "x y", ("x y", "reproduced")),
    ],
)
def test_verdicts(published, measured, expected):
    assert ledger.judge(published, measured) == expected


def test_a_claim_without_its_tokenizer_is_not_measured():
    claims = {row["id"]: row for row in ledger.tabulate(Bench({}, {}))["claims"]}
    assert claims["a06-pangram"]["verdict"] == "not measured"
    assert "o200k_base" in claims["a06-pangram"]["cause"]
    assert claims["a01-merges"]["verdict"] == "reproduced"


@given(st.text("=+-@'\t\r\n\",;a1.", max_size=6))
def test_a_table_holds_any_text_and_no_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "exclusions.csv"
    csv_file.write(path, [{"corpus": "c", "language": text, "reason": "r", "units": 1}])
    assert csv_file.read(path)[1][0]["language"] == text
    with path.open(newline="") as file:
        cell = list(csv.reader(file))[1][1]
    assert not cell.startswith(tuple("=+-@\t\r")) or not cell[1:].strip("1.")
