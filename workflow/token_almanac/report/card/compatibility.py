"""Can a tokenizer take the place of its base, for a model that was trained on the base?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.pretokenize import JsonSplitter, PatternSplitter
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import Proto, SentencePieceVocabulary
from token_almanac.tokenization.special_tokens import Framing, framing_of
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec, steps_of
from token_almanac.training import from_sentencepiece
from token_almanac.training.json_file import PROBE

LISTED = 5
_SPLIT_PROBES = [PROBE, " a  12 x2\u00a0½ தமிழ் ไทย مرحبا 👩\u200d👧 foo_bar(1.5); <a/>\n\n\n  b"]
_CHARACTERS = [*map(chr, range(0x250)), *"ሰதไ中😀\U00040000\U00080000\U000e0041\U00100000"]


class Check(NamedTuple):
    topic: str
    passed: bool
    detail: str  # plain text, which quotes no ordinary token


@dataclass(frozen=True)
class Loaded:
    vocabulary: Vocabulary
    framing: Framing

    @classmethod
    def of(cls, name: str, entry: TokenizerEntry) -> Self:
        vocabulary = load_entry(name, entry)
        if not isinstance(vocabulary, Vocabulary):
            raise UserError(f"{name} is an estimate, so it has no ids to compare. Drop --extends.")
        return cls(vocabulary, framing_of(vocabulary, entry))

    def tokens(self) -> dict[int, bytes]:
        found = self.vocabulary.ordinary_tokens()
        return {number: data.replace("▁".encode(), b" ") for number, data in found}

    def normalizer(self) -> list[Spec]:
        own = self.vocabulary
        if isinstance(own, RankVocabulary):
            return [{"type": own.normalize}] if own.normalize else []
        if isinstance(own, SentencePieceVocabulary):
            return list(steps_of(from_sentencepiece.normalizer(Proto.of(own.data))))
        assert isinstance(own, JsonVocabulary)
        return list(steps_of(own.outline.get("normalizer")))

    def words(self) -> list[str]:
        own = self.vocabulary
        if isinstance(own, RankVocabulary):
            return PatternSplitter(own.pattern).split(_SPLIT_PROBES)
        steps = own.outline.get("pre_tokenizer") if isinstance(own, JsonVocabulary) else None
        return JsonSplitter.of({"pre_tokenizer": steps}).split(_SPLIT_PROBES)

    def around(self) -> list[int | None]:
        """The ids that the post-processor puts around a text, with None for the text."""
        ids: list[int | None] = [None]
        for step in steps_of(self.framing.post_processor):
            if "cls" in step:  # BERT's and RoBERTa's
                ids = [step["cls"][1], *ids, step["sep"][1]]
            elif "single" in step:
                names = [item.get("SpecialToken", {}).get("id") for item in step["single"]]
                parts = [step["special_tokens"][name]["ids"] if name else ids for name in names]
                ids = [number for part in parts for number in part]
        return ids


def some(items: Sequence[object]) -> str:
    more = f" and {len(items) - LISTED:,} more" if len(items) > LISTED else ""
    return ", ".join(map(str, items[:LISTED])) + more


def _ids(new: Loaded, base: Loaded) -> Check:
    old, now = base.tokens(), new.tokens()
    moved = [number for number, data in old.items() if now.get(number) != data]
    if moved:
        return Check("Old ids", False, f"These spell something else, or nothing: {some(moved)}")
    added = len(now.keys() - old.keys() - base.framing.added.keys())
    return Check("Old ids", True, f"All {len(old):,} are kept, and {added:,} tokens are new")


def _special_faults(new: Loaded, base: Loaded) -> Iterator[str]:
    def described(token: Spec) -> list[object]:
        return [token.get(key) for key in ("content", "special", "lstrip", "rstrip")]

    lost = [
        token["content"][:40]
        for number, token in base.framing.added.items()
        if described(token) != described(new.framing.added.get(number, {}))
    ]
    if lost:
        yield f"Missing, changed or under another id: {some(lost)}"
    for role, token in base.framing.roles.items():
        if new.framing.roles.get(role) != token:
            yield f"{role} is no longer {token[:40]}"
    if new.around() != base.around():
        yield "Other tokens are put around a text"


def _special(new: Loaded, base: Loaded) -> Check:
    topic, count = "Special tokens", len(base.framing.added)
    if isinstance(new.vocabulary, RankVocabulary) and not new.framing.added:
        taken = sorted(base.framing.added.keys() & new.vocabulary.ranks.values())
        if taken:
            return Check(topic, False, f"Their ids went to other tokens: {some(taken)}")
        return Check(topic, True, "A rank file names none, and this one leaves their ids free")
    faults = list(_special_faults(new, base))
    kept = f"All {count:,} are kept, with their ids and roles" if count else "The base names none"
    return Check(topic, not faults, ". ".join(faults) or kept)


def _normalisation(new: Loaded, base: Loaded) -> Check:
    old, now = base.normalizer(), new.normalizer()
    before, after = (", ".join(step["type"] for step in steps) or "none" for steps in (old, now))
    if old == now:
        return Check("Normalisation", True, f"Unchanged ({before})")
    return Check("Normalisation", False, f"It was {before}, and differs: {after}")


def _splitting(new: Loaded, base: Loaded) -> Check:
    same = new.words() == base.words()
    detail = "into the same words" if same else "into other words, which the model hasn't seen"
    return Check("Pre-tokenizer", same, f"It cuts a probe of digits, code and scripts {detail}")


def _template(new: Loaded, base: Loaded) -> Check:
    old, now = base.framing.templates, new.framing.templates
    lost = [name for name in old if now.get(name) != old[name]]
    if lost:
        return Check("Chat template", False, f"Missing or changed: {some(lost)}")
    return Check("Chat template", True, "Unchanged" if old else "The base comes with none")


def _characters(new: Loaded, base: Loaded) -> Check:
    def keeps(loaded: Loaded, character: str) -> bool:
        return loaded.vocabulary.measure(f"a{character}a").preserved

    lost = [f"U+{ord(c):04X}" for c in _CHARACTERS if keeps(base, c) and not keeps(new, c)]
    detail = f"It loses {some(lost)}" if lost else f"None of {len(_CHARACTERS)} tried is newly lost"
    return Check("Characters", not lost, detail)


def checks(new: Loaded, base: Loaded) -> list[Check]:
    each = (_ids, _special, _normalisation, _splitting, _template, _characters)
    return [check(new, base) for check in each]
