"""Extend each chosen tokenizer for each chosen language of a corpus, and write the curves."""

import functools
from collections.abc import Callable, Iterator

from token_almanac.config.lab import Extensions, Slice
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.extensions import (
    ExtensionRow,
    ExtensionSummaryRow,
    ExtensionTestRow,
)
from token_almanac.studies import slices
from token_almanac.studies.extensions.curves import Curves, WholeCorpus, curves
from token_almanac.studies.languages.units import reference_of
from token_almanac.studies.slices import TrainTestSplit
from token_almanac.tokenization.load import load_entry
from token_almanac.training.extending.base_tokenizer import BaseTokenizer, cannot_extend
from token_almanac.training.extending.extension import base_of

DEFAULT_LANGUAGES = 12  # how many of the most expensive to extend for, if the entry lists none
RANKING_UNITS = 100  # the training units on which they are ranked


def languages(base: BaseTokenizer, split: TrainTestSplit, listed: bool) -> list[str]:
    """Return the languages to extend for: those `listed`, or else those with the highest premiums.

    The premiums come from training units, so that held-out units play no part in the choice.
    """
    others = [language for language in split.texts if language != split.reference]
    usable = [
        language
        for language in others
        if split.available(language, split.training) and split.available(language, split.held_out)
    ]
    if lacking := [language for language in others if language not in usable]:
        names = ", ".join(lacking[:5]) + (", ..." if lacking[5:] else "")
        problem = f"{split.label}: {names} has no training units or no held-out ones"
        if listed or not usable:
            raise UserError(f"{problem}. Choose other `languages:` or `held_out:` units.")
        note(f"{problem}, and is left out")
    if listed:
        return usable

    def premium(language: str) -> float:
        units = split.available(language, split.training)[:RANKING_UNITS]
        tokens = sum(map(base.tokenizer.count, split.texts_of(language, units)))
        return tokens / sum(map(base.tokenizer.count, split.texts_of(split.reference, units)))

    return sorted(usable, key=lambda language: (-premium(language), language))[:DEFAULT_LANGUAGES]


def _read_whole_corpus(job: Job, name: str) -> WholeCorpus:
    units = slices.units_of(f"corpora.{name}", Slice(corpus=name), job)
    return WholeCorpus(name, reference_of(job.texts(f"corpora.{name}")), units)


def _test_corpora(
    names: list[str], listed: bool, read_corpus: Callable[[str], WholeCorpus]
) -> Iterator[WholeCorpus]:
    """Read the corpora to test on. One that is too large is skipped, unless the entry lists it."""
    for name in names:
        try:
            yield read_corpus(name)
        except UserError as error:
            if listed:
                raise
            note(f"extensions are not tested on {name}. {error}")


def _load_base(label: str, given: Input[TokenizerEntry]) -> BaseTokenizer:
    try:
        if given.entry.estimate:
            raise cannot_extend(given.name, "an estimate")
        return base_of(load_entry(given.name, given.pinned()))
    except UserError as error:
        raise UserError(f"{label}: {error}") from None


def _curves_for_entry(
    split: TrainTestSplit,
    entry: Extensions,
    bases: list[Input[TokenizerEntry]],
    source: WholeCorpus,
    others: list[WholeCorpus],
) -> list[Curves]:
    """Extend each base for each language of one config entry."""
    if not bases:
        raise UserError(f"{split.label}: it has nothing to extend. Add one under `tokenizers:`.")
    results = []
    for given in bases:
        base = _load_base(split.label, given)
        for language in languages(base, split, bool(entry.languages)):
            seen = set(split.training_texts(language))
            test_texts = [other.evaluation_text(source, language, seen) for other in others]
            results.append(curves(base, split, language, entry.merges, filter(None, test_texts)))
    tested = {row.test_corpus for each in results for row in each.tests}
    if untested := sorted(set(entry.test or []) - tested):
        raise UserError(
            f"{split.label}: {untested[0]} has no new text in these languages, against the same "
            "reference language. Remove it from `test:`."
        )
    return results


def write(
    job: Job,
    extensions: dict[str, Extensions],
    bases: dict[str, list[Input[TokenizerEntry]]],
    tests: dict[str, list[str]],
    shipped: list[str],
) -> None:
    """Write the study's tables. `shipped` names the entries that come from the default config."""
    results: list[Curves] = []
    read_corpus = functools.cache(functools.partial(_read_whole_corpus, job))
    for corpus, entry in extensions.items():
        with slices.skipped_if_default(corpus in shipped):
            split = slices.read_split("extensions", corpus, entry, job)
            others = list(_test_corpora(tests[corpus], entry.test is not None, read_corpus))
            results += _curves_for_entry(split, entry, bases[corpus], read_corpus(corpus), others)
    for _, each, _ in results:
        end = ", where the text ran out" if each.ran_out else ""
        job.log(f"{each.tokenizer}, {each.corpus}, {each.language}: {each.merges:,} merges{end}")
    job.write(ExtensionRow, [point for each in results for point in each.points])
    job.write(ExtensionSummaryRow, [each.summary for each in results])
    job.write(ExtensionTestRow, [row for each in results for row in each.tests])
