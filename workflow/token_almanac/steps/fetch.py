"""Bring every remote input into the cache, so that no later job needs the network."""

from pathlib import Path

from token_almanac.config.schema import Config
from token_almanac.encodings.load import file_entry
from token_almanac.sources.fetch import downloads, fetch
from token_almanac.steps.spec import Spec


def run(spec: Spec, out: Path) -> None:
    config = Config.model_validate(spec)
    with downloads() as pool:
        for section in spec:
            for name, entry in getattr(config, section).items():
                if wanted := file_entry(entry) if section == "tokenizers" else entry:
                    fetch(f"{section}.{name}", wanted, pool)
