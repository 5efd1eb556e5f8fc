"""The statistics and helpers that the studies share, and the claims study."""

import csv
import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.rows.languages import ExclusionRow
from token_almanac.studies import statistics
from token_almanac.studies.budgets import overlap, toys
from token_almanac.studies.claims import tables
from token_almanac.studies.claims.inputs import ClaimInputs


def test_gini_is_the_mean_absolute_difference():
    values = [random.Random(seed).uniform(1, 9) for seed in range(30)]
    differences = sum(abs(a - b) for a, b in itertools.product(values, repeat=2))
    assert statistics.gini(values) == pytest.approx(differences / (2 * 30 * sum(values)))
    assert statistics.quantile(values, 0.9) == pytest.approx(np.quantile(values, 0.9))


def test_spearman_with_ties():
    expected = np.corrcoef([1, 2.5, 2.5, 4], [1, 3, 2, 4])[0, 1]
    assert statistics.spearman([1, 5, 5, 9], [1, 30, 20, 400]) == pytest.approx(expected)


def test_an_interval_worked_by_hand():
    """Ten units of 10 tokens; the other side has 20 in nine of them, and 30 in the last."""
    top, bottom = np.array([[20.0] * 9 + [30]]), np.full((1, 10), 10.0)
    # With equal units this is the t interval of a mean: the error is 0.1, and t(9) is 2.262.
    factor = math.exp(2.262 * 0.1 / 2.1)
    assert statistics.ratio_intervals(top, bottom) == [
        pytest.approx((2.1 / factor, 2.1 * factor), abs=2e-4)
    ]
    assert statistics.ratio_intervals(2 * top, top) == [(2, 2)]
    assert statistics.ratio_intervals(top[:, 1:], bottom[:, 1:]) == [None]
    assert statistics.ratio_intervals(0 * top, bottom) == [None]


@pytest.mark.parametrize("units", [10, 30])
def test_the_interval_covers_the_truth_on_real_units(udhr, tokenizer, units):
    """A text's articles are the population, and samples are drawn from them."""
    count, draw, shares = tokenizer("o200k_base").count, np.random.default_rng(units), []
    for language in ("hin", "jpn", "amh", "fra", "tam", "rus", "vie", "kor", "swh", "pol"):
        own = udhr.texts[language].units
        top = np.array([count(text) for text in own.values()], float)
        bottom = np.array([count(udhr.texts["eng"].units[unit]) for unit in own], float)
        drawn, truth = draw.integers(len(own), size=(2000, units)), top.sum() / bottom.sum()
        intervals = statistics.ratio_intervals(top[drawn], bottom[drawn])
        shares.append(np.mean([low <= truth <= high for low, high in intervals]))
    assert 0.945 <= np.mean(shares) <= 0.975 and min(shares) >= 0.925


def test_overlap_finds_a_copied_passage():
    words = [f"w{n}" for n in range(60)]
    held_out = {
        "leaked": ["\n".join(words[:39])],
        "clean": [" ".join(words[30:])],
    }
    assert overlap.overlaps([[" ".join(words[:29])]], held_out) == {"leaked": 0.5, "clean": 0}


def test_the_grid():
    grid = toys.grid(32_000, [1000, 99_000])
    assert {*range(65), *(2**n for n in range(15)), 1000, 32_000} <= {*grid}
    assert (max(grid), toys.grid(3)) == (32_000, [0, 1, 2, 3])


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
    assert tables.judge(published, measured) == expected


def test_a_claim_without_its_tokenizer_is_not_measured():
    claims = {row.id: row for row in tables.tabulate(ClaimInputs({}, {}))}
    assert claims["a06-pangram"].verdict == "not measured"
    assert "o200k_base" in claims["a06-pangram"].cause
    assert claims["a01-merges"].verdict == "reproduced"


def test_claims_have_kinds_and_a_cause_is_measured_or_a_guess():
    claims = {row.id: row for row in tables.tabulate(ClaimInputs({}, {}))}
    names = ("a04-last-merge", "a14-toon-at-fifty", "a20-case", "b06-cost.1", "d05-cold")
    kinds = ["figure", "ordering", "ordering", "arithmetic", "inferred"]
    assert [claims[name].kind for name in names] == kinds
    assert claims["a10-nested.csv"].cause.endswith("Measured that way, it is 165.")
    assert claims["d08-top-p.1"].cause.startswith("A guess")
    cited = {row.id[0]: (row.source_date, row.source_url) for row in claims.values()}
    assert cited["b"] == ("2026-10", "") and cited["c"][1].endswith("/tokens-from-scratch")


@given(st.text("=+-@'\t\r\n\",;a1.", max_size=6))
def test_a_table_holds_any_text_and_no_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "exclusions.csv"
    rows = [ExclusionRow(corpus="c", language=text, excluded=False, reason="r", units=1, tag="")]
    typed_csv.write(path, ExclusionRow, rows)
    assert typed_csv.read(path, ExclusionRow) == rows
    assert typed_csv.parse_column(typed_csv.read_cells(path)["language"], str)[0] == text
    with path.open(newline="") as file:
        cell = list(csv.reader(file))[1][1]
    assert not cell.startswith(tuple("=+-@\t\r")) or not cell[1:].strip("1.")
