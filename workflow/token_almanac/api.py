"""The Python API. Import these names from `token_almanac`; docs/api.md has examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file, json_text
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.find import find_entry, share_pin
from token_almanac.tokenization.load import load_cached

if TYPE_CHECKING:
    from token_almanac.billing.counting import RequestCount
    from token_almanac.billing.summary import LogSummary
    from token_almanac.formats.comparison import FormatComparison
    from token_almanac.report.export.run import Run
    from token_almanac.tokenization.split import Part
    from token_almanac.training.bpe import Model
    from token_almanac.training.extending.extension import Extension
    from token_almanac.training.settings import Settings

DEFAULT_TOKENIZER = "o200k_base"


def load_tokenizer(
    name: str | Path = DEFAULT_TOKENIZER,
    *,
    configfile: str | Path | None = None,
    pattern: str | None = None,
) -> Tokenizer:
    """Load a tokenizer by its name, a model's name, a file or folder, or hub:OWNER/NAME.

    Later calls reuse the loaded tokenizer, unless its files or the config have changed.
    """
    config = load_files([configfile] if configfile else [])
    entry = find_entry(str(name), config, pattern)
    return load_cached(str(name), share_pin(entry, config))


def _as_tokenizer(tokenizer: str | Path | Tokenizer) -> Tokenizer:
    return load_tokenizer(tokenizer) if isinstance(tokenizer, str | Path) else tokenizer


def split_text(
    text: str, tokens: int, overlap: int = 0, tokenizer: str | Tokenizer = DEFAULT_TOKENIZER
) -> "list[Part]":
    """Split a text into parts of at most `tokens` tokens, which overlap by at most `overlap`."""
    from token_almanac.tokenization.split import counter, split

    count = counter(_as_tokenizer(tokenizer), len(text))
    return list(split(text, count, tokens, overlap))


def _as_json(data: object) -> json_text.Json:
    import simplejson

    from token_almanac.formats.comparison import MAX_MB

    if isinstance(data, Path):
        return data_file.read_value(data, options=data_file.Options(limit_mb=MAX_MB))
    try:
        text = simplejson.dumps(data, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise UserError(f"the data is not a JSON value: {error}.") from None
    return json_text.loads(text, "the data")


def compare_formats(
    data: object, tokenizers: Sequence[str | Tokenizer] | str = DEFAULT_TOKENIZER
) -> "FormatComparison":
    """Count the tokens of a JSON value, or of the file at a `Path`, in every format."""
    from token_almanac.formats.comparison import compare

    chosen = [tokenizers] if isinstance(tokenizers, str) else tokenizers
    return compare(_as_json(data), [_as_tokenizer(tokenizer) for tokenizer in chosen])


def render_format(data: object, name: str) -> str:
    """Serialize a JSON value, or the file at a `Path`, in one format."""
    from token_almanac.formats.registry import emit

    return emit(_as_json(data), name).text


def count_request(
    request: object, model: str | None = None, *, configfile: str | Path | None = None
) -> "RequestCount":
    """Count a request body, or the file at a `Path`, on its own model or on `model`."""
    from token_almanac.billing import requests

    return requests.count_request(request, model, load_files([configfile] if configfile else []))


def count_requests(
    log: str | Path | Iterable[object],
    model: str | None = None,
    *,
    savings: bool = False,
    encoding: str = "utf-8",
    configfile: str | Path | None = None,
) -> Iterator["RequestCount"]:
    """Count each request in a file or an iterable. Bad ones raise UserError at the end."""
    from token_almanac.billing import requests

    config = load_files([configfile] if configfile else [])
    return requests.count_requests(log, model, config, savings, encoding)


def summarize_requests(counts: Iterable["RequestCount"]) -> "LogSummary":
    """Add up tokens and dollars by part, by model and by tool."""
    from token_almanac.billing.summary import LogSummary

    return LogSummary(counts)


def train(texts: str | Iterable[str], merges: int, settings: "Settings | None" = None) -> "Model":
    """Train a BPE model with up to `merges` merges."""
    from token_almanac.training import bpe
    from token_almanac.training.settings import Settings

    settings = settings or Settings()
    return bpe.train(bpe.count_words(texts, settings), merges, settings)


def train_parity(
    texts: Mapping[str, str | Iterable[str]],
    merges: int,
    settings: "Settings | None" = None,
    development: Mapping[str, str | Iterable[str]] | None = None,
) -> "Model":
    """Train parity-aware BPE, in which each merge helps the worst-compressed language.

    Compression is compared on `development`, or else on `texts`, so that one must be parallel text.
    """
    from token_almanac.training import bpe, parity
    from token_almanac.training.settings import Settings

    settings = settings or Settings()
    if development is not None and development.keys() != texts.keys():
        raise UserError("the development texts are not in the training texts' languages.")
    words = [bpe.count_words(text, settings) for text in texts.values()]
    development_words = (
        [bpe.count_words(development[key], settings) for key in texts] if development else None
    )
    return parity.train(words, merges, settings, development_words)


def extend(
    tokenizer: str | Path | Tokenizer,
    texts: str | Iterable[str],
    merges: int,
    *,
    min_count: int = 1,
    first_id: int | None = None,
) -> "Extension":
    """Extend a BPE tokenizer with up to `merges` new tokens, learned from the texts."""
    from token_almanac.training.extending.extension import base_of, extend

    base = base_of(_as_tokenizer(tokenizer))
    return extend(base, base.count_words(texts), merges, min_count, first_id)


def open_run(run: str | Path = "latest", reports: str | Path = "reports") -> "Run":
    """Verify and open a run, named by its folder, a prefix of its digest, or `latest`."""
    from token_almanac.report.export.run import Run
    from token_almanac.runs.verify import open_by_name

    return Run(open_by_name(run, Path(reports)).folder)
