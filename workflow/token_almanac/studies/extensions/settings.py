"""Work out from the config which tokenizers to extend, and which corpora to test on."""

from token_almanac.config.lab import Extensions
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError, suggest
from token_almanac.pipeline.project import Study

PREFERRED = ("o200k_base", "llama4")  # extended when an entry names no tokenizers


def _bases_for(corpus: str, entry: Extensions, configured: list[str]) -> list[str]:
    for name in entry.tokenizers:
        if name not in configured:
            raise UserError(
                f"config: extensions.{corpus} needs '{name}', which is not under tokenizers. "
                + suggest(name, configured)
            )
    chosen = entry.tokenizers or [name for name in PREFERRED if name in configured]
    return list(dict.fromkeys(chosen or configured[:1]))


def bases(config: Config) -> dict[str, list[str]]:
    """Return the tokenizers to extend for each corpus."""
    return {
        corpus: _bases_for(corpus, entry, list(config.tokenizers))
        for corpus, entry in config.extensions.items()
    }


def tokenizers(config: Config) -> list[str]:
    """Return every tokenizer that the study loads."""
    return sorted({name for names in bases(config).values() for name in names})


def _test_corpora_for(corpus: str, entry: Extensions, configured: list[str]) -> list[str]:
    for name in entry.test or []:
        if name == corpus:
            raise UserError(f"config: extensions.{corpus}.test takes other corpora. Remove {name}.")
        if name not in configured:
            raise UserError(
                f"config: extensions.{corpus}.test needs '{name}', which is not under corpora. "
                + suggest(name, configured)
            )
    names = configured if entry.test is None else entry.test
    return [name for name in dict.fromkeys(names) if name != corpus]


def tests(config: Config) -> dict[str, list[str]]:
    """Return, for each corpus that is trained on, the other corpora to test on."""
    return {
        corpus: _test_corpora_for(corpus, entry, list(config.corpora))
        for corpus, entry in config.extensions.items()
    }


def _text_sets_read(config: Config) -> list[str]:
    names = {name for corpus, others in tests(config).items() for name in (corpus, *others)}
    return [f"corpora.{name}" for name in config.corpora if name in names]


STUDY = Study(reads=_text_sets_read, check=lambda config: (bases(config), tests(config)))
