"""almanac card"""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from token_almanac.cli import options
from token_almanac.config.catalogue import our_name
from token_almanac.config.load import load, load_files, read_settings
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note, printable
from token_almanac.download.pins import LOCK
from token_almanac.report.card import compatibility, folder
from token_almanac.report.card import run as build
from token_almanac.report.card import run as settings
from token_almanac.report.page.view import View
from token_almanac.runs.verify import open_verified
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.load import load_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tokenizer", help="a vocabulary's file or folder, hub:OWNER/NAME, or a name"
    )
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="NAME",
        help="another tokenizer, named in the same ways; may be repeated (default: current ones)",
    )
    parser.add_argument(
        "--extends",
        metavar="BASE",
        help="compare it with the tokenizer that it was made from; exit 1 if it can't replace that",
    )
    parser.add_argument("--name", help="what the card calls it (default: from its path)")
    parser.add_argument("--samples", action="store_true", help="let the card quote its tokens")
    parser.add_argument("--pattern", help="how a rank file or a merges.txt splits text")
    parser.add_argument(
        "--lowercase", action=BooleanOptionalAction, help="whether a vocab.txt lowers text first"
    )
    parser.add_argument("--cores", type=int, default=min(4, os.cpu_count() or 1), metavar="N")
    options.add_config(parser)


def _subject(args: Namespace, config: Config) -> TokenizerEntry:
    entry = find_entry(args.tokenizer, config, args.pattern)
    is_named = args.tokenizer in config.tokenizers or our_name(entry) or entry.estimate
    if is_named and (args.pattern or args.lowercase is not None):
        raise UserError("--pattern and --lowercase are for a vocabulary's file. Drop them.")
    update = {"samples": args.samples or entry.samples}
    update |= {} if is_named else {"lowercase": args.lowercase}
    return entry.model_copy(update=update)


def _checks(config: Config, name: str, base: str | None) -> list[compatibility.Check]:
    """Also refuses a file that we can't read, before minutes of counting."""
    if not base:
        load_entry(name, config.tokenizers[name])
        return []
    new, old = (compatibility.Loaded.of(each, config.tokenizers[each]) for each in (name, base))
    return compatibility.checks(new, old)


def run(args: Namespace) -> int:
    if args.cores < 1:
        raise UserError("--cores takes 1 or more.")
    config = load_files(args.configfile)
    given = dict.fromkeys(key for path in args.configfile for key in read_settings(Path(path)))
    if unused := [key for key in given if key not in settings.USED_KEYS]:
        note(f"a card doesn't use {', '.join(unused)} from the config")
    entry = _subject(args, config)
    name = args.name or settings.name_for(args.tokenizer, entry, config)
    others = [args.extends, *args.against] if args.extends else args.against
    entries = settings.line_up(name, entry, others, config)
    base = list(entries)[1] if args.extends else None
    folder.check(args.out)
    wanted = settings.settings(entries, config, args.out / folder.REPORTS, base)
    with build.turn(LOCK.absolute() if args.configfile and LOCK.exists() else None):
        checks = _checks(load(wanted), name, base)
        published = build.publish(wanted, args.cores)
    if isinstance(published, int):
        return 130 if published in (130, -2) else 2
    from token_almanac.report.card import (
        changes,
        document,  # its plotting library is slow to load
    )

    view = View(open_verified(published))
    if view.lead != name:
        note(f"this run was published before, so its page still leads with {view.lead}")
    if base:
        checks.append(changes.loss(changes.moves(view.run, name, base)))
    folder.write(args.out, document.files(view, name, base, checks))
    passed = all(check.passed for check in checks)
    for check in checks:
        print(printable(f"{'passed' if check.passed else 'FAILED'}  {check.topic}: {check.detail}"))
    if base:
        print(f"{name} {'can replace' if passed else 'is not compatible with'} {base}.")
    print(args.out / folder.CARD)
    return 0 if passed else 1
