"""The `almanac` command: run a subcommand, and show a user's mistake as one line with status 2."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from token_almanac.bundle import VERSION
from token_almanac.core import startup
from token_almanac.core.errors import UserError, describe, suggest

_GROUPS = {
    "Measure your own text": {
        "count": "Count the tokens in files, folders or standard input",
        "split": "Split a text into chunks of at most N tokens",
        "show": "Show how a text is tokenized",
        "formats": "Rank serialization formats by token count for a data file",
        "request": "Count the tokens in API requests or a log of them, and break down the bill",
    },
    "Run the benchmark": {
        "run": "Run the benchmark in this folder, with any Snakemake options",
        "fetch": "Download the inputs ahead of a run, or supply one by hand",
        "update": "Update the pinned versions in almanac.lock",
    },
    "Use a published run": {
        "cite": "Print a run's citation",
        "export": "Write a run's figure or table for a paper",
        "diff": "Show what changed between two runs",
        "verify": "Check a run folder against its manifest",
        "render": "Render a run's page again",
        "share": "Write the vocabularies that the pages need to count a reader's own text",
    },
    "Work on tokenizers": {
        "tokenizers": "List the available tokenizers and models",
        "train": "Train a BPE tokenizer, or add tokens to an existing one",
        "card": "Write a report card for a tokenizer",
    },
}
COMMANDS = {name: about for group in _GROUPS.values() for name, about in group.items()}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def _help() -> str:
    lines = ["usage: almanac COMMAND ..."]
    for purpose, commands in _GROUPS.items():
        lines += ["", f"{purpose}:"]
        lines += [f"  {name:<12}{about}" for name, about in commands.items()]
    return "\n".join([*lines, "", "See `almanac COMMAND --help`."])


def _dispatch(arguments: Sequence[str]) -> int:
    """Run a subcommand. Only its own module is imported, so that every command starts quickly."""
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_help())
        return 0
    name, *rest = arguments
    if name == "--version":
        print(f"almanac {VERSION}")
        return 0
    if name not in COMMANDS:
        raise UserError(f"no command '{name}'. {suggest(name, COMMANDS)}")
    command = importlib.import_module(f"token_almanac.cli.{name}")
    parser = _Parser(prog=f"almanac {name}", description=f"{COMMANDS[name]}.", allow_abbrev=False)
    command.add_arguments(parser)
    if name == "run":  # options that it doesn't know go to Snakemake
        return int(command.run(parser.parse_known_args(rest)[0], rest))
    return int(command.run(parser.parse_intermixed_args(rest)))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `arguments`, the process is ours."""
    if arguments is None:
        startup.tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        status = _dispatch(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `almanac ... | head`
        startup.discard_output(sys.stdout)
        return 141
    except (UserError, OSError) as error:
        print(describe(error), file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:  # standard output is what failed, as on a full disk
            startup.discard_output(sys.stdout)
        return 2
    except KeyboardInterrupt:
        print("almanac: interrupted", file=sys.stderr)
        return 130
    return status
