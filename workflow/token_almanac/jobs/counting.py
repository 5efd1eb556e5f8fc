"""Count each line of some text sets, reusing the counts of the texts that the job has seen."""

import json
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from token_almanac.corpora import text_set
from token_almanac.encodings.base import Measure, Piece, Tokenizer, Vocabulary
from token_almanac.encodings.load import load_entry
from token_almanac.encodings.repeats import Repeats
from token_almanac.encodings.stream import Tally
from token_almanac.errors import note
from token_almanac.files import sha256_json, write_text
from token_almanac.jobs import code, layout
from token_almanac.jobs.count import Count
from token_almanac.jobs.work import Work
from token_almanac.progress import bar

_LENGTHS = string.ascii_lowercase + string.ascii_uppercase
_BAR_FROM_BYTES = 32 << 20
_dump = json.JSONEncoder(separators=(",", ":")).encode


@dataclass
class Seen:
    """What a job counted last time. It holds while the tokenizer and the code are the same."""

    tokenizer: str
    texts: dict[str, Sequence[Any]] = field(default_factory=dict)  # a Measure, then any cuts
    frequencies: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path, tokenizer: str) -> "Seen":
        try:
            stored = json.loads(path.read_bytes())
            if stored["tokenizer"] == tokenizer and code.unchanged(stored["code"]):
                return cls(tokenizer, stored["texts"], stored["frequencies"])
        except (FileNotFoundError, ValueError):
            pass
        return cls(tokenizer)

    def save(self, path: Path) -> None:
        write_text(path, _dump({"code": code.used(), **vars(self)}))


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
        tally = Tally(tokenizer)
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
    return *found, pack(pieces), spelled * (spelled != text)


def _count_set(
    tokenizer: Tokenizer, label: str, shard: tuple[int, int], old: Seen, new: Seen, work: Work
) -> None:
    """A text that runs over several lines has its counts on the last of them."""
    folder = work.texts(label)
    labels = text_set.columns(folder)
    lines = text_set.shard_lines(labels["more"], *shard)
    keys, sends, samples = labels["key"], labels["send"], labels["sample"]
    # A corpus also has its tokens' frequencies, so it is reused whole or not at all.
    whole = sha256_json(keys[lines.start : lines.stop]) if label.startswith("corpora.") else ""
    met: Counter[int] | None = Counter() if whole and whole not in old.frequencies else None
    repeats = label.startswith("records.") and isinstance(tokenizer, Vocabulary)
    measure = Repeats(tokenizer).measure if repeats else tokenizer.measure
    results: list[Sequence[Any]] = []
    withheld, waiting, counted, reused = [], 0, 0, 0
    blocks = text_set.stream(folder, lines)
    quick = sum(labels["bytes"]) < _BAR_FROM_BYTES and not tokenizer.info.asks_provider
    with bar(f"{tokenizer.name} on {label}", len(lines), " texts", quick) as progress:
        for line in lines:
            waiting, key = waiting + 1, keys[line]
            found: Sequence[Any] = Measure()
            if tokenizer.info.asks_provider and not sends[line]:
                withheld.append(line)
            elif not key:
                results.append(found)
                continue
            elif met is None and (known := new.texts.get(key) or old.texts.get(key)):
                found = new.texts[key] = known
                reused += 1
            else:
                found = _measure(tokenizer, measure, blocks, waiting, samples[line], met)
                new.texts[key] = found
                waiting, counted = 0, counted + 1
            for _ in range(waiting):
                next(blocks)
            progress.update()
            results.append(found)
            waiting = 0
    stored = {name: [found[at] for found in results] for at, name in enumerate(Measure._fields)}
    stored["withheld"] = withheld
    stored["cuts"] = [[n, *each[4:]] for n, each in zip(lines, results, strict=True) if each[4:]]
    (work.folder() / f"{label}.json").write_text(_dump(stored))
    if whole:
        new.frequencies[whole] = old.frequencies[whole] if met is None else sorted(met.items())
        (work.folder() / f"{label}.tokens").write_text(_dump(new.frequencies[whole]))
    work.log(
        f"{label}: {counted:,} texts counted, {reused:,} reused, {sum(stored['tokens']):,} tokens"
    )


def _sendable(job: Count, work: Work) -> Iterator[str]:
    for label in job.sets:
        withheld = 0
        for text in text_set.whole_texts(text_set.read(work.texts(label), text_set.Text)):
            if text.send:
                yield text.text
            else:
                withheld += not text.sample
        if withheld:
            note(f"{label} is not sent to providers without `send_to_providers: true`")


def count(job: Count, work: Work) -> None:
    entry = job.tokenizer.pinned()
    tokenizer = load_entry(job.tokenizer.name, entry)
    (work.folder() / "info.json").write_text(json.dumps(asdict(tokenizer.info)))
    identity = sha256_json([job.tokenizer.model_dump(mode="json"), job.outside(), work.libraries])
    store = work.root / layout.kept(work.name, "seen")
    old, new = Seen.load(store, identity), Seen(identity)
    if entry.provider:
        from token_almanac.encodings.providers import ProviderTokenizer

        assert isinstance(tokenizer, ProviderTokenizer)
        tokenizer.announce(_sendable(job, work))
    for label, shard in job.sets.items():
        _count_set(tokenizer, label, shard, old, new, work)
    if not entry.provider:  # its replies are in the user's cache
        new.save(store)
