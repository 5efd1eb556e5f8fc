"""Benchmark BPE training against rustbpe, and check that it scales with the text."""

import sys
from pathlib import Path

from measure import ALMANAC, PEER, cost, in_turn, report, text
from token_almanac.tokenization.rank_file import PATTERNS


def same_ranks(file, merges, ours):
    """Exit with an error unless our ranks equal rustbpe's.

    This runs in its own process, since a child's peak memory starts from its parent's.
    """
    import rustbpe
    from tiktoken.load import load_tiktoken_bpe

    peer, texts = rustbpe.Tokenizer(), [Path(file).read_text("utf-8")]
    peer.train_from_iterator(texts, 256 + int(merges), pattern=PATTERNS["cl100k_base"])
    if load_tiktoken_bpe(ours) != {bytes(t): rank for t, rank in peer.get_mergeable_ranks()}:
        sys.exit("The ranks differ from rustbpe's.")


def run():
    def ours(file, merges):
        return cost(ALMANAC, "train", file, "--merges", merges, "--out", "x.tiktoken", repeats=1)

    file = text("multilingual", 5)
    whole, peer = in_turn(
        lambda _: ours(file, 32_000),
        lambda _: cost(*PEER, "rustbpe_train", PATTERNS["cl100k_base"], 32_000, file, repeats=1),
        9,
    )
    cost(sys.executable, __file__, file, 32_000, "x.tiktoken", repeats=1)
    report("Train 32,000 merges on 5 MB, against rustbpe", whole, peer, 1.0, 500)
    report("Train on 5 MB, against 0.5 MB", whole, ours(text("multilingual", 0.5), 32_000), 11)
    large, small = (ours(text("unbroken", megabytes), 1000) for megabytes in (5, 0.5))
    report("Train 1,000 merges on 5 MB unbroken, against 0.5 MB", large, small, 11)


if __name__ == "__main__":
    same_ranks(*sys.argv[1:])
