"""The job that brings a remote entry into the cache, so that no later one needs the network."""

from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.fetch import downloads, fetch
from token_almanac.pipeline.inputs import Input, pin_entry
from token_almanac.pipeline.job import Job
from token_almanac.tokenization.load import file_entry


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
