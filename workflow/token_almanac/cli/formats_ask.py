"""almanac formats --ask"""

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
from token_almanac.config.reading import Asking
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.files import write_text
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.base import compact
from token_almanac.formats.comparison import Comparison
from token_almanac.formats.registry import BASELINE
from token_almanac.studies.comprehension import questions as own_questions
from token_almanac.studies.comprehension import scores, trial
from token_almanac.studies.comprehension.client import OPENAI, OPENAIS, ReplyCache
from token_almanac.studies.comprehension.questions import RecordSample, generate
from token_almanac.studies.comprehension.scores import FormatScore
from token_almanac.studies.comprehension.sending import Sent, dollars

_FINDINGS = {"baseline": "", "as_good": "as good", "worse": "worse", "unclear": "can't tell"}


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def numbers(text: str) -> list[int]:
    return [int(number) for number in _names(text)]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("asking a model about the data in each format").add_argument
    add("--ask", dest="model", metavar="MODEL", help="the model, as its server names it")
    add("--base-url", metavar="URL", help="of any server of OpenAI's Chat Completions")
    add("--key-from", metavar="VARIABLE", help="holds the key (default: OPENAI_API_KEY)")
    add("--questions", type=Path, metavar="FILE", help='lines of {"question": ..., "answer": ...}')
    add("--replies", type=Path, metavar="FILE", help="write each reply and its verdict here")
    for flag, kind, name, about in (
        ("max-usd", float, "USD", "the most to spend"),
        ("formats", _names, "A,B", "to set against compact JSON (default: three that fit)"),
        ("count", int, "N", "questions to make"),
        ("sizes", numbers, "N,N", "records in a sample (default: 5,15,40)"),
        ("seed", int, "N", "of the samples and questions"),
        ("margin", float, "POINTS", "the loss of accuracy that matters"),
        ("max-tokens", int, "N", "of a reply, with its reasoning (default: by the model)"),
        ("parallel", int, "N", "requests at a time"),
    ):
        default = Asking.model_fields[flag.replace("-", "_")].default
        shown = about if "default" in about else f"{about} (default: {default})"
        add(f"--{flag}", type=kind, metavar=name, help=shown)


def _flag(key: object) -> str:
    return "--ask" if key == "model" else f"--{key}".replace("_", "-")


def settings(args: Namespace) -> Asking | None:
    given = {key: getattr(args, key) for key in Asking.model_fields}
    given = {key: value for key, value in given.items() if value is not None}
    if args.model is None:
        if stray := [*given, *(key for key in ("questions", "replies") if getattr(args, key))]:
            raise UserError(f"{_flag(stray[0])} goes with --ask. Name a model, or drop it.")
        return None
    if args.emit:
        raise UserError("--emit prints one rendering and asks nothing. Drop it, or --ask.")
    if args.questions and (drawing := sorted(given.keys() & {"count", "sizes", "seed"})):
        raise UserError(f"{_flag(drawing[0])} is for made questions. Drop it, or --questions.")
    read = [Path(args.file), args.questions]
    if args.replies and args.replies.resolve() in [path.resolve() for path in read if path]:
        raise UserError(f"--replies would write over {args.replies}. Name another file.")
    usual = os.environ.get("OPENAI_BASE_URL") or (OPENAI if OPENAIS.match(args.model) else None)
    if given.setdefault("base_url", usual) is None:
        raise UserError(
            f"{args.model} is no model of OpenAI's, so say where it is with --base-url."
        )
    try:
        return Asking(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        why = problem["msg"].removeprefix("Value error, ")
        raise UserError(f"{_flag(problem['loc'][0])}: {why}.") from None


@dataclass(frozen=True)
class AskOutcome:
    asking: Asking
    samples: list[RecordSample]
    answers: list[trial.Answer]
    scores: list[FormatScore]
    sent: Sent
    lossy: set[str]

    @property
    def is_whole(self) -> bool:
        return not self.sent.stop and not any(answer.reply.error for answer in self.answers)

    def conclusions(self) -> list[str]:
        said = scores.warnings(self.scores, self.answers)
        if any(score.cut_off for score in self.scores):
            said.append("--max-tokens gives a reply more room.")
        if self.sent.stop:
            said.append(
                f"Stopped early: {self.sent.stop}. The replies so far are kept, and the same "
                "command goes on from them, with --max-usd counted afresh."
            )
        return [*said, scores.advice(self.scores, self.asking.margin)]


def _candidates(comparison: Comparison) -> list[str]:
    """Those that the ranking names as cheapest come first, if they save anything."""
    base = next(cost.tokens for cost in comparison.costs if cost.format == BASELINE)
    cheapest = [comparison.cheapest("exact"), comparison.cheapest("untyped")]
    whole = {cost.format for cost in comparison.costs if cost.fidelity != "lossy"}
    names = [*(cost.format for cost in cheapest if cost and cost.tokens < base), *trial.CANDIDATES]
    return [name for name in names if name in whole]


def _write_replies(path: Path, answers: Sequence[trial.Answer]) -> None:
    lines = (
        {
            "question": answer.item.question.text,
            "answer": answer.item.question.answer,
            "reply": answer.reply.text,
            "verdict": answer.verdict,
            "reason": answer.reason,
            "format": answer.item.format,
            "kind": answer.item.question.kind,
            "records": answer.item.size,
        }
        for answer in answers
    )
    write_text(path, "".join(compact(line) + "\n" for line in lines))


def ask(args: Namespace, asking: Asking, value: Json, comparison: Comparison) -> AskOutcome:
    if args.questions:
        size = len(value) if isinstance(value, list) else 1
        samples = [RecordSample(value, size, own_questions.read(args.questions))]
    else:
        samples = generate(value, asking.count, asking.sizes, asking.seed, options.label(args.file))
    formats = trial.choose_formats(samples, asking.formats, _candidates(comparison))
    tariff = tariff_of(asking.model, load_files(args.configfile))
    (answers,), sent = trial.hold([trial.Trial(samples, formats)], asking, ReplyCache(), tariff)
    if args.replies:
        _write_replies(args.replies, answers)
    found = scores.scores(answers, formats, not args.questions, asking.margin, tariff)
    lossy = {cost.format for cost in comparison.costs if cost.fidelity == "lossy"}
    return AskOutcome(asking, samples, answers, found, sent, lossy)


def with_scores(rows: list[dict[str, Any]], outcome: AskOutcome) -> list[dict[str, Any]]:
    for sentence in outcome.conclusions():
        note(sentence)
    best = scores.recommended(outcome.scores)
    found = {s.format: asdict(s) | {"recommended": s is best} for s in outcome.scores}
    blank = dict.fromkeys(found[BASELINE].keys() - {"format"})
    return [row | found.get(row["format"], dict(sorted(blank.items()))) for row in rows]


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


def _show_parts(outcome: AskOutcome) -> None:
    """Accuracy by the sample's size, and by the kind of question."""
    parts: dict[str, list[trial.Answer]] = {}
    graded = [answer for answer in outcome.answers if scores.is_graded(answer)]
    for answer in sorted(graded, key=lambda answer: answer.item.size):
        parts.setdefault(f"{answer.item.size} records", []).append(answer)
    for answer in graded:
        parts.setdefault(answer.item.question.kind, []).append(answer)
    rows = []
    for score in outcome.scores:
        own = [[a for a in part if a.item.format == score.format] for part in parts.values()]
        cells = [f"{sum(a.verdict == 'correct' for a in each)}/{len(each)}" for each in own]
        rows.append([score.format, *cells])
    print_table(["correct, by", *parts], rows, "<" + ">" * len(parts))
    print()


def show(outcome: AskOutcome) -> None:
    questions = sum(len(sample.questions) for sample in outcome.samples)
    drawn = len(outcome.samples) > 1
    about = f"on {len(outcome.samples):,} samples" if drawn else "on the whole of the data"
    spent = f", for {dollars(outcome.sent.usd)}" if outcome.sent.usd else ""
    print(
        f"\n{printable(outcome.asking.model)}: {questions:,} questions {about}; "
        f"{outcome.sent.requests:,} requests sent now{spent}\n"
    )
    header = ["format", "input tokens", "correct", "accuracy", "vs compact (95% interval)"]
    header += ["tokens/correct", "$/correct", "cut off", "refused", "failed", ""]
    rows = [_row(score, score.format in outcome.lossy) for score in outcome.scores]
    kept = [at for at in range(len(header)) if any(row[at] not in (0, "-") for row in rows)]
    cells = [[row[at] for at in kept] for row in rows]
    print_table([header[at] for at in kept], cells, "<" + ">" * (len(kept) - 2) + "<")
    print()
    if drawn and outcome.answers:
        _show_parts(outcome)
    print("\n".join(outcome.conclusions()))
