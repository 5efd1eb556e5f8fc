"""What the overview needs from the config."""

from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.project import Study

STUDY = Study()


def worded(config: Config) -> list[Input[TokenizerEntry]]:
    """Return every tokenizer's whole entry, including the titles and notes that no count needs."""
    return [Input(f"tokenizers.{name}", entry) for name, entry in config.tokenizers.items()]
