"""data/models.yaml: each model's tokenizer, with the evidence for it."""

import functools
from dataclasses import dataclass

from token_almanac.bundle import ROOT
from token_almanac.core.parsers.yaml_file import read_yaml


@dataclass(frozen=True)
class ModelInfo:
    name: str
    title: str
    maker: str
    tokenizer: str | None = None  # None unless there is evidence
    tokenizer_from_config: bool = False  # then it is the name of a config's entry, not of ours
    evidence: str = ""
    nearest: str | None = None  # a stand-in to offer for an unknown tokenizer, never to assume
    provider: str | None = None  # who bills for it, by its id in genai-prices
    priced_as: str | None = None  # its name there, if that differs
    newest: bool = False  # of its maker's models
    window: int | None = None  # where genai-prices has none
    window_source: str = ""
    input_limit: int | None = None  # where less than the window
    input_limit_source: str = ""


@functools.cache
def listed() -> dict[str, ModelInfo]:
    """Every model under its name and under each of its aliases."""
    found: dict[str, ModelInfo] = {}
    for family in read_yaml(ROOT / "data" / "models.yaml"):
        for name, own in family.pop("models").items():
            fields = family | ({"title": own} if isinstance(own, str) else own)
            aliases = fields.pop("aliases", [])
            found |= dict.fromkeys([name, *aliases], ModelInfo(name=name, **fields))
    return found
