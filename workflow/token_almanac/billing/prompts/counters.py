"""Load a tokenizer's two ways to count: plain text, and a prompt from its chat template.

They differ on text that spells a special token, such as <|im_end|>. In plain text it is ordinary
characters. In a rendered prompt it is that one token.
"""

import datetime
import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from token_almanac.billing.prompts.base import Layout
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.core.files import sha256_files
from token_almanac.download.pins import pin
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.load import MAX_LOADED, load_entry, pin_tokenizer
from token_almanac.tokenization.ranks import RankVocabulary
from token_almanac.tokenization.settings_files import TokenizerSettings

Count = Callable[[str], int]
_MAX_MEMOIZED = 200_000  # texts
_LONG_LOG = 4_000_000  # characters


class Counters:
    """Both ways to count, each loaded on first use. `entry` is a TokenizerEntry as JSON."""

    def __init__(self, name: str, entry: str, today: datetime.date) -> None:
        self._name = name
        self._today = today
        self._entry = TokenizerEntry.model_validate_json(entry)

    @cached_property
    def plain(self) -> Count:
        tokenizer = load_entry(self._name, self._entry)
        if isinstance(tokenizer, RankVocabulary):
            return _memoized(_switching_to_bulk(tokenizer))
        return _memoized(tokenizer.count)

    @cached_property
    def templated(self) -> tuple[Count, Layout] | None:
        """The counter for prompts and the template's layout, or None without a chat template."""
        from token_almanac.billing.prompts.template_process import ChatTemplate
        from token_almanac.billing.prompts.templated import TemplateCounter

        files = chat_files(self._name, self._entry)
        settings = TokenizerSettings(files)
        if not settings.templates:
            return None
        template = ChatTemplate(self._name, settings, self._today)
        if "tokenizer.json" in files:
            count, caveat = _prompt_counter(self._name, settings), ""
        else:
            count = _approximate_prompt_counter(self.plain, settings)
            caveat = "it has no tokenizer.json to say how text beside a control token is cut"
        count = _memoized(count)
        return count, Layout("template", TemplateCounter(template, count).spans, caveat)


def counters_for(name: str, entry: TokenizerEntry, today: datetime.date) -> Counters:
    """Return a tokenizer's counters, reusing those of an earlier call if no file has changed."""
    state: list[object] = [pin_tokenizer(name, entry)]
    if entry.chat:
        state.append(pin(f"tokenizers.{name}.chat", entry.chat))
    elif entry.path:
        state += [(file, sha256_files([path])) for file, path in chat_files(name, entry).items()]
    return _cached_counters(name, entry.model_dump_json(), today, repr(state))


@lru_cache(MAX_LOADED)
def _cached_counters(name: str, entry: str, today: datetime.date, _state: str) -> Counters:
    return Counters(name, entry, today)


def _memoized(count: Count) -> Count:
    """Cache counts, since a log repeats its prompts and histories. Only hashes are kept."""
    counts: dict[tuple[int, int], int] = {}

    def cached_count(text: str) -> int:
        key = len(text), hash(text)
        if (tokens := counts.get(key)) is None:
            if len(counts) >= _MAX_MEMOIZED:
                counts.clear()
            tokens = counts[key] = count(text) if text else 0
        return tokens

    return cached_count


def _switching_to_bulk(tokenizer: RankVocabulary) -> Count:
    """Count with tiktoken until a log proves long enough to repay loading the faster engine."""
    characters = 0

    def count(text: str) -> int:
        nonlocal characters
        characters += len(text)
        return tokenizer.count_bulk(text) if characters > _LONG_LOG else tokenizer.count(text)

    return count


def _prompt_counter(name: str, settings: TokenizerSettings) -> Count:
    """Count prompts as transformers does, with the tokenizer.json beside the template."""
    from token_almanac.tokenization.hf_engine import Engine

    spec = settings.read_json("tokenizer.json")
    try:
        added = spec.get("added_tokens") or []
        known = {token["content"] for token in added}
        # transformers also adds the tokens that only tokenizer_config.json declares.
        extra = [token for token in settings.declared_tokens if token["content"] not in known]
        engine = Engine(spec | {"added_tokens": added + extra}, name)
    except (LookupError, TypeError) as error:
        raise UserError(
            f"the tokenizer files of {name} are broken ({type(error).__name__}: {error!s:.200}). "
            "Save the tokenizer again."
        ) from None
    return lambda text: len(engine.encode(text, control=True))


def _approximate_prompt_counter(count: Count, settings: TokenizerSettings) -> Count:
    """Count prompts by splitting them at special tokens, and counting the text in between."""
    special = settings.special_texts | {token["content"] for token in settings.declared_tokens}
    longest_first = sorted(filter(None, special), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def count_prompt(text: str) -> int:
        between = pattern.split(text)
        return len(between) - 1 + sum(map(count, between))

    return count_prompt
