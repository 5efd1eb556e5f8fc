"""Write the formats study's tables: token counts, fixed costs, and crossovers between formats."""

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


def _counts_with_ratios(
    dataset: Counted[PreparedRendering],
) -> Iterator[tuple[PreparedRendering, Cell, float | None]]:
    """Yield each rendering's count on each tokenizer, and its ratio to compact JSON's."""
    supported = (each for each in dataset.texts if each.plain and each.fidelity)
    for same_data in group(supported, lambda each: (each.records, each.language)).values():
        baseline = dataset.cells([each for each in same_data if each.format == BASELINE])
        for each in same_data:
            for name, cell in dataset.cells([each]).items():
                yield each, cell, ratio(cell.tokens, baseline[name].tokens)


def costs(dataset: Counted[PreparedRendering]) -> Iterator[FormatRow]:
    """Yield the rows of formats.csv."""
    for each, cell, baseline_ratio in _counts_with_ratios(dataset):
        yield FormatRow(
            dataset=dataset.name,
            records=each.records,
            format=each.format,
            tokenizer=cell.tokenizer,
            chars=cell.chars,
            tokens=cell.tokens,
            ratio_to_compact_json=baseline_ratio,
            fidelity=each.fidelity,
            valid=cell.valid,
            preserves_text=cell.preserves_text,
            estimate=cell.estimate,
            trained_on=cell.trained_on,
        )


def translated_costs(dataset: Counted[PreparedRendering]) -> Iterator[FormatLanguage]:
    """Yield the rows of format_languages.csv."""
    for each, cell, baseline_ratio in _counts_with_ratios(dataset):
        yield FormatLanguage(
            dataset=dataset.name,
            language=each.language,
            tag=each.tag,
            name=each.name,
            script=each.script,
            format=each.format,
            tokenizer=cell.tokenizer,
            records=each.records,
            chars=cell.chars,
            tokens=cell.tokens,
            ratio_to_compact_json=baseline_ratio,
            fidelity=each.fidelity,
            valid=cell.valid,
            preserves_text=cell.preserves_text,
            estimate=cell.estimate,
            trained_on=cell.trained_on,
        )


def renderings(dataset: Counted[PreparedRendering]) -> Iterator[Rendered]:
    """Yield the rows of renderings.csv, including formats that can't hold the data."""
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
    """Split each format's cost into a fixed part, such as a header, and a part per record.

    If some records take F + R tokens, the same records written twice take F + 2R, which gives F.
    """
    series = group(costs(dataset), lambda row: (row.format, row.tokenizer))
    for doubled in (each for each in dataset.texts if each.doubled):
        for tokenizer, twice in dataset.cells([doubled]).items():
            sizes = {row.records: row for row in series[doubled.format, tokenizer]}
            fixed = 2 * sizes[doubled.records].tokens - twice.tokens
            largest = sizes[max(sizes)]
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
                trained_on=largest.trained_on,
            )


def crossovers(rows: Iterable[FormatRow]) -> Iterator[Crossover]:
    """Yield each pair of sizes between which the cheaper of two formats changes."""
    cases = group((row for row in rows if row.ranked), lambda row: (row.dataset, row.tokenizer))
    for (dataset, tokenizer), case in cases.items():
        cell = {(row.format, row.records): row for row in case}
        tokens_by_size = {
            name: {row.records: row.tokens for row in series}
            for name, series in group(case, lambda row: row.format).items()
        }
        for one, other in combinations(tokens_by_size, 2):
            a, b = tokens_by_size[one], tokens_by_size[other]
            sizes = sorted(a.keys() & b.keys())
            # The cheaper format at each size where they differ.
            winners = [(n, one if a[n] < b[n] else other) for n in sizes if a[n] != b[n]]
            tied = sizes[: sizes.index(winners[0][0])] if winners else []
            if tied:  # pulling ahead from a tie counts as a crossover too
                winners.insert(0, (tied[-1], other if winners[0][1] == one else one))
            for (below, before), (above, after) in pairwise(winners):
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
