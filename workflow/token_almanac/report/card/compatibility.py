"""Check whether a tokenizer can replace its base, for a model that was trained on the base."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import Vocabulary
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.pretokenize import JsonSplitter, PatternSplitter
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.sentencepiece_model import SentencePieceVocabulary
from token_almanac.tokenization.special_tokens import SpecialTokens, special_tokens_of
from token_almanac.tokenization.tokenizer_json import JsonVocabulary, Spec, steps_of
from token_almanac.training.to_tokenizer_json import PROBE, SPACE, sentencepiece_normalizer
from token_almanac.training.transformers_defaults import effective_settings

MAX_LISTED = 5
_SPLIT_PROBES = [PROBE, " a  12 x2\u00a0½ தமிழ் ไทย مرحبا 👩\u200d👧 foo_bar(1.5); <a/>\n\n\n  b"]
_CHARACTERS = [*map(chr, range(0x250)), *"ሰதไ中😀\U00040000\U00080000\U000e0041\U00100000"]
_BATCH_SETTINGS = ("padding_side", "truncation_side", "model_input_names")


class Check(NamedTuple):
    topic: str
    passed: bool
    detail: str  # plain text. It quotes no ordinary token, since a vocabulary may be private


@dataclass(frozen=True)
class Loaded:
    """A tokenizer of any file format, described in terms that can be compared across formats."""

    vocabulary: Vocabulary
    special_tokens: SpecialTokens

    @classmethod
    def of(cls, name: str, entry: TokenizerEntry) -> Self:
        vocabulary = load_entry(name, entry)
        if not isinstance(vocabulary, Vocabulary):
            raise UserError(f"{name} is an estimate, so it has no ids to compare. Drop --extends.")
        return cls(vocabulary, special_tokens_of(vocabulary, entry))

    @cached_property
    def settings(self) -> Spec:
        return effective_settings(self.vocabulary, self.special_tokens)

    def roles(self) -> dict[str, str]:
        """Return the token for each role, such as eos_token, including its class's defaults."""
        defaults = {
            key: value
            for key, value in self.settings.items()
            if key.endswith("_token") and isinstance(value, str)
        }
        return defaults | self.special_tokens.roles

    def ordinary_tokens(self) -> dict[int, bytes]:
        tokens = self.vocabulary.ordinary_tokens()
        return {number: data.replace(SPACE.encode(), b" ") for number, data in tokens}

    def normalizer_steps(self) -> list[Spec]:
        vocabulary = self.vocabulary
        if isinstance(vocabulary, RankVocabulary):
            return [{"type": vocabulary.normalize}] if vocabulary.normalize else []
        if isinstance(vocabulary, SentencePieceVocabulary):
            return list(steps_of(sentencepiece_normalizer(vocabulary)))
        assert isinstance(vocabulary, JsonVocabulary)
        return list(steps_of(vocabulary.outline.get("normalizer")))

    def probe_words(self) -> list[str]:
        """Return the words that the pre-tokenizer makes of some sample texts."""
        vocabulary = self.vocabulary
        if isinstance(vocabulary, RankVocabulary):
            return PatternSplitter(vocabulary.pattern).split(_SPLIT_PROBES)
        outline = vocabulary.outline if isinstance(vocabulary, JsonVocabulary) else {}
        splitter = JsonSplitter.of({"pre_tokenizer": outline.get("pre_tokenizer")})
        return splitter.split(_SPLIT_PROBES)

    def ids_around_text(self) -> list[int | None]:
        """Return the ids (BOS, EOS) that the post-processor adds, with None for the text."""
        ids: list[int | None] = [None]
        for step in steps_of(self.special_tokens.post_processor):
            if "cls" in step:  # BertProcessing or RobertaProcessing
                ids = [step["cls"][1], *ids, step["sep"][1]]
            elif "single" in step:  # TemplateProcessing
                names = [item.get("SpecialToken", {}).get("id") for item in step["single"]]
                parts = [step["special_tokens"][name]["ids"] if name else ids for name in names]
                ids = [number for part in parts for number in part]
        return ids

    def added_tokens_that_decode(self) -> dict[int, bool]:
        """Return, for each added token of a tokenizer.json, whether it decodes to its own text."""
        if not isinstance(self.vocabulary, JsonVocabulary):
            return {}
        return {
            token["id"]: token["content"] in self.vocabulary.decode([token["id"]])
            for token in self.vocabulary.outline.get("added_tokens") or []
        }


def checks(new: Loaded, base: Loaded) -> list[Check]:
    return [
        _check_old_ids(new, base),
        _check_special_tokens(new, base),
        _check_normalisation(new, base),
        _check_pre_tokenizer(new, base),
        _check_chat_templates(new, base),
        _check_batch_settings(new, base),
        _check_characters(new, base),
    ]


def some(items: Sequence[object]) -> str:
    """List the first few items, as in "1, 2, 3, 4, 5 and 20 more"."""
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return ", ".join(map(str, items[:MAX_LISTED])) + more


def _check_old_ids(new: Loaded, base: Loaded) -> Check:
    before, after = base.ordinary_tokens(), new.ordinary_tokens()
    if changed := [number for number, data in before.items() if after.get(number) != data]:
        return Check("Old ids", False, f"These spell something else, or nothing: {some(changed)}")
    added = len(after.keys() - before.keys() - base.special_tokens.added.keys())
    return Check("Old ids", True, f"All {len(before):,} are kept, and {added:,} tokens are new")


def _check_special_tokens(new: Loaded, base: Loaded) -> Check:
    topic, before = "Special tokens", base.special_tokens.added
    if isinstance(new.vocabulary, RankVocabulary) and not new.special_tokens.added:
        if taken := sorted(before.keys() & new.vocabulary.ranks.values()):
            return Check(topic, False, f"Their ids went to other tokens: {some(taken)}")
        return Check(topic, True, "A rank file names none, and this one leaves their ids free")
    if problems := list(_special_token_problems(new, base)):
        return Check(topic, False, ". ".join(problems))
    if not before:
        return Check(topic, True, "The base names none")
    return Check(topic, True, f"All {len(before):,} are kept, with their ids and roles")


def _special_token_problems(new: Loaded, base: Loaded) -> Iterator[str]:
    def behaviour(token: Spec) -> list[object]:
        return [token.get(key) for key in ("content", "special", "lstrip", "rstrip")]

    lost = [
        token["content"][:40]
        for number, token in base.special_tokens.added.items()
        if behaviour(token) != behaviour(new.special_tokens.added.get(number, {}))
    ]
    if lost:
        yield f"Missing, changed or under another id: {some(lost)}"

    decoded_before, decoded_after = base.added_tokens_that_decode(), new.added_tokens_that_decode()
    garbled = [
        number
        for number, decodes in decoded_after.items()
        if decoded_before.get(number) and not decodes
    ]
    if garbled:
        yield f"These ids no longer decode to their own text: {some(garbled)}"

    new_roles = new.roles()
    for role, token in base.roles().items():
        if new_roles.get(role) != token:
            yield f"{role} is no longer {token[:40]}"
    if new.ids_around_text() != base.ids_around_text():
        yield "Other tokens are added around a text"


def _check_normalisation(new: Loaded, base: Loaded) -> Check:
    def names(steps: list[Spec]) -> str:
        return ", ".join(step["type"] for step in steps) or "none"

    before, after = base.normalizer_steps(), new.normalizer_steps()
    if before == after:
        return Check("Normalisation", True, f"Unchanged ({names(before)})")
    return Check("Normalisation", False, f"It was {names(before)}, and differs: {names(after)}")


def _check_pre_tokenizer(new: Loaded, base: Loaded) -> Check:
    same = new.probe_words() == base.probe_words()
    result = "into the same words" if same else "into other words, which the model hasn't seen"
    return Check("Pre-tokenizer", same, f"It splits a sample of digits, code and scripts {result}")


def _check_chat_templates(new: Loaded, base: Loaded) -> Check:
    before, after = base.special_tokens.templates, new.special_tokens.templates
    if lost := [name for name in before if after.get(name) != before[name]]:
        return Check("Chat template", False, f"Missing or changed: {some(lost)}")
    return Check("Chat template", True, "Unchanged" if before else "The base comes with none")


def _check_batch_settings(new: Loaded, base: Loaded) -> Check:
    changes = [
        f"{key} was {base.settings[key]!s:.60}, and is {new.settings[key]!s:.60}"
        for key in _BATCH_SETTINGS
        if new.settings[key] != base.settings[key]
    ]
    if changes:
        return Check("Padding", False, ". ".join(changes))
    return Check("Padding", True, f"Unchanged (on the {base.settings['padding_side']!s:.60})")


def _check_characters(new: Loaded, base: Loaded) -> Check:
    def keeps(tokenizer: Loaded, character: str) -> bool:
        return tokenizer.vocabulary.measure(f"a{character}a").preserved

    lost = [f"U+{ord(c):04X}" for c in _CHARACTERS if keeps(base, c) and not keeps(new, c)]
    detail = f"It loses {some(lost)}" if lost else f"None of {len(_CHARACTERS)} tried is newly lost"
    return Check("Characters", not lost, detail)
