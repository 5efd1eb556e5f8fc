"""Write the tables of the languages study."""

from pathlib import Path

from token_almanac.core.errors import note
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows import languages as rows
from token_almanac.studies.languages import (
    agreement,
    checks,
    held_out,
    pooling,
    premiums,
    summaries,
    typical,
)
from token_almanac.studies.languages.units import (
    Unit,
    exclusions_of,
    is_typical,
    published_of,
    reference_of,
    speakers_of,
    writing_of,
)


def _group_rows(
    job: Job, wanted: dict[str, list[str]], corpora: dict[str, list[rows.LanguageRow]]
) -> list[rows.Group]:
    """Return the rows of language_groups.csv, and warn about members that no corpus has."""
    texts = [{row.language: row for row in corpus_rows} for corpus_rows in corpora.values()]
    for name, members in wanted.items():
        if absent := [
            member
            for member in members
            if not any(summaries.text_of(member, corpus_rows) for corpus_rows in texts)
        ]:
            note(f"groups.{name}: no corpus has one text for {', '.join(absent)}")
    return [
        row
        for label, corpus_rows in corpora.items()
        for row in summaries.by_group(corpus_rows, wanted, speakers_of(job.texts(label)))
    ]


def _write_typical(languages: list[rows.LanguageRow], folders: dict[str, Path], job: Job) -> None:
    """Write the typical figures, and the tables that check them."""
    figures = list(typical.figures(languages))
    written = {name: writing_of(folder) for name, folder in folders.items()}
    cited = {name: counts for name in folders if (counts := published_of(folders[name]))}
    job.write(rows.Typical, figures)
    job.write(rows.TypicalSummary, typical.summaries(figures))
    job.write(rows.TypicalCheck, held_out.checks(languages))
    job.write(rows.OddText, checks.outliers(languages, written))
    job.write(rows.PublishedPremium, checks.against_published(languages, cited))


def write(
    job: Job,
    labels: list[str],
    baseline: str,
    migrations: list[tuple[str, str]] | None,
    groups: dict[str, list[str]],
    per_unit: dict[str, bool],
) -> None:
    """Write every table of the study, from the counts of the corpora in `labels`.

    `per_unit` lists the corpora that get rows in units.csv, and whether their ids may be shown.
    """
    corpora: dict[str, list[rows.LanguageRow]] = {}
    migration_rows: list[rows.Migration] = []
    summary_rows: list[rows.LanguageSummaryRow] = []
    units: list[rows.UnitCost] = []
    exclusions: list[rows.ExclusionRow] = []
    for label in labels:
        corpus, folder = job.counted(label, Unit), job.texts(label)
        reference = reference_of(folder)
        corpora[label], corpus_migrations = premiums.tabulate(
            corpus, reference, baseline, migrations
        )
        if corpora[label] and not any(row.baseline_tokens for row in corpora[label]):
            note(f"{label} has no ratio_to_baseline: {baseline} can't count its reference")
        migration_rows += corpus_migrations
        summary_rows += summaries.by_tokenizer(corpora[label], speakers_of(folder))
        tags = {row.language: row.tag for row in corpora[label]}
        if corpus.name in per_unit:
            units += premiums.per_unit(corpus, reference, tags, per_unit[corpus.name])
        exclusions += [
            rows.ExclusionRow(
                corpus=corpus.name,
                language=text,
                excluded=whole,
                reason=why,
                units=n,
                tag=tags.get(text, ""),
            )
            for text, whole, why, n in exclusions_of(folder)
        ]
    languages = [row for corpus_rows in corpora.values() for row in corpus_rows]
    folders = {
        corpus_rows[0].corpus: job.texts(label)
        for label, corpus_rows in corpora.items()
        if corpus_rows
    }
    languages = pooling.mark_pooled(languages, [n for n in folders if is_typical(folders[n])])
    _write_typical(languages, folders, job)
    shared = agreement.languages_shared(languages)
    job.write(rows.LanguageRow, languages)
    job.write(rows.LanguageSummaryRow, summary_rows)
    job.write(rows.Script, summaries.by_script(languages))
    job.write(rows.Group, _group_rows(job, groups, corpora) if groups else [])
    job.write(rows.UnitCost, units)
    job.write(rows.Migration, migration_rows)
    job.write(rows.Agreement, shared)
    job.write(rows.AgreementSummary, agreement.summaries(shared))
    job.write(rows.ExclusionRow, exclusions)
