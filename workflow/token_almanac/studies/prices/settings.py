"""What the prices take from the config."""

from token_almanac.config.known_models import require_model
from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Study


def _check(config: Config) -> None:
    for name, entry in config.models.items():
        require_model(name, entry)  # refuses a misspelt name


STUDY = Study(check=_check)
