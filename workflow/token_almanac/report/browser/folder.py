"""Write the `vocabularies/` folder beside the runs, with which a page counts a reader's text.

    2026-12-25-d9c71155be92.js   a run's listing: each tokenizer's file, or why it has none
    engine-KEY.js, .txt          the tokenizer engine, and its licence notices
    o200k_base-KEY.js, .txt      a converted vocabulary, and its licence notice

KEY is a digest of everything that the file is made from, so a file that exists is up to date.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from token_almanac.config.base import Entry
from token_almanac.config.catalogue import built_in_name, built_in_tokenizers
from token_almanac.config.known_models import known_models
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core import outputs
from token_almanac.core.errors import UserError, describe, note
from token_almanac.download.naming import entry_label
from token_almanac.pipeline.inputs import loadable
from token_almanac.report.browser import scripts
from token_almanac.report.browser.kitoken import Inexact
from token_almanac.runs.run import RUN_NAME, Run, UnreadableRun, every_folder_in
from token_almanac.runs.verify import open_verified
from token_almanac.tokenization.load import pin_tokenizer
from token_almanac.training.settings import Settings

NAME = "vocabularies"

_Listing = dict[str, object]  # becomes JSON, which your-text/counter.js reads
_Entries = Mapping[str, TokenizerEntry]

_MISSING: _Listing = {
    "why": "its vocabulary is missing from this site until `almanac share` adds it"
}
_KEYED_FILE = re.compile(r".+-(?P<key>[0-9a-f]{16})\.(?:js|txt)")
_IGNORE_ALL = "*\n"
_LICENCE_TEXTS = Path(__file__).parent / "licences"
_LIBRARY_HEADING = "A library, unchanged."
_VOCABULARY_HEADING = "The vocabulary"
# The copyright lines of the MIT licences that our vocabularies come under, by their `credit:`.
_COPYRIGHTS = {"OpenAI": "2022 OpenAI, Shantanu Jain", "Anthropic": "2023 Anthropic, PBC."}


def write(run: Run, configured: _Entries, convert: bool = True) -> list[str]:
    """Write the files that the run's page lacks. Return a message for each vocabulary not found.

    `configured` holds today's config entries. Without `convert`, no vocabulary is fetched, and
    only those that are already converted in the cache are copied.
    """
    from filelock import FileLock

    folder = run.folder.resolve().parent / NAME
    entries = _entries_of(run, configured)
    _write_file(folder / ".gitignore", _IGNORE_ALL)
    with FileLock(folder / ".lock"):
        tokenizers, failures = {}, []
        for name, entry in entries.items():
            try:
                tokenizers[name] = _write_vocabulary(folder, name, entry, convert)
            except UserError as error:
                failures.append(f"the page can't count on {name}: {error}")
                tokenizers[name] = _MISSING
        needs_engine = any("file" in listing for listing in tokenizers.values())
        listing = {
            "engine": _write_engine(folder) if needs_engine else None,
            "tokenizers": tokenizers,
            "models": _models_known_without_config(run),
        }
        _write_file(folder / f"{run.id}.js", scripts.as_script(listing))
        _remove_unused(folder, run)
    return failures


def share(run: Run, configured: _Entries) -> None:
    """Call `write` after publishing. The run is complete without it, so a failure is a note."""
    try:
        failures = write(run, configured)
        _write_for_other_runs(run.folder.parent, configured)
    except (UserError, OSError) as error:
        failures = [f"the page can't count a reader's text: {describe(error)}"]
    for failure in failures:
        note(f"{failure} Then run `almanac share`.")


def _write_for_other_runs(reports: Path, configured: _Entries) -> None:
    """Supply the runs that came with a clone, and so were never published in this folder."""
    for path in every_folder_in(reports):
        with suppress(UserError, PermissionError):  # the index has already named an unreadable run
            if not (path.parent / NAME / f"{path.name}.js").exists():
                write(open_verified(path), configured, convert=False)


def _entries_of(run: Run, configured: _Entries) -> _Entries:
    """Find the entry that says where each of the run's tokenizers is, and if it may be copied."""
    entries = {}
    for name, settings in run.read_config().get("tokenizers", {}).items():
        try:
            recorded = TokenizerEntry.model_validate(settings)
        except ValidationError:
            raise UnreadableRun(
                f"{run.folder} has settings for the tokenizer {name} that this version can't "
                "read. Upgrade Token Almanac."
            ) from None
        if recorded.mix:
            entries[name] = _toy_entry(run, name, recorded, configured.get(name))
        else:
            entries[name] = _current_entry(name, recorded, configured.get(name))
    return entries


def _toy_entry(
    run: Run, name: str, recorded: TokenizerEntry, configured: TokenizerEntry | None
) -> TokenizerEntry:
    """Return an entry for the rank file that the run trained, pinned to the hash that it had.

    results/ may by now hold another tokenizer of that name, which the pin then refuses.
    """
    inputs = {(each["kind"], each["name"]): each for each in run.manifest["inputs"]}
    sha256 = inputs["tokenizers", name]["sha256"]
    pattern = Settings(split=run.read_config()["mixes"][recorded.mix]["pattern"]).pattern
    entry = loadable(name, recorded, Path())
    if configured and configured.sha256 == sha256:  # as publishing gives it, with the right path
        entry = configured
    elif configured and configured.mix and _has_hash(name, entry, sha256):
        entry = loadable(name, configured, Path())  # it has today's `share`
    elif configured and not configured.share:
        entry = entry.model_copy(update={"share": False})
    return entry.model_copy(update={"sha256": sha256, "pattern": pattern})


def _has_hash(name: str, entry: TokenizerEntry, sha256: str) -> bool:
    with suppress(UserError):
        return pin_tokenizer(name, entry).entry.sha256 == sha256
    return False


def _current_entry(
    name: str, recorded: TokenizerEntry, configured: TokenizerEntry | None
) -> TokenizerEntry:
    """Prefer today's entry for the same vocabulary: it has the full path and today's `share`."""
    if configured and not configured.estimate:
        with suppress(UserError):
            pinned = pin_tokenizer(name, configured).entry
            if scripts.identity(pinned) == scripts.identity(recorded):
                return pinned
    if built_in_name(recorded) == name:
        return built_in_tokenizers()[name].model_copy(update={"sha256": recorded.sha256})
    return recorded


def _models_known_without_config(run: Run) -> list[str]:
    """List the run's models for which `almanac count -t MODEL` uses the run's tokenizer."""
    built_in = known_models()
    tokenizers = {row["model"]: row["tokenizer"] for row in run.rows("prices") if row["tokenizer"]}
    return [
        model
        for model, tokenizer in tokenizers.items()
        if model in built_in and built_in[model].tokenizer == tokenizer
    ]


def _write_engine(folder: Path) -> _Listing:
    notices = [_licence_notice(_LIBRARY_HEADING, entry) for entry in scripts.LIBRARIES.values()]
    stem = f"engine-{scripts.engine_key()}"
    return _write_with_notice(folder, stem, scripts.engine_script, "\n\n".join(notices))


def _write_vocabulary(folder: Path, name: str, entry: TokenizerEntry, convert: bool) -> _Listing:
    """Copy a vocabulary if we may. Return its item in the listing: its file, or why it has none."""
    if entry.estimate:
        return {"why": "its vocabulary is not published"}
    if not entry.share:
        licence = f" ({entry.licence})" if entry.licence else ""
        return {"why": f"its vocabulary{licence} is not copied to this site"}
    if not convert and not scripts.is_converted(entry):
        return _MISSING
    heading = f"{_VOCABULARY_HEADING} {name}, changed into the kitoken library's format."
    try:
        files = _write_with_notice(
            folder,
            f"{name}-{scripts.vocabulary_key(entry)}",
            lambda: scripts.vocabulary_script(name, entry),
            _licence_notice(heading, entry),
        )
    except Inexact as reason:
        return {"why": f"the page's engine would not count it exactly, as {reason}"}
    return files | {"licence": entry.licence, "credit": entry.credit}


def _write_with_notice(
    folder: Path, stem: str, make_script: Callable[[], str], notice: str
) -> _Listing:
    script = folder / f"{stem}.js"
    if not script.exists():
        _write_file(script, make_script())
    _write_file(folder / f"{stem}.txt", notice)
    return {"file": script.name, "notice": f"{stem}.txt", "bytes": script.stat().st_size}


def _licence_notice(heading: str, entry: Entry) -> str:
    lines = [heading, f"Source: {entry_label(entry)}", f"SHA-256 of the original: {entry.sha256}"]
    if entry.credit:
        lines.append(f"Copyright (c) {_COPYRIGHTS.get(entry.credit, entry.credit)}")
    lines.append(f"Licence: {entry.licence or 'not stated'}")
    texts = [
        path for path in _LICENCE_TEXTS.iterdir() if path.stem.lower() == entry.licence.lower()
    ]
    return "\n".join([*lines, "", *(path.read_text("utf-8") for path in texts)])


def _remove_unused(folder: Path, run: Run) -> None:
    """Remove the listings of runs that are gone, and our files that no listing names."""
    unused, listings = [], ""
    for path in folder.glob("*.js"):
        if not RUN_NAME.fullmatch(path.stem):
            continue
        if path.stem == run.id or (folder.parent / path.stem).is_dir():
            listings += path.read_text("ascii", "replace")
        else:
            unused.append(path)
    for path in folder.iterdir():
        keyed = _KEYED_FILE.fullmatch(path.name)
        if keyed and f'-{keyed["key"]}.js"' not in listings:
            unused.append(path)
    ours = [path for path in unused if outputs.is_ours(path, _looks_like_ours)]
    outputs.write({}, remove=ours, recognise=_looks_like_ours)


def _write_file(path: Path, text: str) -> None:
    outputs.write({path: text}, recognise=_looks_like_ours)


def _looks_like_ours(path: Path) -> bool:
    """Recognise a script or a notice of ours that has no record, by how it starts."""
    starts = (scripts.SCRIPT_START, _LIBRARY_HEADING, _VOCABULARY_HEADING)
    with path.open(encoding="ascii", errors="replace") as file:
        return file.read(100).startswith(starts)
