"""What the vocabulary study needs from the config."""

from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Study

STUDY = Study(counts=lambda config: [f"corpora.{name}" for name in config.corpora])


def left_out(config: Config) -> dict[str, str]:
    """Return the tokenizers that have no vocabulary to profile, each with the reason."""
    return {
        name: "its provider gives counts, and no tokens"
        if entry.provider
        else "its counts are estimates, and its real tokens are not public"
        for name, entry in config.tokenizers.items()
        if entry.estimate
    }


def profiled(config: Config) -> list[str]:
    return [name for name, entry in config.tokenizers.items() if not entry.estimate]
