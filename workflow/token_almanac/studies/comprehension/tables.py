"""The `reading` study's job: ask each model about each data set, and write the three tables.

reading_answers.csv records the replies, so a published run can be reproduced with no server.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from token_almanac.billing.prices.hosts import tariff_of
from token_almanac.config.reading import ReadingEntry
from token_almanac.config.schema import Config
from token_almanac.config.texts import RecordsEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers.json_text import Json
from token_almanac.corpora.documents import read_records
from token_almanac.formats.base import as_text
from token_almanac.formats.registry import render
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables import typed_csv
from token_almanac.runs.tables.row import table_of
from token_almanac.runs.tables.rows.reading import Advice, Answered, ReadingRow
from token_almanac.studies.comprehension import scores
from token_almanac.studies.comprehension.questions import generate
from token_almanac.studies.comprehension.replies import Reply, ReplyStore
from token_almanac.studies.comprehension.spending import ReplyPricing
from token_almanac.studies.comprehension.trial import Answer, Trial, choose_formats, run_trials

_ANSWERS_TABLE = f"tables/{table_of(Answered).name}.csv"


def _recorded_in(path: Path) -> Iterator[tuple[str, Reply]]:
    """Yield each request hash and reply that a run's reading_answers.csv has."""
    for row in typed_csv.read(path, Answered):
        was_rejected = row.verdict == "failed" and row.reason.startswith("HTTP")
        reply = Reply(
            text=row.reply,
            finish=row.finish,
            input_tokens=row.input_tokens,
            cache_read_tokens=row.cache_read_tokens,
            cache_write_tokens=row.cache_write_tokens,
            output_tokens=row.output_tokens or 0,
            error=row.reason if was_rejected else "",
        )
        if row.request:
            yield row.request, reply


def _published_replies(reports: Path, configfiles: Sequence[Path]) -> dict[str, Reply]:
    """Return the replies in published runs, by request hash.

    Later runs override earlier ones, and a run whose own config.yaml is being run overrides all.
    That run's failures are kept, so as to reproduce it. Any other run's are sent again.
    """
    replies: dict[str, Reply] = {}
    for path in sorted(
        [*reports.glob(f"*/{_ANSWERS_TABLE}"), *reports.glob(f"*/*/{_ANSWERS_TABLE}")]
    ):
        replies.update((key, reply) for key, reply in _recorded_in(path) if not reply.failure)
    for config in configfiles:
        if (config.parent / _ANSWERS_TABLE).is_file():
            replies.update(_recorded_in(config.parent / _ANSWERS_TABLE))
    return replies


def _trials(entry: ReadingEntry, data: Mapping[str, Json]) -> Iterator[tuple[str, Trial]]:
    """Yield a trial for each data set. Skip one that gives no questions, unless it was named."""
    for dataset in entry.records or data:
        label = f"records.{dataset}"
        try:
            samples = generate(data[dataset], entry.count, entry.sizes, entry.seed, label)
        except UserError as error:
            if entry.records or len(data) == 1:
                raise
            note(f"left out: {error}")
            continue
        try:
            yield dataset, Trial(samples, choose_formats(samples, entry.formats))
        except UserError as error:
            raise UserError(f"{label}: {error}") from None


def _worst_fidelity(trial: Trial, name: str) -> str:
    fidelities = {render(sample.value, name).fidelity for sample in trial.samples}
    return next(each for each in ("lossy", "untyped", "exact") if each in fidelities)


def _answer_row(model: str, dataset: str, answer: Answer, quote: bool) -> Answered:
    """Build an answer's row. Without `quote`, it holds nothing that reveals the data."""
    prompt, reply = answer.prompt, answer.reply
    return Answered(
        model=model,
        dataset=dataset,
        question_number=prompt.question_number,
        format=prompt.format,
        sample_number=prompt.sample_number,
        records=prompt.sample_size,
        kind=prompt.question.kind,
        verdict=answer.verdict,
        reason=answer.reason,
        input_tokens=reply.input_tokens,
        cache_read_tokens=reply.cache_read_tokens,
        cache_write_tokens=reply.cache_write_tokens,
        output_tokens=reply.output_tokens if reply.input_tokens else None,
        finish=reply.finish,
        question=prompt.question.text if quote else "",
        answer=as_text(prompt.question.answer) if quote else "",
        reply=reply.text if quote else "",
        request=answer.request_hash if quote else "",
    )


def _advice_row(
    model: str,
    dataset: str,
    entry: ReadingEntry,
    trial: Trial,
    answers: list[Answer],
    format_scores: list[scores.FormatScore],
    price_caveat: str,
) -> Advice:
    best = scores.recommended(format_scores)
    warnings = scores.warnings(format_scores, answers)
    if price_caveat:
        warnings.append(f"{price_caveat}.")
    return Advice(
        model=model,
        dataset=dataset,
        model_id=entry.model,
        samples=len(trial.samples),
        sample_sizes=", ".join(map(str, sorted({sample.size for sample in trial.samples}))),
        margin=entry.margin,
        recommended=best.format if best else "",
        advice=scores.advice(format_scores, entry.margin),
        warning=" ".join(warnings),
    )


def _ask(
    name: str, entry: ReadingEntry, trials: list[Trial], store: ReplyStore, pricing: ReplyPricing
) -> tuple[list[list[Answer]], int]:
    """Return each trial's answers and the number of requests sent. Refuse a partial result."""
    results, sent = run_trials(trials, entry, store, pricing)
    lost = [reply.failure for reply in sent.replies.values() if reply.is_retryable]
    if sent.stop_reason or lost:
        why = sent.stop_reason or f"{len(lost):,} of its requests failed ({lost[0]})"
        raise UserError(
            f"reading.{name} is not finished: {why}. The replies so far are kept. "
            "Run again to go on from them, with `max_usd` counted afresh."
        )
    return results, sent.requests


def _as_published(answer: Answer) -> Answer:
    """Drop the raw usage, so that a run's dollars follow from the token counts that it records."""
    return replace(answer, reply=replace(answer.reply, raw_usage=None))


def write(
    job: Job,
    entries: dict[str, ReadingEntry],
    records: list[Input[RecordsEntry]],
    priced: Config,
    reports: str,
    configfiles: list[Path],
) -> None:
    """Write reading.csv, reading_advice.csv and reading_answers.csv."""
    data = {}
    for each in records:
        if each.entry.send_to_providers:
            data[each.name] = read_records(each.label, each.entry, each.files())
        else:
            note(f"{each.label} is not asked about: it lacks `send_to_providers: true`")
    quoted = {each.name for each in records if each.entry.samples}
    store = ReplyStore(_published_replies(Path(reports).expanduser(), configfiles))
    score_rows, advice_rows, answer_rows = [], [], []
    for name, entry in entries.items():
        trials = dict(_trials(entry, data))
        pricing = ReplyPricing(entry.model, tariff_of(entry.model, priced))
        caveat = pricing.tariff.listing.caveat(priced.prices_date) if pricing.tariff else ""
        results, requests = _ask(name, entry, list(trials.values()), store, pricing)
        job.log(f"{name}: {requests:,} requests sent")
        for (dataset, trial), result in zip(trials.items(), results, strict=True):
            answers = [_as_published(answer) for answer in result]
            format_scores = scores.score_formats(
                answers, trial.formats, pricing, margin_points=entry.margin, clustered=True
            )
            for score in format_scores:
                fidelity = _worst_fidelity(trial, score.format)
                row = ReadingRow(model=name, dataset=dataset, fidelity=fidelity, **asdict(score))
                score_rows.append(row)
            advice_rows.append(
                _advice_row(name, dataset, entry, trial, answers, format_scores, caveat)
            )
            answer_rows += [_answer_row(name, dataset, each, dataset in quoted) for each in answers]
    job.write(ReadingRow, score_rows)
    job.write(Advice, advice_rows)
    job.write(Answered, answer_rows)
