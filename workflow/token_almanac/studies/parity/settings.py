"""Work out from the config which corpora the parity study needs."""

from token_almanac.pipeline.project import Study

STUDY = Study(reads=lambda config: [f"corpora.{name}" for name in config.parity])
