"""What each rendering costs, what of that is fixed, and where formats change places."""

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from token_almanac.core.metrics import group, ratio
from token_almanac.pipeline.count_results import Cell, Counted
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.formats import (
    Crossover,
    FormatCostRow,
    FormatLanguage,
    FormatRow,
    Rendered,
)
from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering


def _priced(
    dataset: Counted[PreparedRendering],
) -> Iterator[tuple[PreparedRendering, Cell, float | None]]:
    """Each rendering on each tokenizer, with its ratio to the same records as compact JSON."""
    held = (each for each in dataset.texts if each.plain and each.fidelity)
    for alike in group(held, lambda each: (each.records, each.language)).values():
        base = dataset.cells([each for each in alike if each.format == BASELINE])
        for each in alike:
            for name, cell in dataset.cells([each]).items():
                yield each, cell, ratio(cell.tokens, base[name].tokens)


def costs(dataset: Counted[PreparedRendering]) -> Iterator[FormatRow]:
    for each, cell, against in _priced(dataset):
        yield FormatRow(
            dataset=dataset.name,
            records=each.records,
            format=each.format,
            tokenizer=cell.tokenizer,
            chars=cell.chars,
            tokens=cell.tokens,
            ratio_to_compact_json=against,
            fidelity=each.fidelity,
            valid=cell.valid,
            preserves_text=cell.preserves_text,
            estimate=cell.estimate,
        )


def translated_costs(dataset: Counted[PreparedRendering]) -> Iterator[FormatLanguage]:
    for each, cell, against in _priced(dataset):
        yield FormatLanguage(
            dataset=dataset.name,
            language=each.language,
            name=each.name,
            script=each.script,
            format=each.format,
            tokenizer=cell.tokenizer,
            records=each.records,
            chars=cell.chars,
            tokens=cell.tokens,
            ratio_to_compact_json=against,
            fidelity=each.fidelity,
            valid=cell.valid,
            preserves_text=cell.preserves_text,
            estimate=cell.estimate,
        )


def renderings(dataset: Counted[PreparedRendering]) -> Iterator[Rendered]:
    for each in dataset.texts:
        if each.plain:
            yield Rendered(
                dataset=dataset.name,
                records=each.records,
                format=each.format,
                fidelity=each.fidelity,
                note=each.note,
                chars=each.chars,
                excerpt=each.excerpt,
            )


def fixed_costs(dataset: Counted[PreparedRendering]) -> Iterator[FormatCostRow]:
    """What is paid once is what doesn't double when the same records are written twice."""
    series = group(costs(dataset), lambda row: (row.format, row.tokenizer))
    for doubled in (each for each in dataset.texts if each.doubled):
        for tokenizer, twice in dataset.cells([doubled]).items():
            sizes = {row.records: row for row in series[doubled.format, tokenizer]}
            fixed, largest = 2 * sizes[doubled.records].tokens - twice.tokens, sizes[max(sizes)]
            yield FormatCostRow(
                dataset=dataset.name,
                format=doubled.format,
                tokenizer=tokenizer,
                records=largest.records,
                fixed_tokens=fixed,
                tokens_per_record=(largest.tokens - fixed) / largest.records,
                valid=largest.valid,
                preserves_text=largest.preserves_text,
                estimate=largest.estimate,
            )


def crossovers(rows: Iterable[FormatRow]) -> Iterator[Crossover]:
    cases = group((row for row in rows if row.ranked), lambda row: (row.dataset, row.tokenizer))
    for (dataset, tokenizer), cells in cases.items():
        cell = {(row.format, row.records): row for row in cells}
        series = {
            name: {row.records: row.tokens for row in own}
            for name, own in group(cells, lambda row: row.format).items()
        }
        for one, other in combinations(series, 2):
            a, b = series[one], series[other]
            sizes = sorted(a.keys() & b.keys())
            order = [(n, one if a[n] < b[n] else other) for n in sizes if a[n] != b[n]]
            tied = sizes[: sizes.index(order[0][0])] if order else []
            if tied:  # level, until one pulls ahead
                order.insert(0, (tied[-1], other if order[0][1] == one else one))
            for (below, before), (above, after) in pairwise(order):
                if before != after:
                    yield Crossover(
                        dataset=dataset,
                        tokenizer=tokenizer,
                        cheaper_below=before,
                        cheaper_above=after,
                        records_below=below,
                        records_above=above,
                        tied_below=a[below] == b[below],
                        fidelity_below=cell[before, below].fidelity,
                        fidelity_above=cell[after, above].fidelity,
                        estimate=cell[after, above].estimate,
                    )


def write(job: Job, labels: list[str]) -> None:
    counted = {label: job.counted(label, PreparedRendering) for label in labels}
    datasets = [each for label, each in counted.items() if label.startswith("records.")]
    translated = [each for label, each in counted.items() if label.startswith("translations.")]
    rows = [row for dataset in datasets for row in costs(dataset)]
    job.write(FormatRow, rows)
    job.write(Rendered, [row for dataset in datasets for row in renderings(dataset)])
    job.write(FormatCostRow, [row for dataset in datasets for row in fixed_costs(dataset)])
    job.write(Crossover, crossovers(rows))
    job.write(FormatLanguage, [row for each in translated for row in translated_costs(each)])
