"""What the parity study takes from the config."""

from token_almanac.pipeline.project import Study

STUDY = Study(reads=lambda config: [f"corpora.{name}" for name in config.parity])
