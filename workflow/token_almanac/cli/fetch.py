"""`almanac fetch`: download inputs into the cache, or put the user's own copy of one there."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.config.base import Entry
from token_almanac.config.catalogue import built_in_entries
from token_almanac.config.known_models import known_models
from token_almanac.config.load import load, load_files
from token_almanac.config.schema import INPUT_SECTIONS, Config
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, suggest
from token_almanac.download import cache
from token_almanac.download.fetch import fetch, supply
from token_almanac.download.pins import LOCK, pin
from token_almanac.download.pool import downloads
from token_almanac.pipeline.project import without_unused_entries
from token_almanac.report.browser.scripts import LIBRARIES
from token_almanac.studies.registry import STUDIES
from token_almanac.tokenization.load import file_entry
from token_almanac.tokenization.models import find_model, tokenizer_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="such as udhr, corpora.udhr or a model, for its tokenizer (default: all)",
    )
    parser.add_argument(
        "--from",
        dest="origin",
        type=Path,
        metavar="PATH",
        help="take the entry from this file, archive or folder instead of downloading it",
    )
    options.add_config(parser)


def _with_catalogue(config: Config) -> Config:
    """Add every built-in entry, so that one can be fetched by name before a config turns it on."""
    built_in = load(
        {section: dict.fromkeys(built_in_entries(section), True) for section in INPUT_SECTIONS}
    )
    return config.model_copy(
        update={name: getattr(built_in, name) | getattr(config, name) for name in INPUT_SECTIONS}
    )


def _downloadable(config: Config) -> dict[str, Entry | None]:
    """Map each label to the entry that names its files, or to None if it has nothing to fetch."""
    entries = {
        f"{section}.{name}": file_entry(entry) if section == "tokenizers" else entry
        for section in INPUT_SECTIONS
        for name, entry in getattr(config, section).items()
    }
    for name, tokenizer in config.tokenizers.items():
        if tokenizer.chat:
            entries[f"tokenizers.{name}.chat"] = tokenizer.chat
    return entries


def _labels(name: str, entries: dict[str, Entry | None], config: Config) -> list[str]:
    """Return the entry that a name means, or for a model, its tokenizer and its chat template."""
    # A name without its section is enough if only one section has it.
    matches = [label for label in entries if label.partition(".")[2] == name]
    if name in entries or len(matches) == 1:
        return [name] if name in entries else matches
    bare = name.removeprefix("tokenizers.").removeprefix("models.")
    model = None if matches else find_model(bare, config)
    if not model:
        raise UserError(f"no entry or model '{name}'. {suggest(name, [*entries, *known_models()])}")
    found = tokenizer_of(model, config.tokenizers)
    if not found:
        advice = f" `almanac fetch {model.nearest}` gets its fallback." if model.nearest else ""
        raise UserError(f"the tokenizer of {model.title} is not established.{advice}")
    label = f"tokenizers.{found.name}"
    if not found.in_config:  # the config has another file under the built-in name
        entries[label := f"tokenizers.{bare}"] = file_entry(found.entry)
    return [each for each in (label, f"{label}.chat") if each in entries]


def run(args: Namespace) -> int:
    outputs.check_outside_runs(cache.root())
    outputs.check_outside_runs(LOCK)
    config = load_files(args.configfile)
    config = _with_catalogue(config) if args.names else without_unused_entries(config, STUDIES)
    entries = _downloadable(config)
    if args.names or any(entry.share for entry in config.tokenizers.values()):
        entries |= LIBRARIES
    if args.origin and len(args.names) != 1:
        raise UserError("--from supplies one entry. Name it, as in corpora.udhr.")
    with downloads() as pool:
        for name in args.names or list(entries):
            for label in _labels(name, entries, config):
                if (entry := entries[label]) and args.origin:
                    supply(label, entry, args.origin, pool)
                    break  # the user's file is the vocabulary, and not a model's chat template
                if entry:
                    fetch(label, pin(label, entry).entry, pool)
    print(f"In the cache at {cache.root()}")
    return 0
