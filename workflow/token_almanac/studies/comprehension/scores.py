"""Score each format's accuracy and cost against compact JSON, and turn the scores into advice."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from token_almanac.formats.registry import BASELINE
from token_almanac.studies.comprehension.intervals import PairedDifference, paired_difference
from token_almanac.studies.comprehension.spending import ReplyPricing
from token_almanac.studies.comprehension.trial import Answer

# Accuracies beyond these leave no room to tell the formats apart.
NEARLY_ALL, NEARLY_NONE = 0.95, 0.1
Finding = Literal["baseline", "as_good", "worse", "unclear"]


@dataclass(frozen=True)
class FormatScore:
    """One format's results. The fields are the columns of reading.csv."""

    format: str
    asked: int
    correct: int
    wrong: int
    cut_off: int
    refused: int
    failed: int
    accuracy: float | None  # correct / (correct + wrong)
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


def score_formats(
    answers: Sequence[Answer],
    formats: Sequence[str],
    pricing: ReplyPricing,
    *,
    margin_points: float,
    clustered: bool,
) -> list[FormatScore]:
    """Score each format.

    `margin_points` is the smallest loss of accuracy that matters, in percentage points.
    `clustered` is true for questions about random samples, and false for the user's own.
    """
    scores = [_score(name, answers, clustered, margin_points / 100, pricing) for name in formats]
    if max(_accuracies(scores), default=0) > NEARLY_NONE:
        return scores
    # If the model fails in every format, their being equal shows nothing.
    return [
        score
        if score.format == BASELINE
        else replace(score, finding="unclear", questions_needed=None)
        for score in scores
    ]


def _score(
    name: str, all_answers: Sequence[Answer], clustered: bool, margin: float, pricing: ReplyPricing
) -> FormatScore:
    answers = [answer for answer in all_answers if answer.prompt.format == name]

    # Pair each answer with the answer to the same question in compact JSON.
    baselines = {
        answer.prompt.question_number: answer
        for answer in all_answers
        if answer.prompt.format == BASELINE and answer.is_graded
    }
    pairs = []
    outcomes_by_sample = defaultdict(list)
    unanswered = 0
    for answer in answers:
        baseline = baselines.get(answer.prompt.question_number)
        if baseline and answer.is_graded:
            pairs.append((answer, baseline))
            outcome = int(answer.is_correct) - int(baseline.is_correct)
            outcomes_by_sample[answer.prompt.sample_number].append(outcome)
        elif baseline and baseline.is_correct:
            unanswered += 1

    difference = paired_difference(list(outcomes_by_sample.values()), clustered)
    finding = "baseline" if name == BASELINE else _finding(difference, unanswered, margin)
    if name == BASELINE and difference:
        difference = replace(difference, low=0.0, high=0.0)
    is_undecided = finding == "unclear"

    verdicts = Counter(answer.verdict for answer in answers)
    correct, graded = verdicts["correct"], verdicts["correct"] + verdicts["wrong"]
    billed = [answer.reply for answer in answers if not answer.reply.error]
    has_usage = bool(billed) and all(reply.input_tokens for reply in billed)
    input_tokens = sum(reply.input_tokens or 0 for reply in billed)
    output_tokens = sum(reply.output_tokens for reply in billed)
    all_tokens = input_tokens + output_tokens
    costs = [cost for cost in map(pricing.reply_usd, billed) if cost is not None]
    usd = math.fsum(costs) if has_usage and len(costs) == len(billed) else None
    return FormatScore(
        format=name,
        asked=len(answers),
        correct=correct,
        wrong=verdicts["wrong"],
        cut_off=verdicts["cut_off"],
        refused=verdicts["refused"],
        failed=verdicts["failed"],
        accuracy=correct / graded if graded else None,
        difference=difference.value if difference else None,
        difference_low=difference.low if difference else None,
        difference_high=difference.high if difference else None,
        input_tokens=input_tokens if has_usage else None,
        output_tokens=output_tokens if has_usage else None,
        usd=usd,
        tokens_per_question=input_tokens / len(billed) if has_usage else None,
        tokens_per_correct=all_tokens / correct if correct and has_usage else None,
        usd_per_correct=usd / correct if correct and usd is not None else None,
        cost_ratio=_cost_ratio(pairs, pricing),
        finding=finding,
        questions_needed=difference.questions_for(margin) if difference and is_undecided else None,
    )


def _cost_ratio(pairs: Sequence[tuple[Answer, Answer]], pricing: ReplyPricing) -> float | None:
    """Divide a format's cost by the baseline's: in dollars, or else tokens, or else characters."""
    has_usage = all(answer.reply.input_tokens for pair in pairs for answer in pair)

    def cost(answer: Answer) -> float:
        if not has_usage:
            return len(answer.prompt.text)
        input_tokens, output_tokens = answer.reply.input_tokens or 0, answer.reply.output_tokens
        return pricing.plain_usd(input_tokens, output_tokens) or input_tokens + output_tokens

    baseline_cost = math.fsum(cost(baseline) for _, baseline in pairs)
    return math.fsum(cost(answer) for answer, _ in pairs) / baseline_cost if baseline_cost else None


def _finding(difference: PairedDifference | None, unanswered: int, margin: float) -> Finding:
    """Decide whether a format is as good as the baseline, worse, or neither for sure.

    `unanswered` counts the questions that the baseline got right and this format got no grade
    on. They are not wrong answers, but a format is as good only if it still would be if they were.
    """
    if difference is None or difference.low is None or difference.high is None:
        return "unclear"
    worst_case = (difference.low * difference.pairs - unanswered) / (difference.pairs + unanswered)
    if worst_case > -margin:
        return "as_good"
    return "worse" if difference.high < 0 else "unclear"


def _accuracies(scores: Sequence[FormatScore]) -> list[float]:
    return [score.accuracy for score in scores if score.accuracy is not None]


def _cheaper(scores: Sequence[FormatScore]) -> list[FormatScore]:
    """Return the formats that cost less than the baseline, and not only by shorter replies."""
    (baseline,) = (score for score in scores if score.format == BASELINE)
    return [
        score
        for score in scores
        if (score.cost_ratio or 1) < 1
        and (score.tokens_per_question or 0) <= (baseline.tokens_per_question or math.inf)
    ]


def recommended(scores: Sequence[FormatScore]) -> FormatScore | None:
    """Return the cheapest format that is shown to be as good as the baseline, if any is."""
    good = [score for score in _cheaper(scores) if score.finding == "as_good"]
    return min(good, key=lambda score: score.cost_ratio or 1, default=None)


def advice(scores: Sequence[FormatScore], points: float) -> str:
    """Say which format to use, or why that is not known yet. `points` is the margin."""
    loss = f"a loss of {points:g} point{'' if points == 1 else 's'}"
    if best := recommended(scores):
        saving = 1 - (best.cost_ratio or 1)
        return (
            f"Use {best.format}: it costs {saving:.0%} less than compact JSON, "
            f"and the interval rules out {loss}."
        )
    if all(score.cost_ratio is None for score in scores if score.format != BASELINE):
        return "Can't tell: no question was answered both in compact JSON and in another format."
    if max(_accuracies(scores)) <= NEARLY_NONE:
        return "Can't tell: the model reads none of these formats well enough to compare them."
    cheaper = _cheaper(scores)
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


def _suspected_context_limit(answers: Sequence[Answer]) -> int | None:
    """Return the highest input count, if prompts of quite different lengths all got that count.

    Some servers, such as Ollama, silently truncate a prompt that doesn't fit their context window.
    """
    highest = max((answer.reply.input_tokens or 0 for answer in answers), default=0)
    lengths = [len(each.prompt.text) for each in answers if each.reply.input_tokens == highest]
    return highest if highest >= 512 and max(lengths) > 1.2 * min(lengths) else None


def warnings(scores: Sequence[FormatScore], answers: Sequence[Answer]) -> list[str]:
    """List what the user should know before trusting the scores."""
    messages, accuracies = [], _accuracies(scores)
    if limit := _suspected_context_limit(answers):
        messages.append(
            f"The server counted {limit:,} tokens for prompts of different lengths, so it may "
            "have cut them to fit its window. Give it a larger one, or use smaller samples."
        )
    if accuracies and min(accuracies) >= NEARLY_ALL:
        messages.append(
            "Nearly all answers are right, so these questions may be too easy to tell the formats "
            "apart. Try larger samples, or harder questions."
        )
    if accuracies and max(accuracies) <= NEARLY_NONE:
        messages.append(
            "Nearly none of the answers are right, so the formats can't be told apart. Read some "
            "replies, and try smaller samples or a stronger model."
        )
    ungraded = {
        "cut off": sum(score.cut_off for score in scores),
        "refused": sum(score.refused for score in scores),
        "failed": sum(score.failed for score in scores),
    }
    if listed := ", ".join(f"{count:,} {what}" for what, count in ungraded.items() if count):
        messages.append(f"Left out of accuracy, as neither right nor wrong: {listed}.")
    return messages
