"""One language's curves: its tokens, and the reference's, as tokens are added for it.

A language's text in another corpus than the one that its tokens were learned from.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from token_almanac.languages.identity import tag_of
from token_almanac.runs.tables.rows.extensions import ExtensionSummaryRow, ExtensionTrialRow, Point
from token_almanac.studies.languages.units import Unit
from token_almanac.studies.slices import Split
from token_almanac.training.bases import AnyBase, Extended, extend


class EvaluationText(NamedTuple):
    corpus: str
    language: str  # as that corpus labels it
    own: list[str]
    reference: list[str]  # the same units


@dataclass(frozen=True)
class OtherCorpus:
    name: str
    reference: str
    units: Mapping[str, Sequence[Unit]]  # by language

    def identity(self, language: str) -> str:
        """What two corpora's texts of one language share. An unknown one goes by its label."""
        first = self.units[language][0]
        return tag_of(language, first.iso639_3, first.script) or f"und {language}"

    @cached_property
    def standard(self) -> dict[str, str]:
        """The text that stands for each identity."""
        found: dict[str, str] = {}
        for language in sorted(self.units, key=lambda each: not self.units[each][0].standard):
            found.setdefault(self.identity(language), language)
        return found

    def sample(
        self, source: "OtherCorpus", language: str, seen: Collection[str]
    ) -> EvaluationText | None:
        """The counterpart of the source's language, without the texts that were trained on."""
        found = self.standard.get(source.identity(language))
        if self.identity(self.reference) != source.identity(source.reference):
            return None
        if found is None or found == self.reference:
            return None
        references = {unit.unit: unit.text for unit in self.units[self.reference]}
        kept = [unit for unit in self.units[found] if unit.text not in seen]
        own, paired = [unit.text for unit in kept], [references[unit.unit] for unit in kept]
        return EvaluationText(self.name, found, own, paired) if kept else None


MIN_COUNT = 2  # a pair that is seen once says nothing of other text


class Curves(NamedTuple):
    points: list[Point]
    summary: ExtensionSummaryRow
    trials: list[ExtensionTrialRow]


def grid(last: int, *halved: int | None) -> list[int]:
    steps = (round(step * 10**power) for power in range(7) for step in (1, 1.5, 2, 3, 5, 7))
    return sorted({0, last, *filter(None, halved), *(step for step in steps if step < last)})


def _halving(own: list[int], source: list[int]) -> int | None:
    # own[m] / source[m] <= own[0] / source[0] / 2, in whole numbers
    return next((m for m in range(len(own)) if 2 * own[m] * source[0] <= own[0] * source[m]), None)


def _trials(
    model: Extended, split: Split, language: str, sample: EvaluationText, halved: int | None
) -> list[ExtensionTrialRow]:
    own, source = model.curve(sample.own), model.curve(sample.reference)
    return [
        ExtensionTrialRow(
            tokenizer=model.base.name,
            corpus=split.corpus,
            language=language,
            test_corpus=sample.corpus,
            merges=budget,
            tokens=own[budget],
            reference_tokens=source[budget],
            premium=own[budget] / source[budget],
            test_language=sample.language,
            units=len(sample.own),
        )
        for budget in grid(len(model.merges), halved, _halving(own, source))
    ]


def curves(
    base: AnyBase, split: Split, language: str, merges: int, samples: Iterable[EvaluationText] = ()
) -> Curves:
    training = split.text(language, split.present(language, split.training))
    model = extend(base, base.count_words(training), merges, MIN_COUNT)
    units = split.present(language, split.held_out)
    own, source = (model.curve(split.text(each, units)) for each in (language, split.reference))
    halved, last = _halving(own, source), len(model.merges)
    points = [
        Point(
            tokenizer=base.name,
            corpus=split.corpus,
            language=language,
            merges=budget,
            tokens=own[budget],
            reference_tokens=source[budget],
            premium=own[budget] / source[budget],
        )
        for budget in grid(last, halved)
    ]
    summary = ExtensionSummaryRow(
        tokenizer=base.name,
        corpus=split.corpus,
        language=language,
        name=split.names[language],
        reference_name=split.names[split.reference],
        training_units=len(training),
        training_bytes=sum(len(text.encode()) for text in training),
        held_out_units=len(units),
        merges=last,
        ran_out=last < merges,
        premium_before=own[0] / source[0],
        premium_after=own[last] / source[last],
        merges_to_halve=halved,
    )
    trials = [row for each in samples for row in _trials(model, split, language, each, halved)]
    return Curves(points, summary, trials)
