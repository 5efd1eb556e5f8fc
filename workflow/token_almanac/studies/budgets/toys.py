"""Train the toy tokenizers of one mix, and measure them on each evaluation text.

What training on one mix leaves for the tables.
"""

from collections.abc import Iterator, Sequence

from token_almanac.config.base import Strict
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


class Evaluated(Strict):
    """A text that the toys were measured on."""

    name: str = ""
    language: str = ""
    reference: str = ""  # the evaluation that its premium is over
    size: int  # in bytes
    overlap: float | None = None


class ToyResult(Strict):
    trainer: str
    vocabulary: int
    merges: int | None = None
    counts: dict[str, tuple[int, int]]  # for each evaluation: its tokens, and the unknown of them


class Trained(Strict):
    evaluations: dict[str, Evaluated]
    toys: list[ToyResult]  # BPE's come first, by rising budget
    merges: list[tuple[str, str, str, int]]  # left, right, the token, and how often it was seen


OVERLAP_WORDS = 20
MAX_OVERLAP = 0.01
MERGES_SHOWN = 64


def grid(achieved: int, extra: Sequence[int] = ()) -> list[int]:
    """Every budget up to 64, then four to each doubling, and the last."""
    steps = (round(2 ** (quarter / 4)) for quarter in range(25, 4 * achieved.bit_length()))
    return sorted({b for b in (*range(65), *steps, *extra, achieved) if b <= achieved})


def _sequences(texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    for text in texts:
        words = text.split()
        yield from zip(*(words[at:] for at in range(OVERLAP_WORDS)), strict=False)


def overlaps(training: Sequence[str], held_out: dict[str, list[str]]) -> dict[str, float | None]:
    """The share of each evaluation's long word sequences that the training text also has."""
    sequences = {name: list(_sequences(texts)) for name, texts in held_out.items()}
    leaked = set().union(*sequences.values()).intersection(_sequences(training))
    whole = set(training)
    return {
        # A text with too few spaces has no such sequences, and is compared whole.
        name: ratio(sum(map(leaked.__contains__, own)), len(own))
        if (own := sequences[name])
        else ratio(sum(text in whole for text in texts), len(texts))
        for name, texts in held_out.items()
    }


def _others(
    mix: Mix, training: list[str], words: dict[str, int], held_out: dict[str, list[str]]
) -> Iterator[ToyResult]:
    from token_almanac.training.kinds import train_others

    counted = {TRAINING: words} | {n: bpe.count_words(t, Settings()) for n, t in held_out.items()}
    toys = train_others(training, words, mix.compare)
    for toy in {(toy.trainer, toy.vocabulary): toy for toy in toys}.values():
        counts = {name: toy.measure(own) for name, own in counted.items()}
        yield ToyResult(trainer=toy.trainer, vocabulary=toy.vocabulary, counts=counts)


def trained_on(mix: Mix, training: list[str], lines: list[HeldOut], public: bool) -> Trained:
    groups = group(lines, lambda line: line.evaluation)
    held_out = {name: [line.text for line in own] for name, own in groups.items()}
    words, size = bpe.count_words(training, Settings()), sum(len(t.encode()) for t in training)
    curves = {TRAINING: [sum(len(word.encode()) * count for word, count in words.items())]}
    model = bpe.train(words, mix.merges, Settings(), lambda _, cost: curves[TRAINING].append(cost))
    counted = [bpe.count_words(texts, Settings()) for texts in held_out.values()]
    curves |= zip(held_out, model.curves(counted), strict=True)
    toys = [
        ToyResult(
            trainer="bpe",
            vocabulary=256 + budget,
            merges=budget,
            counts={name: (curve[budget], 0) for name, curve in curves.items()},
        )
        for budget in grid(len(model.merges), [*mix.budgets, *(n - 256 for n in mix.compare)])
    ]
    shared = overlaps(training, held_out)
    evaluations = {
        name: Evaluated(
            name=own[0].name,
            language=own[0].language,
            reference=own[0].reference,
            size=sum(len(line.text.encode()) for line in own),
            overlap=shared[name],
        )
        for name, own in groups.items()
    }
    return Trained(
        evaluations={TRAINING: Evaluated(size=size), **evaluations},
        toys=[*toys, *(_others(mix, training, words, held_out) if mix.compare else ())],
        merges=[
            (model.spell(left), model.spell(right), model.spell(256 + at), seen)
            for at, ((left, right), seen) in enumerate(model.merges[: MERGES_SHOWN * public])
        ],
    )


def train(job: Job, name: str, mix: Mix, public: bool) -> None:
    label = f"mixes.{name}"
    texts = [each.text for part in mix.train for each in slices.texts_of(label, part, job)]
    if not any(texts):
        raise UserError(f"{label}: its training text is empty. Give it some text.")
    made = trained_on(mix, texts, text_set.read(job.texts(EVALUATIONS), HeldOut), public)
    for evaluation, each in made.evaluations.items():
        if (each.overlap or 0) > MAX_OVERLAP:
            note(f"{label} trains on {each.overlap:.0%} of the evaluation {evaluation}")
    merges = max(toy.merges or 0 for toy in made.toys)
    job.log(f"{merges:,} merges of {mix.merges:,} on {made.evaluations[TRAINING].size:,} bytes")
    job.output().write_text(made.model_dump_json(), "utf-8")
