"""Train parity-aware BPE (Foroutan et al., 2025, arXiv 2508.04796).

Plain BPE merges the most frequent pair of the whole text. This merges the most frequent pair of
whichever language is compressed worst so far, and applies that merge to every language.
"""

from collections.abc import Mapping, Sequence

from token_almanac.core.errors import UserError
from token_almanac.training.bpe import Merge, Model, alphabet, check_arguments, tie_breaker
from token_almanac.training.pair_queue import PairQueue
from token_almanac.training.settings import Settings

WordCounts = Mapping[str, int]


def train(
    languages: Sequence[WordCounts],
    merges: int,
    settings: Settings,
    development: Sequence[WordCounts] | None = None,
) -> Model:
    """Learn up to `merges` merges from each language's word counts.

    The worst language is the one with the most tokens in `development`, which must therefore be
    parallel text. Without it, the training texts are used, and must be parallel. A tie goes to the
    first language, and a language whose pairs have run out is skipped.
    """
    for words in languages or [{}]:
        check_arguments(words, merges)
    if development and not all(development):
        raise UserError("a development text is empty. Give some text in each language.")
    if development and settings.units != "bytes":
        raise UserError("a development text may have unseen characters. Train on bytes.")

    model = Model(settings, alphabet((word for words in languages for word in words), settings))
    index = model.index_pairs(*languages, *development or ())
    tie_key = tie_breaker(model, index)
    unfinished = list(range(len(languages)))
    queues = [PairQueue(index, settings.min_count, tie_key, language) for language in unfinished]

    while unfinished and len(model.merges) < merges:
        tokens = index.tokens_by_text[-len(languages) :]  # of the development texts, if any
        worst = max(unfinished, key=tokens.__getitem__)
        if slot := queues[worst].best():
            pair = index.pair(slot)
            model.add(Merge(pair, index.count(slot)))
            slots = index.slots_of(pair)
            index.merge(slots, [model.newest] * len(slots))
        else:
            unfinished.remove(worst)
    return model
