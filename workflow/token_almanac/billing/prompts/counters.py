"""A tokenizer's two ways to count: plain text, and a prompt from its chat template."""

import datetime
from collections.abc import Callable
from functools import cached_property

from token_almanac.billing.prompts.base import Layout
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.ranks import RankVocabulary

Count = Callable[[str], int]
_REMEMBERED = 200_000  # texts
_LONG_LOG = 4_000_000  # characters


def remembering(count: Count) -> Count:
    """A log repeats its prompts and histories. Only each text's hash is kept."""
    known: dict[tuple[int, int], int] = {}

    def counted(text: str) -> int:
        key = len(text), hash(text)
        if (tokens := known.get(key)) is None:
            if len(known) >= _REMEMBERED:
                known.clear()
            tokens = known[key] = count(text) if text else 0
        return tokens

    return counted


def _speeding_up(tokenizer: RankVocabulary) -> Count:
    """The engine for long texts takes a while to load, so it waits until a log proves long."""
    seen = 0

    def counted(text: str) -> int:
        nonlocal seen
        seen += len(text)
        return tokenizer.count_bulk(text) if seen > _LONG_LOG else tokenizer.count(text)

    return counted


class Counters:
    """Each is loaded on first use. The entry comes as JSON, which can be a cache's key."""

    def __init__(self, name: str, entry: str, today: datetime.date) -> None:
        self._name, self._today = name, today
        self._entry = TokenizerEntry.model_validate_json(entry)

    @cached_property
    def plain(self) -> Count:
        tokenizer = load_entry(self._name, self._entry)
        if isinstance(tokenizer, RankVocabulary):
            return remembering(_speeding_up(tokenizer))
        return remembering(tokenizer.count)

    @cached_property
    def templated(self) -> tuple[Count, Layout] | None:
        from token_almanac.billing.prompts import template_files
        from token_almanac.billing.prompts import templated as control_tokens
        from token_almanac.billing.prompts.templated import Templated

        files = chat_files(self._name, self._entry)
        settings = template_files.settings_of(files)
        if not settings.get("chat_template"):
            return None
        template = template_files.ChatTemplate(self._name, settings, self._today)
        count, doubt = control_tokens.counter(self._name, self._entry, files, settings)
        count = remembering(count)
        return count, Layout("template", Templated(template, count).spans, doubt)
