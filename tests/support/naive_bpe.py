"""Naive trainers, which count every pair again for each merge. The fast ones must equal these."""

from collections import Counter
from itertools import pairwise

import tiktoken


def joined(word, pair, new):
    """Replace each occurrence of `pair` in a list of symbols with `new`, from left to right."""
    out = []
    for symbol in word:
        if out and (out[-1], symbol) == pair:
            out[-1] = new
        else:
            out.append(symbol)
    return out


def pair_counts(words):
    """Count adjacent pairs. `words` holds each word's symbols, and how often the word occurs."""
    counts = Counter()
    for word, count in words:
        for pair in pairwise(word):
            counts[pair] += count
    return counts


def plain_trainer(words, merges, settings):
    """Train BPE on word counts. Return each merged pair of ids, with its count."""
    # Start with the alphabet, and spell each word in it.
    if settings.units == "bytes":
        vocabulary = [bytes([byte]) for byte in range(256)]
        spelled = [(list(word.encode()), count) for word, count in words.items()]
    else:
        letters = [*sorted(set("".join(words))), settings.end_marker]
        vocabulary = [letter.encode() for letter in letters]
        spelled = [([letters.index(c) for c in [*w, letters[-1]]], n) for w, n in words.items()]
    learned = []
    while len(learned) < merges and (counts := pair_counts(spelled)):
        # Find the most frequent pair.
        top = max(counts.values())
        if top < settings.min_count:
            break
        tied = [pair for pair, count in counts.items() if count == top]
        best = {
            "first-seen": tied[0],
            "lowest-ids": min(tied),
            "sorts-first": min(tied, key=lambda pair: [vocabulary[symbol] for symbol in pair]),
        }[settings.ties]
        # Replace it everywhere with a new token.
        learned.append((best, top))
        spelled = [(joined(word, best, len(vocabulary)), count) for word, count in spelled]
        vocabulary.append(vocabulary[best[0]] + vocabulary[best[1]])
    return learned


def random_text(draw):
    alphabet = draw.choice(["ab ", "aab", "abc  \n", "aé中 1'"])
    return "a" + "".join(draw.choices(alphabet, k=draw.randint(1, 150)))


def parity_trainer(languages, development, merges, min_count):
    """Train parity-aware BPE. Each text is a mapping of words to counts."""
    texts = [
        [(list(word.encode()), count) for word, count in words.items()]
        for words in [*languages, *(development or languages)]
    ]
    learned = []
    while len(learned) < merges:
        costs = [sum(len(word) * n for word, n in text) for text in texts[len(languages) :]]
        for language in sorted(range(len(languages)), key=lambda index: -costs[index]):
            counts = pair_counts(texts[language])
            if max(counts.values(), default=0) >= min_count:
                break
        else:
            break
        best = min(counts, key=lambda pair: (-counts[pair], pair))
        texts = [[(joined(w, best, 256 + len(learned)), n) for w, n in text] for text in texts]
        learned.append((best, counts[best]))
    return learned


def encoding(ranks, pattern=r"[\s\S]+"):
    return tiktoken.Encoding("x", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


def extender(ranks, words, merges, first_id, min_count=1):
    """Extend a rank file, encoding the words with tiktoken for each merge. Return new tokens."""
    ranks, learned = dict(ranks), []
    while len(learned) < merges:
        current = encoding(ranks)
        counts = pair_counts((current.encode_ordinary(word), n) for word, n in words.items())
        if max(counts.values(), default=0) < min_count:
            break
        token = current.decode_bytes(min(counts, key=lambda pair: (-counts[pair], pair)))
        ranks[token] = first_id + len(learned)
        learned.append(token)
    return learned
