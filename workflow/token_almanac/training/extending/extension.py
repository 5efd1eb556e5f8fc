"""Continue BPE from an existing tokenizer, whose tokens and ids stay as they are.

This is the algorithm of `training.bpe` with another starting point: each word is spelled in the
base's tokens instead of in bytes. New merges rank after all the old ones. So the extended
tokenizer first splits a word exactly as the base does, and then merges some of those tokens.

If the base splits "tokenizer" into tok|en|izer, an extension might learn tok + en, and then
token + izer.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Tokenizer, Vocabulary
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec
from token_almanac.training import rank_files, to_tokenizer_json
from token_almanac.training.bpe import apply_merges, check_arguments
from token_almanac.training.extending.base_tokenizer import (
    BaseTokenizer,
    NewToken,
    Tokens,
    cannot_extend,
    choose_first_id,
)
from token_almanac.training.extending.rank_file_base import RankFileBase
from token_almanac.training.extending.tokenizer_json_base import TokenizerJsonBase
from token_almanac.training.pair_index import PairIndex, SymbolText
from token_almanac.training.pair_queue import PairQueue


class ExtensionStep(NamedTuple):
    pair: tuple[int, ...]  # the ids that a new token replaces: for a character, its fallback ids
    seen: int  # how often they occurred in the training text when the token was added


def base_of(tokenizer: Tokenizer) -> BaseTokenizer:
    """Prepare a tokenizer for extending, or raise a UserError if it is not BPE."""
    info = tokenizer.info
    if isinstance(tokenizer, RankVocabulary):
        return RankFileBase(tokenizer)
    if isinstance(tokenizer, JsonVocabulary) and info.algorithm.endswith("BPE"):
        return TokenizerJsonBase(tokenizer, tokenizer.spec())
    if isinstance(tokenizer, SentencePieceVocabulary) and info.algorithm.endswith("BPE"):
        return TokenizerJsonBase(tokenizer, to_tokenizer_json.from_sentencepiece(tokenizer))
    raise cannot_extend(tokenizer.name, "an estimate" if info.estimate else info.algorithm)


def extend(
    base: BaseTokenizer,
    words: Mapping[str, int],
    merges: int,
    min_count: int = 1,
    first_id: int | None = None,
    on_merge: "Callable[[Extension, int], object] | None" = None,
) -> "Extension":
    """Learn up to `merges` new tokens from `base.count_words(...)`.

    Each step adds whatever saves most: the most frequent pair, or a character that the base
    lacks. Ties between pairs go to the lowest ids. `on_merge` is called after each step, with the
    extension and the tokens left in the training text.
    """
    check_arguments(words, merges, min_count)
    extension = Extension(base, choose_first_id(base.name, base.first_free_id, first_id))
    tokenized = base.tokenize_all(words)
    text = _TrainingText(base, base.mergeable_spans(tokenized))
    queue = PairQueue(text.index, min_count, text.index.pair_sort_key)
    missing = [each for each in base.missing_characters(tokenized) if each.seen >= min_count]
    fallback_costs = base.fallback_costs(tokenized, [each.character for each in missing])
    characters_added = 0

    while len(extension.merges) < merges:
        slot = queue.best()
        seen = text.index.count(slot) if slot else 0
        if characters_added < len(missing) and missing[characters_added].saving >= seen:
            character, seen, _ = missing[characters_added]
            extension.add_character(character, seen)
            characters_added += 1
        elif slot is None:
            break
        else:
            left, right = text.pair(slot)
            exists = extension.has(left + right)
            if exists and base.merges_by_spelling:  # tiktoken will merge it without a new token
                text.merge(slot)
                continue
            # A second merge that leads to an existing token would change how the base's own words
            # are split. And a missing character can't be merged until it has been added.
            if exists or not (extension.has(left) and extension.has(right)):
                queue.discard_best()
                continue
            extension.add_merge(left, right, seen)
            text.merge(slot)
        if on_merge:
            on_merge(extension, text.index.tokens + fallback_costs[characters_added])

    extension.uses = {
        extension.id_of(token): count
        for token, count in text.token_counts().items()
        if extension.has(token)
    }
    extension.cost = text.index.tokens + fallback_costs[characters_added]
    return extension


class _TrainingText:
    """The training text in a `PairIndex`, with the token that each of its symbols stands for.

    The symbols are the base's ids, then the missing characters, and then the merged tokens.
    """

    def __init__(self, base: BaseTokenizer, spans: Mapping[Tokens, int]) -> None:
        self._base = base
        self._new_symbols: dict[str, int] = {}
        self._new_tokens: dict[int, str] = {}
        distinct = sorted({token for span in spans for token in span})
        symbols = {token: self._symbol_of(token) for token in distinct}
        spelled = ([symbols[token] for token in span] for span in spans)
        self.index = PairIndex(SymbolText.of(spelled, spans.values()))

    def pair(self, slot: int) -> tuple[str, str]:
        left, right = self.index.pair(slot)
        return self._token_of(left), self._token_of(right)

    def merge(self, slot: int) -> None:
        """Merge a pair. For tiktoken, also merge each resulting pair that spells an old token."""
        pending = [(self._symbol_of("".join(self.pair(slot))), slot)]
        while pending:
            symbol, slot = min(pending)  # the lowest rank first, as in tiktoken
            first_new_slot = self.index.slots
            self.index.merge([slot], [symbol])
            if self._base.merges_by_spelling:
                for new_slot in range(first_new_slot, self.index.slots):
                    if (old_id := self._base.ids.get("".join(self.pair(new_slot)))) is not None:
                        pending.append((old_id, new_slot))
            pending = [(symbol, slot) for symbol, slot in pending if self.index.count(slot)]

    def token_counts(self) -> dict[str, int]:
        return {self._token_of(symbol): n for symbol, n in self.index.symbol_counts().items()}

    def _symbol_of(self, token: str) -> int:
        """Return a token's symbol, giving it the next free one if it has none yet."""
        if token in self._base.ids:
            return self._base.ids[token]
        if token not in self._new_symbols:
            symbol = self._base.first_free_id + len(self._new_symbols)
            self._new_symbols[token], self._new_tokens[symbol] = symbol, token
        return self._new_symbols[token]

    def _token_of(self, symbol: int) -> str:
        return self._new_tokens.get(symbol) or self._base.tokens[symbol]


@dataclass
class Extension:
    """A base tokenizer with new tokens, whose ids count up from `first_id`."""

    base: BaseTokenizer
    first_id: int
    new_tokens: list[NewToken] = field(default_factory=list)
    merges: list[ExtensionStep] = field(default_factory=list)  # one for each new token
    uses: Mapping[int, int] = field(default_factory=dict)  # each id's count in the training text
    cost: int = 0  # the tokens of the training text, with all the new tokens
    _new_ids: dict[str, int] = field(default_factory=dict, repr=False)

    @property
    def tokens(self) -> list[bytes]:
        """The new tokens, as the bytes that they stand for."""
        return [self.base.to_bytes(new.token) for new in self.new_tokens]

    @property
    def newest(self) -> int:
        """The id of the token that was added last."""
        return self.first_id + len(self.new_tokens) - 1

    def has(self, token: str) -> bool:
        return token in self._new_ids or token in self.base.ids

    def id_of(self, token: str) -> int:
        return self._new_ids[token] if token in self._new_ids else self.base.ids[token]

    def add_merge(self, left: str, right: str, seen: int) -> None:
        self.merges.append(ExtensionStep((self.id_of(left), self.id_of(right)), seen))
        self._add_token(left + right, (left, right))

    def add_character(self, character: str, seen: int) -> None:
        self.merges.append(ExtensionStep(tuple(self.base.fallback_ids(character)), seen))
        self._add_token(character, None)

    def _add_token(self, token: str, pair: tuple[str, str] | None) -> None:
        self.new_tokens.append(NewToken(self.newest + 1, token, pair))
        self._new_ids[token] = self.newest

    def spell(self, token: int) -> str:
        """Return a token as readable text. Part of a character shows as \\x escapes."""
        is_new = token >= self.first_id
        text = self.new_tokens[token - self.first_id].token if is_new else self.base.tokens[token]
        return self.base.to_bytes(text).decode(errors="backslashreplace")

    def tokenizer(self, merges: int | None = None) -> Vocabulary:
        """Return the extended tokenizer, with all the new tokens or only the first `merges`."""
        new_tokens = self.new_tokens[:merges]
        return self.base.extended(f"{self.base.name}+{len(new_tokens)}", new_tokens)

    def curve(self, texts: str | Iterable[str]) -> list[int]:
        """Return the texts' token count with 0, 1, 2, ... new tokens, encoding each word once."""
        base = self.base
        merged_by_pair = {new.pair: (new.id, new.token) for new in self.new_tokens}

        def find_merge(left: str, right: str) -> tuple[int, str] | None:
            if not base.merges_by_spelling:
                return merged_by_pair.get((left, right))
            merged = left + right
            return (self.id_of(merged), merged) if self.has(merged) else None

        changes = [0] * (len(self.new_tokens) + 1)
        tokenized = Counter[Tokens]()
        for word, count in base.count_words(texts).items():
            tokens = base.tokenize(word)
            tokenized[tokens] += count
            changes[0] += len(tokens) * count
            # Each merge saves one token, once its own id and those of all earlier merges exist.
            _, merged_ids = apply_merges(tokens, find_merge)
            needed_ids = list(accumulate(merged_ids, max))
            whole_word_id = self._new_ids.get(base.as_token(word))
            if base.looks_up_whole_words and whole_word_id is not None:
                # From that id on the word is one token, however far the merges would get.
                needed_ids = [min(needed, whole_word_id) for needed in needed_ids]
                needed_ids += [whole_word_id] * (len(tokens) - 1 - len(needed_ids))
            for needed in needed_ids:
                changes[needed - self.first_id + 1] -= count
        fallback_costs = base.fallback_costs(tokenized, list(self._new_ids))
        return [sum(both) for both in zip(accumulate(changes), fallback_costs, strict=True)]

    def spec(self) -> Spec:
        """Return the extended tokenizer as the contents of a tokenizer.json."""
        return self.base.extended_spec(self.new_tokens)

    def save_tokenizer_json(self, path: str | Path) -> None:
        """Write a Hugging Face tokenizer.json that gives the same ids."""
        outputs.write({Path(path): to_tokenizer_json.dumps(self.spec())}, named=[Path(path)])

    def ranks(self, merges: int | None = None) -> dict[bytes, int]:
        """Return every token's id, for a base that is a rank file."""
        return self._rank_file_base().extended_ranks(self.new_tokens[:merges])

    def save(self, path: str | Path, tokenizer_json: str | None = None) -> None:
        """Write a rank file, with its pattern and, if given, a tokenizer.json beside it."""
        base = self._rank_file_base().tokenizer
        rank_files.save(Path(path), self.ranks(), base.pattern, base.normalize, tokenizer_json)

    def _rank_file_base(self) -> RankFileBase:
        if not isinstance(self.base, RankFileBase):
            raise UserError(f"{self.base.name} is not a rank file. Use save_tokenizer_json.")
        return self.base
