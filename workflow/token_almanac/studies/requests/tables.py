"""Write the requests study's tables: counts of the examples, and sums over users' logs.

No text of a log reaches a table.
"""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from token_almanac.billing.apis.conversation import Tool
from token_almanac.billing.counting import count
from token_almanac.billing.logs.logged import Logged, Problem
from token_almanac.billing.logs.read import Log, file_source
from token_almanac.billing.model import Models
from token_almanac.billing.requests import count_log
from token_almanac.billing.summary import LogSummary, Spend
from token_almanac.config.models import ModelEntry
from token_almanac.config.schema import Config
from token_almanac.config.texts import RequestsEntry, ToolsEntry
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.requests import AS_LOGGED, BilledKind, LoggedTool, RequestPart
from token_almanac.studies.requests.texts import examples, read_tools

MAX_NOTES = 5


def _dollars(spend: Spend) -> float | None:
    return None if spend.unpriced else spend.usd


def parts(
    request: str, tools: int | None, model: str, summary: LogSummary
) -> Iterator[RequestPart]:
    """Yield a row for each part of the prompt that has tokens."""
    errors = [error.p90 for error in summary.errors.values()]
    for part, spend in summary.by_part.items():
        if spend.tokens:
            yield RequestPart(
                request=request,
                tools=tools,
                model=model,
                part=part,
                tokens=spend.tokens,
                estimate=summary.total.estimate,
                extrapolated=bool(summary.extrapolated),
                input_usd=None if summary.total.unpriced else spend.usd,
                requests=summary.total.requests,
                floor=bool(summary.total.lower_bounds),
                p90_error=max(errors) if errors and not summary.extrapolated else None,
            )


def of_examples(
    tools: Iterable[Tool], models: Models, names: Sequence[str]
) -> Iterator[RequestPart]:
    """Count each example request on each model."""
    for request, conversation in examples(tools):
        for name in names:
            model = models.get(name)
            try:
                found = count(Logged(request, 1, name, conversation), model)
            except UserError as error:  # a template may refuse a system prompt, or tools
                note(f"models.{name} has no row for `{request}`: {error}")
                continue
            yield from parts(request, len(conversation.tools), name, LogSummary([found]))


@dataclass
class _WithDefaultModel:
    """A log in which a request that names no model gets the entry's."""

    log: Log
    model: str

    def __iter__(self) -> Iterator[Logged | Problem]:
        for each in self.log:
            if isinstance(each, Logged) and not each.model:
                each = replace(each, model=self.model)
            yield each


def summarize(
    label: str, log: Log, models: Models, own: str, others: Sequence[str]
) -> dict[str, LogSummary]:
    """Sum a log on `own`, which must count all of it, and on each other model that can."""

    summaries = {target: LogSummary() for target in (own, *others)}
    refused: dict[str, str] = {}
    for target, result in count_log(_WithDefaultModel(log, own), models, list(summaries)):
        if not isinstance(result, Problem):
            summaries[target or own].add(result)
        elif target is None or target == own:
            advice = result.message.replace("with -m", "with `model:` in the entry")
            raise UserError(f"{label}: {advice} `almanac request` lists every bad line.")
        else:
            refused.setdefault(target, result.message)
    for line in log.notes():
        note(f"{label}: {line}")
    for name, why in refused.items():
        note(f"{label} is left out on {name}: {why}")
    for what, requests in summaries[own].remarks.most_common(MAX_NOTES):
        note(f"{label}: in {requests:,} of its requests, {what}")
    return {name: summary for name, summary in summaries.items() if name not in refused}


def tools_of(request: str, summary: LogSummary, named: bool) -> Iterator[LoggedTool]:
    """Yield a row for each tool. Unless `named`, they are numbered from the largest."""
    largest_first = sorted(summary.by_tool.items(), key=lambda item: -item[1].tokens)
    for number, (name, spend) in enumerate(largest_first, start=1):
        yield LoggedTool(
            request=request,
            tool=name if named else f"tool {number}",
            requests=spend.requests,
            definition_tokens=spend.parts["tool_definitions"],
            call_tokens=spend.parts["tool_calls"],
            result_tokens=spend.parts["tool_results"],
            input_usd=_dollars(spend),
            called=name in summary.called,
            estimate=summary.total.estimate,
        )


def bill(request: str, model: str, summary: LogSummary) -> Iterator[BilledKind]:
    """Yield a row for each kind of charge."""
    found, pair = summary.bill, summary.bill.against_logged
    priced = found.requests - found.unpriced
    is_compared = model != AS_LOGGED and pair.other > 0
    for kind, usd in found.cost._asdict().items():
        if usd or found.tokens[kind]:
            yield BilledKind(
                request=request,
                model=model,
                kind=kind,
                tokens=found.tokens[kind],
                usd=usd,
                estimate=found.projected,
                requests=priced,
                unpriced_requests=summary.total.requests - priced,
                own_price=bool(summary.own_priced),
                partly_priced=bool(summary.unpriced),
                cost_ratio=pair.usd / pair.other if is_compared else None,
                cost_ratio_without_reasoning=(
                    (pair.usd - pair.reasoning) / pair.other if is_compared else None
                ),
            )


def _open(entry: Input[RequestsEntry], stack: ExitStack) -> Log:
    files = entry.files().items()
    return Log([file_source(path, name, entry.entry.encoding, stack) for name, path in files])


def write(
    job: Job,
    models: dict[str, ModelEntry],
    prices_date: datetime.date,
    tokenizers: list[Input[TokenizerEntry]],
    templates: dict[str, str],  # only so that an edited one runs the job again
    tools: list[Input[ToolsEntry]],
    logs: list[Input[RequestsEntry]],
) -> None:
    entries = {each.name: each.pinned() for each in tokenizers}
    settings = {"tokenizers": entries, "models": models, "prices_date": prices_date}
    counters = Models(Config().model_copy(update=settings), only_configured=True)
    names = [name for name in models if counters.has_tokenizer(name)]
    has_featured = any(models[name].featured for name in names)
    featured = [name for name in names if models[name].featured or models[name].prices]
    featured = featured if has_featured else names
    defined = [t for e in tools for t in read_tools(e.label, e.files(), e.entry.encoding)]
    rows = list(of_examples(defined, counters, names))
    by_tool: list[LoggedTool] = []
    bills: list[BilledKind] = []
    for log in logs:
        request, own = f"log:{log.name}", log.entry.model or ""
        with ExitStack() as stack:
            summaries = summarize(log.label, _open(log, stack), counters, own, featured)
        rows += parts(request, None, AS_LOGGED, summaries[own])
        bills += bill(request, AS_LOGGED, summaries[own])
        for name in featured:
            if name in summaries:
                rows += parts(request, None, name, summaries[name])
                bills += bill(request, name, summaries[name])
        by_tool += tools_of(request, summaries[own], log.entry.samples)
    job.write(RequestPart, rows)
    job.write(LoggedTool, by_tool)
    job.write(BilledKind, bills)
