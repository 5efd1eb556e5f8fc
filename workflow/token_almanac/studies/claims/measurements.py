"""What data/claims.yaml names. Each takes the bench, and then the claim's arguments.

The default inputs that claims are measured on, as far as the config has them.

The records that the articles measure, rebuilt from their descriptions.
"""

import functools
import random
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from token_almanac.core import metrics
from token_almanac.core.parsers.json_text import Number
from token_almanac.formats import yaml_format
from token_almanac.formats.registry import FORMATS
from token_almanac.pipeline import text_set
from token_almanac.pipeline.text_set import Text
from token_almanac.studies import examples, identifiers
from token_almanac.studies.formats.renderings import PreparedRendering
from token_almanac.studies.languages.units import Unit
from token_almanac.tokenization.base import Tokenizer
from token_almanac.training import bpe
from token_almanac.training.settings import Settings

T = TypeVar("T")


class NotMeasured(Exception):
    """The message says what the config lacks."""


class ClaimInputs:
    def __init__(
        self, tokenizers: Mapping[str, Callable[[], Tokenizer]], texts: Mapping[str, Path]
    ) -> None:
        self._loaders, self._folders = tokenizers, texts
        self._tokenizers: dict[str, Tokenizer] = {}
        self._sets: dict[str, list[Any]] = {}

    def tokenizer(self, name: str = "o200k_base") -> Tokenizer:
        if name not in self._tokenizers:
            self._tokenizers[name] = _need(self._loaders, name, f"the tokenizer {name}")()
        return self._tokenizers[name]

    def count(self, text: str) -> int:
        return self.tokenizer().count(text)

    def _texts(self, label: str, kind: type[text_set.T]) -> list[text_set.T]:
        folder = _need(self._folders, label, f"the default {label}")
        if label not in self._sets:
            self._sets[label] = text_set.read(folder, kind)
        return self._sets[label]

    def articles(self, language: str) -> list[str]:
        return [u.text for u in self._texts("corpora.udhr", Unit) if u.language == language]

    def documents(self, name: str) -> list[str]:
        lines = (line for line in self._texts(f"documents.{name}", Text) if not line.sample)
        return [document.text for document in text_set.whole_texts(lines)]

    def rendering(self, dataset: str, form: str) -> str:
        """At the most records that were rendered."""
        found = [
            each.text
            for each in self._texts(f"records.{dataset}", PreparedRendering)
            if each.plain and each.format == form
        ]
        return found[-1]


def _need(available: Mapping[str, T], key: str, what: str) -> T:
    if key not in available:
        raise NotMeasured(f"It needs {what}, which is not configured.")
    return available[key]


def _incidents(count: int) -> list[dict[str, Any]]:
    """Article a prints two records. Its fifty alternate the same values, the second first."""
    first, second = examples.data()["incidents"]
    if count == 2:
        rows = [first, second]
    else:
        rows = [
            (first if at % 2 else second)
            | {"id": first["id"] + at, "latency_p95": first["latency_p95"] - at}
            for at in range(count)
        ]
    return [row | {"latency_p95": Number(repr(row["latency_p95"]))} for row in rows]


def flat(count: int, form: str) -> str:
    rows = _incidents(count)
    return FORMATS[form].write({"incidents": rows} if form in ("toml", "toon") else rows)


def nested(count: int, form: str) -> str:
    wrapper = examples.data()["incident_query"]
    rows = [{k: v for k, v in row.items() if k != "service"} for row in _incidents(count)]
    if form == "csv":  # the article's own flattening, which repeats the wrapper on every row
        repeated = {"query": wrapper["query"], "tags": ";".join(wrapper["tags"])}
        return FORMATS[form].write([repeated | row for row in rows])
    value = wrapper | {"incidents": rows}
    return yaml_format.write(value, True) if form == "yaml" else FORMATS[form].write(value)


def services() -> list[dict[str, Any]]:
    """Article c's 200 records."""
    spec = examples.data()["services"]
    draw = random.Random(spec["seed"])
    return [
        {
            "id": index,
            "service": draw.choice(spec["service"]),
            "status": draw.choice(spec["status"]),
            "latency_ms": draw.randint(4, 900),
            "error_rate": Number(repr(round(draw.random() / 10, 4))),
        }
        for index in range(200)
    ]


def services_as(form: str) -> str:
    """In article c's layout: a final newline for YAML and CSV, and padded XML and Markdown."""
    text = FORMATS[form].write(services())
    if form == "xml":
        return text.replace("<record>", "\n  <record>").replace("</records>", "\n</records>")
    if form == "markdown":
        header, rule, *rows = text.split("\n")
        padded = [line.replace("|", " | ").strip() for line in [header, *rows]]
        return "\n".join([padded[0], rule.replace("-", "---"), *padded[1:]])
    return text + "\n" if form in ("yaml", "csv") else text


_SHAPES = {"flat": flat, "nested": nested}


def merge_list(bench: ClaimInputs, example: str, merges: int) -> str:
    model = examples.load(example).model
    return ", ".join(
        f"{model.spell(left)}+{model.spell(right)} {seen}"
        for (left, right), seen in model.merges[:merges]
    )


def merges_achieved(bench: ClaimInputs, example: str) -> int:
    return len(examples.load(example).model.merges)


def word_pieces(bench: ClaimInputs, example: str, merges: int, word: str) -> str:
    return " ".join(examples.load(example).model.pieces(word, merges))


def corpus_cost(bench: ClaimInputs, example: str, merges: int) -> int:
    return examples.load(example).cost(merges)


def whole_from_merge(bench: ClaimInputs, example: str, word: str) -> int:
    model = examples.load(example).model
    return model.curve(word).index(1)


def tokens(bench: ClaimInputs, text: str) -> int:
    return bench.count(text)


def same_tokens(bench: ClaimInputs, text: str, other: str) -> str:
    encode = bench.tokenizer().encode
    return "same" if encode(text) == encode(other) else "different"


def vocabulary_size(bench: ClaimInputs, tokenizer: str) -> int:
    if size := bench.tokenizer(tokenizer).info.id_range:
        return size
    raise NotMeasured(f"It needs the special tokens of {tokenizer}, which a rank file lacks.")


def incident_chars(bench: ClaimInputs, shape: str, count: int, form: str) -> int:
    return len(_SHAPES[shape](count, form))


def incident_tokens(bench: ClaimInputs, shape: str, count: int, form: str) -> int:
    return bench.count(_SHAPES[shape](count, form))


def quoted_chars(bench: ClaimInputs, shape: str, count: int, form: str) -> int:
    """With the tags cell in quotes on each row, as the article has it."""
    return len(re.sub(r"[^,\n]*;[^,\n]*", r'"\g<0>"', _SHAPES[shape](count, form)))


def pieces_apart(bench: ClaimInputs, text: str, piece: str) -> int:
    """With the first character of `piece` as a token of its own."""
    before, _, after = text.partition(piece)
    return sum(map(bench.count, (before, piece[0], piece[1:] + after)))


def share_of_characters(bench: ClaimInputs, language: str) -> float:
    english, other = (chars_per_token(bench, "o200k_base", code) for code in ("eng", language))
    return 100 * other / english


def incident_order(
    bench: ClaimInputs, forms: Sequence[str], count: int, shape: str
) -> dict[str, int]:
    return {form: incident_tokens(bench, shape, count, form) for form in forms}


def record_order(
    bench: ClaimInputs, datasets: Sequence[str], forms: Sequence[str]
) -> dict[str, int]:
    """Over the data sets together, each at the most records that were rendered."""
    return {f: sum(bench.count(bench.rendering(name, f)) for name in datasets) for f in forms}


def record_overhead(bench: ClaimInputs, datasets: Sequence[str], form: str, base: str) -> float:
    cost = record_order(bench, datasets, [form, base])
    return 100 * (cost[form] / cost[base] - 1)


def service_tokens(bench: ClaimInputs, form: str) -> int:
    return bench.count(services_as(form))


def identifier_tokens(bench: ClaimInputs, kind: str) -> float:
    return bench.count(identifiers.one_per_line(kind)) / identifiers.ITEMS


def _first_10_kb(bench: ClaimInputs, language: str) -> str:
    return "\n".join(bench.articles(language)).encode()[:10_000].decode(errors="ignore")


def chars_per_token(bench: ClaimInputs, tokenizer: str, language: str) -> float:
    text = _first_10_kb(bench, language)
    return len(text) / bench.tokenizer(tokenizer).count(text)


def saving_over_cl100k(bench: ClaimInputs, language: str) -> float:
    newer, older = (chars_per_token(bench, t, language) for t in ("o200k_base", "cl100k_base"))
    return newer / older


def _content(bench: ClaimInputs, kind: str) -> str:
    if kind in identifiers.KINDS:
        return identifiers.one_per_line(kind)
    if kind == "json_indented":
        return services_as(kind)
    return "".join(bench.documents(kind)) if kind == "python" else _first_10_kb(bench, kind)


def len4_error(bench: ClaimInputs, kind: str) -> float:
    text = _content(bench, kind)
    return 100 * (metrics.len4_error(len(text), bench.count(text)) or 0)


def share_of_content(bench: ClaimInputs, language: str) -> float:
    english, other = (sum(map(bench.count, bench.articles(code))) for code in ("eng", language))
    return 100 * english / other


@functools.cache
def _toy(text: str) -> bpe.Model:
    settings = Settings(split="none", ties="first-seen", min_count=2)
    return bpe.train({text: 1}, 1024 - 256, settings)


def toy_bytes_per_token(bench: ClaimInputs, kind: str) -> float:
    text = _content(bench, kind)[:100_000]
    return len(text.encode()) / _toy(_content(bench, "eng")).curve(text)[-1]


def _rate(bench: ClaimInputs, names: Sequence[str], unit: str) -> float:
    """Tokens per character, word or line of the named documents."""
    texts = [text for name in names for text in bench.documents(name)]
    units = sum(
        len(text if unit == "char" else text.split() if unit == "word" else text.splitlines())
        for text in texts
    )
    return sum(map(bench.count, texts)) / units


def units_per_token(bench: ClaimInputs, names: Sequence[str], unit: str) -> float:
    return 1 / _rate(bench, names, unit)


def tokens_per_line(bench: ClaimInputs, names: Sequence[str]) -> float:
    return _rate(bench, names, "line")


def json_tokens_per_200_kb(bench: ClaimInputs, datasets: Sequence[str]) -> float:
    texts = [bench.rendering(dataset, "json_indented") for dataset in datasets]
    return 200_000 * sum(map(bench.count, texts)) / sum(len(text.encode()) for text in texts)


def dollars(bench: ClaimInputs, tokens_and_prices: Sequence[Sequence[float]], steps: int) -> float:
    return steps * sum(count * price for count, price in tokens_and_prices) / 1e6


def probability(bench: ClaimInputs, rule: str, rank: int) -> float:
    return examples.reshape(rule)[rank - 1]
