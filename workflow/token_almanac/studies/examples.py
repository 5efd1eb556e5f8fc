"""Recompute the worked examples in data/examples.yaml, which come from published articles.

There are tiny BPE trainings, and one next-token distribution under several sampling rules.
"""

import functools
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.training import bpe
from token_almanac.training.settings import Settings


@dataclass(frozen=True)
class Example:
    """A tiny corpus, and the BPE model that was trained on it."""

    words: dict[str, int]  # with their counts
    unseen: list[str]  # words that are encoded, but were not trained on
    model: bpe.Model

    def cost(self, merges: int) -> int:
        """Return the corpus's token count after this many merges."""
        return sum(len(self.model.encode(w, merges)) * count for w, count in self.words.items())

    def shadowed(self, word: str, merges: int) -> bool:
        """Return whether the word is a token, but an earlier merge makes it encode as several."""
        vocabulary = self.model.vocabulary[: self.model.alphabet + merges]
        pieces = self.model.pieces(word, merges)
        is_one_token = pieces[0] in (word, word + self.model.settings.end_marker)
        return word.encode() in vocabulary and not is_one_token


@functools.cache
def data() -> dict[str, Any]:
    return dict(read_yaml(ROOT / "data" / "examples.yaml"))


@functools.cache
def load(name: str) -> Example:
    """Train one of the BPE examples."""
    spec = data()["bpe"][name]
    settings = Settings(units="characters", split="words", **spec["settings"])
    model = bpe.train(spec["words"], spec["merges"], settings)
    return Example(spec["words"], spec.get("unseen", []), model)


def reshape(rule: str) -> list[float]:
    """Return the example's next-token probabilities under a sampling rule.

    The rules look like "unchanged", "greedy", "temperature 0.5", "top-k 2" and "top-p 0.9".
    """
    weights: list[float] = data()["sampling"]["probabilities"]  # the likeliest first
    kind, _, setting = rule.partition(" ")
    kept = len(weights)
    if kind == "temperature":
        weights = [weight ** (1 / float(setting)) for weight in weights]
    elif kind == "top-p":
        kept = 1 + sum(total < float(setting) for total in accumulate(weights))
    elif kind == "top-k":
        kept = int(setting)
    elif kind == "greedy":
        kept = 1
    elif kind != "unchanged":
        raise ValueError(f"unknown sampling rule: {rule}")
    total = sum(weights[:kept])
    return [weight / total if rank < kept else 0.0 for rank, weight in enumerate(weights)]


def rules() -> list[str]:
    """Return the sampling rules that the tables show."""
    return list(data()["sampling"]["rules"])
