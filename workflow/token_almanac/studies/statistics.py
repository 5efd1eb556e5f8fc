"""Statistics that the studies share: confidence intervals, quantiles, Gini and Spearman."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Interval = tuple[float, float] | None

MIN_UNITS = 10  # with fewer units, a jackknife interval can't be trusted to cover 95%
# The 97.5th percentile of Student's t, by degrees of freedom.
_T_TABLE = {
    math.inf: 1.960,
    60: 2.000,
    30: 2.042,
    20: 2.086,
    14: 2.145,
    10: 2.228,
    8: 2.306,
    6: 2.447,
    5: 2.571,
    4: 2.776,
    3: 3.182,
    2: 4.303,
    1: 12.706,
}


def t_critical(degrees_of_freedom: float) -> float:
    """Return the critical value of Student's t for a two-sided 95% interval.

    For whole degrees of freedom it is within 0.002 of the exact value.
    """
    return float(_t_by_inverse(np.array(1 / degrees_of_freedom)))


def _t_by_inverse(inverse_freedom: Floats) -> Floats:
    """Interpolate the table in 1 / degrees of freedom, in which t is nearly linear."""
    return np.interp(inverse_freedom, [1 / freedom for freedom in _T_TABLE], [*_T_TABLE.values()])


def ratio_intervals(numerators: Floats, denominators: Floats) -> list[Interval]:
    """Return a 95% interval for sum(numerators) / sum(denominators) in each row.

    The columns are the units, such as sentences. The jackknife leaves out each unit in turn, and
    the spread of the resulting ratios gives the standard error. If a few long units dominate the
    total, that error rests on few values, so t uses Satterthwaite's effective degrees of freedom.
    The interval is symmetric in the ratio's logarithm. It is None if it can't be estimated.
    """
    units = numerators.shape[1]
    if units < MIN_UNITS:
        return [None] * len(numerators)
    numerator_totals = numerators.sum(1, keepdims=True)
    denominator_totals = denominators.sum(1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratios = (numerator_totals / denominator_totals)[:, 0]
        leave_one_out = (numerator_totals - numerators) / (denominator_totals - denominators)
        errors = np.sqrt((units - 1) * leave_one_out.var(1))
        weights = (denominators / (denominator_totals - denominators)) ** 2
        inverse_freedom = np.maximum((weights**2).sum(1) / weights.sum(1) ** 2, 1 / (units - 1))
        factors = np.exp(_t_by_inverse(inverse_freedom) * errors / ratios)
    return [
        (ratio / factor, ratio * factor) if math.isfinite(ratio * factor) else None
        for ratio, factor in zip(ratios.tolist(), factors.tolist(), strict=True)
    ]


def quantile(values: Sequence[float], share: float) -> float:
    """Return the value below which `share` of the values lie, interpolating linearly."""
    return float(np.quantile(values, share))


def gini(values: Sequence[float]) -> float:
    """Return the Gini coefficient: the mean difference between two values, over twice the mean."""
    count = len(values)
    spread = math.fsum((2 * rank + 1 - count) * value for rank, value in enumerate(sorted(values)))
    return spread / (count * math.fsum(values)) if spread else 0.0


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return Spearman's rank correlation, or None if either sequence is constant."""
    a, b = _centred_ranks(first), _centred_ranks(second)
    scale = math.sqrt(float(a @ a) * float(b @ b))
    return float(a @ b) / scale if scale else None


def _centred_ranks(values: Sequence[float]) -> Floats:
    """Return twice each value's distance from the mean rank. Tied values share their mean rank."""
    ordered = np.sort(values)
    doubled = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return np.asarray(doubled - len(values), dtype=np.float64)
