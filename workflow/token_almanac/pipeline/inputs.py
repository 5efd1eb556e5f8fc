"""An entry of the config, as a job is given it.

The job that brings a remote entry into the cache, so that no later one needs the network.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from token_almanac.config.base import Entry
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.fetch import downloads, fetch
from token_almanac.pipeline.job import Job
from token_almanac.tokenization.load import file_entry

if TYPE_CHECKING:
    from token_almanac.download.pins import Pinned
    from token_almanac.download.selection import Files

E = TypeVar("E", bound=Entry)


def pin_entry(label: str, entry: E) -> "Pinned[Any]":
    """Downloads the entry if only that can tell its hash."""
    if isinstance(entry, TokenizerEntry):
        from token_almanac.tokenization.load import pin_tokenizer

        return pin_tokenizer(label.partition(".")[2], entry)
    from token_almanac.download.pins import pin

    return pin(label, entry)


def pin_state(label: str, entry: Entry) -> str:
    """What decides a remote entry's content if its own keys don't: the lock, or the replies."""
    if isinstance(entry, TokenizerEntry) and entry.provider:
        from token_almanac.tokenization.providers import fingerprint

        return fingerprint(entry)
    if entry.sha256 or not entry.candidates:
        return ""
    from token_almanac.download import pins

    locked = pins.read().get(label, {})
    return f"{locked.get('request')} {locked.get('sha256')}"


@dataclass(frozen=True)
class Input(Generic[E]):
    label: str  # as in corpora.udhr
    entry: E  # a local one has its hash
    detail: str = ""  # a digest of what the hash misses, such as the names of local files

    @property
    def name(self) -> str:
        return self.label.partition(".")[2]

    def pinned(self) -> E:
        return self.entry if self.entry.sha256 else pin_entry(self.label, self.entry).entry

    def files(self) -> "Files":
        from token_almanac.download.fetch import fetch

        return fetch(self.label, self.pinned()).files


def fetch_entry(job: Job, label: str, wanted: Config) -> None:
    """`wanted` holds the entry alone, under the section that gives it its type."""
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
    job.output().write_text(f"{entry.sha256}  {label}\n", "utf-8")
