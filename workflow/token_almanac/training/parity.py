"""Parity-aware BPE (Foroutan et al., 2025, arXiv 2508.04796).

Plain BPE merges the commonest pair of all the text. This merges the commonest pair of whichever
language is compressed worst so far, and applies that merge to every language.
"""

from collections.abc import Mapping, Sequence

from token_almanac.core.errors import UserError
from token_almanac.training.bpe import Merge, Model, alphabet, check_request, tie_key
from token_almanac.training.pairs import Ranking
from token_almanac.training.settings import Settings

Words = Mapping[str, int]


def train(
    languages: Sequence[Words],
    merges: int,
    settings: Settings,
    development: Sequence[Words] | None = None,
) -> Model:
    """Learn up to `merges` merges from each language's counted words.

    The worst language has the most tokens in `development`, which must say the same in each.
    Without it, the training texts must. A tie goes to the first language, and one whose pairs have
    run out is passed over.
    """
    for words in languages or [{}]:
        check_request(words, merges)
    if development and not all(development):
        raise UserError("a development text is empty. Give some text in each language.")
    model = Model(settings, alphabet((word for words in languages for word in words), settings))
    if development and settings.units != "bytes":
        raise UserError("a development text may have unseen characters. Train on bytes.")
    chain = model.chain(*languages, *development or ())
    key = tie_key(model, chain)
    rankings = [Ranking(chain, settings.min_count, key, text) for text in range(len(languages))]
    with_pairs = list(range(len(languages)))
    while with_pairs and len(model.merges) < merges:
        worst = max(with_pairs, key=chain.costs[-len(languages) :].__getitem__)
        if slot := rankings[worst].best():
            pair, new = chain.pair(slot), len(model.vocabulary)
            model.add(Merge(pair, chain.counts.item(slot)))
            everywhere = chain.slots_of(pair)
            chain.merge(everywhere, [new] * len(everywhere))
        else:
            with_pairs.remove(worst)
    return model
