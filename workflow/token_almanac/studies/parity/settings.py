"""What the parity study takes from the config."""

from token_almanac.jobs.project import Study

STUDY = Study(reads=lambda config: [f"corpora.{name}" for name in config.parity])
