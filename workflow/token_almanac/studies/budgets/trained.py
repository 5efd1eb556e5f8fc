"""What training on one mix leaves for the tables."""

from token_almanac.config.base import Strict

TOYS = "results/trained/{mix}/toys.json"


class Evaluated(Strict):
    """A text that the toys were measured on."""

    name: str = ""
    language: str = ""
    reference: str = ""  # the evaluation that its premium is over
    size: int  # in bytes
    overlap: float | None = None


class ToyResult(Strict):
    trainer: str
    vocabulary: int
    merges: int | None = None
    counts: dict[str, tuple[int, int]]  # for each evaluation: its tokens, and the unknown of them


class Trained(Strict):
    evaluations: dict[str, Evaluated]
    toys: list[ToyResult]  # BPE's come first, by rising budget
    merges: list[tuple[str, str, str, int]]  # left, right, the token, and how often it was seen
