"""Write the tables of the languages study."""

from pathlib import Path

from token_almanac.errors import note
from token_almanac.jobs.work import Work
from token_almanac.studies.languages import (
    agreement,
    odd,
    premiums,
    published,
    rows,
    summaries,
    typical,
)
from token_almanac.studies.languages.jobs import Tabulate
from token_almanac.studies.languages.units import (
    Unit,
    exclusions_of,
    is_typical,
    published_of,
    reference_of,
    speakers_of,
    writing_of,
)


def _groups(job: Tabulate, work: Work, corpora: dict[str, list[rows.Language]]) -> list[rows.Group]:
    from token_almanac.studies.languages import groups  # slow to import

    texts = [{row.language: row for row in own} for own in corpora.values()]
    for name, members in job.groups.items():
        if absent := [m for m in members if not any(groups.text_of(m, own) for own in texts)]:
            note(f"groups.{name}: no corpus has one text for {', '.join(absent)}")
    return [
        row
        for label, own in corpora.items()
        for row in groups.by_group(own, job.groups, speakers_of(work.texts(label)))
    ]


def _write_typical(languages: list[rows.Language], folders: dict[str, Path], work: Work) -> None:
    figures = list(typical.figures(languages))
    written = {name: writing_of(folder) for name, folder in folders.items()}
    cited = {name: counts for name in folders if (counts := published_of(folders[name]))}
    work.write(rows.Typical, figures)
    work.write(rows.TypicalSummary, typical.summaries(figures))
    work.write(rows.TypicalCheck, typical.checks(languages))
    work.write(rows.OddText, odd.texts(languages, written))
    work.write(rows.PublishedPremium, published.compared(languages, cited))


def write(job: Tabulate, work: Work) -> None:
    corpora: dict[str, list[rows.Language]] = {}
    migrations: list[rows.Migration] = []
    totals: list[rows.Summary] = []
    units: list[rows.UnitCost] = []
    exclusions: list[rows.Exclusion] = []
    for label in job.corpora.labels:
        corpus, folder = work.counted(job.corpora, label, Unit), work.texts(label)
        reference = reference_of(folder)
        corpora[label], moves = premiums.tabulate(corpus, reference, job.baseline, job.migrations)
        if corpora[label] and not any(row.baseline_tokens for row in corpora[label]):
            note(f"{label} has no ratio_to_baseline: {job.baseline} can't count its reference")
        migrations += moves
        totals += summaries.by_tokenizer(corpora[label], speakers_of(folder))
        if corpus.name in job.per_unit:
            units += premiums.per_unit(corpus, reference, job.per_unit[corpus.name])
        exclusions += [
            rows.Exclusion(corpus=corpus.name, language=text, excluded=whole, reason=why, units=n)
            for text, whole, why, n in exclusions_of(folder)
        ]
    languages = [row for own in corpora.values() for row in own]
    folders = {own[0].corpus: work.texts(label) for label, own in corpora.items() if own}
    languages = typical.mark_pooled(languages, [n for n in folders if is_typical(folders[n])])
    _write_typical(languages, folders, work)
    shared = agreement.languages_shared(languages)
    work.write(rows.Language, languages)
    work.write(rows.Summary, totals)
    work.write(rows.Script, summaries.by_script(languages))
    work.write(rows.Group, _groups(job, work, corpora) if job.groups else [])
    work.write(rows.UnitCost, units)
    work.write(rows.Migration, migrations)
    work.write(rows.Agreement, shared)
    work.write(rows.AgreementSummary, agreement.summaries(shared))
    work.write(rows.Exclusion, exclusions)
