"""Write the budgets study's tables: the toys, the real tokenizers, and the worked examples."""

import json
from collections.abc import Iterator, Mapping

from token_almanac.core.metrics import group, ratio
from token_almanac.pipeline import paths
from token_almanac.pipeline.count_results import MAX_OVERLAP, Counted
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows import budgets as rows
from token_almanac.studies import examples
from token_almanac.studies.budgets.texts import EVALUATIONS, HeldOut
from token_almanac.studies.budgets.toys import TOYS, MixResult, ToyResult
from token_almanac.tokenization.base import Measure

BaselineTokens = Mapping[str, int]  # by evaluation


def _to_baseline(tokens: int, baseline: BaselineTokens, evaluation: str) -> float | None:
    return ratio(tokens, baseline[evaluation]) if evaluation in baseline else None


def _saved_per_merge(earlier: ToyResult, toy: ToyResult, evaluation: str) -> float | None:
    """Return the mean tokens saved by each merge between two budgets of BPE."""
    if toy.merges is None or earlier.merges is None:
        return None
    saved = earlier.counts[evaluation][0] - toy.counts[evaluation][0]
    return ratio(saved, toy.merges - earlier.merges)


def budgets(mix: str, trained: MixResult, baseline: BaselineTokens) -> Iterator[rows.Budget]:
    """Yield a row for each toy and evaluation."""
    for earlier, toy in zip([trained.toys[0], *trained.toys], trained.toys, strict=False):
        for evaluation, (tokens, unknown) in toy.counts.items():
            text = trained.evaluations[evaluation]
            reference = toy.counts.get(text.reference)
            yield rows.Budget(
                trainer=toy.trainer,
                mix=mix,
                evaluation=evaluation,
                merges=toy.merges,
                vocabulary=toy.vocabulary,
                bytes=text.size,
                tokens=tokens,
                unknown_rate=ratio(unknown, tokens),
                valid=Measure(tokens, unknown).valid,
                bytes_per_token=ratio(text.size, tokens),
                saved_per_merge=_saved_per_merge(earlier, toy, evaluation),
                language=text.language,
                premium=ratio(tokens, reference[0]) if reference else None,
                tag=text.tag,
                pattern=trained.pattern,
                baseline_tokens=baseline.get(evaluation),
                ratio_to_baseline=_to_baseline(tokens, baseline, evaluation),
            )


def _slice_rows(mix: str, trained: MixResult) -> Iterator[rows.MixSlice]:
    for position, part in enumerate(trained.slices, 1):
        yield rows.MixSlice(
            mix=mix,
            position=position,
            slice=part.description,
            bytes=part.size,
            weight=part.weight,
            share=part.share,
            pattern=trained.pattern,
        )


def _evaluation_rows(
    mix: str, trained: MixResult, baseline: BaselineTokens
) -> Iterator[rows.BudgetText]:
    for evaluation, text in trained.evaluations.items():
        yield rows.BudgetText(
            mix=mix,
            evaluation=evaluation,
            name=text.name,
            bytes=text.size,
            overlap=text.overlap,
            kind=text.kind,
            format=text.format,
            language=text.language,
            tag=text.tag,
            pattern=trained.pattern,
            pretokenizer_limit=text.words,
            baseline_tokens=baseline.get(evaluation),
            limit_to_baseline=_to_baseline(text.words, baseline, evaluation),
        )


def merges(mix: str, trained: MixResult) -> Iterator[rows.MergeRow]:
    for number, (left, right, token, seen) in enumerate(trained.merges, 1):
        yield rows.MergeRow(mix=mix, merges=number, left=left, right=right, token=token, seen=seen)


def baseline_tokens(evaluations: Counted[HeldOut], baseline: str) -> BaselineTokens:
    """Return the baseline's count of each evaluation that it has a valid count of."""
    groups = group(evaluations.texts, lambda text: text.evaluation)
    cells = {name: evaluations.cells(texts).get(baseline) for name, texts in groups.items()}
    return {name: cell.tokens for name, cell in cells.items() if cell and cell.valid}


def references(
    evaluations: Counted[HeldOut], baseline: BaselineTokens, mix_of_toy: Mapping[str, MixResult]
) -> Iterator[rows.BudgetReference]:
    """Yield the configured tokenizers' counts of each evaluation, to compare the toys with."""
    groups = group(evaluations.texts, lambda text: text.evaluation)
    cells = {name: evaluations.cells(texts) for name, texts in groups.items()}
    for name, texts in groups.items():
        for tokenizer, cell in cells[name].items():
            reference = cells.get(texts[0].reference, {}).get(tokenizer)
            mix = mix_of_toy.get(tokenizer)
            overlap = mix.evaluations[name].overlap if mix else None
            yield rows.BudgetReference(
                evaluation=name,
                tokenizer=tokenizer,
                bytes=cell.bytes,
                tokens=cell.tokens,
                bytes_per_token=ratio(cell.bytes, cell.tokens),
                premium=ratio(cell.tokens, reference.tokens) if reference else None,
                valid=cell.valid,
                preserves_text=cell.preserves_text,
                estimate=cell.estimate,
                vocabulary=evaluations.counts[tokenizer].info.size,
                baseline_tokens=baseline.get(name),
                ratio_to_baseline=_to_baseline(cell.tokens, baseline, name),
                trained_on=(overlap or 0) > MAX_OVERLAP,
            )


def example_merges(name: str) -> Iterator[rows.ExampleMerge]:
    """Yield a worked example's merges, after a row for its starting state."""
    example = examples.load(name)
    yield rows.ExampleMerge(
        example=name, merges=0, left="", right="", seen=None, tokens=example.cost(0)
    )
    for number, (pair, seen) in enumerate(example.model.merges, 1):
        left, right = map(example.model.spell, pair)
        yield rows.ExampleMerge(
            example=name,
            merges=number,
            left=left,
            right=right,
            seen=seen,
            tokens=example.cost(number),
        )


def example_words(name: str) -> Iterator[rows.ExampleWord]:
    """Yield each word of a worked example, as it is encoded after each merge."""
    example = examples.load(name)
    for budget in range(len(example.model.merges) + 1):
        for position, word in enumerate([*example.words, *example.unseen], 1):
            pieces = example.model.pieces(word, budget)
            yield rows.ExampleWord(
                example=name,
                merges=budget,
                position=position,
                word=word,
                occurrences=example.words.get(word, 0),
                pieces=json.dumps(pieces),
                tokens=len(pieces),
                shadowed=example.shadowed(word, budget),
            )


def write(job: Job, mixes: list[str], baseline: str, toys: dict[str, str]) -> None:
    """Write the study's tables. `toys` gives the mix of each tokenizer that is made from one."""
    trained = {
        mix: MixResult.model_validate_json(job.input(paths.trained(mix, TOYS)).read_bytes())
        for mix in mixes
    }
    evaluations = job.counted(EVALUATIONS, HeldOut) if mixes else Counted(EVALUATIONS, [], {})
    tokens = baseline_tokens(evaluations, baseline)
    mix_of_toy = {name: trained[mix] for name, mix in toys.items()}
    example_names = list(examples.data()["bpe"])
    job.write(rows.Budget, [row for mix in mixes for row in budgets(mix, trained[mix], tokens)])
    job.write(rows.MixSlice, [row for mix in mixes for row in _slice_rows(mix, trained[mix])])
    job.write(
        rows.BudgetText,
        [row for mix in mixes for row in _evaluation_rows(mix, trained[mix], tokens)],
    )
    job.write(rows.MergeRow, [row for mix in mixes for row in merges(mix, trained[mix])])
    job.write(rows.BudgetReference, references(evaluations, tokens, mix_of_toy))
    job.write(rows.ExampleMerge, [row for name in example_names for row in example_merges(name)])
    job.write(rows.ExampleWord, [row for name in example_names for row in example_words(name)])
