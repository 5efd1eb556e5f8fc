"""The measurements that data/claims.yaml refers to by name.

`measure: [tokens, "hello"]` there calls `tokens(inputs, "hello")` here. So every public function
takes the ClaimInputs first, even if it doesn't need them. Tokens are o200k_base's unless stated.
"""

import functools
import re
from collections.abc import Sequence

from token_almanac.core import metrics
from token_almanac.studies import examples, identifiers
from token_almanac.studies.claims.article_data import incidents_as, services_as
from token_almanac.studies.claims.inputs import ClaimInputs, NotMeasured
from token_almanac.training import bpe
from token_almanac.training.settings import Settings


def merge_list(inputs: ClaimInputs, example: str, merges: int) -> str:
    """List an example's first merges with their counts, as in "h+e 11, r+e 7"."""
    model = examples.load(example).model
    return ", ".join(
        f"{model.spell(left)}+{model.spell(right)} {seen}"
        for (left, right), seen in model.merges[:merges]
    )


def merges_achieved(inputs: ClaimInputs, example: str) -> int:
    return len(examples.load(example).model.merges)


def word_pieces(inputs: ClaimInputs, example: str, merges: int, word: str) -> str:
    return " ".join(examples.load(example).model.pieces(word, merges))


def corpus_cost(inputs: ClaimInputs, example: str, merges: int) -> int:
    """Count the tokens of an example's training text after some merges."""
    return examples.load(example).cost(merges)


def whole_from_merge(inputs: ClaimInputs, example: str, word: str) -> int:
    """Return the number of merges after which a word is a single token."""
    model = examples.load(example).model
    return model.curve(word).index(1)


def tokens(inputs: ClaimInputs, text: str) -> int:
    return inputs.count(text)


def same_tokens(inputs: ClaimInputs, text: str, other: str) -> str:
    encode = inputs.tokenizer().encode
    return "same" if encode(text) == encode(other) else "different"


def vocabulary_size(inputs: ClaimInputs, tokenizer: str) -> int:
    if size := inputs.tokenizer(tokenizer).info.id_range:
        return size
    raise NotMeasured(f"It needs the special tokens of {tokenizer}, which a rank file lacks.")


def incident_chars(inputs: ClaimInputs, shape: str, count: int, format_name: str) -> int:
    return len(incidents_as(shape, count, format_name))


def incident_tokens(inputs: ClaimInputs, shape: str, count: int, format_name: str) -> int:
    return inputs.count(incidents_as(shape, count, format_name))


def quoted_chars(inputs: ClaimInputs, shape: str, count: int, format_name: str) -> int:
    """Count the characters with each row's tags cell in quotes, as the article has it."""
    return len(re.sub(r"[^,\n]*;[^,\n]*", r'"\g<0>"', incidents_as(shape, count, format_name)))


def pieces_apart(inputs: ClaimInputs, text: str, piece: str) -> int:
    """Count the tokens of `text` if the first character of `piece` were a token of its own."""
    before, _, after = text.partition(piece)
    return sum(map(inputs.count, (before, piece[0], piece[1:] + after)))


def share_of_characters(inputs: ClaimInputs, language: str) -> float:
    """Return a language's characters per token, as a percentage of English's."""
    english, other = (chars_per_token(inputs, "o200k_base", code) for code in ("eng", language))
    return 100 * other / english


def incident_order(
    inputs: ClaimInputs, format_names: Sequence[str], count: int, shape: str
) -> dict[str, int]:
    return {
        format_name: incident_tokens(inputs, shape, count, format_name)
        for format_name in format_names
    }


def record_order(
    inputs: ClaimInputs, datasets: Sequence[str], format_names: Sequence[str]
) -> dict[str, int]:
    """Count each format's tokens over all the data sets, each at its largest size."""
    return {
        format_name: sum(inputs.count(inputs.rendering(name, format_name)) for name in datasets)
        for format_name in format_names
    }


def record_overhead(
    inputs: ClaimInputs, datasets: Sequence[str], format_name: str, base: str
) -> float:
    """Return how many per cent more tokens a format takes than `base`."""
    cost = record_order(inputs, datasets, [format_name, base])
    return 100 * (cost[format_name] / cost[base] - 1)


def service_tokens(inputs: ClaimInputs, format_name: str) -> int:
    return inputs.count(services_as(format_name))


def identifier_tokens(inputs: ClaimInputs, kind: str) -> float:
    return inputs.count(identifiers.one_per_line(kind)) / identifiers.ITEMS


def _first_10_kb(inputs: ClaimInputs, language: str) -> str:
    return "\n".join(inputs.articles(language)).encode()[:10_000].decode(errors="ignore")


def chars_per_token(inputs: ClaimInputs, tokenizer: str, language: str) -> float:
    text = _first_10_kb(inputs, language)
    return len(text) / inputs.tokenizer(tokenizer).count(text)


def saving_over_cl100k(inputs: ClaimInputs, language: str) -> float:
    """Return o200k_base's characters per token, divided by cl100k_base's."""
    newer, older = (chars_per_token(inputs, t, language) for t in ("o200k_base", "cl100k_base"))
    return newer / older


def _text_of_kind(inputs: ClaimInputs, kind: str) -> str:
    """Return a text for a kind of identifier, `json_indented`, `python` or a language's code."""
    if kind in identifiers.KINDS:
        return identifiers.one_per_line(kind)
    if kind == "json_indented":
        return services_as(kind)
    return "".join(inputs.documents(kind)) if kind == "python" else _first_10_kb(inputs, kind)


def len4_error(inputs: ClaimInputs, kind: str) -> float:
    """Return the error, in per cent, of estimating tokens as characters / 4."""
    text = _text_of_kind(inputs, kind)
    return 100 * (metrics.len4_error(len(text), inputs.count(text)) or 0)


def share_of_content(inputs: ClaimInputs, language: str) -> float:
    """Return how much of a language's text fits in a token, as a percentage of English's."""
    english, other = (sum(map(inputs.count, inputs.articles(code))) for code in ("eng", language))
    return 100 * english / other


@functools.cache
def _train_toy_tokenizer(text: str) -> bpe.Model:
    settings = Settings(split="none", ties="first-seen", min_count=2)
    return bpe.train({text: 1}, 1024 - 256, settings)


def toy_bytes_per_token(inputs: ClaimInputs, kind: str) -> float:
    """Measure bytes per token on a 1,024-token vocabulary that was trained on English."""
    text = _text_of_kind(inputs, kind)[:100_000]
    return len(text.encode()) / _train_toy_tokenizer(_text_of_kind(inputs, "eng")).curve(text)[-1]


def _tokens_per_unit(inputs: ClaimInputs, names: Sequence[str], unit: str) -> float:
    """Return the tokens per "char", "word" or "line" of the named documents."""
    texts = [text for name in names for text in inputs.documents(name)]
    if unit == "char":
        units = sum(len(text) for text in texts)
    elif unit == "word":
        units = sum(len(text.split()) for text in texts)
    else:
        units = sum(len(text.splitlines()) for text in texts)
    return sum(map(inputs.count, texts)) / units


def units_per_token(inputs: ClaimInputs, names: Sequence[str], unit: str) -> float:
    return 1 / _tokens_per_unit(inputs, names, unit)


def tokens_per_line(inputs: ClaimInputs, names: Sequence[str]) -> float:
    return _tokens_per_unit(inputs, names, "line")


def json_tokens_per_200_kb(inputs: ClaimInputs, datasets: Sequence[str]) -> float:
    texts = [inputs.rendering(dataset, "json_indented") for dataset in datasets]
    return 200_000 * sum(map(inputs.count, texts)) / sum(len(text.encode()) for text in texts)


def dollars(inputs: ClaimInputs, tokens_and_prices: Sequence[Sequence[float]], steps: int) -> float:
    """Price `steps` requests, from pairs of a token count and its price per million."""
    return steps * sum(count * price for count, price in tokens_and_prices) / 1e6


def probability(inputs: ClaimInputs, rule: str, rank: int) -> float:
    """Return the probability of the token at `rank` in the sampling example, under `rule`."""
    return examples.reshape(rule)[rank - 1]
