"""The published worked examples of BPE.

How each decoding rule reshapes one next-token distribution.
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
    words: dict[str, int]
    unseen: list[str]
    model: bpe.Model

    def cost(self, merges: int) -> int:
        return sum(len(self.model.encode(w, merges)) * count for w, count in self.words.items())

    def shadowed(self, word: str, merges: int) -> bool:
        """The word has an entry of its own, but an earlier merge takes its letters another way."""
        entries = self.model.vocabulary[: self.model.alphabet + merges]
        pieces = self.model.pieces(word, merges)
        whole = pieces[0] in (word, word + self.model.settings.end_marker)
        return word.encode() in entries and not whole


@functools.cache
def data() -> dict[str, Any]:
    return dict(read_yaml(ROOT / "data" / "examples.yaml"))


@functools.cache
def load(name: str) -> Example:
    spec = data()["bpe"][name]
    settings = Settings(units="characters", split="words", **spec["settings"])
    model = bpe.train(spec["words"], spec["merges"], settings)
    return Example(spec["words"], spec.get("unseen", []), model)


def reshape(rule: str) -> list[float]:
    """A rule is `unchanged`, `greedy`, or `temperature`, `top-k` or `top-p` and its setting."""
    weights: list[float] = data()["sampling"]["probabilities"]  # the likeliest first
    kind, _, setting = rule.partition(" ")
    kept = len(weights)
    if kind == "temperature":
        weights = [weight ** (1 / float(setting)) for weight in weights]
    elif kind == "top-p":
        kept = 1 + sum(total < float(setting) for total in accumulate(weights))
    elif kind != "unchanged":
        kept = 1 if kind == "greedy" else int(setting)
    total = sum(weights[:kept])
    return [weight / total if rank < kept else 0.0 for rank, weight in enumerate(weights)]


def rules() -> list[str]:
    return list(data()["sampling"]["rules"])
