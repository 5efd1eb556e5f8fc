"""Continue the merges of a tokenizer.json, whose tokens and ids stay as they are.

New merges follow all of the old, so a word is first cut as before, and its tokens then joined.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec
from token_almanac.training import json_file
from token_almanac.training.base import checked_first_id
from token_almanac.training.bpe import check_request, join_parts
from token_almanac.training.json_base import JsonBase
from token_almanac.training.pairs import Chain, Ranking, Spelled


class ExtensionStep(NamedTuple):
    pair: tuple[int, ...]  # the ids that a new token replaces: for a character, those of its bytes
    seen: int


class Character(NamedTuple):
    saving: float  # in tokens, if it is added
    seen: int
    text: str


@dataclass
class JsonExtension:
    base: JsonBase
    first_id: int
    written: list[str] = field(default_factory=list)  # the new tokens, as the file writes them
    merges: list[ExtensionStep] = field(default_factory=list)
    uses: Mapping[int, int] = field(default_factory=dict)  # by id, in the training text, at the end
    cost: int = 0  # of the training text, at the end

    @property
    def tokens(self) -> list[bytes]:
        return list(map(self.base.to_bytes, self.written))

    @property
    def newest(self) -> int:
        return self.first_id + len(self.written) - 1

    def _token(self, number: int) -> str:
        new = number - self.first_id
        return self.written[new] if new >= 0 else self.base.token(number)

    def spell(self, token: int) -> str:
        """A token for reading. A part of a character shows as \\x escapes."""
        return self.base.to_bytes(self._token(token)).decode(errors="backslashreplace")

    def _joins(self) -> dict[tuple[str, str], tuple[int, str]]:
        """For each new merge, the budget that reaches it and its token. A character has none."""
        steps = enumerate(zip(self.written, self.merges, strict=True), 1)
        return {
            (self._token(step.pair[0]), self._token(step.pair[1])): (budget, token)
            for budget, (token, step) in steps
            if len(token) > 1
        }

    def spec(self, merges: int | None = None) -> Spec:
        """As a tokenizer.json, with all the new tokens or only the first few."""
        model, new = self.base.spec["model"], self.written[:merges]
        old = [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]
        joins = [list(pair) for pair, (budget, _) in self._joins().items() if budget <= len(new)]
        vocab = model["vocab"] | {token: n for n, token in enumerate(new, self.first_id)}
        return self.base.spec | {"model": model | {"vocab": vocab, "merges": old + joins}}

    def tokenizer(self, merges: int | None = None) -> JsonVocabulary:
        """The extended vocabulary, run by the tokenizers library."""
        name = f"{self.base.name}+{len(self.written[:merges])}"
        return JsonVocabulary(name, json_file.with_every_id(self.spec(merges)))

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """What the tokenizers library counts for the texts with 0, 1, 2, ... new tokens."""
        base, joins, changes = self.base, self._joins(), [0] * (len(self.written) + 1)
        budgets = {token: budget for budget, token in enumerate(self.written, 1)}
        words = base.count_words(texts)
        for word, count in words.items():
            parts = base.parts(word)
            changes[0] += len(parts) * count
            needs = join_parts(parts, lambda *pair: joins.get(pair))[1]
            if base.looks_up_words and (whole := budgets.get(base.written(word))):
                needs = [min(need, whole) for need in (needs + [whole] * len(parts))]
            for budget in needs[: len(parts) - 1]:
                changes[budget] -= count
        runs = {} if base.byte_level else base.lacking_runs(base.spelled(words))
        surcharges = base.surcharges(runs, self.written)
        return [cost + more for cost, more in zip(accumulate(changes), surcharges, strict=True)]

    def save_tokenizer_json(self, path: str | Path) -> None:
        json_file.save(Path(path), self.spec())


def _characters(base: JsonBase, runs: Mapping[str, int], min_count: int) -> list[Character]:
    """Those that the base lacks, the best first. One that it loses comes before any merge."""
    seen = Counter[str]()
    for run, count in runs.items():
        for character in run:
            seen[character] += count
    found = []
    for character, count in seen.items():
        ids = base.fallback(character)
        is_lost = not ids or ids == [base.tokenizer.unknown_id]
        saving = math.inf if is_lost else count * (len(ids) - 1)
        if saving and count >= min_count:
            found.append(Character(saving, count, character))
    return sorted(found, key=lambda each: (-each.saving, -each.seen, each.text))


def extend(
    base: JsonBase,
    words: Mapping[str, int],
    merges: int,
    min_count: int = 1,
    first_id: int | None = None,
    on_merge: Callable[[JsonExtension, int], object] | None = None,
) -> JsonExtension:
    """Learn up to `merges` new tokens: each time the pair or the character that saves most."""
    check_request(words, merges, min_count)
    model = JsonExtension(base, checked_first_id(base.name, base.free_id, first_id))
    spelled = base.spelled(words)
    stretches, runs = base.stretches(spelled), base.lacking_runs(spelled)
    characters, added = _characters(base, runs, min_count), 0
    surcharges = base.surcharges(runs, [character.text for character in characters])
    # The chain's symbols are the base's ids, then the characters, and then the merged tokens.
    extra = sorted({part for stretch in stretches for part in stretch} - base.ids.keys())
    spellings = [*base.ids, *extra]
    symbols, ids = {token: n for n, token in enumerate(spellings)}, dict(base.ids)
    in_symbols = ([symbols[part] for part in stretch] for stretch in stretches)
    chain = Chain(Spelled.of(in_symbols, stretches.values()))
    ranking = Ranking(chain, min_count, chain.pair_number)

    while len(model.merges) < merges:
        slot = ranking.best()
        seen = chain.counts.item(slot) if slot else 0
        if added < len(characters) and characters[added].saving >= seen:
            _, seen, token = characters[added]
            step = ExtensionStep(tuple(base.fallback(token)), seen)
            added += 1
        elif slot:
            left, right = (spellings[symbol] for symbol in chain.pair(slot))
            token = left + right
            # A second way to a token that exists would change how the base's own words are cut.
            if token in ids or left not in ids or right not in ids:
                ranking.take()
                continue
            step = ExtensionStep((ids[left], ids[right]), seen)
            chain.merge([slot], [len(spellings)])
            spellings.append(token)
        else:
            break
        ids[token] = model.first_id + len(model.written)
        model.written.append(token)
        model.merges.append(step)
        if on_merge:
            on_merge(model, chain.tokens + surcharges[added])
    found = ((spellings[symbol], count) for symbol, count in chain.frequencies().items())
    model.uses = {ids[token]: count for token, count in found if token in ids}
    model.cost = chain.tokens + surcharges[added]
    return model
