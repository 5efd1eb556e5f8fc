"""What the reading study takes from the config."""

from token_almanac.config.reading import ReadingEntry
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError, suggest
from token_almanac.pipeline.project import Study


def _asked_by(entry: ReadingEntry, config: Config) -> list[str]:
    return entry.records or list(config.records)


def datasets(config: Config) -> list[str]:
    """The records that some model is to be asked about, whether or not they may be sent."""
    named = {name for entry in config.reading.values() for name in _asked_by(entry, config)}
    return [name for name in config.records if name in named]


def models(config: Config) -> Config:
    """All that a price depends on."""
    asked = {entry.model for entry in config.reading.values()}
    own = {name: model for name, model in config.models.items() if name in asked}
    return Config().model_copy(update={"models": own, "prices_date": config.prices_date})


def _check(config: Config) -> None:
    if not config.reading:
        raise UserError(
            "config: the reading study needs a model to ask, as in "
            "`reading: {NAME: {model: MODEL, base_url: URL}}`."
        )
    for name, entry in config.reading.items():
        for wanted in entry.records:
            if wanted not in config.records:
                raise UserError(
                    f"config: reading.{name} needs '{wanted}', which is not under records. "
                    + suggest(wanted, config.records)
                )
            if not config.records[wanted].send_to_providers:
                raise UserError(
                    f"config: reading.{name} would send records.{wanted} to a model. "
                    "If it may, give that entry `send_to_providers: true`."
                )
        if not any(config.records[each].send_to_providers for each in _asked_by(entry, config)):
            raise UserError(
                f"config: reading.{name} has nothing to ask about. Give an entry of `records:` "
                "`send_to_providers: true`."
            )


STUDY = Study(reads=lambda config: [f"records.{name}" for name in datasets(config)], check=_check)
