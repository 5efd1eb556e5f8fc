"""Measure one mix's toy tokenizers on each evaluation, and save that as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from token_almanac.config.base import StrictModel
from token_almanac.config.lab import Mix
from token_almanac.config.texts import DocumentsEntry
from token_almanac.core.errors import note
from token_almanac.core.metrics import group
from token_almanac.pipeline import text_set
from token_almanac.pipeline.count_results import MAX_OVERLAP
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.studies.budgets.mixes import MixText, SliceInfo, TrainedMix, weights
from token_almanac.studies.budgets.overlap import overlaps
from token_almanac.studies.budgets.texts import EVALUATIONS, TRAINING, HeldOut
from token_almanac.training import bpe, word_counts

TOYS = "toys.json"
MERGES_SHOWN = 64
_BYTES = 256  # the size of BPE's alphabet


class EvaluationInfo(StrictModel):
    """A text that the toys were measured on. `HeldOut` describes its labels."""

    name: str = ""
    kind: str
    format: str = ""
    language: str = ""
    tag: str = ""
    reference: str = ""
    size: int  # in bytes
    words: int  # as the mix's pattern splits it: the pre-tokenizer limit
    overlap: float | None = None  # the share of it that is in the training text


class ToyResult(StrictModel):
    """One toy tokenizer's token counts."""

    trainer: str
    vocabulary: int
    merges: int | None = None
    counts: dict[str, tuple[int, int]]  # for each evaluation: all tokens, and unknown tokens


class MixResult(StrictModel):
    """Everything that the tables need to know about one mix."""

    pattern: str
    slices: list[SliceInfo]
    evaluations: dict[str, EvaluationInfo]
    toys: list[ToyResult]  # BPE's come first, by rising budget
    merges: list[tuple[str, str, str, int]]  # left, right, the token, and how often it was seen


def grid(achieved: int, extra: Sequence[int] = ()) -> list[int]:
    """Return the budgets to report: all up to 64, four per doubling after that, and the last."""
    steps = (round(2 ** (quarter / 4)) for quarter in range(25, 4 * achieved.bit_length()))
    budgets = {*range(65), *steps, *extra, achieved}
    return sorted(budget for budget in budgets if budget <= achieved)


def _measure_bpe(
    mix: Mix, model: bpe.Model, training_curve: list[int], held_out: dict[str, Counter[str]]
) -> list[ToyResult]:
    """Measure every budget. `held_out` has the word counts of each evaluation."""
    curves = {TRAINING: training_curve}
    curves |= zip(held_out, model.curves(list(held_out.values())), strict=True)
    requested = [*mix.budgets, *(size - _BYTES for size in mix.compare)]
    return [
        ToyResult(
            trainer="bpe",
            vocabulary=_BYTES + budget,
            merges=budget,
            counts={name: (curve[budget], 0) for name, curve in curves.items()},
        )
        for budget in grid(len(model.merges), requested)
    ]


def _train_others(text: MixText, held_out: dict[str, Counter[str]]) -> Iterator[ToyResult]:
    """Train the other algorithms on the same weighted words as BPE, and measure them."""
    from token_almanac.training.other_algorithms import train_all  # it loads sentencepiece

    by_slice = text.words_by_slice()
    toys = train_all(word_counts.combine(by_slice, weights(text.mix)), text.mix.compare)
    words = {TRAINING: word_counts.combine(by_slice), **held_out}
    # On a small text, several requested sizes give the same vocabulary.
    distinct = {(toy.trainer, toy.vocabulary): toy for toy in toys}
    for toy in distinct.values():
        counts = {name: toy.measure(counted) for name, counted in words.items()}
        yield ToyResult(trainer=toy.trainer, vocabulary=toy.vocabulary, counts=counts)


def _describe_evaluations(
    text: MixText, by_evaluation: dict[str, list[HeldOut]], words: dict[str, Counter[str]]
) -> dict[str, EvaluationInfo]:
    held_out = {name: [each.text for each in texts] for name, texts in by_evaluation.items()}
    overlap = overlaps(text, held_out) if held_out else {}
    trained_records = {part.records for part in text.mix.train if part.records}
    return {
        name: EvaluationInfo(
            name=first.name,
            kind=first.kind,
            format=first.format,
            language=first.language,
            tag=first.tag,
            reference=first.reference,
            size=word_counts.utf8_size(words[name]),
            words=words[name].total(),
            # The same records share no run of words with themselves in another format.
            overlap=1.0 if first.records in trained_records else overlap[name],
        )
        for name, (first, *_) in by_evaluation.items()
    }


def _first_merges(model: bpe.Model) -> list[tuple[str, str, str, int]]:
    return [
        (model.spell(left), model.spell(right), model.spell(new_id), seen)
        for new_id, ((left, right), seen) in enumerate(model.merges[:MERGES_SHOWN], _BYTES)
    ]


def measure(
    job: Job, name: str, mix: Mix, documents: list[Input[DocumentsEntry]], public: bool
) -> None:
    """Measure one mix's toys. Learned tokens are saved only if the mix is `public`."""
    text, trained = MixText(job, name, mix, documents), TrainedMix.load(job, name)
    model = trained.model()
    evaluation_texts = text_set.read(job.texts(EVALUATIONS), HeldOut)
    by_evaluation = group(evaluation_texts, lambda each: each.evaluation)
    words = {
        evaluation: bpe.count_words((each.text for each in texts), model.settings)
        for evaluation, texts in by_evaluation.items()
    }
    toys = _measure_bpe(mix, model, trained.curve, words)
    if mix.compare:
        toys += _train_others(text, words)
    evaluations = {
        TRAINING: EvaluationInfo(kind=TRAINING, size=trained.curve[0], words=trained.words),
        **_describe_evaluations(text, by_evaluation, words),
    }
    for evaluation, info in evaluations.items():
        if (info.overlap or 0) > MAX_OVERLAP:
            note(f"{text.label} trains on {info.overlap:.0%} of the evaluation {evaluation}")
    learned = len(model.merges)
    if missed := [budget for budget in mix.budgets if budget > learned]:
        note(f"{text.label} has no row at {missed[0]:,} merges, as it learned only {learned:,}")
    result = MixResult(
        pattern=trained.pattern,
        slices=trained.slices,
        evaluations=evaluations,
        toys=toys,
        merges=_first_merges(model) if public else [],
    )
    job.output().write_text(result.model_dump_json(), "utf-8")
