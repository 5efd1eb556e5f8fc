"""What the extensions study takes from the config."""

from token_almanac.config.lab import Extensions
from token_almanac.config.schema import Config
from token_almanac.errors import UserError, suggest
from token_almanac.jobs.project import Study

PREFERRED = ("o200k_base", "llama4")


def _bases(corpus: str, entry: Extensions, configured: list[str]) -> list[str]:
    for name in entry.tokenizers:
        if name not in configured:
            raise UserError(
                f"config: extensions.{corpus} needs '{name}', which is not under tokenizers. "
                + suggest(name, configured)
            )
    chosen = entry.tokenizers or [name for name in PREFERRED if name in configured]
    return list(dict.fromkeys(chosen or configured[:1]))


def bases(config: Config) -> dict[str, list[str]]:
    """For each corpus, the tokenizers to extend."""
    return {c: _bases(c, entry, list(config.tokenizers)) for c, entry in config.extensions.items()}


def tokenizers(config: Config) -> list[str]:
    return sorted({name for names in bases(config).values() for name in names})


STUDY = Study(reads=lambda config: [f"corpora.{name}" for name in config.extensions], check=bases)
