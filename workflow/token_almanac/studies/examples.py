"""The published worked examples of BPE, traced merge by merge."""

import functools
import json
from dataclasses import dataclass
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.readers.yaml_file import read_yaml
from token_almanac.tables.schema import Tables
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


def tabulate() -> Tables:
    merges, pieces = [], []
    for name in data()["bpe"]:
        example = load(name)
        for budget in range(len(example.model.merges) + 1):
            where = {"example": name, "merges": budget}
            merges.append(where | {"tokens": example.cost(budget)})
            if budget:
                pair, seen = example.model.merges[budget - 1]
                left, right = map(example.model.spell, pair)
                merges[-1] |= {"left": left, "right": right, "seen": seen}
            for position, word in enumerate([*example.words, *example.unseen], 1):
                found = example.model.pieces(word, budget)
                pieces.append(
                    where
                    | {"position": position, "word": word, "tokens": len(found)}
                    | {"occurrences": example.words.get(word, 0), "pieces": json.dumps(found)}
                    | {"shadowed": example.shadowed(word, budget)}
                )
    return {"example_merges": merges, "example_pieces": pieces}
