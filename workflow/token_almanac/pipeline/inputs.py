"""The config's entries as jobs receive them, their hashes, and the job that fetches one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from token_almanac.config.base import Entry
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.files import sha256_files, sha256_json
from token_almanac.download import pins
from token_almanac.download.fetch import fetch, is_local
from token_almanac.download.pool import downloads
from token_almanac.pipeline import paths
from token_almanac.pipeline.job import Job
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.load import file_entry, pin_tokenizer

if TYPE_CHECKING:
    from token_almanac.download.selection import Files

E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Input(Generic[E]):
    """An entry of the config, as a setting of a job."""

    label: str  # the section and the name, as in corpora.udhr
    entry: E  # a local entry already has its hash
    detail: str = ""  # a digest of what the hash misses, such as the names of local files

    @property
    def name(self) -> str:
        return self.label.partition(".")[2]

    def pinned(self) -> E:
        """Return the entry with its `sha256` filled in."""
        return self.entry if self.entry.sha256 else pin_entry(self.label, self.entry).entry

    def files(self) -> "Files":
        """Return the entry's files, after checking them against its hash."""
        return fetch(self.label, self.pinned()).files


def loadable(name: str, entry: TokenizerEntry, root: Path) -> TokenizerEntry:
    """Turn a toy's entry into that of the rank file that the run writes. Leave any other as it is.

    The file has no pin, so a job hashes it when it loads it.
    """
    if not entry.mix:
        return entry
    path = root / paths.toy_tokenizer(name) / f"{name}.tiktoken"
    return entry.model_copy(update={"mix": None, "merges": None, "path": str(path)})


def pin_entry(label: str, entry: E) -> pins.Pinned[Any]:
    """Find an entry's hash. This downloads the entry if nothing else can tell."""
    if isinstance(entry, TokenizerEntry):
        return pin_tokenizer(label.partition(".")[2], entry)
    return pins.pin(label, entry)


def pin_state(label: str, entry: Entry) -> str:
    """Return a value that changes with a remote entry's content, or "" if its own keys fix that.

    It comes from almanac.lock, or for a provider from its cached replies. Nothing is downloaded.
    """
    if isinstance(entry, TokenizerEntry) and entry.provider:
        from token_almanac.tokenization.providers import fingerprint

        return fingerprint(entry)
    if entry.sha256 or not entry.candidates:
        return ""
    return _locked_state(label)


def _locked_state(label: str) -> str:
    locked = pins.read_lock().get(label, {})
    return f"{locked.get('request')} {locked.get('sha256')}"


def has_floating_chat(entry: TokenizerEntry) -> bool:
    """Return whether a Hub tokenizer's chat template can change while its vocabulary stays pinned.

    That is so if its own `sha256:` pins the vocabulary, and `revision:` names no commit.
    """
    names_commit = re.fullmatch(r"[0-9a-f]{40}", entry.revision or "")
    return bool(entry.hub and entry.sha256 and not entry.chat and not names_commit)


def chat_state(name: str, entry: TokenizerEntry) -> str:
    """Return a value that changes with a tokenizer's chat template and settings files.

    The tokenizer's own hash covers only its vocabulary. Nothing is downloaded.
    """
    source = entry.chat or entry
    if is_local(source):
        return _chat_sha256(name, entry)
    if entry.chat:
        return pin_state(f"tokenizers.{name}.chat", entry.chat)
    if has_floating_chat(entry):
        return _locked_state(f"tokenizers.{name}.chat")
    # The files on the Hub are those of the revision that the vocabulary is pinned to.
    return str(pins.read_lock().get(f"tokenizers.{name}", {}).get("exact", {}).get("revision"))


def pin_chat(name: str, entry: TokenizerEntry) -> TokenizerEntry:
    """Return the entry with the hash of its chat template and settings files filled in.

    Raise a UserError if it has a hash already, and the files differ from it.
    """
    label = f"tokenizers.{name}"
    if entry.chat:
        return entry.model_copy(update={"chat": pins.pin(f"{label}.chat", entry.chat).entry})
    if entry.hub and not entry.chat_sha256 and f"{label}.chat" not in pins.read_lock():
        return entry  # no job has needed the files, so don't download them
    sha256 = _chat_sha256(name, entry)
    if entry.chat_sha256 not in (None, sha256):
        raise UserError(
            f"{label}: the hash of its chat template and settings files is {sha256}, not the "
            f"pinned {entry.chat_sha256}. Restore the files, or correct its `chat_sha256:`."
        )
    return entry.model_copy(update={"chat_sha256": sha256})


def _chat_sha256(name: str, entry: TokenizerEntry) -> str:
    files = chat_files(name, entry)
    return sha256_json({file: sha256_files([path]) for file, path in files.items()})


def fetch_entry(job: Job, label: str, wanted: Config, with_chat: bool = False) -> None:
    """Bring a remote entry into the cache, so that later jobs need no network.

    `wanted` holds only this entry. It comes as a config because its section decides its type.
    `with_chat` also pins a Hub tokenizer's chat template, for the params of the jobs that read it.
    """
    section, _, name = label.partition(".")
    entry = Input(label, getattr(wanted, section)[name]).pinned()
    is_tokenizer = isinstance(entry, TokenizerEntry)
    with downloads() as pool:
        if source := file_entry(entry) if is_tokenizer else entry:
            files = fetch(label, source, pool).files.values()
            size = sum(path.stat().st_size for path in files)
            job.log(f"{label}: {len(files):,} file(s), {size:,} bytes")
        if is_tokenizer and entry.chat:
            fetch(f"{label}.chat", pin_entry(f"{label}.chat", entry.chat).entry, pool)
    if with_chat:
        with suppress(UserError):  # a job that does need the files will report this
            chat_files(name, entry)
    job.output().write_text(f"{entry.sha256}  {label}\n", "utf-8")
