"""The job that has one tokenizer count each line of a batch of text sets."""

import json
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import note
from token_almanac.core.progress import bar
from token_almanac.pipeline import text_set
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.tokenization.base import Measure, Piece, Tokenizer, Vocabulary
from token_almanac.tokenization.counting import Repeats, StreamCounter
from token_almanac.tokenization.load import load_entry

_LENGTHS = string.ascii_lowercase + string.ascii_uppercase
_BAR_FROM_BYTES = 32 << 20
_dump = json.JSONEncoder(separators=(",", ":")).encode


def pack(pieces: Sequence[Piece]) -> str:
    """A letter for each piece's length in characters, then its number of tokens if not one."""
    return "".join(
        (_LENGTHS[size - 1] if 0 < (size := len(piece.text)) <= len(_LENGTHS) else f"({size})")
        + (str(len(piece.ids)) if len(piece.ids) > 1 else "")
        for piece in pieces
    )


def _measure(
    tokenizer: Tokenizer,
    measure: Callable[[str], Measure],
    blocks: Iterator[str],
    lines: int,
    sample: bool,
    met: Counter[int] | None,
) -> Sequence[Any]:
    if lines > 1:
        tally = StreamCounter(tokenizer)
        for _ in range(lines):
            tally.feed(next(blocks))
        return tally.finish()
    text = next(blocks)
    if met is not None and isinstance(tokenizer, Vocabulary):
        met.update(ids := tokenizer.encode(text))
        found = tokenizer.measure_encoded(text, ids)
    else:
        found = measure(text)
    if not sample or not tokenizer.info.has_pieces:
        return found
    pieces = tokenizer.pieces(text)
    spelled = "".join(piece.text for piece in pieces)
    return *found, pack(pieces), "" if spelled == text else spelled


def _count_set(job: Job, tokenizer: Tokenizer, label: str, shard: tuple[int, int]) -> None:
    """A text that runs over several lines has its counts on the last of them."""
    folder = job.texts(label)
    labels = text_set.columns(folder)
    lines = text_set.shard_lines(labels["more"], *shard)
    keys, sends, samples = labels["key"], labels["send"], labels["sample"]
    met: Counter[int] | None = Counter() if label.startswith("corpora.") else None
    repeats = label.startswith("records.") and isinstance(tokenizer, Vocabulary)
    measure = Repeats(tokenizer).measure if repeats else tokenizer.measure
    results: list[Sequence[Any]] = []
    withheld, waiting = [], 0
    blocks = text_set.stream(folder, lines)
    quick = sum(labels["bytes"]) < _BAR_FROM_BYTES and not tokenizer.info.asks_provider
    with bar(f"{tokenizer.name} on {label}", len(lines), " texts", quick) as progress:
        for line in lines:
            waiting += 1
            if tokenizer.info.asks_provider and not sends[line]:
                withheld.append(line)
                results.append(Measure())
                next(blocks)
                waiting = 0
            elif keys[line]:
                results.append(_measure(tokenizer, measure, blocks, waiting, samples[line], met))
                waiting = 0
            else:
                results.append(Measure())
            progress.update()
    stored = {name: [found[at] for found in results] for at, name in enumerate(Measure._fields)}
    stored["withheld"] = withheld
    stored["cuts"] = [[n, *each[4:]] for n, each in zip(lines, results, strict=True) if each[4:]]
    (job.folder() / f"{label}.json").write_text(_dump(stored))
    if met is not None:
        (job.folder() / f"{label}.tokens").write_text(_dump(sorted(met.items())))
    job.log(f"{label}: {len(lines):,} lines counted, {sum(stored['tokens']):,} tokens")


def _sendable(job: Job, labels: Iterable[str]) -> Iterator[str]:
    for label in labels:
        withheld = 0
        for text in text_set.whole_texts(text_set.read(job.texts(label), text_set.Text)):
            if text.send:
                yield text.text
            elif not text.sample:
                withheld += 1
        if withheld:
            note(f"{label} is not sent to providers without `send_to_providers: true`")


def count(job: Job, tokenizer: Input[TokenizerEntry], sets: dict[str, tuple[int, int]]) -> None:
    """`sets` has, for each label, which shard of how many."""
    loaded = load_entry(tokenizer.name, tokenizer.pinned())
    (job.folder() / "info.json").write_text(json.dumps(asdict(loaded.info)))
    if tokenizer.entry.provider:
        from token_almanac.tokenization.providers import ProviderTokenizer

        assert isinstance(loaded, ProviderTokenizer)
        loaded.announce(_sendable(job, sets))
    for label, shard in sets.items():
        _count_set(job, loaded, label, shard)
