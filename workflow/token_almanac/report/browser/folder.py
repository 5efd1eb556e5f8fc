"""Write `vocabularies/` beside the runs: the engine, each vocabulary, and a list for each run.

A script is named by a digest of what it is made from, so one that exists is up to date.

A run's tokenizers, each with the entry that says where it is and whether it may be copied.

The licence notice that goes beside a copy.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import our_name, our_tokenizers, read_settings
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, describe, note
from token_almanac.core.files import remove, write_text
from token_almanac.download.naming import entry_label
from token_almanac.report.browser import scripts
from token_almanac.report.browser.kitoken import Inexact
from token_almanac.report.browser.scripts import LIBRARIES, identity
from token_almanac.runs.run import RUN_NAME, Run, every_folder_in
from token_almanac.runs.verify import open_verified
from token_almanac.tokenization.load import pin_tokenizer
from token_almanac.tokenization.models import listed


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


_TEXTS = Path(__file__).parent / "licences"
# The copyright lines of the MIT licences that our vocabularies come under, by their `credit:`.
_HOLDERS = {"OpenAI": "2022 OpenAI, Shantanu Jain", "Anthropic": "2023 Anthropic, PBC."}


def notice(what: str, entry: Entry) -> str:
    lines = [what, f"Source: {entry_label(entry)}", f"SHA-256 of the original: {entry.sha256}"]
    if entry.credit:
        lines.append(f"Copyright (c) {_HOLDERS.get(entry.credit, entry.credit)}")
    lines.append(f"Licence: {entry.licence or 'not stated'}")
    texts = [path for path in _TEXTS.iterdir() if path.stem.lower() == entry.licence.lower()]
    return "\n".join([*lines, "", *(path.read_text("utf-8") for path in texts)])


NAME = "vocabularies"
_COPY = re.compile(r"(.+-[0-9a-f]{16})\.(?:js|txt)")
Listed = dict[str, object]
_MISSING: Listed = {"why": "its vocabulary is missing from this site until `almanac share` adds it"}


def _update(path: Path, text: str) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)


def _copy(folder: Path, stem: str, make: Callable[[], str], licence: str) -> Listed:
    if not (path := folder / f"{stem}.js").exists():
        write_text(path, make())
    _update(folder / f"{stem}.txt", licence)
    return {"file": path.name, "notice": f"{stem}.txt", "bytes": path.stat().st_size}


def _engine(folder: Path) -> Listed:
    notices = "\n\n".join(notice("A library, unchanged.", entry) for entry in LIBRARIES.values())
    return _copy(folder, f"engine-{scripts.engine_key()}", scripts.engine_script, notices)


def _vocabulary(folder: Path, name: str, entry: TokenizerEntry, convert: bool) -> Listed:
    if entry.estimate:
        return {"why": "its vocabulary is not published"}
    if not entry.share:
        licence = f" ({entry.licence})" if entry.licence else ""
        return {"why": f"its vocabulary{licence} is not copied to this site"}
    if not convert and not scripts.is_converted(entry):
        return _MISSING
    what = f"The vocabulary {name}, changed into the kitoken library's format."
    try:
        copied = _copy(
            folder,
            f"{name}-{scripts.vocabulary_key(entry)}",
            lambda: scripts.vocabulary_script(name, entry),
            notice(what, entry),
        )
    except Inexact as why:
        return {"why": f"the page's engine would not count it exactly, as {why}"}
    return copied | {"licence": entry.licence, "credit": entry.credit}


def _listing(
    folder: Path, entries: Mapping[str, TokenizerEntry], faults: list[str], convert: bool
) -> Listed:
    tokenizers: dict[str, Listed] = {}
    for name, entry in entries.items():
        try:
            tokenizers[name] = _vocabulary(folder, name, entry, convert)
        except UserError as error:
            faults.append(f"the page can't count on {name}: {error}")
            tokenizers[name] = _MISSING
    offered = any("file" in listed for listed in tokenizers.values())
    return {"engine": _engine(folder) if offered else None, "tokenizers": tokenizers}


def _prune(folder: Path, run: Run) -> None:
    """Remove the lists of runs that are gone, and the copies that no list names."""
    lists = ""
    for path in folder.glob("*.js"):
        if RUN_NAME.fullmatch(path.stem):
            if path.stem == run.id or (folder.parent / path.stem).is_dir():
                lists += path.read_text("ascii")
            else:
                remove(path)
    for path in folder.iterdir():
        if (copy := _COPY.fullmatch(path.name)) and f'-{copy[1][-16:]}.js"' not in lists:
            remove(path)


def write(run: Run, configured: Mapping[str, TokenizerEntry], convert: bool = True) -> list[str]:
    """Write what the run's page needs and lacks. Returns a line for each vocabulary not found.

    Without `convert`, no vocabulary is fetched: only those that the cache has ready are copied.
    """
    from filelock import FileLock

    folder = run.folder.resolve().parent / NAME
    faults: list[str] = []
    entries = entries_of(run, configured)
    _update(folder / ".gitignore", "*\n")
    with FileLock(folder / ".lock"):
        listing = _listing(folder, entries, faults, convert) | {"models": known_models(run)}
        _update(folder / f"{run.id}.js", scripts.script(listing))
        _prune(folder, run)
    return faults


def _supply_the_others(reports: Path, configured: Mapping[str, TokenizerEntry]) -> None:
    """A clone has runs that were never published in it, and their pages are drawn too."""
    for path in every_folder_in(reports):
        if not (path.parent / NAME / f"{path.name}.js").exists():
            with suppress(UserError):  # the index names a damaged run
                write(open_verified(path), configured, convert=False)


def share(run: Run, configured: Mapping[str, TokenizerEntry]) -> None:
    """As `write`, after publishing. The run is whole without them, so a failure is a note."""
    try:
        faults = write(run, configured)
        _supply_the_others(run.folder.parent, configured)
    except (UserError, OSError) as error:
        faults = [f"the page can't count a reader's text: {describe(error)}"]
    for fault in faults:
        note(f"{fault} Then run `almanac share`.")
