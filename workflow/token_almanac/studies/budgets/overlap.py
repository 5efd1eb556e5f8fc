"""Find the texts that a mix was trained on, since a tokenizer looks too cheap on those.

The training text may be many gigabytes, so only hashes of the other texts are held in memory, and
the training text streams past them.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from token_almanac.config.lab import Mix, sources
from token_almanac.config.texts import DocumentsEntry
from token_almanac.core.metrics import ratio
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import key_of
from token_almanac.studies.budgets.mixes import Blocks, MixText

OVERLAP_WORDS = 20  # the length of the n-grams that reveal an evaluation in the training text
MIN_SHARED_BYTES = 40  # unrelated texts share shorter lines, such as "Cancel", by chance
_ANCHOR_WORDS = OVERLAP_WORDS // 2
_MAX_WORD_CHARS = 10_000  # of a word that continues in the next block


def _ngrams(words: Sequence[str], length: int) -> Iterator[int]:
    """Yield a hash of every run of `length` words."""
    return map(hash, zip(*(words[start:] for start in range(length)), strict=False))


class _NgramFinder:
    """Finds which n-grams of some held-out texts also occur in the training text."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.found: set[int] = set()
        self._wanted: set[int] = set()
        self._anchors: set[int] = set()
        for words in map(str.split, texts):
            self._wanted.update(_ngrams(words, OVERLAP_WORDS))
            self._anchors.update(_ngrams(words, _ANCHOR_WORDS))

    def watch(self, blocks: Blocks) -> Iterator[str]:
        """Pass on the blocks of one training text, and search them on the way."""
        tail = ""  # the end of the text so far, in which an n-gram may start
        for block in blocks:
            words = (text := tail + block).split()
            unfinished = words.pop() if text[-1:].strip() else ""
            self._search(words)
            tail = " ".join([*words[1 - OVERLAP_WORDS :], unfinished[-_MAX_WORD_CHARS:]])
            yield block
        self._search(tail.split())

    def _search(self, words: list[str]) -> None:
        # Divide the words into groups of 10. Any 20 in a row hold a whole group, so if no group is
        # in a held-out text, no n-gram is. That check takes a twentieth of the time.
        groups = zip(*[iter(words)] * _ANCHOR_WORDS, strict=False)
        if not self._anchors.isdisjoint(map(hash, groups)):
            self.found |= self._wanted.intersection(_ngrams(words, OVERLAP_WORDS))


def _keys(blocks: Blocks) -> Iterator[str]:
    """Yield the key of a text, as a text set has it, and the keys of its longer lines."""
    whole = hashlib.sha256()
    for block in blocks:
        whole.update(data := block.encode())
        for line in data.split(b"\n"):
            if len(line) >= MIN_SHARED_BYTES:
                yield key_of(hashlib.sha256(line))
    yield key_of(whole)


def overlaps(
    training: Iterable[Blocks], held_out: Mapping[str, Sequence[str]]
) -> dict[str, float | None]:
    """Return, for each evaluation, the share of its n-grams that the training text also has.

    An evaluation with too few spaces has no n-grams, so its texts are compared whole.
    """
    finder = _NgramFinder(text for texts in held_out.values() for text in texts)
    keys = {
        name: [key_of(hashlib.sha256(text.encode())) for text in texts]
        for name, texts in held_out.items()
    }
    wanted_keys, found_keys = set().union(*keys.values()), set[str]()
    for blocks in training:
        found_keys |= wanted_keys.intersection(_keys(finder.watch(blocks)))
    shares = {}
    for name, texts in held_out.items():
        ngrams = (ngram for text in texts for ngram in _ngrams(text.split(), OVERLAP_WORDS))
        is_found = [ngram in finder.found for ngram in ngrams]
        is_found = is_found or [key in found_keys for key in keys[name]]
        shares[name] = ratio(sum(is_found), len(is_found))
    return shares


def _lines_by_key(labels: Mapping[str, list[Any]], min_bytes: int) -> Iterator[tuple[str, range]]:
    """Yield the key and the lines of each text in a text set that has at least `min_bytes`."""
    start = 0
    for stop, key in enumerate(labels["key"], 1):
        if key:  # only a text's last line has one
            if sum(labels["bytes"][start:stop]) >= min_bytes:
                yield key.removesuffix("s"), range(start, stop)
            start = stop


def find_trained_on(
    job: Job,
    name: str,
    mix: Mix,
    documents: list[Input[DocumentsEntry]],
    made_from: dict[str, str],
) -> None:
    """Write, for each counted text set, the lines that are in a mix's training text.

    A text is found by its content, whatever its entry is called. Records are the exception, since
    each format spells them differently: they all count if the entry that they are made from is in
    the mix. `made_from` maps each set's label to that of its entry.
    """
    trained_entries = sources(mix.train)
    identifiers = {part.identifiers for part in mix.train}
    trained: dict[str, set[int]] = {label: set() for label in made_from}
    places: dict[str, list[tuple[str, range]]] = {}
    for label, entry in made_from.items():
        labels, is_in_mix = job.label_columns(label), entry in trained_entries
        if label == "generated":
            trained[label] = {at for at, kind in enumerate(labels["name"]) if kind in identifiers}
        elif is_in_mix and label.startswith(("records.", "translations.")):
            trained[label] = set(range(len(labels["key"])))
        else:
            for key, lines in _lines_by_key(labels, 0 if is_in_mix else MIN_SHARED_BYTES):
                places.setdefault(key, []).append((label, lines))
    for blocks in MixText(job, name, mix, documents):
        for key in _keys(blocks):
            for label, lines in places.pop(key, ()):
                trained[label].update(lines)
    job.output().write_text(json.dumps({label: sorted(lines) for label, lines in trained.items()}))
