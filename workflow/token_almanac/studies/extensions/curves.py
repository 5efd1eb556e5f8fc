"""Extend a tokenizer for one language, and measure its premium as tokens are added.

It is measured on the held-out units of the training corpus, and on the same language in other
corpora. The reference language is counted with the same extended tokenizer each time.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from token_almanac.languages.identity import tag_of
from token_almanac.runs.tables.rows.extensions import (
    ExtensionRow,
    ExtensionSummaryRow,
    ExtensionTestRow,
)
from token_almanac.studies.languages.units import Unit
from token_almanac.studies.slices import TrainTestSplit
from token_almanac.training.extending.base_tokenizer import BaseTokenizer
from token_almanac.training.extending.extension import Extension, extend

MIN_COUNT = 2  # a pair that occurs only once says nothing about other text


class EvaluationText(NamedTuple):
    """A language's text in a corpus that its tokens were not learned from."""

    corpus: str
    language: str  # as that corpus labels it
    texts: list[str]
    reference_texts: list[str]  # of the same units


@dataclass(frozen=True)
class WholeCorpus:
    """A whole corpus, in which a language can be found under another corpus's label for it."""

    name: str
    reference: str
    units: Mapping[str, Sequence[Unit]]  # by language

    def tag(self, language: str) -> str:
        """Return the language's tag, which is the same in every corpus, or else its label."""
        first = self.units[language][0]
        return tag_of(language, first.iso639_3, first.script) or f"und {language}"

    @cached_property
    def label_by_tag(self) -> dict[str, str]:
        """The label for each tag. Of several variants, such as de and de_CH, it is the standard."""
        found: dict[str, str] = {}
        for language in sorted(self.units, key=lambda each: not self.units[each][0].standard):
            found.setdefault(self.tag(language), language)
        return found

    def evaluation_text(
        self, source: "WholeCorpus", language: str, seen: Collection[str]
    ) -> EvaluationText | None:
        """Return this corpus's text in one of `source`'s languages, leaving out the `seen` texts.

        Return None if nothing is left, or if the two corpora have different reference languages.
        """
        found = self.label_by_tag.get(source.tag(language))
        if self.tag(self.reference) != source.tag(source.reference):
            return None
        if found is None or found == self.reference:
            return None
        references = {unit.unit: unit.text for unit in self.units[self.reference]}
        kept = [unit for unit in self.units[found] if unit.text not in seen]
        texts = [unit.text for unit in kept]
        reference_texts = [references[unit.unit] for unit in kept]
        return EvaluationText(self.name, found, texts, reference_texts) if kept else None


class Curves(NamedTuple):
    """The table rows for one tokenizer and language."""

    points: list[ExtensionRow]
    summary: ExtensionSummaryRow
    tests: list[ExtensionTestRow]


def grid(last: int, *extra: int | None) -> list[int]:
    """Return the budgets to report: 0, 1, 2, 3, 5, 7, 10, 15, 20, ..., `last` and any `extra`."""
    steps = (round(step * 10**power) for power in range(7) for step in (1, 1.5, 2, 3, 5, 7))
    return sorted({0, last, *filter(None, extra), *(step for step in steps if step < last)})


def _merges_to_halve(tokens: list[int], reference: list[int]) -> int | None:
    """Return the fewest new tokens that halve the premium, or None if the curve ends first."""
    for budget in range(len(tokens)):
        # The premiums are cross-multiplied, so that rounding can't decide.
        if 2 * tokens[budget] * reference[0] <= tokens[0] * reference[budget]:
            return budget
    return None


def _test_rows(
    extension: Extension,
    split: TrainTestSplit,
    language: str,
    text: EvaluationText,
    halved: int | None,
) -> list[ExtensionTestRow]:
    tokens, reference = extension.curve(text.texts), extension.curve(text.reference_texts)
    return [
        ExtensionTestRow(
            tokenizer=extension.base.name,
            corpus=split.corpus,
            language=language,
            tag=split.tags[language],
            test_corpus=text.corpus,
            merges=budget,
            tokens=tokens[budget],
            reference_tokens=reference[budget],
            premium=tokens[budget] / reference[budget],
            test_language=text.language,
            units=len(text.texts),
        )
        for budget in grid(len(extension.merges), halved, _merges_to_halve(tokens, reference))
    ]


def curves(
    base: BaseTokenizer,
    split: TrainTestSplit,
    language: str,
    merges: int,
    test_texts: Iterable[EvaluationText] = (),
) -> Curves:
    """Learn up to `merges` tokens from the language's training units, and measure the result."""
    training = split.training_texts(language)
    extension = extend(base, base.count_words(training), merges, MIN_COUNT)
    units = split.available(language, split.held_out)
    tokens = extension.curve(split.texts_of(language, units))
    reference = extension.curve(split.texts_of(split.reference, units))
    halved, last = _merges_to_halve(tokens, reference), len(extension.merges)
    points = [
        ExtensionRow(
            tokenizer=base.name,
            corpus=split.corpus,
            language=language,
            tag=split.tags[language],
            merges=budget,
            tokens=tokens[budget],
            reference_tokens=reference[budget],
            premium=tokens[budget] / reference[budget],
        )
        for budget in grid(last, halved)
    ]
    summary = ExtensionSummaryRow(
        tokenizer=base.name,
        corpus=split.corpus,
        language=language,
        tag=split.tags[language],
        name=split.names[language],
        reference_name=split.names[split.reference],
        training_units=len(training),
        training_bytes=sum(len(text.encode()) for text in training),
        held_out_units=len(units),
        merges=last,
        ran_out=last < merges,
        premium_before=tokens[0] / reference[0],
        premium_after=tokens[last] / reference[last],
        merges_to_halve=halved,
    )
    tests = [
        row for each in test_texts for row in _test_rows(extension, split, language, each, halved)
    ]
    return Curves(points, summary, tests)
