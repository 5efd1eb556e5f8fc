"""A 95% confidence interval for the difference between two formats' accuracies.

It is Tango's score interval for paired proportions (Statistics in Medicine 17, 1998), which keeps
its coverage when the two formats seldom disagree. Answers about one sample are correlated, so the
number of questions is first divided by a design effect, as for cluster samples in surveys.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

MIN_SAMPLES = 5  # with fewer, no interval is given
_Z = 1.959964  # the normal distribution's 97.5th percentile
_Z_POWER = 0.841621  # its 80th, for a statistical power of 80%


@dataclass(frozen=True)
class PairedDifference:
    value: float
    low: float | None  # None if there are too few samples
    high: float | None
    pairs: int  # the questions that were graded in both formats
    disagreement: float  # the share of those that only one format got right
    design_effect: float = 1
    questions_per_sample: float = 1

    def questions_for(self, margin: float) -> int:
        """Estimate how many questions would rule out a loss of `margin`, if there is no loss."""
        for_variance = (_Z + _Z_POWER) ** 2 * self.disagreement / margin**2
        # If no answer differs, 3.8 / margin samples are enough. 5 leaves some slack.
        for_unseen_samples = self.questions_per_sample * 5 / margin
        needed = max(self.design_effect * for_variance, for_unseen_samples, 1.5 * self.pairs)
        step = 10 ** max(int(math.log10(needed)) - 1, 0)  # round up to two significant digits
        return int(math.ceil(needed / step) * step)


def paired_difference(samples: Sequence[Sequence[int]], clustered: bool) -> PairedDifference | None:
    """Return the difference in accuracy with its interval, or None if there are no questions.

    Each sample lists its questions' outcomes: 1 if only this format was right, -1 if only the
    other was, and 0 otherwise. `clustered` says that the samples were drawn at random from the
    data. Without it, the questions are taken as independent.
    """
    # Imported here, so that `almanac formats` without --ask doesn't wait for numpy.
    from token_almanac.studies.statistics import t_critical

    samples = [sample for sample in samples if sample]
    outcomes = [outcome for sample in samples for outcome in sample]
    if not outcomes:
        return None
    pairs = len(outcomes)
    gains, losses = outcomes.count(1) / pairs, outcomes.count(-1) / pairs
    mean = sum(outcomes) / pairs
    result = PairedDifference(mean, None, None, pairs, gains + losses)
    if not clustered:
        low, high = _tango_interval(gains, losses, pairs, _Z)
        return replace(result, low=low, high=high)

    result = replace(result, questions_per_sample=pairs / len(samples))
    if len(samples) < MIN_SAMPLES:
        return replace(result, design_effect=result.questions_per_sample)
    effect = _design_effect(samples, mean)
    low, high = _tango_interval(gains, losses, pairs / effect, t_critical(len(samples) - 1))
    # This share of all samples could go wholly one way, and yet none of them have been drawn.
    unseen = 1 - 0.025 ** (1 / len(samples))
    low = min(low, mean - unseen * (1 + mean))
    high = max(high, mean + unseen * (1 - mean))
    return replace(result, low=low, high=high, design_effect=effect)


def _tango_interval(
    gains: float, losses: float, pairs: float, critical: float
) -> tuple[float, float]:
    """Return the interval. `gains` and `losses` are shares of the pairs."""
    low = _lower_limit(gains, losses, pairs, critical)
    high = -_lower_limit(losses, gains, pairs, critical)
    return low, high


def _lower_limit(gains: float, losses: float, pairs: float, critical: float) -> float:
    """Find, by bisection, the lowest difference that the score test doesn't reject."""
    low, high = -1.0, gains - losses
    for _ in range(40):
        tried = (low + high) / 2
        # The most likely share of losses, if the difference is `tried`, solves a quadratic.
        b = -gains - losses + (2 - gains + losses) * tried
        root = math.sqrt(max(b * b + 8 * losses * tried * (1 - tried), 0))
        variance = max((root - b) / 2 + tried * (1 - tried), 0) / pairs
        if gains - losses - tried > critical * math.sqrt(variance):
            low = tried
        else:
            high = tried
    return low


def _design_effect(samples: Sequence[Sequence[int]], mean: float) -> float:
    """Return how many times larger the variance is than if the questions were independent.

    Few disagreements give a poor estimate, so one imaginary sample is added, in which every answer
    differs. With no other disagreement, a whole sample then counts as one question.
    """
    typical_size = sum(len(sample) ** 2 for sample in samples) / sum(map(len, samples))
    by_sample = math.fsum((sum(sample) - mean * len(sample)) ** 2 for sample in samples)
    by_sample *= len(samples) / (len(samples) - 1)
    by_question = math.fsum((outcome - mean) ** 2 for sample in samples for outcome in sample)
    return max(1.0, (by_sample + typical_size**2) / (by_question + typical_size))
