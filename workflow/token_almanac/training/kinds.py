"""The other kinds of tokenizer, trained on the same words as BPE so that they compare."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import sentencepiece

from token_almanac.core.errors import note
from token_almanac.training import wordpiece

Words = Mapping[str, int]
# Stand-ins for the characters that sentencepiece won't read inside a line.
_STAND_INS = {"\n": "␊", "\r": "␍", "\t": "␉", "\0": "␀"}
_LINE = 2000


def _visible(text: str) -> str:
    for character, stand_in in _STAND_INS.items():  # far quicker than str.translate
        text = text.replace(character, stand_in)
    return text


@dataclass(frozen=True)
class Toy:
    trainer: str
    vocabulary: int  # with the unknown token, where there is one
    cost: Callable[[str], tuple[int, int]]  # a word's tokens, and how many of them are unknown

    def measure(self, words: Words) -> tuple[int, int]:
        tokens = unknown = 0
        for word, count in words.items():
            own, lost = self.cost(word)
            tokens += own * count
            unknown += lost * count
        return tokens, unknown


def _wordpiece(trainer: str, learned: Sequence[wordpiece.Piece]) -> Toy:
    encoder = wordpiece.Encoder(learned)

    def cost(word: str) -> tuple[int, int]:
        ends = encoder.ends(word)
        return (len(ends), 0) if ends else (1, 1)

    return Toy(trainer, len(learned) + 1, cost)


def _whole_words(words: Words, size: int) -> Toy:
    kept = set(sorted(words, key=lambda word: (-words[word], word))[: size - 1])
    return Toy("words", len(kept) + 1, lambda word: (1, word not in kept))


def unigram(texts: Sequence[str], size: int) -> Toy:
    line = re.compile(rf".{{1,{_LINE}}}(?= |$)|.{{1,{_LINE}}}")
    out = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(found for t in texts for found in line.findall(_visible(t))),
        max_sentence_length=4 * _LINE,
        model_writer=out,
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
    model = sentencepiece.SentencePieceProcessor(model_proto=out.getvalue())
    unknown = model.unk_id()

    def cost(word: str) -> tuple[int, int]:
        ids = model.encode(_visible(word))
        return len(ids), ids.count(unknown)

    return Toy("unigram", model.get_piece_size(), cost)


def train_others(texts: Sequence[str], words: Words, sizes: Sequence[int]) -> Iterator[Toy]:
    """`words` are the texts' words. A toy is smaller than asked where the text gives no more."""
    letters = {letter for word in words for letter in word}
    yield Toy("bytes", 256, lambda word: (len(word.encode()), 0))
    yield Toy("characters", len(letters) + 1, lambda w: (len(w), sum(c not in letters for c in w)))
    learned = {
        "wordpiece": wordpiece.train(words, max(sizes) - 1),
        "wordpiece_gain": wordpiece.train(words, max(sizes) - 1, by_gain=True),
    }
    alphabet = len(wordpiece.alphabet(words))
    for size in sizes:
        yield _whole_words(words, size)
        if size > alphabet + 1:
            yield from (_wordpiece(name, pieces[: size - 1]) for name, pieces in learned.items())
            yield unigram(texts, size)
        else:
            note(f"no WordPiece or Unigram of {size} entries: the alphabet alone has {alphabet}")
