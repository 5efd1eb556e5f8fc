"""The counting job: one tokenizer counts every line of a batch of text sets.

Its output folder holds info.json, about the tokenizer, and LABEL.json for each text set. A corpus
also gets LABEL.tokens, with how often each token id occurs. count_results.py reads them back.
"""

import json
import string
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import note
from token_almanac.core.progress import bar
from token_almanac.pipeline import paths, text_set
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.tokenization.base import Measure, Piece, Tokenizer, Vocabulary
from token_almanac.tokenization.counting import CachingCounter, StreamCounter
from token_almanac.tokenization.load import load_entry

_LENGTH_LETTERS = string.ascii_lowercase + string.ascii_uppercase
_PROGRESS_BAR_FROM_BYTES = 32 << 20
_to_json = json.JSONEncoder(separators=(",", ":")).encode


def count(
    job: Job,
    tokenizer: Input[TokenizerEntry],
    sets: dict[str, tuple[int, int]],
    mix: str | None = None,
) -> None:
    """Count the text sets. `sets` maps each one's label to (shard, number of shards).

    For a toy tokenizer, `mix` names what it was trained on.
    """
    trained_on = json.loads(job.input(paths.trained_on(mix)).read_bytes()) if mix else {}
    loaded = load_entry(tokenizer.name, tokenizer.pinned())
    (job.folder() / "info.json").write_text(json.dumps(asdict(loaded.info)))
    if tokenizer.entry.provider:
        from token_almanac.tokenization.providers import ProviderTokenizer

        assert isinstance(loaded, ProviderTokenizer)
        loaded.announce(_sendable_texts(job, sets))
    for label, shard in sets.items():
        _count_set(job, loaded, label, shard, trained_on.get(label, []))


def _sendable_texts(job: Job, labels: Iterable[str]) -> Iterator[str]:
    """Yield the texts that may be sent to a provider, and name the sets that withhold some."""
    for label in labels:
        withheld = 0
        for text in text_set.whole_texts(text_set.read(job.texts(label), text_set.Text)):
            if text.send:
                yield text.text
            elif not text.sample:
                withheld += 1
        if withheld:
            note(f"{label} is not sent to providers without `send_to_providers: true`")


class _TextMeasurer:
    """Measures the texts of one set, in the way that suits its section of the config."""

    def __init__(self, tokenizer: Tokenizer, label: str) -> None:
        self._tokenizer = tokenizer
        self._measure = tokenizer.measure
        if label.startswith("records.") and isinstance(tokenizer, Vocabulary):
            self._measure = CachingCounter(
                tokenizer
            ).measure  # the formats share most of their text
        self.frequencies: Counter[int] | None = Counter() if label.startswith("corpora.") else None

    def one_line(self, text: str) -> Measure:
        if self.frequencies is not None and isinstance(self._tokenizer, Vocabulary):
            ids = self._tokenizer.encode(text)
            self.frequencies.update(ids)
            return self._tokenizer.measure_encoded(text, ids)
        return self._measure(text)

    def several_lines(self, blocks: Iterator[str], lines: int) -> Measure:
        counter = StreamCounter(self._tokenizer)
        for _ in range(lines):
            counter.feed(next(blocks))
        return counter.finish()


def _count_set(
    job: Job, tokenizer: Tokenizer, label: str, shard: tuple[int, int], trained_on: list[int]
) -> None:
    """Count one shard of a set. A text of several lines has its counts on the last of them."""
    labels = job.label_columns(label)
    lines = text_set.shard_lines(labels["more"], *shard)
    texts = job.stream_texts(label, lines)
    measurer = _TextMeasurer(tokenizer, label)
    measures: list[Measure] = []
    withheld: list[int] = []
    samples: list[tuple[int, str, str]] = []
    unread = 0  # the lines of the current text so far
    is_quick = sum(labels["bytes"]) < _PROGRESS_BAR_FROM_BYTES and not tokenizer.info.asks_provider
    with bar(f"{tokenizer.name} on {label}", len(lines), " texts", is_quick) as progress:
        for line in lines:
            unread += 1
            measure = Measure()
            if tokenizer.info.asks_provider and not labels["send"][line]:
                withheld.append(line)
                next(texts)
                unread = 0
            elif not labels["more"][line]:
                if unread > 1:
                    measure = measurer.several_lines(texts, unread)
                else:
                    text = next(texts)
                    measure = measurer.one_line(text)
                    if labels["sample"][line] and tokenizer.info.has_pieces:
                        samples.append((line, *_token_boundaries(tokenizer, text)))
                unread = 0
            measures.append(measure)
            progress.update()

    stored: dict[str, list[Any]] = {
        field: [getattr(measure, field) for measure in measures] for field in Measure._fields
    }
    stored |= {"withheld": withheld, "cuts": samples}
    if trained_on:
        stored["trained_on"] = [line for line in trained_on if line in lines]
    (job.folder() / f"{label}.json").write_text(_to_json(stored))
    if (frequencies := measurer.frequencies) is not None:
        (job.folder() / f"{label}.tokens").write_text(_to_json(sorted(frequencies.items())))
    job.log(f"{label}: {len(lines):,} lines counted, {sum(stored['tokens']):,} tokens")


def _token_boundaries(tokenizer: Tokenizer, text: str) -> tuple[str, str]:
    """Return a sample's packed pieces, and the text that they spell if it differs from `text`."""
    pieces = tokenizer.pieces(text)
    decoded = "".join(piece.text for piece in pieces)
    return pack(pieces), "" if decoded == text else decoded


def pack(pieces: Sequence[Piece]) -> str:
    """Encode each piece as a letter for its length in characters, then its tokens if not one.

    "Hello" as one token and "é" as two give "ea2". A length that has no letter is written "(60)".
    """
    packed = []
    for piece in pieces:
        length = len(piece.text)
        has_letter = 0 < length <= len(_LENGTH_LETTERS)
        packed.append(_LENGTH_LETTERS[length - 1] if has_letter else f"({length})")
        if len(piece.ids) > 1:
            packed.append(str(len(piece.ids)))
    return "".join(packed)
