"""Compute each language's premium, and the change in its tokens between two tokenizers."""

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

import numpy as np

from token_almanac.core.metrics import group, ratio
from token_almanac.languages.identity import separates_words, tag_of
from token_almanac.pipeline.count_results import Cell, Counted
from token_almanac.runs.tables.rows.languages import LanguageRow, Migration, UnitCost
from token_almanac.studies.languages.units import Unit
from token_almanac.studies.statistics import Floats, Interval, ratio_intervals


def _tokens_per_cluster(corpus: Counted[Unit], names: list[str], units: list[Unit]) -> Floats:
    """Return a matrix of tokens, with a row per tokenizer and a column per cluster of units.

    The interval is a jackknife, which leaves out one column at a time. Sentences from one article
    are alike, so they form one cluster. Without articles, each unit is its own.
    """
    tokens = np.array([corpus.counts[name].of(units) for name in names], dtype=np.float64)
    if units[0].cluster is None:
        return tokens
    _, members = np.unique([unit.cluster or 0 for unit in units], return_inverse=True)
    return np.array([np.bincount(members, row) for row in tokens])


def _language_row(
    corpus: str,
    units: list[Unit],
    reference: Unit,
    count: Cell,
    reference_count: Cell,
    baseline_count: Cell | None,
    interval: Interval,
) -> LanguageRow:
    """Build a row of languages.csv.

    `count` is the text's and `reference_count` the reference's, both on the row's tokenizer.
    `baseline_count` is the reference's on the baseline. All are over the same units.
    """
    first, (low, high) = units[0], interval or (None, None)
    spaced = separates_words(first.script, count.chars, count.words)
    reference_spaced = separates_words(
        reference.script, reference_count.chars, reference_count.words
    )
    baseline_tokens = baseline_count.tokens if baseline_count and baseline_count.valid else None
    return LanguageRow(
        corpus=corpus,
        language=first.language,
        name=first.name,
        script=first.script,
        tokenizer=count.tokenizer,
        units=len(units),
        chars=count.chars,
        bytes=count.bytes,
        tokens=count.tokens,
        reference_tokens=reference_count.tokens,
        premium=ratio(count.tokens, reference_count.tokens),
        premium_low=low,
        premium_high=high,
        chars_per_token=ratio(count.chars, count.tokens),
        unknown_rate=count.unknown_rate,
        valid=count.valid and count.tokens > 0,
        preserves_text=count.preserves_text,
        estimate=count.estimate,
        iso639_3=first.iso639_3,
        reference=reference.language,
        reference_valid=reference_count.valid and reference_count.tokens > 0,
        reference_words=reference_count.words if reference_spaced else None,
        reference_chars=reference_count.chars,
        bytes_per_token=ratio(count.bytes, count.tokens),
        tokens_per_word=ratio(count.tokens, count.words) if spaced else None,
        fragment_rate=count.fragment_rate,
        baseline_tokens=baseline_tokens,
        ratio_to_baseline=ratio(count.tokens, baseline_tokens),
        standard=first.standard,
        tag=tag_of(first.language, first.iso639_3, first.script),
        corpus_name=first.corpus_name or first.name,
        pooled=False,  # set by pooling.mark_pooled, which needs every corpus
        trained_on=count.trained_on or reference_count.trained_on,
    )


def _migration_row(old: LanguageRow, new: LanguageRow, interval: Interval) -> Migration:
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
        tag=old.tag,
        trained_on=old.trained_on or new.trained_on,
    )


def tabulate(
    corpus: Counted[Unit],
    reference: str,
    baseline: str,
    pairs: Collection[tuple[str, str]] | None = None,
) -> tuple[list[LanguageRow], list[Migration]]:
    """Return a corpus's rows of languages.csv and migration.csv.

    `pairs` limits the tokenizer pairs in migration.csv. None means every pair.
    """
    by_language = group(corpus.texts, lambda unit: unit.language)
    reference_units = {unit.unit: unit for unit in by_language[reference]}
    languages, migrations = [], []
    for unsorted in by_language.values():
        units = sorted(unsorted, key=lambda unit: unit.unit)  # so that row order changes no sum
        paired = [reference_units[unit.unit] for unit in units]
        counts, reference_counts = corpus.cells(units), corpus.cells(paired)
        if not (names := list(counts)):
            continue
        tokens = _tokens_per_cluster(corpus, names, units)
        intervals = ratio_intervals(tokens, _tokens_per_cluster(corpus, names, paired))
        rows = [
            _language_row(
                corpus.name,
                units,
                paired[0],
                counts[name],
                reference_counts[name],
                reference_counts.get(baseline),
                interval,
            )
            for name, interval in zip(names, intervals, strict=True)
        ]
        languages += rows
        index_pairs = [
            (old, new)
            for old, new in combinations(range(len(names)), 2)
            if pairs is None or (names[old], names[new]) in pairs
        ]
        old_tokens = tokens[[old for old, _ in index_pairs]]
        new_tokens = tokens[[new for _, new in index_pairs]]
        changes = ratio_intervals(new_tokens, old_tokens)
        for (old, new), interval in zip(index_pairs, changes, strict=True):
            migrations.append(_migration_row(rows[old], rows[new], interval))
    return languages, migrations


def per_unit(
    corpus: Counted[Unit], reference: str, tags: Mapping[str, str], show_ids: bool
) -> Iterator[UnitCost]:
    """Yield a corpus's rows of units.csv. `tags` has each text's tag, by label.

    A unit's id may be private: it is the user's own key, or in a .po file the message itself. So
    without `show_ids`, the row gives its position instead.
    """
    references = (unit for unit in corpus.texts if unit.language == reference)
    places = {
        unit.unit: (number, corpus.cells([unit])) for number, unit in enumerate(references, 1)
    }
    for unit in corpus.texts:
        position, reference_counts = places[unit.unit]
        for name, cell in corpus.cells([unit]).items():
            yield UnitCost(
                corpus=corpus.name,
                language=unit.language,
                tokenizer=name,
                position=position,
                unit=unit.unit if show_ids else str(position),
                chars=cell.chars,
                tokens=cell.tokens,
                reference_tokens=reference_counts[name].tokens,
                valid=cell.valid,
                estimate=cell.estimate,
                tag=tags.get(unit.language, ""),
            )
