"""Each language's premium over the reference, and its change between two tokenizers."""

from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np

from token_almanac.core.metrics import group, ratio
from token_almanac.languages.identity import separates_words, tag_of
from token_almanac.pipeline.count_results import Cell, Counted
from token_almanac.runs.tables.rows.languages import LanguageRow, Migration, UnitCost
from token_almanac.studies.languages.units import Unit
from token_almanac.studies.statistics import Floats, Interval, ratio_intervals


def _per_cluster(corpus: Counted[Unit], names: list[str], units: list[Unit]) -> Floats:
    """A row for each tokenizer. Sentences of one article are alike, so they are left out as one."""
    tokens = np.array([corpus.counts[name].of(units) for name in names], dtype=np.float64)
    if units[0].cluster is None:
        return tokens
    _, members = np.unique([unit.cluster or 0 for unit in units], return_inverse=True)
    return np.array([np.bincount(members, row) for row in tokens])


def _premium(
    corpus: str,
    own: list[Unit],
    reference: Unit,
    cell: Cell,
    base: Cell,
    yardstick: Cell | None,
    interval: Interval,
) -> LanguageRow:
    first, (low, high) = own[0], interval or (None, None)
    spaced = separates_words(first.script, cell.chars, cell.words)
    base_spaced = separates_words(reference.script, base.chars, base.words)
    baseline_tokens = yardstick.tokens if yardstick and yardstick.valid else None
    return LanguageRow(
        corpus=corpus,
        language=first.language,
        name=first.name,
        script=first.script,
        tokenizer=cell.tokenizer,
        units=len(own),
        chars=cell.chars,
        bytes=cell.bytes,
        tokens=cell.tokens,
        reference_tokens=base.tokens,
        premium=ratio(cell.tokens, base.tokens),
        premium_low=low,
        premium_high=high,
        chars_per_token=ratio(cell.chars, cell.tokens),
        unknown_rate=cell.unknown_rate,
        valid=cell.valid and cell.tokens > 0,
        preserves_text=cell.preserves_text,
        estimate=cell.estimate,
        iso639_3=first.iso639_3,
        reference=reference.language,
        reference_valid=base.valid and base.tokens > 0,
        reference_words=base.words if base_spaced else None,
        reference_chars=base.chars,
        bytes_per_token=ratio(cell.bytes, cell.tokens),
        tokens_per_word=ratio(cell.tokens, cell.words) if spaced else None,
        fragment_rate=cell.fragment_rate,
        baseline_tokens=baseline_tokens,
        ratio_to_baseline=ratio(cell.tokens, baseline_tokens),
        standard=first.standard,
        tag=tag_of(first.language, first.iso639_3, first.script),
        corpus_name=first.corpus_name or first.name,
        pooled=False,  # until typical.mark_pooled has seen every corpus
    )


def _migration(old: LanguageRow, new: LanguageRow, interval: Interval) -> Migration:
    return Migration(
        corpus=old.corpus,
        language=old.language,
        from_tokenizer=old.tokenizer,
        to_tokenizer=new.tokenizer,
        from_tokens=old.tokens,
        to_tokens=new.tokens,
        change=ratio(new.tokens - old.tokens, old.tokens),
        change_low=interval[0] - 1 if interval else None,
        change_high=interval[1] - 1 if interval else None,
        valid=old.valid and new.valid,
    )


def tabulate(
    corpus: Counted[Unit],
    reference: str,
    baseline: str,
    pairs: Collection[tuple[str, str]] | None = None,
) -> tuple[list[LanguageRow], list[Migration]]:
    by_language = group(corpus.texts, lambda unit: unit.language)
    reference_units = {unit.unit: unit for unit in by_language[reference]}
    languages, migrations = [], []
    for unsorted in by_language.values():
        own = sorted(unsorted, key=lambda unit: unit.unit)  # so that row order changes no sum
        paired = [reference_units[unit.unit] for unit in own]
        cells, bases = corpus.cells(own), corpus.cells(paired)
        if not (names := list(cells)):
            continue
        tokens = _per_cluster(corpus, names, own)
        intervals = ratio_intervals(tokens, _per_cluster(corpus, names, paired))
        rows = [
            _premium(corpus.name, own, paired[0], cells[n], bases[n], bases.get(baseline), interval)
            for n, interval in zip(names, intervals, strict=True)
        ]
        languages += rows
        moves = [
            (old, new)
            for old, new in combinations(range(len(names)), 2)
            if pairs is None or (names[old], names[new]) in pairs
        ]
        changes = ratio_intervals(tokens[[b for _, b in moves]], tokens[[a for a, _ in moves]])
        for (old, new), interval in zip(moves, changes, strict=True):
            migrations.append(_migration(rows[old], rows[new], interval))
    return languages, migrations


def per_unit(corpus: Counted[Unit], reference: str, show_ids: bool) -> Iterator[UnitCost]:
    """An id is the user's own key, or in a .po file the very message."""
    references = (unit for unit in corpus.texts if unit.language == reference)
    places = {unit.unit: (at, corpus.cells([unit])) for at, unit in enumerate(references, 1)}
    for unit in corpus.texts:
        position, bases = places[unit.unit]
        for name, cell in corpus.cells([unit]).items():
            yield UnitCost(
                corpus=corpus.name,
                language=unit.language,
                tokenizer=name,
                position=position,
                unit=unit.unit if show_ids else str(position),
                chars=cell.chars,
                tokens=cell.tokens,
                reference_tokens=bases[name].tokens,
                valid=cell.valid,
                estimate=cell.estimate,
            )
