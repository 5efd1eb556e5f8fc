"""The statistics behind the tables. Each gives the same bits on every platform."""

import hashlib
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
MIN_UNITS = 10  # with fewer, a bootstrap interval is too narrow to mean 95%
_TAIL = RESAMPLES // 40
Floats = NDArray[np.float64]


def resampled_totals(per_unit: Floats, purpose: str) -> Floats:
    """Each column's total in each resample of the rows. The columns share the resamples.

    The draws depend only on `purpose` and the number of units. They come straight from PCG64,
    whose raw stream NumPy keeps stable, and the sums are of whole numbers, so they are exact.
    """
    units = len(per_unit)
    stream = np.random.PCG64(int.from_bytes(hashlib.sha256(purpose.encode()).digest()[:16]))
    step, totals = max(1, 2_000_000 // units), []
    for start in range(0, RESAMPLES, step):
        size = min(step, RESAMPLES - start)
        drawn = (stream.random_raw((size, units)) % np.uint64(units)).astype(np.int64)
        drawn += np.arange(size)[:, None] * units
        weights = np.bincount(drawn.ravel(), minlength=size * units).reshape(size, units)
        totals.append(weights.astype(np.float64) @ per_unit)
    return np.concatenate(totals)


def ratio_intervals(top: Floats, bottom: Floats) -> list[tuple[float, float] | None]:
    """For each column, the 25th ratio from either end of the 1,000."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.sort(np.ascontiguousarray((top / bottom).T))
    return [
        (float(row[_TAIL - 1]), float(row[-_TAIL])) if math.isfinite(row[-1]) else None
        for row in ratios
    ]


def quantile(values: Sequence[float], share: float) -> float:
    """Interpolated between the two nearest values."""
    ordered, position = sorted(values), share * (len(values) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    return low + (high - low) * (position % 1)


def gini(values: Sequence[float]) -> float:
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
