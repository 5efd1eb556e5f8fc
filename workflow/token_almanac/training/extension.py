"""Continue BPE from a real vocabulary, whose tokens and ids stay as they are.

New tokens rank after all of the old, so a word is first cut as before, and its tokens then joined.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from token_almanac.tokenization import rank_file
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.training.base import Base, checked_first_id
from token_almanac.training.bpe import Merge, check_request, join_parts
from token_almanac.training.pairs import Chain, Ranking, Spelled

if TYPE_CHECKING:
    from token_almanac.tokenization.tokenizer_json import Spec


@dataclass
class Extension:
    base: Base
    first_id: int
    tokens: list[bytes] = field(default_factory=list)  # the new ones, with ids from `first_id` on
    merges: list[Merge] = field(default_factory=list)
    uses: Mapping[int, int] = field(default_factory=dict)  # by id, in the training text, at the end
    cost: int = 0  # of the training text, at the end

    @property
    def newest(self) -> int:
        return self.first_id + len(self.tokens) - 1

    def token_bytes(self, token: int) -> bytes:
        new = token - self.first_id
        return self.tokens[new] if new >= 0 else self.base.tokens[token]

    def spell(self, token: int) -> str:
        """A token for reading. A part of a character shows as \\x escapes."""
        return self.token_bytes(token).decode(errors="backslashreplace")

    def ranks(self, merges: int | None = None) -> dict[bytes, int]:
        """Every token's id, with all the new tokens or only the first few."""
        added = enumerate(self.tokens[:merges], self.first_id)
        return self.base.ranks | {token: rank for rank, token in added}

    def tokenizer(self, merges: int | None = None) -> RankVocabulary:
        """The extended vocabulary, run by tiktoken."""
        old, name = self.base.tokenizer, f"{self.base.name}+{len(self.tokens[:merges])}"
        special = old.info.special_tokens or 0
        return RankVocabulary(name, self.ranks(merges), old.pattern, special, old.normalize)

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """What tiktoken counts for the texts with 0, 1, 2, ... new tokens."""
        budgets = {token: budget for budget, token in enumerate(self.tokens, 1)}

        def joined(left: bytes, right: bytes) -> tuple[int, bytes] | None:
            both = left + right
            rank = self.base.ranks.get(both) if both not in budgets else budgets[both] + old
            return None if rank is None else (rank, both)

        old, changes = self.first_id - 1, [0] * (len(self.tokens) + 1)
        for word, count in self.base.count_words(texts).items():
            parts = [self.base.tokens[token] for token in self.base.encode_word(word)]
            changes[0] += len(parts) * count
            # A join is made once the budget reaches its token, and those of the joins before it.
            needs = [rank - old for rank in accumulate(join_parts(parts, joined)[1], max)]
            if whole := budgets.get(word.encode()):  # tiktoken looks a whole word up first
                needs = [min(need, whole) for need in (needs + [whole] * len(parts))]
            for budget in needs[: len(parts) - 1]:
                changes[budget] -= count
        return list(accumulate(changes))

    def spec(self) -> "Spec":
        """As a tokenizer.json, without special tokens."""
        from token_almanac.training import json_file

        return json_file.checked(self.tokenizer())

    def save(self, path: str | Path) -> None:
        """Write a rank file, and its pattern and normalisation in a small file beside it."""
        old = self.base.tokenizer
        rank_file.save(Path(path), self.ranks(), old.pattern, old.normalize)

    def save_tokenizer_json(self, path: str | Path) -> None:
        """Write a Hugging Face tokenizer.json that gives the same ids."""
        from token_almanac.training import json_file

        json_file.save(Path(path), self.spec())


def extend(
    base: Base,
    words: Mapping[str, int],
    merges: int,
    min_count: int = 1,
    first_id: int | None = None,
    on_merge: Callable[[Extension, int], object] | None = None,
) -> Extension:
    """Learn up to `merges` new tokens from the base's words. Ties go to the lowest ids.

    `on_merge` gets the extension after each merge, and what the training text then costs.
    """
    check_request(words, merges, min_count)
    model = Extension(base, checked_first_id(base.name, base.free_id, first_id))
    chain = Chain(Spelled.of(map(base.encode_word, words), words.values()))
    ranking, learned = Ranking(chain, min_count, chain.pair_number), dict[bytes, int]()

    def spelled(slot: int) -> bytes:
        return b"".join(map(model.token_bytes, chain.pair(slot)))

    def merge(slot: int, new: int) -> None:
        """A base may have tokens that its own merges never reach. A new token can be the missing
        step to one, and tiktoken then joins that too, at no cost to the budget."""
        ready, seen = [(new, slot)], chain.slots
        while ready:
            token, slot = min(ready)
            chain.merge([slot], [token])
            for made in range(seen, chain.slots):
                if (rank := base.ranks.get(spelled(made))) is not None:
                    ready.append((rank, made))
            ready, seen = [each for each in ready if chain.counts.item(each[1])], chain.slots

    while len(model.merges) < merges and (slot := ranking.best()):
        if (token := spelled(slot)) in learned:  # such a free join can give a token a second split
            merge(slot, learned[token])
            continue
        learned[token] = model.first_id + len(model.tokens)
        model.tokens.append(token)
        model.merges.append(Merge(chain.pair(slot), chain.counts.item(slot)))
        merge(slot, learned[token])
        if on_merge:
            on_merge(model, chain.tokens)
    model.uses, model.cost = chain.frequencies(), chain.tokens
    return model
