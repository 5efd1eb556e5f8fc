"""A run's tokenizers, each with the entry that says where it is and whether it may be copied."""

from collections.abc import Mapping
from contextlib import suppress

from token_almanac.config.catalogue import our_name, our_tokenizers, read_settings
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.report.browser.scripts import identity
from token_almanac.runs.run import Run
from token_almanac.tokenization.listed import listed
from token_almanac.tokenization.load import pin_tokenizer


def _entry(name: str, recorded: TokenizerEntry, given: TokenizerEntry | None) -> TokenizerEntry:
    # The config outranks the run's copy of it, which has no absolute paths and never changes.
    if given and not given.estimate:
        with suppress(UserError):
            if identity(pinned := pin_tokenizer(name, given).entry) == identity(recorded):
                return pinned
    if our_name(recorded) == name:  # the first runs have no `share:`
        return our_tokenizers()[name].model_copy(update={"sha256": recorded.sha256})
    return recorded


def known_models(run: Run) -> list[str]:
    """The run's models that `-t NAME` counts on the same tokenizer, with no config."""
    pairs = {row["model"]: row["tokenizer"] for row in run.rows("prices") if row["tokenizer"]}
    return [name for name in pairs if name in listed() and listed()[name].tokenizer == pairs[name]]


def entries_of(run: Run, configured: Mapping[str, TokenizerEntry]) -> dict[str, TokenizerEntry]:
    recorded = read_settings(run.folder / "config.yaml").get("tokenizers", {})
    return {
        name: _entry(name, TokenizerEntry.model_validate(settings), configured.get(name))
        for name, settings in recorded.items()
    }
