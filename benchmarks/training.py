"""Benchmark BPE training against rustbpe, and check that it scales with the text."""

import math
import sys
from pathlib import Path

from measure import ALMANAC, PEER, cost, in_turn, report, text
from token_almanac.tokenization.rank_file import PATTERNS

PATTERN = PATTERNS["o200k_base"]


def ours(file, merges, *flags):
    words = ("train", file, "--merges", merges, "--out", "ours.tiktoken", *flags)
    return cost(ALMANAC, *words, repeats=1)


def peer(file, merges):
    return cost(*PEER, "rustbpe_train", PATTERN, merges, file, "peer.tiktoken", repeats=1)


def check_same_ranks():
    if Path("ours.tiktoken").read_bytes().split() != Path("peer.tiktoken").read_bytes().split():
        sys.exit("The ranks differ from rustbpe's.")


def large(megabytes):
    """Train on FLORES-200 and NTREX, repeated as often as it takes to reach this size."""
    rows = Path(text("parallel_rows", 0)).read_bytes()
    copies = max(1, math.ceil(megabytes * 1e6 / len(rows)))
    with open("large.jsonl", "wb") as file:
        file.writelines([rows] * copies)
    size = f"{copies * len(rows) / 1e6:,.0f} MB ({1 - 1 / copies:.0%} repeated text)"
    del rows  # a child's peak memory starts from its parent's
    our_cost, peer_cost = ours("large.jsonl", 65_536, "--text", "text"), peer("large.jsonl", 65_536)
    check_same_ranks()
    what = f"Train 65,536 merges on {size}, against rustbpe"
    report(what, our_cost, peer_cost, 1.0, round(1.5 * peer_cost.megabytes))


def run():
    file = text("multilingual", 5)
    whole, other = in_turn(lambda _: ours(file, 32_000), lambda _: peer(file, 32_000), 9)
    check_same_ranks()
    report("Train 32,000 merges on 5 MB, against rustbpe", whole, other, 1.0, 500)
    report("Train on 5 MB, against 0.5 MB", whole, ours(text("multilingual", 0.5), 32_000), 11)
    long, short = (ours(text("unbroken", megabytes), 1000) for megabytes in (5, 0.5))
    report("Train 1,000 merges on 5 MB unbroken, against 0.5 MB", long, short, 11)
    large(0)  # one copy
    large(1000)
