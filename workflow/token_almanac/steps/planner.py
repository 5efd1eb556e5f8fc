"""The tables behind the page's planner: prices, and the effect of decoding rules."""

from pathlib import Path

from token_almanac.config.schema import Config
from token_almanac.steps.spec import Spec
from token_almanac.studies import sampling
from token_almanac.tables import csv_file


def run(spec: Spec, out: Path) -> None:
    config = Config.model_validate(spec)
    csv_file.write_all(out, sampling.tabulate())
    if config.models:
        from token_almanac.studies import prices  # slow to import

        csv_file.write_all(out, prices.tabulate(config.models, config.prices_date))
