"""Write the tables of the languages study."""

from pathlib import Path

from token_almanac.core.errors import note
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows import languages as rows
from token_almanac.studies.languages import checks, premiums, summaries, typical
from token_almanac.studies.languages.units import (
    Unit,
    exclusions_of,
    is_typical,
    published_of,
    reference_of,
    speakers_of,
    writing_of,
)


def _groups(
    job: Job, wanted: dict[str, list[str]], corpora: dict[str, list[rows.LanguageRow]]
) -> list[rows.Group]:
    from token_almanac.studies.languages import summaries  # slow to import

    texts = [{row.language: row for row in own} for own in corpora.values()]
    for name, members in wanted.items():
        if absent := [m for m in members if not any(summaries.text_of(m, own) for own in texts)]:
            note(f"groups.{name}: no corpus has one text for {', '.join(absent)}")
    return [
        row
        for label, own in corpora.items()
        for row in summaries.by_group(own, wanted, speakers_of(job.texts(label)))
    ]


def _write_typical(languages: list[rows.LanguageRow], folders: dict[str, Path], job: Job) -> None:
    figures = list(typical.figures(languages))
    written = {name: writing_of(folder) for name, folder in folders.items()}
    cited = {name: counts for name in folders if (counts := published_of(folders[name]))}
    job.write(rows.Typical, figures)
    job.write(rows.TypicalSummary, typical.summaries(figures))
    job.write(rows.TypicalCheck, typical.checks(languages))
    job.write(rows.OddText, checks.texts(languages, written))
    job.write(rows.PublishedPremium, checks.compared(languages, cited))


def write(
    job: Job,
    labels: list[str],
    baseline: str,
    migrations: list[tuple[str, str]] | None,
    groups: dict[str, list[str]],
    per_unit: dict[str, bool],
) -> None:
    """`per_unit` has the corpora that ask for that table, and whether their ids may be shown."""
    corpora: dict[str, list[rows.LanguageRow]] = {}
    moved: list[rows.Migration] = []
    totals: list[rows.LanguageSummaryRow] = []
    units: list[rows.UnitCost] = []
    exclusions: list[rows.ExclusionRow] = []
    for label in labels:
        corpus, folder = job.counted(label, Unit), job.texts(label)
        reference = reference_of(folder)
        corpora[label], moves = premiums.tabulate(corpus, reference, baseline, migrations)
        if corpora[label] and not any(row.baseline_tokens for row in corpora[label]):
            note(f"{label} has no ratio_to_baseline: {baseline} can't count its reference")
        moved += moves
        totals += summaries.by_tokenizer(corpora[label], speakers_of(folder))
        if corpus.name in per_unit:
            units += premiums.per_unit(corpus, reference, per_unit[corpus.name])
        exclusions += [
            rows.ExclusionRow(
                corpus=corpus.name, language=text, excluded=whole, reason=why, units=n
            )
            for text, whole, why, n in exclusions_of(folder)
        ]
    languages = [row for own in corpora.values() for row in own]
    folders = {own[0].corpus: job.texts(label) for label, own in corpora.items() if own}
    languages = typical.mark_pooled(languages, [n for n in folders if is_typical(folders[n])])
    _write_typical(languages, folders, job)
    shared = summaries.languages_shared(languages)
    job.write(rows.LanguageRow, languages)
    job.write(rows.LanguageSummaryRow, totals)
    job.write(rows.Script, summaries.by_script(languages))
    job.write(rows.Group, _groups(job, groups, corpora) if groups else [])
    job.write(rows.UnitCost, units)
    job.write(rows.Migration, moved)
    job.write(rows.Agreement, shared)
    job.write(rows.AgreementSummary, summaries.summaries(shared))
    job.write(rows.ExclusionRow, exclusions)
