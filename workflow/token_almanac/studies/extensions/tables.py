"""Each language's curve: its held-out tokens, and the reference's, as tokens are added for it."""

from collections.abc import Iterator

from token_almanac.config.lab import Extensions
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.encodings.load import load_entry
from token_almanac.errors import UserError, note
from token_almanac.jobs.inputs import Input
from token_almanac.jobs.job import Job
from token_almanac.studies import held_out
from token_almanac.studies.extensions.rows import Point, Summary
from token_almanac.studies.held_out import Split
from token_almanac.training.base import Base, refusal
from token_almanac.training.extension import extend

COSTLIEST = 12
RANKED_ON = 100  # training units
MIN_COUNT = 2  # a pair that is seen once says nothing of other text


def grid(last: int, halved: int | None) -> list[int]:
    steps = (round(step * 10**power) for power in range(7) for step in (1, 1.5, 2, 3, 5, 7))
    return sorted({0, last, halved or 0, *(step for step in steps if step < last)})


def languages(base: Base, split: Split, listed: bool) -> list[str]:
    """Those listed, or else the costliest. Held-out units play no part in that choice."""
    others = [language for language in split.texts if language != split.reference]
    usable = [
        language
        for language in others
        if split.present(language, split.training) and split.present(language, split.held_out)
    ]
    if lacking := [language for language in others if language not in usable]:
        problem = f"{split.label}: {', '.join(lacking[:5])}{', ...' * (len(lacking) > 5)} has"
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


def curve(base: Base, split: Split, language: str, merges: int) -> tuple[list[Point], Summary]:
    training = split.text(language, split.present(language, split.training))
    model = extend(base, base.count_words(training), merges, MIN_COUNT)
    units = split.present(language, split.held_out)
    own, source = (model.curve(split.text(each, units)) for each in (language, split.reference))
    # own[m] / source[m] <= own[0] / source[0] / 2, in whole numbers
    halving = (m for m in range(len(own)) if 2 * own[m] * source[0] <= own[0] * source[m])
    halved, last = next(halving, None), len(model.tokens)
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
    return points, Summary(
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


def _curves(
    job: Job, corpus: str, entry: Extensions, bases: list[Input[TokenizerEntry]]
) -> Iterator[tuple[list[Point], Summary]]:
    split = held_out.read("extensions", corpus, entry, job)
    if not bases:
        raise UserError(f"{split.label}: it has nothing to extend. Add one under `tokenizers:`.")
    for each in bases:
        try:
            if each.entry.estimate:
                raise refusal(each.name, "an estimate")
            base = Base(load_entry(each.name, each.pinned()))
        except UserError as error:
            raise UserError(f"{split.label}: {error}") from None
        for language in languages(base, split, bool(entry.languages)):
            yield curve(base, split, language, entry.merges)


def write(
    job: Job,
    extensions: dict[str, Extensions],
    bases: dict[str, list[Input[TokenizerEntry]]],
    shipped: list[str],
) -> None:
    curves: list[tuple[list[Point], Summary]] = []
    for corpus, entry in extensions.items():
        with held_out.optional(corpus in shipped):
            curves += list(_curves(job, corpus, entry, bases[corpus]))
    for _, each in curves:
        end = ", where the text ran out" if each.ran_out else ""
        job.log(f"{each.tokenizer}, {each.corpus}, {each.language}: {each.merges:,} merges{end}")
    job.write(Point, [point for points, _ in curves for point in points])
    job.write(Summary, [summary for _, summary in curves])
