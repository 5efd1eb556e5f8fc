"""The config of a card's run: who is in it, under which names, and on which texts.

Run the workflow for a card. All cards share one work folder, so the others' counts are kept.
"""

import contextlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from token_almanac.bundle import ROOT
from token_almanac.config.catalogue import our_name
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import remove, write_text
from token_almanac.download import cache
from token_almanac.download.pins import LOCK
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.models import find_model, tokenizer_of

STUDIES = ["languages", "formats", "content", "vocabulary"]
MAX_OTHERS = 12
_KEPT = {"corpora", "records", "documents", "groups", "citation"}
USED_KEYS = {*_KEPT, "defaults", "tokenizers", "models", "baseline"}
# What libraries call a saved vocabulary. Such a file is better known by its folder.
_USUAL_STEMS = {"tokenizer", "vocab", "merges", "spiece", "sentencepiece.bpe", "tekken", "tiktoken"}

Entries = dict[str, TokenizerEntry]


def name_for(given: str, entry: TokenizerEntry, config: Config) -> str:
    if given in config.tokenizers:
        return given
    if ours := our_name(entry):
        return ours
    if entry.path:
        path = Path(entry.path).expanduser().absolute()
        path = path.parent if path.is_file() and path.stem in _USUAL_STEMS else path
        given = path.stem if path.is_file() else path.resolve().name
    last = (entry.hub or given).rpartition("/")[2]
    return re.sub(r"[^\w.+-]+", "_", last).lstrip(".+-")[:64] or "tokenizer"


def current(config: Config) -> list[str]:
    """The real vocabularies of the featured models: each maker's newest that is established."""
    models = (find_model(name, config) for name, model in config.models.items() if model.featured)
    found = (tokenizer_of(model, config.tokenizers) for model in models if model)
    return list(dict.fromkeys(each.name for each in found if each and not each.entry.estimate))


def line_up(name: str, entry: TokenizerEntry, against: Sequence[str], config: Config) -> Entries:
    """The card's tokenizer, and then the others in the order given."""
    if not re.fullmatch(r"\w[\w.+-]{0,63}", name):
        raise UserError("--name takes up to 64 letters, digits, '_', '.', '+' or '-'.")
    entries = {name: entry}
    for given in against or [other for other in current(config) if other != our_name(entry)]:
        other = find_entry(given, config)
        called = name_for(given, other, config)
        if other in entries.values():
            raise UserError(f"{given} names a tokenizer that the card has. Name it once.")
        if called.casefold() in map(str.casefold, entries):
            fix = "Give yours another with --name" if called == name else "Rename one"
            raise UserError(f"two of the card's tokenizers would be called '{called}'. {fix}.")
        entries[called] = other
    if not 1 < len(entries) <= MAX_OTHERS + 1:
        raise UserError(f"a card compares with 1 to {MAX_OTHERS} others. Name them with --against.")
    return entries


def _anchored(value: Any) -> Any:
    """With every `path` absolute, since the workflow runs in another folder."""
    if isinstance(value, Mapping):
        return {
            key: str(Path(item).expanduser().absolute())
            if key == "path" and isinstance(item, str)
            else _anchored(item)
            for key, item in value.items()
        }
    return list(map(_anchored, value)) if isinstance(value, list) else value


def settings(
    entries: Entries, config: Config, reports: Path, base: str | None = None
) -> dict[str, Any]:
    """`config` gives the texts and the citation. The baseline is the base, or else the config's
    if that is among the others."""
    lead, *others = entries
    kept = config.model_dump(
        mode="json",
        include=_KEPT,
        exclude_defaults=True,
    )
    return {
        "defaults": False,
        "studies": STUDIES,
        "lead": lead,
        "baseline": base or (config.baseline if config.baseline in others else others[0]),
        "tokenizers": _anchored({name: entry.plain() for name, entry in entries.items()}),
        **_anchored(kept),
        "reports": str(reports.absolute()),
    }


def work_folder() -> Path:
    return (cache.root() / "card").absolute()


@contextlib.contextmanager
def turn(pins: Path | None) -> Iterator[None]:
    """Holds the work folder, and makes it the working directory.

    Without `pins`, a repository on the Hub is measured as it is now.
    """
    work = work_folder()
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "turn.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        note("waiting for another card to finish")
        lock.acquire()
    try:
        remove(work / LOCK)
        if pins:
            shutil.copyfile(pins, work / LOCK)
        with contextlib.chdir(work):
            yield
    finally:
        lock.release()


def publish(settings: Mapping[str, Any], cores: int) -> Path | int:
    """In one's turn: the run's folder, or else the exit status of the workflow, which has said
    why it failed."""
    work = Path.cwd()
    write_text(work / "card.yaml", yaml.safe_dump(dict(settings), sort_keys=False))
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    command += [
        "--configfile",
        "card.yaml",
        "--cores",
        str(cores),
        "--workflow-profile",
        "none",
    ]
    # Our lock stands for Snakemake's, which would outlive a killed run.
    command += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy", "--quiet", "rules"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, encoding="utf-8")
    if not (done.returncode or done.stdout):
        raise UserError(f"the workflow ended without a run. Try again, or delete {work}.")
    return done.returncode or Path(done.stdout.splitlines()[-1]).parent
