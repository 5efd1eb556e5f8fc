"""Each format's accuracy and cost, its difference from compact JSON, and what follows from it.

The difference between two formats' accuracies on the same questions, with a 95% interval.

The interval is Tango's score interval for paired proportions (Statistics in Medicine 17, 1998),
which stays honest where the two formats seldom disagree. Questions on one sample tend to go the
same way, so their number is first divided by a design effect, as in survey statistics.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.formats.registry import BASELINE
from token_almanac.studies.comprehension.trial import Answer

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


def paired_difference(samples: Sequence[Sequence[int]], drawn: bool) -> PairedDifference | None:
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


NEARLY_ALL, NEARLY_NONE = 0.95, 0.1
Finding = Literal["baseline", "as_good", "worse", "unclear"]


@dataclass(frozen=True)
class FormatScore:
    format: str
    asked: int
    correct: int
    wrong: int
    cut_off: int
    refused: int
    failed: int
    accuracy: float | None  # over the right and the wrong alone
    difference: float | None
    difference_low: float | None
    difference_high: float | None
    input_tokens: int | None
    output_tokens: int | None
    usd: float | None
    tokens_per_question: float | None  # of input
    tokens_per_correct: float | None
    usd_per_correct: float | None
    cost_ratio: float | None  # to compact JSON on the same questions, without a cache's discount
    finding: Finding
    questions_needed: int | None


def is_graded(answer: Answer) -> bool:
    return answer.verdict in ("correct", "wrong")


def _cost_ratio(pairs: Sequence[tuple[Answer, Answer]], tariff: Tariff | None) -> float | None:
    """In dollars, or with no price in tokens, or with no usage in characters."""
    has_usage = all(each.reply.input_tokens for pair in pairs for each in pair)

    def cost(answer: Answer) -> float:
        read, written = answer.reply.input_tokens or 0, answer.reply.output_tokens
        if not has_usage:
            return len(answer.item.prompt)
        return (tariff.plain_usd(read, written) if tariff else 0) or read + written

    theirs = math.fsum(cost(base) for _, base in pairs)
    return math.fsum(cost(own) for own, _ in pairs) / theirs if theirs else None


def _finding(difference: PairedDifference | None, unanswered: int, margin: float) -> Finding:
    """`unanswered` is how many questions only compact JSON gave a right answer to. They aren't
    wrong answers, but a format is as good only if it would be so were they all wrong."""
    if difference is None or difference.low is None or difference.high is None:
        return "unclear"
    if (difference.low * difference.pairs - unanswered) / (difference.pairs + unanswered) > -margin:
        return "as_good"
    return "worse" if difference.high < 0 else "unclear"


def _score(
    name: str, answers: Sequence[Answer], drawn: bool, margin: float, tariff: Tariff | None
) -> FormatScore:
    own = [answer for answer in answers if answer.item.format == name]
    base = {a.item.number: a for a in answers if a.item.format == BASELINE and is_graded(a)}
    both = [(a, base[a.item.number]) for a in own if a.item.number in base]
    pairs = [pair for pair in both if is_graded(pair[0])]
    by_sample = defaultdict(list)
    for ours, theirs in pairs:
        change = int(ours.verdict == "correct") - int(theirs.verdict == "correct")
        by_sample[ours.item.sample].append(change)
    difference = paired_difference(list(by_sample.values()), drawn)
    unanswered = sum(not is_graded(ours) and theirs.verdict == "correct" for ours, theirs in both)
    finding = "baseline" if name == BASELINE else _finding(difference, unanswered, margin)
    if name == BASELINE and difference:
        difference = PairedDifference(0.0, 0.0, 0.0, difference.pairs, 0.0, 1.0)

    tally = Counter(answer.verdict for answer in own)
    correct, graded = tally["correct"], tally["correct"] + tally["wrong"]
    billed = [answer.reply for answer in own if not answer.reply.error]
    has_usage = bool(billed) and all(reply.input_tokens for reply in billed)
    read = sum(reply.input_tokens or 0 for reply in billed)
    written = sum(reply.output_tokens for reply in billed)
    usd = math.fsum(reply.usd(tariff) or 0 for reply in billed) if tariff and has_usage else None
    is_open = difference is not None and finding == "unclear"
    return FormatScore(
        format=name,
        asked=len(own),
        correct=correct,
        wrong=tally["wrong"],
        cut_off=tally["cut_off"],
        refused=tally["refused"],
        failed=tally["failed"],
        accuracy=correct / graded if graded else None,
        difference=difference.value if difference else None,
        difference_low=difference.low if difference else None,
        difference_high=difference.high if difference else None,
        input_tokens=read if has_usage else None,
        output_tokens=written if has_usage else None,
        usd=usd,
        tokens_per_question=read / len(billed) if has_usage else None,
        tokens_per_correct=(read + written) / correct if correct and has_usage else None,
        usd_per_correct=usd / correct if correct and usd is not None else None,
        cost_ratio=_cost_ratio(pairs, tariff),
        finding=finding,
        questions_needed=difference.questions_for(margin) if difference and is_open else None,
    )


def scores(
    answers: Sequence[Answer],
    formats: Sequence[str],
    drawn: bool,
    points: float,
    tariff: Tariff | None,
) -> list[FormatScore]:
    """`points` is the loss of accuracy that matters. `drawn` is false for the user's questions."""
    found = [_score(name, answers, drawn, points / 100, tariff) for name in formats]
    if max(_accuracies(found), default=0) > NEARLY_NONE:
        return found
    # Two formats that are never read don't differ, which shows nothing.
    return [
        score
        if score.format == BASELINE
        else replace(score, finding="unclear", questions_needed=None)
        for score in found
    ]


def _accuracies(found: Sequence[FormatScore]) -> list[float]:
    return [score.accuracy for score in found if score.accuracy is not None]


def _cheaper(found: Sequence[FormatScore]) -> list[FormatScore]:
    """A longer rendering isn't cheaper because its replies happened to be shorter."""
    (base,) = (score for score in found if score.format == BASELINE)
    return [
        score
        for score in found
        if (score.cost_ratio or 1) < 1
        and (score.tokens_per_question or 0) <= (base.tokens_per_question or math.inf)
    ]


def recommended(found: Sequence[FormatScore]) -> FormatScore | None:
    """The cheapest that is shown to be as good."""
    good = [score for score in _cheaper(found) if score.finding == "as_good"]
    return min(good, key=lambda score: score.cost_ratio or 1, default=None)


def advice(found: Sequence[FormatScore], points: float) -> str:
    loss = f"a loss of {points:g} point{'' if points == 1 else 's'}"
    if best := recommended(found):
        saving = 1 - (best.cost_ratio or 1)
        return (
            f"Use {best.format}: it costs {saving:.0%} less than compact JSON, "
            f"and the interval rules out {loss}."
        )
    if all(score.cost_ratio is None for score in found if score.format != BASELINE):
        return "Can't tell: no question was answered both in compact JSON and in another format."
    if max(_accuracies(found)) <= NEARLY_NONE:
        return "Can't tell: the model reads none of these formats well enough to compare them."
    cheaper = _cheaper(found)
    unclear = [score for score in cheaper if score.questions_needed]
    if not unclear:
        why = "every cheaper format was read worse" if cheaper else "no other format cost less"
        return f"Keep compact JSON: {why}."
    nearest = min(unclear, key=lambda score: score.questions_needed or 0)
    verdict = f"Can't tell whether a cheaper format is read as well: no interval rules out {loss}."
    if worse := [score.format for score in cheaper if score.finding == "worse"]:
        verdict = (
            f"The model read {' and '.join(worse)} worse than compact JSON. Can't tell whether "
            f"another cheaper format is read as well: no interval rules out {loss}."
        )
    return (
        f"{verdict} About {nearest.questions_needed:,} questions would settle it for "
        f"{nearest.format}, if it is truly as good."
    )


def _ceiling(answers: Sequence[Answer]) -> int | None:
    """The most input that was counted, if it is the same for prompts of quite different lengths.
    Ollama, for one, drops what doesn't fit its window, and says nothing."""
    most = max((answer.reply.input_tokens or 0 for answer in answers), default=0)
    lengths = [len(a.item.prompt) for a in answers if a.reply.input_tokens == most]
    return most if most >= 512 and max(lengths) > 1.2 * min(lengths) else None


def warnings(found: Sequence[FormatScore], answers: Sequence[Answer]) -> list[str]:
    said, accuracies = [], _accuracies(found)
    if ceiling := _ceiling(answers):
        said.append(
            f"The server counted {ceiling:,} tokens for prompts of different lengths, so it may "
            "have cut them to fit its window. Give it a larger one, or use smaller samples."
        )
    if accuracies and min(accuracies) >= NEARLY_ALL:
        said.append(
            "Nearly all answers are right, so these questions may be too easy to tell the formats "
            "apart. Try larger samples, or harder questions."
        )
    if accuracies and max(accuracies) <= NEARLY_NONE:
        said.append(
            "Nearly none of the answers are right, so the formats can't be told apart. Read some "
            "replies, and try smaller samples or a stronger model."
        )
    apart = {
        "cut off": sum(score.cut_off for score in found),
        "refused": sum(score.refused for score in found),
        "failed": sum(score.failed for score in found),
    }
    if listed := ", ".join(f"{count:,} {what}" for what, count in apart.items() if count):
        said.append(f"Left out of accuracy, as neither right nor wrong: {listed}.")
    return said
