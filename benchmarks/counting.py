"""Benchmark `almanac count` against tiktoken and gigatoken, and `split` against `count`."""

import compileall
import json
import sys
from pathlib import Path

import token_almanac
from measure import ALMANAC, cost, in_turn, report, text

PEERS = (sys.executable, Path(__file__).with_name("counting_peers.py"))


def against(peer, name, file, rounds=9):
    """Measure us and a peer alternately on one file, and check that the counts agree."""
    ours, theirs = in_turn(
        lambda _: cost(ALMANAC, "count", file, "--total", "-t", name, repeats=1),
        lambda _: cost(*PEERS, peer, name, file, repeats=1),
        rounds,
    )
    assert int(ours.out) == int(theirs.out), "the counts differ"
    return ours, theirs


def counting():
    medium, small = text("json_lines", 100), text("json_lines", 0.01)
    report("Count 10 KB, against tiktoken", *against("with_tiktoken", "o200k_base", small), 1.2)
    ours, peer = against("with_gigatoken", "o200k_base", medium)
    report("Count 100 MB, against gigatoken", ours, peer, 1.25)
    for name in ("llama4", "qwen", "tekken", "o200k_base"):
        target = 1 / 3 if name == "o200k_base" else 0.4
        costs = against("with_tiktoken", name, medium, rounds=1)
        report(f"Count 100 MB on {name}, against tiktoken", *costs, target, 600)
    return ours


def splitting():
    prose = Path(text("multilingual", 5))
    prose.write_bytes(prose.read_bytes() * 2)
    for what, file in (("prose", prose), ("JSON lines", text("json_lines", 10))):
        parts = cost(ALMANAC, "split", file, "--tokens", 500, repeats=1)
        lines = list(map(json.loads, parts.out.splitlines()))
        assert "".join(line["text"] for line in lines) == Path(file).read_text("utf-8")
        assert max(line["tokens"] for line in lines) <= 500
        whole = cost(ALMANAC, "count", file, repeats=1)
        report(f"Split 10 MB of {what}, against counting it", parts, whole, 10)


def run():
    compileall.compile_dir(token_almanac.__path__[0], quiet=1)  # the peers are compiled too
    cost(*PEERS, "write_vocabularies", repeats=1)
    medium = counting()
    large = cost(ALMANAC, "count", text("json_lines", 1000), repeats=1)
    report("Count 1 GB, against 100 MB", large, medium, 11, 600)
    splitting()  # last: it grows this process, and a child's peak memory starts from ours
