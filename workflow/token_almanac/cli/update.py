"""almanac update"""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.config.load import load_files
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError, suggest
from token_almanac.download import pins as lock


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="the pins to move (default: all)")
    options.add_config(parser)


def run(args: Namespace) -> int:
    pins, config = lock.read(), load_files(args.configfile)
    for wanted in args.names:
        if not any(wanted in (label, label.partition(".")[2]) for label in pins):
            raise UserError(f"{lock.LOCK} has no pin '{wanted}'. {suggest(wanted, pins)}")
    if not pins:
        print(f"No {lock.LOCK} here: nothing to update")
    for label, old in pins.items():
        section, _, name = label.partition(".")
        if args.names and not {label, name} & {*args.names}:
            continue
        entry = getattr(config, section).get(name)
        if entry is None or entry.sha256 or not entry.candidates:
            entry = getattr(Config.model_validate({section: {"kept": old["entry"]}}), section)[
                "kept"
            ]
            if lock.request(entry) != old["request"]:
                raise UserError(f"{lock.LOCK} doesn't hold all of {label}. Add its --configfile.")
        before, after = old["sha256"][:12], lock.resolve(label, entry)["sha256"][:12]
        print(f"{label}: {'unchanged' if before == after else f'{before} -> {after}'}")
    return 0
