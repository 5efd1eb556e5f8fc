"""`almanac update`: fetch the entries in almanac.lock again, and pin them to what comes."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from token_almanac.cli import options
from token_almanac.config.base import Entry
from token_almanac.config.load import load_files
from token_almanac.config.schema import Config
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, suggest
from token_almanac.download import cache, pins


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="the entries to update (default: all)"
    )
    options.add_config(parser)


def run(args: Namespace) -> int:
    locked, config = pins.read_lock(), load_files(args.configfile)
    for wanted in args.names:
        if not any(wanted in (label, label.partition(".")[2]) for label in locked):
            raise UserError(f"{pins.LOCK} has no pin '{wanted}'. {suggest(wanted, locked)}")
    if not locked:
        print(f"No {pins.LOCK} here: nothing to update")
        return 0
    outputs.check([pins.LOCK], named=[pins.LOCK])
    outputs.check_outside_runs(cache.root())
    for label, old in locked.items():
        if args.names and not {label, label.partition(".")[2]} & {*args.names}:
            continue
        new = pins.resolve(label, _entry_of(label, old, config))
        before, after = old["sha256"][:12], new["sha256"][:12]
        print(f"{label}: {'unchanged' if before == after else f'{before} -> {after}'}")
    return 0


def _entry_of(label: str, pin: Mapping[str, Any], config: Config) -> Entry:
    """Find a pin's entry in the config, or else rebuild it from the lock file's own copy."""
    section, _, name = label.partition(".")
    entry: Entry | None = getattr(config, section).get(name)
    if entry is not None and entry.candidates and not entry.sha256:
        return entry
    from_lock = Config.model_validate({section: {"entry": pin["entry"]}})
    rebuilt: Entry = getattr(from_lock, section)["entry"]
    if (
        pins.request_hash(rebuilt) != pin["request"]
    ):  # the copy omits secrets, such as a URL's query
        raise UserError(f"{pins.LOCK} doesn't hold all of {label}. Add its --configfile.")
    return rebuilt
