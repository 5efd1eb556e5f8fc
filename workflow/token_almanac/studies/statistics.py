"""The statistics behind the tables."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MIN_UNITS = 10  # with fewer, an interval can't be trusted to mean 95%
Floats = NDArray[np.float64]
Interval = tuple[float, float] | None
# The 97.5th percentile of Student's t by degrees of freedom. It is nearly linear in their inverse.
_T = {math.inf: 1.960, 60: 2.000, 30: 2.042, 20: 2.086, 14: 2.145, 10: 2.228, 8: 2.306, 6: 2.447}
_T |= {5: 2.571, 4: 2.776, 3: 3.182, 2: 4.303, 1: 12.706}


def ratio_intervals(top: Floats, bottom: Floats) -> list[Interval]:
    """A 95% interval for the ratio of the totals, for each row. The columns are the units.

    The jackknife leaves out each unit in turn, and the spread of those ratios gives the error.
    Where a few long units carry the total, that error rests on few values, so t takes
    Satterthwaite's degrees of freedom. The interval is symmetric in the ratio's logarithm.
    """
    units = top.shape[1]
    if units < MIN_UNITS:
        return [None] * len(top)
    tops, bottoms = top.sum(1, keepdims=True), bottom.sum(1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        ratios = (tops / bottoms)[:, 0]
        errors = np.sqrt((units - 1) * ((tops - top) / (bottoms - bottom)).var(1))
        weights = (bottom / (bottoms - bottom)) ** 2
        inverse = np.maximum((weights**2).sum(1) / weights.sum(1) ** 2, 1 / (units - 1))
        t = np.interp(inverse, [1 / freedom for freedom in _T], list(_T.values()))
        factors = np.exp(t * errors / ratios)
    return [
        (ratio / factor, ratio * factor) if math.isfinite(ratio * factor) else None
        for ratio, factor in zip(ratios.tolist(), factors.tolist(), strict=True)
    ]


def quantile(values: Sequence[float], share: float) -> float:
    """Interpolated between the two nearest values."""
    ordered, position = sorted(values), share * (len(values) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    return low + (high - low) * (position % 1)


def gini(values: Sequence[float]) -> float:
    """The mean difference between two of the values, over twice their mean."""
    count = len(values)
    spread = math.fsum((2 * at + 1 - count) * value for at, value in enumerate(sorted(values)))
    return spread / (count * math.fsum(values)) if spread else 0.0


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    def centred_ranks(values: Sequence[float]) -> Floats:
        ordered = np.sort(values)
        twice = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
        return np.asarray(twice - len(values), dtype=np.float64)

    a, b = centred_ranks(first), centred_ranks(second)
    scale = math.sqrt(float(a @ a) * float(b @ b))
    return float(a @ b) / scale if scale else None
