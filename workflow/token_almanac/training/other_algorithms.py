"""Train WordPiece, Unigram and simple baselines on the same text as BPE, to compare them."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import sentencepiece

from token_almanac.core.errors import note
from token_almanac.training import wordpiece

WordCounts = Mapping[str, int]

# sentencepiece won't read these characters inside a line, so it gets placeholders for them.
_PLACEHOLDERS = {"\n": "␊", "\r": "␍", "\t": "␉", "\0": "␀"}
_MAX_LINE = 2000  # characters
_LINE = re.compile(rf".{{1,{_MAX_LINE}}}(?= |$)|.{{1,{_MAX_LINE}}}")  # ends at a space if it can


@dataclass(frozen=True)
class ToyTokenizer:
    """A small trained tokenizer that can only count."""

    trainer: str
    vocabulary: int  # its size, including the unknown token if it has one
    count_word: Callable[[str], tuple[int, int]]  # a word's tokens, and how many are unknown

    def measure(self, words: WordCounts) -> tuple[int, int]:
        """Return the tokens of all the words, and how many of them are the unknown token."""
        tokens = unknown = 0
        for word, count in words.items():
            word_tokens, word_unknown = self.count_word(word)
            tokens += word_tokens * count
            unknown += word_unknown * count
        return tokens, unknown


def train_all(
    texts: Sequence[str], words: WordCounts, sizes: Sequence[int]
) -> Iterator[ToyTokenizer]:
    """Train each algorithm at each vocabulary size. `words` are the word counts of `texts`.

    A vocabulary is smaller than requested if the text has too little to learn from.
    """
    yield ToyTokenizer("bytes", 256, lambda word: (len(word.encode()), 0))
    yield _characters(words)
    # A smaller WordPiece vocabulary is a prefix of a larger one, so each is trained only once.
    wordpieces = {
        "wordpiece": wordpiece.train(words, max(sizes) - 1),
        "wordpiece_gain": wordpiece.train(words, max(sizes) - 1, by_gain=True),
    }
    alphabet = len(wordpiece.alphabet(words))
    for size in sizes:
        yield _whole_words(words, size)
        if size > alphabet + 1:
            for trainer, pieces in wordpieces.items():
                yield _wordpiece(trainer, pieces[: size - 1])
            yield unigram(texts, size)
        else:
            note(f"no WordPiece or Unigram of {size} entries: the alphabet alone has {alphabet}")


def _characters(words: WordCounts) -> ToyTokenizer:
    known = {letter for word in words for letter in word}

    def count_word(word: str) -> tuple[int, int]:
        return len(word), sum(letter not in known for letter in word)

    return ToyTokenizer("characters", len(known) + 1, count_word)


def _whole_words(words: WordCounts, size: int) -> ToyTokenizer:
    known = set(sorted(words, key=lambda word: (-words[word], word))[: size - 1])
    return ToyTokenizer("words", len(known) + 1, lambda word: (1, word not in known))


def _wordpiece(trainer: str, pieces: Sequence[wordpiece.Piece]) -> ToyTokenizer:
    encoder = wordpiece.Encoder(pieces)

    def count_word(word: str) -> tuple[int, int]:
        ends = encoder.piece_ends(word)
        return (len(ends), 0) if ends else (1, 1)

    return ToyTokenizer(trainer, len(pieces) + 1, count_word)


def unigram(texts: Sequence[str], size: int) -> ToyTokenizer:
    """Train a Unigram model with sentencepiece, keeping every character and all whitespace."""
    saved = io.BytesIO()
    lines = (line for text in texts for line in _LINE.findall(_with_placeholders(text)))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines,
        max_sentence_length=4 * _MAX_LINE,  # in bytes
        model_writer=saved,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,  # the result depends on the number of threads
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(model_proto=saved.getvalue())
    unknown_id = model.unk_id()

    def count_word(word: str) -> tuple[int, int]:
        ids = model.encode(_with_placeholders(word))
        return len(ids), ids.count(unknown_id)

    return ToyTokenizer("unigram", model.get_piece_size(), count_word)


def _with_placeholders(text: str) -> str:
    for character, placeholder in _PLACEHOLDERS.items():  # far faster than str.translate
        text = text.replace(character, placeholder)
    return text
