"""The Python API. Import these names from `token_almanac`; docs/api.md has examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError
from token_almanac.core.parsers import data_file, json_text
from token_almanac.tokenization.base import Tokenizer
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.load import load_entry

if TYPE_CHECKING:
    from token_almanac.billing.counting import RequestCount
    from token_almanac.billing.summary import LogSummary
    from token_almanac.formats.comparison import Comparison
    from token_almanac.runs.run import Run
    from token_almanac.tokenization.split import Part
    from token_almanac.training.bases import Extended
    from token_almanac.training.bpe import Model
    from token_almanac.training.settings import Settings

DEFAULT_TOKENIZER = "o200k_base"


def load_tokenizer(
    name: str | Path = DEFAULT_TOKENIZER,
    *,
    configfile: str | Path | None = None,
    pattern: str | None = None,
) -> Tokenizer:
    """A tokenizer's or a model's name, a vocabulary's file or folder, or hub:OWNER/NAME."""
    config = load_files([configfile] if configfile else [])
    return load_entry(str(name), find_entry(str(name), config, pattern))


def split_text(
    text: str, tokens: int, overlap: int = 0, tokenizer: str | Tokenizer = DEFAULT_TOKENIZER
) -> "list[Part]":
    """Parts of at most `tokens` tokens, each repeating at most `overlap` of the one before."""
    from token_almanac.tokenization.split import counter, split

    loaded = load_tokenizer(tokenizer) if isinstance(tokenizer, str) else tokenizer
    return list(split(text, counter(loaded, len(text)), tokens, overlap))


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
) -> "Comparison":
    """What a JSON value, or the file at a `Path`, costs in every format."""
    from token_almanac.formats.comparison import compare

    named = [tokenizers] if isinstance(tokenizers, str) else tokenizers
    return compare(_as_json(data), [load_tokenizer(t) if isinstance(t, str) else t for t in named])


def render_format(data: object, name: str) -> str:
    """A JSON value, or the file at a `Path`, as text in one format."""
    from token_almanac.formats.registry import emit

    return emit(_as_json(data), name).text


def count_request(
    request: object, model: str | None = None, *, configfile: str | Path | None = None
) -> "RequestCount":
    """A request's body, or the file at a `Path`, on its own model unless another is named."""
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
    """Each request of a file or an iterable. Bad ones raise UserError after the rest are given."""
    from token_almanac.billing import requests

    config = load_files([configfile] if configfile else [])
    return requests.count_requests(log, model, config, savings, encoding)


def summarize_requests(counts: Iterable["RequestCount"]) -> "LogSummary":
    """Tokens and dollars by part, by model and by tool."""
    from token_almanac.billing.summary import LogSummary

    return LogSummary(counts)


def train(texts: str | Iterable[str], merges: int, settings: "Settings | None" = None) -> "Model":
    """A BPE model of up to `merges` merges."""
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
    """Parity-aware BPE on each language's text: `development`, or else `texts`, is parallel."""
    from token_almanac.training import bpe, parity
    from token_almanac.training.settings import Settings

    settings = settings or Settings()
    if development is not None and development.keys() != texts.keys():
        raise UserError("the development texts are not in the training texts' languages.")
    words = [bpe.count_words(text, settings) for text in texts.values()]
    judged = [bpe.count_words(development[key], settings) for key in texts] if development else None
    return parity.train(words, merges, settings, judged)


def extend(
    tokenizer: str | Path | Tokenizer,
    texts: str | Iterable[str],
    merges: int,
    *,
    min_count: int = 1,
    first_id: int | None = None,
) -> "Extended":
    """A BPE tokenizer with up to `merges` new tokens, learned from the texts."""
    from token_almanac.training.bases import base_of, extend

    base = base_of(load_tokenizer(tokenizer) if isinstance(tokenizer, str | Path) else tokenizer)
    return extend(base, base.count_words(texts), merges, min_count, first_id)


def open_run(run: str | Path = "latest", reports: str | Path = "reports") -> "Run":
    """A verified run: its folder, a prefix of its digest, or `latest`."""
    from token_almanac.runs.run import find
    from token_almanac.runs.verify import open_verified

    return open_verified(find(run, Path(reports)))
