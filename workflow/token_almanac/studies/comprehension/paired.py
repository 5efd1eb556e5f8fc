"""The difference between two formats' accuracies on the same questions, with a 95% interval.

The interval is Tango's score interval for paired proportions (Statistics in Medicine 17, 1998),
which stays honest where the two formats seldom disagree. Questions on one sample tend to go the
same way, so their number is first divided by a design effect, as in survey statistics.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

MIN_SAMPLES = 5
_Z = 1.959964
_Z_POWER = 0.841621  # for a chance of 80%


@dataclass(frozen=True)
class PairedDifference:
    value: float
    low: float | None
    high: float | None
    pairs: int
    disagreeing: float  # a share of the pairs
    design_effect: float
    per_sample: float = 1

    def questions_for(self, margin: float) -> int:
        """About how many questions would rule out a loss of `margin`, if there is truly none."""
        by_spread = (_Z + _Z_POWER) ** 2 * self.disagreeing / margin**2
        by_samples = self.per_sample * 5 / margin  # 3.8 are enough if no answer differs
        needed = max(self.design_effect * by_spread, by_samples, 1.5 * self.pairs)
        step = 10 ** max(int(math.log10(needed)) - 1, 0)
        return int(math.ceil(needed / step) * step)


def _t(freedom: int) -> float:
    """Student's 97.5th percentile, by Fisher's expansion: within 0.01 from 4 degrees up."""
    z = _Z
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + terms[0] / freedom + terms[1] / freedom**2 + third / freedom**3


def _lowest(gains: float, losses: float, pairs: float, critical: float) -> float:
    """The least difference that the score test doesn't reject. Gains and losses are shares."""
    low, high = -1.0, gains - losses
    for _ in range(40):
        tried = (low + high) / 2
        b = -gains - losses + (2 - gains + losses) * tried
        root = math.sqrt(max(b * b + 8 * losses * tried * (1 - tried), 0))
        variance = max((root - b) / 2 + tried * (1 - tried), 0) / pairs
        if gains - losses - tried > critical * math.sqrt(variance):
            low = tried
        else:
            high = tried
    return low


def _design_effect(samples: Sequence[Sequence[int]], mean: float) -> float:
    """It can't be measured from few disagreements, so one more sample is imagined, on which every
    answer differs. With no other disagreement, a sample then counts as one question."""
    size = sum(len(sample) ** 2 for sample in samples) / sum(map(len, samples))
    together = math.fsum((sum(sample) - mean * len(sample)) ** 2 for sample in samples)
    together *= len(samples) / (len(samples) - 1)
    apart = math.fsum((each - mean) ** 2 for sample in samples for each in sample)
    return max(1.0, (together + size**2) / (apart + size))


def difference(samples: Sequence[Sequence[int]], drawn: bool) -> PairedDifference | None:
    """A sample has 1 for each question that only this format got right, -1 for each that only
    the other did, and 0 for the rest. If the data wasn't `drawn`, only the questions vary."""
    samples = [sample for sample in samples if sample]
    each = [value for sample in samples for value in sample]
    if not each:
        return None
    gains, losses = each.count(1) / len(each), each.count(-1) / len(each)
    value, effect, critical = sum(each) / len(each), 1.0, _Z
    if drawn and len(samples) < MIN_SAMPLES:
        size = len(each) / len(samples)
        return PairedDifference(value, None, None, len(each), gains + losses, size, size)
    if drawn:
        effect, critical = _design_effect(samples, value), _t(len(samples) - 1)
    low = _lowest(gains, losses, len(each) / effect, critical)
    high = -_lowest(losses, gains, len(each) / effect, critical)
    if not drawn:
        return PairedDifference(value, low, high, len(each), gains + losses, effect)
    # So large a share of samples could go wholly one way, and yet none of them be drawn.
    unseen = 1 - 0.025 ** (1 / len(samples))
    low, high = min(low, value - unseen * (1 + value)), max(high, value + unseen * (1 - value))
    return PairedDifference(
        value, low, high, len(each), gains + losses, effect, len(each) / len(samples)
    )
