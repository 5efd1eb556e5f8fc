"""Ask the same questions in each format, and grade the replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from token_almanac.billing.prices.tariff import Tariff
from token_almanac.config.reading import Asking
from token_almanac.core.errors import UserError
from token_almanac.formats.base import compact
from token_almanac.formats.registry import BASELINE, FORMATS, emit, render
from token_almanac.studies.comprehension.client import ChatClient, Reply, ReplyCache
from token_almanac.studies.comprehension.grading import Grader, Verdict
from token_almanac.studies.comprehension.questions import Question, RecordSample
from token_almanac.studies.comprehension.sending import Sent, send

# Unless told, the first of these that lose nothing of the data are set against compact JSON.
CANDIDATES = ("csv", "toon", "json_columnar", "yaml", "json_indented")
_RIVALS = 3
MAX_MB = 500
# The data comes first, so that a server can reuse it. No format is named or explained.
PROMPT = "Data:\n\n{data}\n\nAnswer this question about the data, with the value alone.\n{question}"


@dataclass(frozen=True)
class Trial:
    samples: list[RecordSample]
    formats: list[str]  # compact JSON first


@dataclass(frozen=True)
class GradedQuestion:
    """One question in one format."""

    number: int  # of the question, from 1
    sample: int  # from 1
    size: int
    format: str
    question: Question
    prompt: str


@dataclass(frozen=True)
class Answer:
    item: GradedQuestion
    request: str  # its hash
    reply: Reply
    verdict: Verdict
    reason: str


def choose_formats(
    samples: Sequence[RecordSample], named: Sequence[str], candidates: Sequence[str] = CANDIDATES
) -> list[str]:
    """Compact JSON, then those named, or else a few whose text differs."""
    chosen = list(dict.fromkeys([BASELINE, *named]))
    if named:
        if len(chosen) < 2:
            raise UserError(f"{BASELINE} is always asked about. Name a format to set against it.")
        for name in chosen:
            for sample in samples:
                emit(sample.value, name)
        return chosen
    seen = [[FORMATS[BASELINE].write(sample.value) for sample in samples]]
    for name in candidates:
        if len(chosen) > _RIVALS:
            break
        made = [render(sample.value, name) for sample in samples]
        texts = [each.text for each in made]
        if texts not in seen and all(each.fidelity in ("exact", "untyped") for each in made):
            chosen.append(name)
            seen.append(texts)
    return chosen


def items(samples: Sequence[RecordSample], formats: Sequence[str]) -> Iterator[GradedQuestion]:
    """Sample by sample, or on a lone one question by question: a stopped run still has pairs."""
    before = 0
    for index, sample in enumerate(samples, 1):
        texts = {name: FORMATS[name].write(sample.value) for name in formats}
        numbered = list(enumerate(sample.questions, before + 1))
        block = len(numbered) if len(samples) > 1 else 1
        for start in range(0, len(numbered), block):
            for name, text in texts.items():
                for number, question in numbered[start : start + block]:
                    prompt = PROMPT.format(data=text, question=question.text)
                    yield GradedQuestion(number, index, sample.size, name, question, prompt)
        before += len(numbered)


def _graded(
    trial: Trial, asked: list[GradedQuestion], client: ChatClient, sent: Sent
) -> Iterator[Answer]:
    graders = [Grader(sample.value) for sample in trial.samples]
    for item in asked:
        if reply := sent.replies.get(item.prompt):
            verdict, reason = graders[item.sample - 1].grade(item.question, reply)
            yield Answer(item, client.request(item.prompt), reply, verdict, reason)


def hold(
    trials: Sequence[Trial], asking: Asking, cache: ReplyCache, tariff: Tariff | None
) -> tuple[list[list[Answer]], Sent]:
    """Each trial's answers, in the order asked. Some are missing if `Sent.stop` says so."""
    size = sum(
        len(compact(sample.value)) * len(sample.questions) * len(trial.formats)
        for trial in trials
        for sample in trial.samples
    )
    if size > MAX_MB << 20:
        raise UserError(
            f"the requests would pass the limit of {MAX_MB:,} MB in all. "
            "Ask fewer questions, or about less data."
        )
    asked, client = (
        [list(items(trial.samples, trial.formats)) for trial in trials],
        ChatClient(asking),
    )
    sent = send([item.prompt for each in asked for item in each], asking, client, cache, tariff)
    pairs = zip(trials, asked, strict=True)
    return [list(_graded(trial, own, client, sent)) for trial, own in pairs], sent
