"""almanac tokenizers"""

from argparse import ArgumentParser, Namespace

from token_almanac.cli import options
from token_almanac.cli.output import print_json, print_table
from token_almanac.config.load import load_files
from token_almanac.sources.naming import entry_label


def add_arguments(parser: ArgumentParser) -> None:
    options.add_config(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    listed = [
        {"name": name, "source": entry_label(entry), "licence": entry.licence}
        | {"models": ", ".join(entry.models), "note": entry.note}
        for name, entry in load_files(args.configfile).tokenizers.items()
    ]
    if args.json:
        print_json(listed)
    else:
        rows = [(r["name"], r["source"].split("@")[0], r["models"] or r["note"]) for r in listed]
        print_table(("name", "source", "models"), rows, "<<<")
    return 0
