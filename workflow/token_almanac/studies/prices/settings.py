"""What the prices take from the config."""

from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Study
from token_almanac.tokenization.models import described


def _check(config: Config) -> None:
    for name, entry in config.models.items():
        described(name, entry)  # refuses a misspelt name


STUDY = Study(check=_check)
