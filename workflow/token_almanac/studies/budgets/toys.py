"""Train the toy tokenizers of one mix, measure them on each evaluation, and save that as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from token_almanac.config.base import StrictModel
from token_almanac.config.lab import Mix
from token_almanac.core.errors import UserError, note
from token_almanac.core.metrics import group, ratio
from token_almanac.pipeline import text_set
from token_almanac.pipeline.job import Job
from token_almanac.studies import slices
from token_almanac.studies.budgets.texts import EVALUATIONS, TRAINING, HeldOut
from token_almanac.training import bpe
from token_almanac.training.settings import Settings

TOYS = "results/trained/{mix}/toys.json"
OVERLAP_WORDS = 20  # the length of the n-grams that reveal an evaluation in the training text
MAX_OVERLAP = 0.01  # a larger share of them gets a warning
MERGES_SHOWN = 64
_BYTES = 256  # the size of BPE's alphabet


class EvaluationInfo(StrictModel):
    """A text that the toys were measured on."""

    name: str = ""
    language: str = ""
    reference: str = ""  # the evaluation that its premium is relative to
    size: int  # in bytes
    overlap: float | None = None  # the share of it that is in the training text


class ToyResult(StrictModel):
    """One toy tokenizer's token counts."""

    trainer: str
    vocabulary: int
    merges: int | None = None
    counts: dict[str, tuple[int, int]]  # for each evaluation: all tokens, and unknown tokens


class MixResult(StrictModel):
    """Everything that the tables need to know about one mix."""

    evaluations: dict[str, EvaluationInfo]
    toys: list[ToyResult]  # BPE's come first, by rising budget
    merges: list[tuple[str, str, str, int]]  # left, right, the token, and how often it was seen


def grid(achieved: int, extra: Sequence[int] = ()) -> list[int]:
    """Return the budgets to report: all up to 64, four per doubling after that, and the last."""
    steps = (round(2 ** (quarter / 4)) for quarter in range(25, 4 * achieved.bit_length()))
    budgets = {*range(65), *steps, *extra, achieved}
    return sorted(budget for budget in budgets if budget <= achieved)


def _ngrams(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for text in texts:
        words = text.split()
        yield from zip(*(words[start:] for start in range(OVERLAP_WORDS)), strict=False)


def overlaps(training: Sequence[str], held_out: dict[str, list[str]]) -> dict[str, float | None]:
    """Return, for each evaluation, the share of its n-grams that the training text also has.

    An evaluation with too few spaces has no n-grams, so its texts are compared whole.
    """
    ngrams = {name: list(_ngrams(texts)) for name, texts in held_out.items()}
    leaked = set().union(*ngrams.values()).intersection(_ngrams(training))
    training_texts = set(training)
    shares = {}
    for name, texts in held_out.items():
        if ngrams[name]:
            shares[name] = ratio(sum(map(leaked.__contains__, ngrams[name])), len(ngrams[name]))
        else:
            shares[name] = ratio(sum(text in training_texts for text in texts), len(texts))
    return shares


def _train_bpe(mix: Mix, words: dict[str, Counter[str]]) -> tuple[bpe.Model, list[ToyResult]]:
    """Train once, and measure every budget. `words` has the word counts of each evaluation."""
    held_out = {name: counts for name, counts in words.items() if name != TRAINING}
    training_curve = [sum(len(word.encode()) * count for word, count in words[TRAINING].items())]
    model = bpe.train(
        words[TRAINING], mix.merges, Settings(), lambda _, tokens: training_curve.append(tokens)
    )
    curves = {TRAINING: training_curve}
    curves |= zip(held_out, model.curves(list(held_out.values())), strict=True)
    requested = [*mix.budgets, *(size - _BYTES for size in mix.compare)]
    return model, [
        ToyResult(
            trainer="bpe",
            vocabulary=_BYTES + budget,
            merges=budget,
            counts={name: (curve[budget], 0) for name, curve in curves.items()},
        )
        for budget in grid(len(model.merges), requested)
    ]


def _train_others(
    mix: Mix, training: list[str], words: dict[str, Counter[str]]
) -> Iterator[ToyResult]:
    from token_almanac.training.other_algorithms import train_all  # it loads sentencepiece

    toys = train_all(training, words[TRAINING], mix.compare)
    # On a small text, several requested sizes give the same vocabulary.
    distinct = {(toy.trainer, toy.vocabulary): toy for toy in toys}
    for toy in distinct.values():
        counts = {name: toy.measure(word_counts) for name, word_counts in words.items()}
        yield ToyResult(trainer=toy.trainer, vocabulary=toy.vocabulary, counts=counts)


def _train_and_measure(
    mix: Mix, training: list[str], evaluation_texts: list[HeldOut], public: bool
) -> MixResult:
    by_evaluation = group(evaluation_texts, lambda text: text.evaluation)
    held_out = {name: [each.text for each in texts] for name, texts in by_evaluation.items()}
    words = {
        name: bpe.count_words(texts, Settings())
        for name, texts in {TRAINING: training, **held_out}.items()
    }
    model, toys = _train_bpe(mix, words)
    if mix.compare:
        toys += _train_others(mix, training, words)

    overlap = overlaps(training, held_out)
    evaluations = {TRAINING: EvaluationInfo(size=_utf8_size(training))}
    for name, (first, *_) in by_evaluation.items():
        evaluations[name] = EvaluationInfo(
            name=first.name,
            language=first.language,
            reference=first.reference,
            size=_utf8_size(held_out[name]),
            overlap=overlap[name],
        )
    shown = model.merges[:MERGES_SHOWN] if public else []
    merges = [
        (model.spell(left), model.spell(right), model.spell(new_id), seen)
        for new_id, ((left, right), seen) in enumerate(shown, _BYTES)
    ]
    return MixResult(evaluations=evaluations, toys=toys, merges=merges)


def _utf8_size(texts: Sequence[str]) -> int:
    return sum(len(text.encode()) for text in texts)


def train(job: Job, name: str, mix: Mix, public: bool) -> None:
    """Train and measure one mix's toys. Learned tokens are saved only if the mix is `public`."""
    label = f"mixes.{name}"
    texts = [each.text for part in mix.train for each in slices.texts_of(label, part, job)]
    if not any(texts):
        raise UserError(f"{label}: its training text is empty. Give it some text.")
    result = _train_and_measure(mix, texts, text_set.read(job.texts(EVALUATIONS), HeldOut), public)
    for evaluation, text in result.evaluations.items():
        if (text.overlap or 0) > MAX_OVERLAP:
            note(f"{label} trains on {text.overlap:.0%} of the evaluation {evaluation}")
    merges = max(toy.merges or 0 for toy in result.toys)
    job.log(f"{merges:,} merges of {mix.merges:,} on {result.evaluations[TRAINING].size:,} bytes")
    job.output().write_text(result.model_dump_json(), "utf-8")
