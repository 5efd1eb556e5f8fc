"""Build the config for a card's run, and run the workflow on it.

All cards share one work folder in the cache, so the counts of the tokenizers that a card is
compared with are reused by the next card.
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
from token_almanac.config.catalogue import built_in_name
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import remove, write_text
from token_almanac.download import cache
from token_almanac.download.pins import LOCK
from token_almanac.tokenization.find import find_entry, share_pin
from token_almanac.tokenization.models import find_model, tokenizer_of

_STUDIES = ["languages", "formats", "content", "vocabulary"]
_MAX_OTHERS = 12
# The keys of the user's config that are copied to the card's, and then all the keys that it reads.
_COPIED_KEYS = {"corpora", "records", "documents", "groups", "citation"}
USED_KEYS = {*_COPIED_KEYS, "defaults", "tokenizers", "models", "baseline"}
# The file names that libraries save a vocabulary under. Such a file is named after its folder.
_USUAL_STEMS = {"tokenizer", "vocab", "merges", "spiece", "sentencepiece.bpe", "tekken", "tiktoken"}

Entries = dict[str, TokenizerEntry]


def name_for(given: str, entry: TokenizerEntry, config: Config) -> str:
    """Choose the card's name for a tokenizer: ./my-model/tokenizer.json becomes "my-model"."""
    if given in config.tokenizers:
        return given
    if ours := built_in_name(entry):
        return ours
    if entry.path:
        path = Path(entry.path).expanduser().absolute()
        path = path.parent if path.is_file() and path.stem in _USUAL_STEMS else path
        given = path.stem if path.is_file() else path.resolve().name
    last_part = (entry.hub or given).rpartition("/")[2]
    return re.sub(r"[^\w.+-]+", "_", last_part).lstrip(".+-")[:64] or "tokenizer"


def _default_comparisons(config: Config) -> list[str]:
    """List the featured models' tokenizers, leaving out those that only estimate a count."""
    models = (find_model(name, config) for name, model in config.models.items() if model.featured)
    found = (tokenizer_of(model, config.tokenizers) for model in models if model)
    return list(dict.fromkeys(each.name for each in found if each and not each.entry.estimate))


def tokenizers_to_compare(
    name: str, entry: TokenizerEntry, against: Sequence[str], config: Config
) -> Entries:
    """Return the card's own tokenizer, and then those that it is compared with, in order."""
    if not re.fullmatch(r"\w[\w.+-]{0,63}", name):
        raise UserError("--name takes up to 64 letters, digits, '_', '.', '+' or '-'.")
    entries = {name: entry}
    if not against:
        against = [other for other in _default_comparisons(config) if other != built_in_name(entry)]
    for given in against:
        other = find_entry(given, config)
        other_name, other = name_for(given, other, config), share_pin(other, config)
        if other in entries.values():
            raise UserError(f"{given} names a tokenizer that the card has. Name it once.")
        if other_name.casefold() in map(str.casefold, entries):
            fix = "Give yours another with --name" if other_name == name else "Rename one"
            raise UserError(f"two of the card's tokenizers would be called '{other_name}'. {fix}.")
        entries[other_name] = other
    if not 1 < len(entries) <= _MAX_OTHERS + 1:
        raise UserError(
            f"a card compares with 1 to {_MAX_OTHERS} others. Name them with --against."
        )
    return entries


def _with_absolute_paths(value: Any) -> Any:
    """Make every `path` in a config absolute, since the workflow runs in another folder."""
    if isinstance(value, Mapping):
        return {
            key: str(Path(item).expanduser().absolute())
            if key == "path" and isinstance(item, str)
            else _with_absolute_paths(item)
            for key, item in value.items()
        }
    return list(map(_with_absolute_paths, value)) if isinstance(value, list) else value


def workflow_config(
    entries: Entries, config: Config, reports: Path, base: str | None = None
) -> dict[str, Any]:
    """Build the workflow's config. The user's `config` supplies the texts and the citation.

    The baseline is `base` (from --extends), or else the config's baseline if the card compares
    with that, or else the first tokenizer that it compares with.
    """
    lead, *others = entries
    copied = config.model_dump(mode="json", include=_COPIED_KEYS, exclude_defaults=True)
    return {
        "defaults": False,
        "studies": _STUDIES,
        "lead": lead,
        "baseline": base or (config.baseline if config.baseline in others else others[0]),
        "tokenizers": _with_absolute_paths(
            {name: entry.plain() for name, entry in entries.items()}
        ),
        **_with_absolute_paths(copied),
        "reports": str(reports.absolute()),
    }


def work_folder() -> Path:
    return (cache.root() / "card").absolute()


@contextlib.contextmanager
def locked_work_folder(pins: Path | None) -> Iterator[None]:
    """Lock the shared work folder, and make it the working directory.

    `pins` is the user's almanac.lock. Without it, a repository on the Hub is measured as it is now.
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


def run_workflow(config: Mapping[str, Any], cores: int) -> Path | int:
    """Run the workflow inside `locked_work_folder`.

    Return the run's folder, or the exit code on failure. The workflow has then printed why.
    """
    work = Path.cwd()
    write_text(work / "card.yaml", yaml.safe_dump(dict(config), sort_keys=False))
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    command += ["--configfile", "card.yaml", "--cores", str(cores), "--workflow-profile", "none"]
    # Our lock replaces Snakemake's, which would outlive a killed run.
    command += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy", "--quiet", "rules"]
    done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        return done.returncode
    if not done.stdout:
        raise UserError(f"the workflow ended without a run. Try again, or delete {work}.")
    page = Path(done.stdout.splitlines()[-1])  # the last thing that the workflow prints
    return page.parent
