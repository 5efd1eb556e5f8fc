"""Train plain and parity-aware BPE on one corpus, and measure how evenly each treats languages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from token_almanac.config.lab import Parity
from token_almanac.core.errors import UserError, note
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.parity import ParityRow
from token_almanac.studies import slices
from token_almanac.studies.slices import TrainTestSplit
from token_almanac.studies.statistics import gini
from token_almanac.training import bpe, parity
from token_almanac.training.settings import Settings

# cl100k_base's pattern splits at every vowel sign, which no trainer could make up for in Indic
# scripts.
SETTINGS = Settings(split="o200k_base", min_count=2)


def grid(last: int) -> list[int]:
    """Return the budgets to report: 0, 16, 24, 32, 48, 64, ... and the last."""
    steps = (step << power for power in range(20) for step in (16, 24))
    return sorted({0, last, *(step for step in steps if step < last)})


def with_shared_units(split: TrainTestSplit, listed: bool) -> TrainTestSplit:
    """Return a split in which every language has every unit.

    If the entry `listed` its languages, units are dropped. Otherwise incomplete languages are.
    """
    if not listed:
        units = len(split.texts[split.reference])
        complete = {name: texts for name, texts in split.texts.items() if len(texts) == units}
        if len(complete) < 2:
            raise UserError(f"{split.label}: no language has every unit. List some `languages:`.")
        return replace(split, texts=complete)
    training, held_out = split.training, split.held_out
    for language in split.texts:
        training, held_out = (
            split.available(language, training),
            split.available(language, held_out),
        )
    if not (training and held_out):
        raise UserError(
            f"{split.label}: its languages share no training units or no held-out ones. List fewer."
        )
    return replace(split, training=training, held_out=held_out)


def compare(split: TrainTestSplit, merges: int) -> Iterator[ParityRow]:
    """Yield a row for each trainer and budget, held_out on the held-out units."""
    languages = sorted(split.texts)
    training, held_out = (
        [bpe.count_words(split.texts_of(language, units), SETTINGS) for language in languages]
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
    curves = {trainer: model.curves(held_out, budgets) for trainer, model in models.items()}
    for trainer, language_curves in curves.items():
        for column, budget in enumerate(budgets):
            tokens = [curve[column] for curve in language_curves]
            worst = languages[tokens.index(max(tokens))]
            yield ParityRow(
                corpus=split.corpus,
                trainer=trainer,
                merges=budget,
                ran_out=budget == last < merges,
                languages=len(languages),
                training_units=len(split.training),
                held_out_units=len(split.held_out),
                tokens=sum(tokens),
                reference_name=split.names[split.reference],
                reference_tokens=tokens[reference],
                reference_ratio=tokens[reference] / curves["bpe"][reference][column],
                worst_language=worst,
                worst_name=split.names[worst],
                worst_tokens=max(tokens),
                max_premium=max(tokens) / tokens[reference],
                gini=gini(tokens),
            )


def write(job: Job, parity: dict[str, Parity], shipped: list[str]) -> None:
    """Write the study's table. `shipped` names the entries that come from the default config."""
    rows: list[ParityRow] = []
    for corpus, entry in parity.items():
        with slices.skipped_if_default(corpus in shipped):
            unfiltered = slices.read_split("parity", corpus, entry, job)
            split = with_shared_units(unfiltered, bool(entry.languages))
            if lacking := len(unfiltered.texts) - len(split.texts):
                report = job.log if corpus in shipped else note
                report(f"{split.label}: left out {lacking:,} language(s) that lack some units")
            rows += compare(split, entry.merges)
            job.log(f"{corpus}: {rows[-1].merges:,} merges on {len(split.texts):,} languages")
    job.write(ParityRow, rows)
