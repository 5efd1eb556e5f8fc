"""Extend each chosen tokenizer for each chosen language of a corpus, and write the curves."""

import functools
from collections.abc import Callable, Iterator

from token_almanac.config.lab import Extensions, Slice
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.extensions import ExtensionSummaryRow, ExtensionTrialRow, Point
from token_almanac.studies import slices
from token_almanac.studies.extensions.curves import Curves, OtherCorpus, curves
from token_almanac.studies.languages.units import reference_of
from token_almanac.studies.slices import Split
from token_almanac.tokenization.load import load_entry
from token_almanac.training.base import refusal
from token_almanac.training.bases import AnyBase, base_of

COSTLIEST = 12
RANKED_ON = 100  # training units


def languages(base: AnyBase, split: Split, listed: bool) -> list[str]:
    """Those listed, or else the costliest. Held-out units play no part in that choice."""
    others = [language for language in split.texts if language != split.reference]
    usable = [
        language
        for language in others
        if split.present(language, split.training) and split.present(language, split.held_out)
    ]
    if lacking := [language for language in others if language not in usable]:
        problem = f"{split.label}: {', '.join(lacking[:5])}{', ...' if lacking[5:] else ''} has"
        problem += " no training units or no held-out ones"
        if listed or not usable:
            raise UserError(f"{problem}. Choose other `languages:` or `held_out:` units.")
        note(f"{problem}, and is left out")
    if listed:
        return usable

    def premium(language: str) -> float:
        units = split.present(language, split.training)[:RANKED_ON]
        own, source = (split.text(each, units) for each in (language, split.reference))
        return sum(map(base.tokenizer.count, own)) / sum(map(base.tokenizer.count, source))

    return sorted(usable, key=lambda language: (-premium(language), language))[:COSTLIEST]


def _whole(job: Job, name: str) -> OtherCorpus:
    units = slices.units_of(f"corpora.{name}", Slice(corpus=name), job)
    return OtherCorpus(name, reference_of(job.texts(f"corpora.{name}")), units)


def _others(
    names: list[str], listed: bool, whole: Callable[[str], OtherCorpus]
) -> Iterator[OtherCorpus]:
    for name in names:
        try:
            yield whole(name)
        except UserError as error:  # it is too large
            if listed:
                raise
            note(f"extensions are not tested on {name}. {error}")


def _base(label: str, given: Input[TokenizerEntry]) -> AnyBase:
    try:
        if given.entry.estimate:
            raise refusal(given.name, "an estimate")
        return base_of(load_entry(given.name, given.pinned()))
    except UserError as error:
        raise UserError(f"{label}: {error}") from None


def _curves(
    split: Split,
    entry: Extensions,
    bases: list[Input[TokenizerEntry]],
    source: OtherCorpus,
    others: list[OtherCorpus],
) -> list[Curves]:
    if not bases:
        raise UserError(f"{split.label}: it has nothing to extend. Add one under `tokenizers:`.")
    found = []
    for given in bases:
        base = _base(split.label, given)
        for language in languages(base, split, bool(entry.languages)):
            seen = set(split.text(language, split.present(language, split.training)))
            samples = [other.sample(source, language, seen) for other in others]
            found.append(curves(base, split, language, entry.merges, filter(None, samples)))
    tested = {trial.test_corpus for each in found for trial in each.trials}
    for name in sorted(set(entry.test or []) - tested):
        raise UserError(
            f"{split.label}: {name} has no new text in these languages, against the same "
            "reference language. Remove it from `test:`."
        )
    return found


def write(
    job: Job,
    extensions: dict[str, Extensions],
    bases: dict[str, list[Input[TokenizerEntry]]],
    tests: dict[str, list[str]],
    shipped: list[str],
) -> None:
    found: list[Curves] = []
    whole = functools.cache(functools.partial(_whole, job))
    for corpus, entry in extensions.items():
        with slices.optional(corpus in shipped):
            split = slices.read("extensions", corpus, entry, job)
            others = list(_others(tests[corpus], entry.test is not None, whole))
            found += _curves(split, entry, bases[corpus], whole(corpus), others)
    for _, each, _ in found:
        end = ", where the text ran out" if each.ran_out else ""
        job.log(f"{each.tokenizer}, {each.corpus}, {each.language}: {each.merges:,} merges{end}")
    job.write(Point, [point for each in found for point in each.points])
    job.write(ExtensionSummaryRow, [each.summary for each in found])
    job.write(ExtensionTrialRow, [trial for each in found for trial in each.trials])
