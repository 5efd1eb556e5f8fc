"""Both trainers on the same text, and how evenly each treats the languages at each budget."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from token_almanac.config.lab import Parity
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.parity import Fairness
from token_almanac.studies import slices
from token_almanac.studies.slices import Split
from token_almanac.studies.statistics import gini
from token_almanac.training import bpe, parity
from token_almanac.training.settings import Settings

# cl100k_base's pattern cuts at every vowel sign, which sets a floor under Indic scripts' cost.
SETTINGS = Settings(split="o200k_base", min_count=2)


def grid(last: int) -> list[int]:
    """Two budgets to each doubling, from 16 on."""
    steps = (step << power for power in range(20) for step in (16, 24))
    return sorted({0, last, *(step for step in steps if step < last)})


def on_equal_terms(split: Split, listed: bool) -> Split:
    """Listed languages keep the units that they share. Otherwise the complete ones are taken."""
    if not listed:
        units = len(split.texts[split.reference])
        whole = {language: own for language, own in split.texts.items() if len(own) == units}
        if len(whole) < 2:
            raise UserError(f"{split.label}: no language has every unit. List some `languages:`.")
        return replace(split, texts=whole)
    training, measured = split.training, split.held_out
    for language in split.texts:
        training, measured = split.present(language, training), split.present(language, measured)
    if not (training and measured):
        raise UserError(
            f"{split.label}: its languages share no training units or no held-out ones. List fewer."
        )
    return replace(split, training=training, held_out=measured)


def compare(split: Split, merges: int) -> Iterator[Fairness]:
    languages = sorted(split.texts)
    training, measured = (
        [bpe.count_words(split.text(language, units), SETTINGS) for language in languages]
        for units in (split.training, split.held_out)
    )
    pooled: Counter[str] = Counter()
    for words in training:
        pooled.update(words)
    models = {
        "bpe": bpe.train(pooled, merges, SETTINGS),
        "parity_bpe": parity.train(training, merges, SETTINGS),
    }
    last = min(len(model.merges) for model in models.values())
    budgets, reference = grid(last), languages.index(split.reference)
    curves = {trainer: model.curves(measured, budgets) for trainer, model in models.items()}
    for trainer, own in curves.items():
        for column, budget in enumerate(budgets):
            costs = [curve[column] for curve in own]
            worst = languages[costs.index(max(costs))]
            yield Fairness(
                corpus=split.corpus,
                trainer=trainer,
                merges=budget,
                ran_out=budget == last < merges,
                languages=len(languages),
                training_units=len(split.training),
                held_out_units=len(split.held_out),
                tokens=sum(costs),
                reference_name=split.names[split.reference],
                reference_tokens=costs[reference],
                reference_ratio=costs[reference] / curves["bpe"][reference][column],
                worst_language=worst,
                worst_name=split.names[worst],
                worst_tokens=max(costs),
                max_premium=max(costs) / costs[reference],
                gini=gini(costs),
            )


def write(job: Job, parity: dict[str, Parity], shipped: list[str]) -> None:
    rows: list[Fairness] = []
    for corpus, entry in parity.items():
        with slices.optional(corpus in shipped):
            whole = slices.read("parity", corpus, entry, job)
            split = on_equal_terms(whole, bool(entry.languages))
            if lacking := len(whole.texts) - len(split.texts):
                say = job.log if corpus in shipped else note
                say(f"{split.label}: left out {lacking:,} language(s) that lack some units")
            rows += compare(split, entry.merges)
            job.log(f"{corpus}: {rows[-1].merges:,} merges on {len(split.texts):,} languages")
    job.write(Fairness, rows)
