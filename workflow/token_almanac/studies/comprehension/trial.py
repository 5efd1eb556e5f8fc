"""Ask the same questions in each format, and grade the replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from token_almanac.config.reading import AskSettings
from token_almanac.core.errors import UserError
from token_almanac.formats.base import compact
from token_almanac.formats.registry import BASELINE, FORMATS, emit, render
from token_almanac.studies.comprehension.client import ChatClient
from token_almanac.studies.comprehension.grading import Grader, Verdict
from token_almanac.studies.comprehension.questions import Question, RecordSample
from token_almanac.studies.comprehension.replies import Reply, ReplyStore
from token_almanac.studies.comprehension.sending import SendResult, send
from token_almanac.studies.comprehension.spending import ReplyPricing

# By default, compact JSON is compared with the first three of these that lose no data.
CANDIDATES = ("csv", "toon", "json_columnar", "yaml", "json_indented")
_DEFAULT_FORMAT_COUNT = 3
MAX_MB = 500  # of all prompts together
# The data comes first, so that a server can cache the prefix. No format is named or explained.
TEMPLATE = (
    "Data:\n\n{data}\n\nAnswer this question about the data, with the value alone.\n{question}"
)


@dataclass(frozen=True)
class Trial:
    """The questions about one data set, and the formats to ask them in."""

    samples: list[RecordSample]
    formats: list[str]  # compact JSON is first


@dataclass(frozen=True)
class Prompt:
    """One question in one format."""

    question_number: int  # from 1
    sample_number: int  # from 1
    sample_size: int
    format: str
    question: Question
    text: str


@dataclass(frozen=True)
class Answer:
    """A prompt with its graded reply."""

    prompt: Prompt
    request_hash: str
    reply: Reply
    verdict: Verdict
    reason: str

    @property
    def is_correct(self) -> bool:
        return self.verdict == "correct"

    @property
    def is_graded(self) -> bool:
        """Return whether it counts towards accuracy, unlike a cut-off, refused or failed reply."""
        return self.verdict in ("correct", "wrong")


def choose_formats(
    samples: Sequence[RecordSample], named: Sequence[str], candidates: Sequence[str] = CANDIDATES
) -> list[str]:
    """Return compact JSON and the named formats, or else a few lossless, distinct candidates."""
    chosen = list(dict.fromkeys([BASELINE, *named]))
    if named:
        if len(chosen) < 2:
            raise UserError(f"{BASELINE} is always included. Name a format to compare with it.")
        for name in chosen:
            for sample in samples:
                emit(sample.value, name)  # raises if the format is unknown or can't hold the data
        return chosen
    chosen_texts = [[FORMATS[BASELINE].write(sample.value) for sample in samples]]
    for name in candidates:
        if len(chosen) > _DEFAULT_FORMAT_COUNT:
            break
        renderings = [render(sample.value, name) for sample in samples]
        texts = [rendering.text for rendering in renderings]
        is_lossless = all(rendering.fidelity in ("exact", "untyped") for rendering in renderings)
        if is_lossless and texts not in chosen_texts:
            chosen.append(name)
            chosen_texts.append(texts)
    return chosen


def run_trials(
    trials: Sequence[Trial], settings: AskSettings, store: ReplyStore, pricing: ReplyPricing
) -> tuple[list[list[Answer]], SendResult]:
    """Return each trial's answers, in the order asked. Some are missing if sending stopped."""
    total_chars = sum(
        len(compact(sample.value)) * len(sample.questions) * len(trial.formats)
        for trial in trials
        for sample in trial.samples
    )
    if total_chars > MAX_MB << 20:
        raise UserError(
            f"the requests would pass the limit of {MAX_MB:,} MB in all. "
            "Ask fewer questions, or about less data."
        )
    client = ChatClient(settings)
    prompts_by_trial = [list(_prompts(trial)) for trial in trials]
    texts = [prompt.text for prompts in prompts_by_trial for prompt in prompts]
    sent = send(texts, settings, client, store, pricing)
    answers = [
        list(_grade(trial, prompts, client, sent))
        for trial, prompts in zip(trials, prompts_by_trial, strict=True)
    ]
    return answers, sent


def _prompts(trial: Trial) -> Iterator[Prompt]:
    """Yield the prompts in an order that leaves comparable answers if the run stops early.

    Each sample is finished in every format before the next. If there is only one, each question is.
    """
    first_number = 1
    for sample_number, sample in enumerate(trial.samples, 1):
        renderings = {name: FORMATS[name].write(sample.value) for name in trial.formats}
        questions = list(enumerate(sample.questions, first_number))
        first_number += len(questions)
        batches = [questions] if len(trial.samples) > 1 else [[each] for each in questions]
        for batch in batches:
            for name, rendering in renderings.items():
                for number, question in batch:
                    text = TEMPLATE.format(data=rendering, question=question.text)
                    yield Prompt(number, sample_number, sample.size, name, question, text)


def _grade(
    trial: Trial, prompts: list[Prompt], client: ChatClient, sent: SendResult
) -> Iterator[Answer]:
    graders = [Grader(sample.value) for sample in trial.samples]
    for prompt in prompts:
        if reply := sent.replies.get(prompt.text):
            verdict, reason = graders[prompt.sample_number - 1].grade(prompt.question, reply)
            yield Answer(prompt, client.request_hash(prompt.text), reply, verdict, reason)
