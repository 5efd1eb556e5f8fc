"""Read and check the languages study's settings in the config."""

from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError, note, suggest
from token_almanac.pipeline.project import Study


def migrations(config: Config) -> list[tuple[str, str]] | None:
    """Return the tokenizer pairs to compare, each in alphabetical order, or None for all pairs."""
    if config.migrations is None:
        return None
    return sorted({(min(pair), max(pair)) for pair in config.migrations})


def _check(config: Config) -> None:
    if config.baseline not in (config.baseline_tokenizer, Config.model_fields["baseline"].default):
        note(
            f"the baseline {config.baseline} is not under tokenizers, "
            f"so {config.baseline_tokenizer} is used"
        )
    for pair in config.migrations or ():
        for name in {*pair} - config.tokenizers.keys():
            raise UserError(
                f"config: migrations names '{name}', which is not under tokenizers. "
                + suggest(name, config.tokenizers)
            )
        if pair[0] == pair[1]:
            raise UserError(f"config: migrations pairs {pair[0]} with itself. Name two tokenizers.")


STUDY = Study(counts=lambda config: [f"corpora.{name}" for name in config.corpora], check=_check)
