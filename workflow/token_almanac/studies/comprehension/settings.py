"""What the `reading` study needs from the config, and the checks made before any job runs."""

from token_almanac.config.reading import ReadingEntry
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError, suggest
from token_almanac.pipeline.project import Study


def _datasets_of(entry: ReadingEntry, config: Config) -> list[str]:
    """Return the data sets that an entry names, or all of them if it names none."""
    return entry.records or list(config.records)


def datasets(config: Config) -> list[str]:
    """Return the data sets that any entry asks about, whether or not they may be sent."""
    named = {name for entry in config.reading.values() for name in _datasets_of(entry, config)}
    return [name for name in config.records if name in named]


def models(config: Config) -> Config:
    """Return only the settings that prices depend on, so that other edits don't rerun the job."""
    asked = {entry.model for entry in config.reading.values()}
    entries = {
        name: model for name, model in config.models.items() if name in asked or model.prices
    }
    return Config().model_copy(update={"models": entries, "prices_date": config.prices_date})


def _check(config: Config) -> None:
    if not config.reading:
        raise UserError(
            "config: the reading study needs a model to ask, as in "
            "`reading: {NAME: {model: MODEL, base_url: URL}}`."
        )
    for name, entry in config.reading.items():
        for dataset in entry.records:
            if dataset not in config.records:
                raise UserError(
                    f"config: reading.{name} needs '{dataset}', which is not under records. "
                    + suggest(dataset, config.records)
                )
            if not config.records[dataset].send_to_providers:
                raise UserError(
                    f"config: reading.{name} would send records.{dataset} to a model. "
                    "If it may, give that entry `send_to_providers: true`."
                )
        if not any(config.records[each].send_to_providers for each in _datasets_of(entry, config)):
            raise UserError(
                f"config: reading.{name} has nothing to ask about. Give an entry of `records:` "
                "`send_to_providers: true`."
            )


STUDY = Study(reads=lambda config: [f"records.{name}" for name in datasets(config)], check=_check)
