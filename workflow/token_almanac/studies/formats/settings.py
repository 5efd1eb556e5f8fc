"""The inputs that the formats study counts and reads."""

from token_almanac.pipeline.project import Study

STUDY = Study(
    counts=lambda config: [
        *(f"records.{name}" for name in config.records),
        *(f"translations.{name}" for name in config.translations),
    ],
    reads=lambda config: [f"corpora.{each.corpus}" for each in config.translations.values()],
)
