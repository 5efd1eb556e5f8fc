"""Ask each model about each data set that may be sent, and write the scores and verdicts.

The replies that published runs hold, from which a run is reproduced with no server.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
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
from token_almanac.studies.comprehension.client import Reply, ReplyCache
from token_almanac.studies.comprehension.questions import generate
from token_almanac.studies.comprehension.trial import Answer, Trial, choose_formats, hold

_TABLE = f"tables/{table_of(Answered).name}.csv"


def _replies(path: Path) -> Iterator[tuple[str, Reply]]:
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


def recorded(reports: Path, configfiles: Sequence[Path]) -> dict[str, Reply]:
    """A later run's reply wins, and over all that of a run whose own config.yaml is being run.
    Only that run's rejected requests are taken as they were; any other's are sent again."""
    tables = sorted([*reports.glob(f"*/{_TABLE}"), *reports.glob(f"*/*/{_TABLE}")])
    found = {key: reply for path in tables for key, reply in _replies(path) if not reply.error}
    for config in configfiles:
        if (config.parent / _TABLE).is_file():
            found.update(_replies(config.parent / _TABLE))
    return found


def _trials(entry: ReadingEntry, data: Mapping[str, Json]) -> Iterator[tuple[str, Trial]]:
    """Records that the entry didn't name are left out if they give nothing to ask."""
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


def _fidelity(trial: Trial, name: str) -> str:
    found = {render(sample.value, name).fidelity for sample in trial.samples}
    return next(each for each in ("lossy", "untyped", "exact") if each in found)


def _answered(model: str, dataset: str, answer: Answer, quote: bool) -> Answered:
    item, reply = answer.item, answer.reply
    return Answered(
        model=model,
        dataset=dataset,
        question_number=item.number,
        format=item.format,
        sample_number=item.sample,
        records=item.size,
        kind=item.question.kind,
        verdict=answer.verdict,
        reason=answer.reason,
        input_tokens=reply.input_tokens,
        cache_read_tokens=reply.cache_read_tokens,
        cache_write_tokens=reply.cache_write_tokens,
        output_tokens=reply.output_tokens if reply.input_tokens else None,
        finish=reply.finish,
        question=item.question.text if quote else "",
        answer=as_text(item.question.answer) if quote else "",
        reply=reply.text if quote else "",
        request=answer.request if quote else "",
    )


def _advice(
    model: str,
    dataset: str,
    entry: ReadingEntry,
    trial: Trial,
    answers: list[Answer],
    found: list[scores.FormatScore],
) -> Advice:
    best = scores.recommended(found)
    return Advice(
        model=model,
        dataset=dataset,
        model_id=entry.model,
        samples=len(trial.samples),
        sample_sizes=", ".join(map(str, sorted({sample.size for sample in trial.samples}))),
        margin=entry.margin,
        recommended=best.format if best else "",
        advice=scores.advice(found, entry.margin),
        warning=" ".join(scores.warnings(found, answers)),
    )


def write(
    job: Job,
    entries: dict[str, ReadingEntry],
    records: list[Input[RecordsEntry]],
    priced: Config,
    reports: str,
    configfiles: list[Path],
) -> None:
    data = {}
    for each in records:
        if each.entry.send_to_providers:
            data[each.name] = read_records(each.label, each.entry, each.files())
        else:
            note(f"{each.label} is not asked about: it lacks `send_to_providers: true`")
    quoted = {each.name for each in records if each.entry.samples}
    cache = ReplyCache(recorded(Path(reports).expanduser(), configfiles))
    readings, advice, answered = [], [], []
    for model, entry in entries.items():
        trials, tariff = dict(_trials(entry, data)), tariff_of(entry.model, priced)
        results, sent = hold(list(trials.values()), entry, cache, tariff)
        lost = [reply.error for reply in sent.replies.values() if reply.passing]
        if sent.stop or lost:
            why = sent.stop or f"{len(lost):,} of its requests failed ({lost[0]})"
            raise UserError(
                f"reading.{model} is not finished: {why}. The replies so far are kept. "
                "Run again to go on from them, with `max_usd` counted afresh."
            )
        job.log(f"{model}: {sent.requests:,} requests sent")
        for (dataset, trial), answers in zip(trials.items(), results, strict=True):
            found = scores.scores(answers, trial.formats, True, entry.margin, tariff)
            readings += [
                ReadingRow(
                    model=model, dataset=dataset, fidelity=_fidelity(trial, s.format), **asdict(s)
                )
                for s in found
            ]
            advice.append(_advice(model, dataset, entry, trial, answers, found))
            answered += [_answered(model, dataset, each, dataset in quoted) for each in answers]
    job.write(ReadingRow, readings)
    job.write(Advice, advice)
    job.write(Answered, answered)
