"""What the requests study takes from the config."""

from token_almanac.config.schema import Config
from token_almanac.pipeline.project import Study

STUDY = Study(
    reads=lambda config: [
        *(f"tools.{name}" for name in config.tools),
        *(f"requests.{name}" for name in config.requests),
    ]
)


def tokenizers(config: Config) -> list[str]:
    """List the tokenizers that count offline."""
    return [name for name, entry in config.tokenizers.items() if not entry.provider]
