"""Train WordPiece, Unigram and simple baselines on the same word counts as BPE, to compare them.

A size is a number of entries. As in BPE, 256 of them are the bytes, and a character that has no
entry of its own is written as its bytes. So no text is unknown to WordPiece or Unigram.
"""

import io
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sentencepiece

from token_almanac.core.errors import note
from token_almanac.training import wordpiece

WordCounts = Mapping[str, int]
Symbol = TypeVar("Symbol", str, wordpiece.Piece)

BYTES = 256
CHARACTER_COVERAGE = 0.9995  # the share of the text that single characters cover, as is usual
UNIGRAM_MAX_WORDS = 10_000_000  # Unigram's counts are scaled down to about this total

# sentencepiece won't read these characters inside a line, so it gets placeholders for them.
_PLACEHOLDERS = {"\n": "␊", "\r": "␍", "\t": "␉", "\0": "␀"}
_WORD_END = "␄"  # see `_unigram_rows`
_RESERVED = {*_PLACEHOLDERS.values(), _WORD_END, "▁", "▅"}  # the last two are sentencepiece's own
_UNUSED_ENTRIES = 2  # sentencepiece's unknown token and _WORD_END, which no text needs
_MAX_LINE = 2000  # characters


@dataclass(frozen=True)
class ToyTokenizer:
    """A small trained tokenizer that can only count."""

    trainer: str
    vocabulary: int  # its entries, including the bytes or the unknown token
    count_word: Callable[[str], tuple[int, int]]  # a word's tokens, and how many are unknown

    def measure(self, words: WordCounts) -> tuple[int, int]:
        """Return the tokens of all the words, and how many of them are the unknown token."""
        tokens = unknown = 0
        for word, count in words.items():
            word_tokens, word_unknown = self.count_word(word)
            tokens += word_tokens * count
            unknown += word_unknown * count
        return tokens, unknown


def train_all(words: WordCounts, sizes: Sequence[int]) -> Iterator[ToyTokenizer]:
    """Train each algorithm at each vocabulary size.

    A vocabulary is smaller than requested if the text has too little to learn from.
    """
    yield ToyTokenizer("bytes", BYTES, lambda word: (len(word.encode()), 0))
    yield _characters(words)
    for size in sizes:
        yield _whole_words(words, size)
        yield from wordpieces(words, size)
        if toy := unigram(words, size):
            yield toy
        else:
            note(f"no Unigram of {size:,} entries: that leaves no room beside the {BYTES} bytes")


def _characters(words: WordCounts) -> ToyTokenizer:
    known = {letter for word in words for letter in word}

    def count_word(word: str) -> tuple[int, int]:
        return len(word), sum(letter not in known for letter in word)

    return ToyTokenizer("characters", len(known) + 1, count_word)


def _whole_words(words: WordCounts, size: int) -> ToyTokenizer:
    known = set(sorted(words, key=lambda word: (-words[word], word))[: size - 1])
    return ToyTokenizer("words", len(known) + 1, lambda word: (1, word not in known))


def _common_symbols(counts: Mapping[Symbol, int], size: int) -> set[Symbol]:
    """Choose the single characters that get entries: the commonest, in at most half of the room."""
    commonest = sorted(counts, key=lambda symbol: (-counts[symbol], symbol))
    left_to_cover = CHARACTER_COVERAGE * sum(counts.values())
    chosen = set()
    for symbol in commonest[: (size - BYTES) // 2]:
        if left_to_cover <= 0:
            break
        chosen.add(symbol)
        left_to_cover -= counts[symbol]
    return chosen


def wordpieces(words: WordCounts, size: int) -> Iterator[ToyTokenizer]:
    """Train WordPiece with each of its two scores. BERT's vocabulary was made with neither."""
    alphabet = _common_symbols(wordpiece.character_counts(words), size)
    for trainer, by_gain in (("wordpiece_textbook", False), ("wordpiece_gain", True)):
        yield _wordpiece(trainer, wordpiece.train(words, size - BYTES, by_gain, alphabet))


def _wordpiece(trainer: str, pieces: Sequence[wordpiece.Piece]) -> ToyTokenizer:
    encoder = wordpiece.Encoder(pieces)
    return ToyTokenizer(trainer, BYTES + len(pieces), lambda word: (encoder.count(word), 0))


def unigram(words: WordCounts, size: int) -> ToyTokenizer | None:
    """Train a Unigram model with sentencepiece. Return None if no character fits in the size."""
    characters: Counter[str] = Counter()
    for (_, character), count in wordpiece.character_counts(words).items():
        if character not in _RESERVED:
            characters[character] += count
    alphabet = _common_symbols(characters, size)
    if not alphabet:
        return None
    model = _train_sentencepiece(_unigram_rows(words, alphabet), size)

    def count_word(word: str) -> tuple[int, int]:
        tokens = 0
        for has_entries, run in _runs(word, alphabet):
            tokens += len(model.encode(_with_placeholders(run)) if has_entries else run.encode())
        return tokens, 0

    return ToyTokenizer("unigram", model.get_piece_size() - _UNUSED_ENTRIES, count_word)


def _train_sentencepiece(rows: Iterator[str], size: int) -> sentencepiece.SentencePieceProcessor:
    saved = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=rows,
        input_format="tsv",
        max_sentence_length=4 * _MAX_LINE,  # in bytes
        model_writer=saved,
        vocab_size=size + _UNUSED_ENTRIES,
        user_defined_symbols=[_WORD_END],  # so that it joins no other character
        hard_vocab_limit=False,
        byte_fallback=True,
        character_coverage=1.0,  # the rows have only the characters that we chose
        # Take the words exactly as the pattern made them.
        split_by_whitespace=False,
        split_by_unicode_script=False,
        split_by_number=False,
        allow_whitespace_only_pieces=True,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,  # the result depends on the number of threads
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=saved.getvalue())


def _unigram_rows(words: WordCounts, alphabet: set[str]) -> Iterator[str]:
    """Yield the words and their counts as lines of TSV, without the characters left to bytes.

    sentencepiece's time grows with the total count, so the counts are divided until the rarest
    word's is 1, and further if their total is over the cap. None falls below 1.

    It also takes a string as a candidate entry only if two different things follow it in the rows.
    In running text that holds for every common word, but here a word has only one row. So one of a
    repeated word's occurrences gets a row of its own, with a character after it that joins nothing.
    """
    divisor = max(min(words.values()), sum(words.values()) / UNIGRAM_MAX_WORDS)
    for word, count in words.items():
        scaled = max(1, round(count / divisor))
        for run in (run for has_entries, run in _runs(word, alphabet) if has_entries):
            for start in range(0, len(run), _MAX_LINE):
                text = _with_placeholders(run[start : start + _MAX_LINE])
                yield f"{text}\t{max(1, scaled - 1)}"
                if scaled > 1:
                    yield f"{text}{_WORD_END}\t1"


def _runs(word: str, alphabet: set[str]) -> Collection[tuple[bool, str]]:
    """Split a word into runs of characters, and say of each whether they are in the alphabet."""
    if alphabet.issuperset(word):
        return [(True, word)]
    return [(is_in, "".join(run)) for is_in, run in itertools.groupby(word, alphabet.__contains__)]


def _with_placeholders(text: str) -> str:
    for character, placeholder in _PLACEHOLDERS.items():  # far faster than str.translate
        text = text.replace(character, placeholder)
    return text
