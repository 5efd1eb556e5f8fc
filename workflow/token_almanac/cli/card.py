"""`almanac card`: measure one tokenizer against others, and write a report card in Markdown."""

import os
import signal
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.config.catalogue import built_in_name, read_settings
from token_almanac.config.load import load, load_files
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, printable
from token_almanac.download.pins import LOCK
from token_almanac.report.card import compatibility, folder
from token_almanac.report.card import run as card_run
from token_almanac.report.page.view import View
from token_almanac.runs.verify import open_verified
from token_almanac.tokenization.find import find_entry, share_pin
from token_almanac.tokenization.load import load_entry

_INTERRUPTED = 130  # the exit code after Ctrl-C


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tokenizer", help="a vocabulary's file or folder, hub:OWNER/NAME, or a name"
    )
    parser.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write it to"
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="NAME",
        help="a tokenizer to compare with; may be repeated (default: those of current models)",
    )
    parser.add_argument(
        "--extends",
        metavar="BASE",
        help="the tokenizer that this one extends; exit 1 if this one can't replace it",
    )
    parser.add_argument("--name", help="its name on the card (default: from its path)")
    parser.add_argument("--samples", action="store_true", help="let the card quote its tokens")
    parser.add_argument(
        "--pattern", help="the pre-tokenizer pattern of a rank file or a merges.txt"
    )
    parser.add_argument(
        "--lowercase", action=BooleanOptionalAction, help="whether a vocab.txt lowercases text"
    )
    parser.add_argument(
        "--cores",
        type=int,
        default=min(4, os.cpu_count() or 1),
        metavar="N",
        help="default: up to 4",
    )
    options.add_config(parser)


def run(args: Namespace) -> int:
    if args.cores < 1:
        raise UserError("--cores takes 1 or more.")
    config = load_files(args.configfile)
    _note_unused_keys(args.configfile)
    entry = _entry_of_subject(args, config)
    name = args.name or card_run.name_for(args.tokenizer, entry, config)
    others = [args.extends, *args.against] if args.extends else args.against
    entries = card_run.tokenizers_to_compare(name, entry, others, config)
    base = list(entries)[1] if args.extends else None
    folder.check(args.out)

    settings = card_run.workflow_config(entries, config, args.out / folder.REPORTS, base)
    pins = LOCK.absolute() if args.configfile and LOCK.exists() else None
    with card_run.locked_work_folder(pins):
        checks = _check_tokenizer(load(settings), name, base)
        published = card_run.run_workflow(settings, args.cores)
    if isinstance(published, int):
        return _INTERRUPTED if published in (_INTERRUPTED, -signal.SIGINT) else 2

    checks = _write_card(args.out, published, name, base, checks)
    passed = all(check.passed for check in checks)
    for check in checks:
        print(printable(f"{'passed' if check.passed else 'FAILED'}  {check.topic}: {check.detail}"))
    if base:
        print(f"{name} {'can replace' if passed else 'is not compatible with'} {base}.")
    print(args.out / folder.CARD)
    return 0 if passed else 1


def _note_unused_keys(configfiles: list[str]) -> None:
    keys = dict.fromkeys(key for path in configfiles for key in read_settings(Path(path)))
    if unused := [key for key in keys if key not in card_run.USED_KEYS]:
        note(f"a card doesn't use {', '.join(unused)} from the config")


def _entry_of_subject(args: Namespace, config: Config) -> TokenizerEntry:
    """Find the tokenizer that the card is about, and apply the flags that describe it."""
    entry = find_entry(args.tokenizer, config, args.pattern)
    is_named = args.tokenizer in config.tokenizers or built_in_name(entry) or entry.estimate
    if is_named and (args.pattern or args.lowercase is not None):
        raise UserError("--pattern and --lowercase are for a vocabulary's file. Drop them.")
    update = {"samples": args.samples or entry.samples}
    if not is_named:
        update["lowercase"] = args.lowercase
    return share_pin(entry, config).model_copy(update=update)


def _check_tokenizer(config: Config, name: str, base: str | None) -> list[compatibility.Check]:
    """Load the tokenizer, so that a bad file fails at once, and compare it with its base if any."""
    if not base:
        load_entry(name, config.tokenizers[name])
        return []
    new, old = (compatibility.Loaded.of(each, config.tokenizers[each]) for each in (name, base))
    return compatibility.checks(new, old)


def _write_card(
    out: Path, run_folder: Path, name: str, base: str | None, checks: list[compatibility.Check]
) -> list[compatibility.Check]:
    """Write card.md and its figures. Return the checks, adding one that needs the counts."""
    from token_almanac.report.card import changes, document  # the plotting library is slow to load

    view = View(open_verified(run_folder))
    if view.lead != name:
        note(f"this run was published before, so its page still leads with {view.lead}")
    if base:
        checks = [*checks, changes.check_no_text_lost(changes.text_changes(view.run, name, base))]
    folder.write(out, document.files(view, name, base, checks))
    return checks
