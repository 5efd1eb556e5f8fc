"""Load the tokenizer that a config entry describes.

First the entry is pinned: we work out which files it means, and their hash. Then the files are
fetched, and their format is recognized from their content. Each format's module is imported only
when it is needed, to keep start-up fast.
"""

import codecs
import functools
import hashlib
import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError, note
from token_almanac.core.files import sha256_json
from token_almanac.download import vocabularies
from token_almanac.download.fetch import fetch
from token_almanac.download.pins import Pinned, pin
from token_almanac.download.selection import Files
from token_almanac.download.vocabularies import MAX_FILE_MB
from token_almanac.tokenization import rank_file, ranks, tiktoken_names
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.rank_file import RANK_FILES, KnownFile

MAX_LOADED = 16  # tokenizers kept in memory for the Python API
# What the libraries and our converters raise on a file that is damaged, or of some other kind.
_MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RuntimeError,
    OSError,
)
_RANK_LINE = re.compile(rb"\s*[A-Za-z0-9+/=]+ \d+\s")


def pin_tokenizer(name: str, entry: TokenizerEntry) -> Pinned[TokenizerEntry]:
    """Fill in the entry's hash and, for a local tokenizer, its files and any saved pattern."""
    label = f"tokenizers.{name}"
    if entry.mix:  # a run's jobs get an entry for its rank file instead
        raise UserError(
            f"{name} is trained by a run, on mixes.{entry.mix}. Run the config with `almanac run`, "
            f"and then give its folder in place of its name: results/tokenizers/{name}"
        )
    if entry.provider:
        model = [entry.provider, getattr(entry, entry.provider)]
        return Pinned(entry.model_copy(update={"sha256": sha256_json(model)}))
    if entry.ctok:
        from token_almanac.tokenization.claude import SHA256

        if entry.pattern or entry.normalize:
            raise UserError(f"{label}: ctok takes no `pattern:` or `normalize:`. Remove it.")
        return Pinned(_with_hash(label, entry, SHA256))
    if entry.tiktoken:
        if entry.pattern:
            raise UserError(f"{label}: a tiktoken name has its own pattern. Remove the pattern.")
        sha256, detail = tiktoken_names.identify(label, entry.tiktoken)
        return Pinned(_with_hash(label, entry, sha256), detail=detail)
    entry = _with_file_list(name, entry)
    if entry.path and (path := Path(entry.path).expanduser()).is_file():
        pattern, normalize = rank_file.saved_beside(path, needed=not entry.pattern)
        entry = entry.model_copy(
            update={"pattern": entry.pattern or pattern, "normalize": entry.normalize or normalize}
        )
    return pin(label, entry)


def _with_hash(label: str, entry: TokenizerEntry, sha256: str) -> TokenizerEntry:
    if entry.sha256 not in (None, sha256):
        raise UserError(
            f"{label}: its SHA-256 is {sha256}, not the pinned {entry.sha256}. "
            "Correct its `sha256:`."
        )
    return entry.model_copy(update={"sha256": sha256})


def _with_file_list(name: str, entry: TokenizerEntry) -> TokenizerEntry:
    """Make a `path:` entry list every file that will be read, such as merges.txt for vocab.json."""
    if not entry.path or entry.files:
        return entry
    path = Path(entry.path).expanduser()
    if path.is_dir():
        names = [file.name for file in path.iterdir() if file.is_file()]
        try:
            # If the folder has only one file, that is the vocabulary, whatever its name.
            chosen = names if len(names) == 1 else vocabularies.choose(names)
        except UserError as error:
            raise UserError(f"{name}: {error}. Name the vocabulary's file.") from None
        if len(chosen) == 1:
            path /= chosen[0]
            entry = entry.model_copy(update={"path": str(Path(entry.path, chosen[0]))})
        else:
            return entry.model_copy(update={"files": chosen})
    if path.name in vocabularies.SELF_CONTAINED and path.is_file():
        beside = [file for file in vocabularies.SETTINGS if path.with_name(file).is_file()]
        files = vocabularies.choose([path.name, *beside])
        if len(files) > 1:
            return entry.model_copy(
                update={"path": str(Path(str(entry.path)).parent), "files": files}
            )
    for layout in (vocabularies.BPE_PAIR, vocabularies.WORD_LIST):
        if path.name in layout and path.is_file() and not _is_self_contained(path):
            names = [file.name for file in path.parent.iterdir()]
            for missing in {*layout} - {*names}:
                raise UserError(
                    f"{name}: {path.name} is half a vocabulary. Put {missing} beside it."
                )
            files = vocabularies.with_settings(layout, names)
            return entry.model_copy(
                update={"path": str(Path(str(entry.path)).parent), "files": files}
            )
    return entry


def _is_self_contained(path: Path) -> bool:
    """Detect a rank file, a tokenizer.json or a Tekken file that is saved as vocab.json or .txt."""
    with path.open("rb") as file:
        start = file.read(1 << 16).removeprefix(codecs.BOM_UTF8)
    return bool(_RANK_LINE.match(start) or re.match(rb'\s*\{\s*"(version|config)":\s*["{]', start))


def file_entry(entry: TokenizerEntry) -> TokenizerEntry | None:
    """Return the entry for the file that `almanac fetch` should download, if there is one."""
    if entry.ctok:
        from token_almanac.tokenization.claude import WHEEL

        return WHEEL
    if entry.tiktoken:
        return tiktoken_names.openai_file(entry.tiktoken)
    return None if entry.provider or entry.mix else entry


def vocabulary_files(name: str, entry: TokenizerEntry) -> Files:
    """Return the files that hold the vocabulary. A closed model has none."""
    source = None if entry.estimate else file_entry(pin_tokenizer(name, entry).entry)
    return fetch(f"tokenizers.{name}", source).files if source else {}


def load_entry(name: str, entry: TokenizerEntry) -> Tokenizer:
    """Load a tokenizer, fetching its files if they are not in the cache."""
    return _load_pinned(name, pin_tokenizer(name, entry).entry)


def load_cached(name: str, entry: TokenizerEntry) -> Tokenizer:
    """Load a tokenizer, or reuse one that was loaded from the same content and settings.

    Local files are hashed on every call, so an edit is always noticed.
    """
    if entry.provider:  # quick to create, and each has its own cap on requests
        return load_entry(name, entry)
    pinned = pin_tokenizer(name, entry)
    return _load_once(_CacheKey(name, pinned.entry.model_dump_json(), pinned.detail, pinned.entry))


@dataclass(frozen=True)
class _CacheKey:
    name: str
    entry_json: str  # includes the hash of the files
    detail: str
    entry: TokenizerEntry = field(compare=False)


@functools.lru_cache(MAX_LOADED)
def _load_once(key: _CacheKey) -> Tokenizer:
    return _load_pinned(key.name, key.entry)


def _load_pinned(name: str, entry: TokenizerEntry) -> Tokenizer:
    if entry.untried:
        note(f"{name} is untried: this project has never loaded its file. Check a count or two")
    label = f"tokenizers.{name}"
    if entry.provider:
        from token_almanac.tokenization.providers import ProviderTokenizer

        return ProviderTokenizer(name, entry)
    if entry.ctok:
        from token_almanac.tokenization.claude import ClaudeEstimate

        return ClaudeEstimate(name, entry.ctok)
    if entry.tiktoken:
        return tiktoken_names.load(label, name, entry)
    files = fetch(label, entry).files
    for path in files.values():
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                raise UserError(
                    f"{name} is a GGUF file, which we don't read. Give the tokenizer.json of the "
                    "model that it was made from."
                )
    if sum(path.stat().st_size for path in files.values()) > MAX_FILE_MB << 20:
        raise UserError(f"{name} is over the limit of {MAX_FILE_MB} MB for a vocabulary.")
    try:
        return _from_files(name, files, entry)
    except _MALFORMED as error:
        raise UserError(
            f"{name} is damaged, or is not a vocabulary that we read ({type(error).__name__}: "
            f"{textwrap.shorten(str(error), 300)}). Give a tokenizer.json, a SentencePiece model, "
            "a Tekken file, a tiktoken rank file, or a saved tokenizer's folder."
        ) from None


def _from_files(name: str, files: Files, entry: TokenizerEntry) -> Tokenizer:
    """Recognize the format and load it. Refuse any setting that the format would ignore."""
    is_word_list = "vocab.txt" in files and not _is_self_contained(files["vocab.txt"])
    if entry.lowercase is not None and not is_word_list:
        raise UserError(f"{name} is not a vocab.txt, so it takes no `lowercase:`.")
    if is_word_list and (entry.pattern or entry.normalize):
        raise UserError(f"{name} is a vocab.txt, so it takes no pattern or `normalize:`.")
    if is_word_list or {*vocabularies.BPE_PAIR} <= files.keys():
        from token_almanac.tokenization.tokenizer_json import JsonVocabulary
        from token_almanac.tokenization.vocab_files import to_spec

        return JsonVocabulary(name, to_spec(name, files, entry))
    candidates = [file for file in files if file not in vocabularies.SETTINGS] or list(files)
    if len(candidates) != 1:
        raise UserError(f"{name} matches {len(files)} files. Name the one vocabulary file.")
    data = files[candidates[0]].read_bytes().removeprefix(codecs.BOM_UTF8)
    if _RANK_LINE.match(data):
        return _from_ranks(name, data, entry)
    if entry.pattern or entry.normalize:
        raise UserError(f"{name} is not a rank file, so it takes no pattern or `normalize:`.")
    if not data:
        raise ValueError("the file is empty")
    if re.match(rb"\s*\{", data):
        return _from_json(name, data)
    return _from_sentencepiece(name, data, files, entry)


def _from_ranks(name: str, data: bytes, entry: TokenizerEntry) -> Tokenizer:
    sha256 = hashlib.sha256(data).hexdigest() if len(entry.files) > 1 else str(entry.sha256)
    known = RANK_FILES.get(sha256) or KnownFile("", 0)
    pattern = entry.pattern or known.pattern
    if not pattern:
        raise UserError(
            f"{name} is a rank file, which doesn't say how to split text. Give its pattern with "
            "--pattern, or `pattern:` in its entry: a regex, or a name such as cl100k_base."
        )
    return ranks.RankVocabulary(
        name,
        data,
        ranks.expand_pattern(pattern),
        known.special_tokens,
        entry.normalize or known.normalize,
        sha256,
    )


def _from_sentencepiece(name: str, data: bytes, files: Files, entry: TokenizerEntry) -> Tokenizer:
    from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary, parse_model
    from token_almanac.tokenization.settings_files import TokenizerSettings

    added = TokenizerSettings(files).added_tokens() if len(files) > 1 else []
    vocabulary = SentencePieceVocabulary(name, data, added)
    if entry.path:  # the library accepts some damaged files; a download is checked by its hash
        parse_model(data, name)
    return vocabulary


def _from_json(name: str, data: bytes) -> Tokenizer:
    spec = json.loads(data)
    if spec and all(isinstance(value, int) for value in spec.values()) and len(spec) > 1:
        raise UserError(
            f"{name} lists tokens and no merges. Name it vocab.json, and put merges.txt beside it."
        )
    if "model" not in spec:
        return ranks.from_tekken(name, spec)
    from token_almanac.tokenization.tokenizer_json import JsonVocabulary

    return JsonVocabulary(name, spec)
