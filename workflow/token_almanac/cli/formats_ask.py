"""`almanac formats --ask`: its flags and its output. The work is in `studies/comprehension`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from token_almanac.billing.prices.hosts import tariff_of
from token_almanac.cli import options
from token_almanac.cli.output import print_table
from token_almanac.config.load import load_files
from token_almanac.config.reading import DEFAULT_MAX_USD, AskSettings
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.parsers.json_text import Json
from token_almanac.download.endpoints import OFFICIAL_URLS
from token_almanac.formats.base import compact
from token_almanac.formats.comparison import FormatComparison
from token_almanac.formats.registry import BASELINE
from token_almanac.studies.comprehension import scores, trial
from token_almanac.studies.comprehension.client import OPENAI_MODEL
from token_almanac.studies.comprehension.question_file import load_questions
from token_almanac.studies.comprehension.questions import RecordSample, generate
from token_almanac.studies.comprehension.replies import ReplyStore
from token_almanac.studies.comprehension.scores import FormatScore
from token_almanac.studies.comprehension.sending import SendResult
from token_almanac.studies.comprehension.spending import ReplyPricing, dollars

_FINDINGS = {"baseline": "", "as_good": "as good", "worse": "worse", "unclear": "can't tell"}


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def numbers(text: str) -> list[int]:
    """Parse "5,15". argparse shows this function's name when that fails."""
    return [int(number) for number in _names(text)]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("asking a model about the data in each format").add_argument
    add("--ask", dest="model", metavar="MODEL", help="the model to ask, as its server names it")
    add("--base-url", metavar="URL", help="the address of an OpenAI-compatible server")
    add(
        "--key-from",
        metavar="VARIABLE",
        help="the environment variable that holds the server's API key "
        "(OPENAI_API_KEY goes only to OpenAI or OPENAI_BASE_URL)",
    )
    add(
        "--max-usd",
        type=float,
        metavar="USD",
        help=f"the most to spend, or inf for no limit (default: {DEFAULT_MAX_USD})",
    )
    add(
        "--questions",
        type=Path,
        metavar="FILE",
        help='ask your own questions, given as lines of {"question": ..., "answer": ...}',
    )
    add("--replies", type=Path, metavar="FILE", help="write each reply and its verdict here")
    for flag, kind, name, about in (
        ("formats", _names, "A,B", "formats to compare with compact JSON (default: 3 lossless)"),
        ("count", int, "N", "how many questions to generate"),
        ("sizes", numbers, "N,N", "how many records a sample has (default: 5,15,40)"),
        ("seed", int, "N", "the random seed for samples and questions"),
        ("margin", float, "POINTS", "the smallest loss of accuracy that matters, in points"),
        ("max-tokens", int, "N", "the limit on a reply and its reasoning (default: by the model)"),
        ("parallel", int, "N", "how many requests to send at a time"),
    ):
        default = AskSettings.model_fields[flag.replace("-", "_")].default
        shown = about if "default" in about else f"{about} (default: {default})"
        add(f"--{flag}", type=kind, metavar=name, help=shown)


def _flag(key: object) -> str:
    return "--ask" if key == "model" else f"--{key}".replace("_", "-")


def parse_settings(args: Namespace) -> AskSettings | None:
    """Check the flags before any work is done. Return None if there is no --ask."""
    given = {key: getattr(args, key) for key in AskSettings.model_fields}
    given = {key: value for key, value in given.items() if value is not None}
    if args.model is None:
        if stray_flags := [
            *given,
            *(key for key in ("questions", "replies") if getattr(args, key)),
        ]:
            raise UserError(f"{_flag(stray_flags[0])} goes with --ask. Name a model, or drop it.")
        return None
    if args.emit:
        raise UserError("--emit prints one rendering and asks nothing. Drop it, or --ask.")
    if args.questions and (unused := sorted(given.keys() & {"count", "sizes", "seed"})):
        raise UserError(f"{_flag(unused[0])} is for generated questions. Drop it, or --questions.")
    if args.replies:
        inputs = [path for path in (args.file, args.questions, *args.configfile) if path]
        outputs.check([args.replies], named=[args.replies], inputs=inputs)
    default_url = OFFICIAL_URLS["openai"] if OPENAI_MODEL.match(args.model) else None
    given.setdefault("base_url", os.environ.get("OPENAI_BASE_URL", "").strip() or default_url)
    if given["base_url"] is None:
        raise UserError(
            f"{args.model} is not an OpenAI model, so give its server's address with --base-url."
        )
    try:
        return AskSettings(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        why = problem["msg"].removeprefix("Value error, ")
        raise UserError(f"{_flag(problem['loc'][0])}: {why}.") from None


@dataclass(frozen=True)
class AskOutcome:
    settings: AskSettings
    samples: list[RecordSample]
    answers: list[trial.Answer]
    scores: list[FormatScore]
    sent: SendResult
    lossy_formats: set[str]
    price_caveat: str  # that the prices are the user's own, or are about to change

    @property
    def is_complete(self) -> bool:
        return not self.sent.stop_reason and not any(
            answer.reply.failure for answer in self.answers
        )

    def conclusions(self) -> list[str]:
        """Return the warnings, and then the advice."""
        sentences = scores.warnings(self.scores, self.answers)
        if any(score.cut_off for score in self.scores):
            sentences.append("Raise --max-tokens to allow longer replies.")
        if self.price_caveat:
            sentences.append(f"{self.price_caveat}.")
        if self.sent.stop_reason:
            sentences.append(
                f"Stopped early: {self.sent.stop_reason}. The replies so far are kept, and the "
                "same command goes on from them, with --max-usd counted afresh."
            )
        return [*sentences, scores.advice(self.scores, self.settings.margin)]


def _candidates(comparison: FormatComparison) -> list[str]:
    """List the formats to try by default: the cheapest if they save tokens, then the usual."""
    baseline_tokens = next(cost.tokens for cost in comparison.costs if cost.format == BASELINE)
    cheapest = [comparison.cheapest("exact"), comparison.cheapest("untyped")]
    cheaper = [cost.format for cost in cheapest if cost and cost.tokens < baseline_tokens]
    lossless = {cost.format for cost in comparison.costs if cost.fidelity != "lossy"}
    return [name for name in [*cheaper, *trial.CANDIDATES] if name in lossless]


def _write_replies(path: Path, answers: Sequence[trial.Answer]) -> None:
    lines = (
        {
            "question": answer.prompt.question.text,
            "answer": answer.prompt.question.answer,
            "reply": answer.reply.text,
            "verdict": answer.verdict,
            "reason": answer.reason,
            "format": answer.prompt.format,
            "kind": answer.prompt.question.kind,
            "records": answer.prompt.sample_size,
        }
        for answer in answers
    )
    outputs.write({path: "".join(compact(line) + "\n" for line in lines)}, named=[path])


def ask(
    args: Namespace, settings: AskSettings, value: Json, comparison: FormatComparison
) -> AskOutcome:
    """Ask the model about the data, score each format, and write --replies if it was given."""
    if args.questions:
        size = len(value) if isinstance(value, list) else 1
        samples = [RecordSample(value, size, load_questions(args.questions))]
    else:
        samples = generate(
            value, settings.count, settings.sizes, settings.seed, options.label(args.file)
        )
    formats = trial.choose_formats(samples, settings.formats, _candidates(comparison))
    config = load_files(args.configfile)
    pricing = ReplyPricing(settings.model, tariff_of(settings.model, config))
    trials = [trial.Trial(samples, formats)]
    (answers,), sent = trial.run_trials(trials, settings, ReplyStore(), pricing)
    if args.replies:
        _write_replies(args.replies, answers)
    format_scores = scores.score_formats(
        answers, formats, pricing, margin_points=settings.margin, clustered=not args.questions
    )
    lossy = {cost.format for cost in comparison.costs if cost.fidelity == "lossy"}
    caveat = pricing.tariff.listing.caveat(config.prices_date) if pricing.tariff else ""
    return AskOutcome(settings, samples, answers, format_scores, sent, lossy, caveat)


def with_scores(rows: list[dict[str, Any]], outcome: AskOutcome) -> list[dict[str, Any]]:
    """Add the scores to the rows of --json. The conclusions go to standard error."""
    for sentence in outcome.conclusions():
        note(sentence)
    best = scores.recommended(outcome.scores)
    by_format = {
        score.format: asdict(score) | {"recommended": score is best} for score in outcome.scores
    }
    not_asked = dict.fromkeys(sorted(by_format[BASELINE].keys() - {"format"}))
    return [row | by_format.get(row["format"], not_asked) for row in rows]


def _difference(score: FormatScore) -> str:
    if score.format == BASELINE or score.difference is None:
        return ""
    if score.difference_low is None or score.difference_high is None:
        return f"{100 * score.difference:+.1f} (too few samples)"
    low, high = 100 * score.difference_low, 100 * score.difference_high
    return f"{100 * score.difference:+.1f} ({low:+.1f} to {high:+.1f})"


def _row(score: FormatScore, is_lossy: bool) -> list[object]:
    return [
        f"{score.format} (lossy)" if is_lossy else score.format,
        round(score.tokens_per_question) if score.tokens_per_question else "-",
        f"{score.correct:,}/{score.correct + score.wrong:,}",
        "-" if score.accuracy is None else f"{score.accuracy:.1%}",
        _difference(score),
        round(score.tokens_per_correct) if score.tokens_per_correct else "-",
        dollars(score.usd_per_correct) if score.usd_per_correct else "-",
        score.cut_off,
        score.refused,
        score.failed,
        _FINDINGS[score.finding],
    ]


def _print_breakdown(outcome: AskOutcome) -> None:
    """Print each format's correct answers by sample size, and by kind of question."""
    groups: dict[str, list[trial.Answer]] = {}
    graded = [answer for answer in outcome.answers if answer.is_graded]
    for answer in sorted(graded, key=lambda answer: answer.prompt.sample_size):
        groups.setdefault(f"{answer.prompt.sample_size} records", []).append(answer)
    for answer in graded:
        groups.setdefault(answer.prompt.question.kind, []).append(answer)
    rows = []
    for score in outcome.scores:
        row = [score.format]
        for group in groups.values():
            results = [each.is_correct for each in group if each.prompt.format == score.format]
            row.append(f"{sum(results)}/{len(results)}")
        rows.append(row)
    print_table(["correct, by", *groups], rows, "<" + ">" * len(groups))
    print()


def print_outcome(outcome: AskOutcome) -> None:
    questions = sum(len(sample.questions) for sample in outcome.samples)
    is_sampled = len(outcome.samples) > 1
    about = f"on {len(outcome.samples):,} samples" if is_sampled else "on the whole of the data"
    up_to = "up to " if outcome.sent.usd_is_estimate else ""
    spent = f", for {up_to}{dollars(outcome.sent.usd)}" if outcome.sent.usd else ""
    print(
        f"\n{printable(outcome.settings.model)}: {questions:,} questions {about}; "
        f"{outcome.sent.requests:,} requests sent now{spent}\n"
    )
    header = ["format", "input tokens", "correct", "accuracy", "vs compact (95% interval)"]
    header += ["tokens/correct", "$/correct", "cut off", "refused", "failed", ""]
    rows = [_row(score, score.format in outcome.lossy_formats) for score in outcome.scores]
    # Leave out the columns that are empty in every row.
    kept = [
        column for column in range(len(header)) if any(row[column] not in (0, "-") for row in rows)
    ]
    cells = [[row[column] for column in kept] for row in rows]
    print_table([header[column] for column in kept], cells, "<" + ">" * (len(kept) - 2) + "<")
    print()
    if is_sampled and outcome.answers:
        _print_breakdown(outcome)
    print("\n".join(outcome.conclusions()))
