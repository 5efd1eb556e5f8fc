"""The inputs that the content study counts."""

from token_almanac.pipeline.project import Study

STUDY = Study(
    counts=lambda config: [
        *(f"documents.{name}" for name, entry in config.documents.items() if entry.content),
        "generated",
    ]
)
