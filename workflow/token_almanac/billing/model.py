"""A model's name to what counts its requests: a tokenizer, a layout and prices."""

import functools
import re
from dataclasses import dataclass, replace

from token_almanac.billing.prices.price_list import Prices, prices_of
from token_almanac.billing.prompts import claude, gemini, generic, mistral, openai
from token_almanac.billing.prompts.base import Layout
from token_almanac.billing.prompts.counters import Count, Counters
from token_almanac.config.catalogue import our_name
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.models import (
    ModelInfo,
    ModelTokenizer,
    find_model,
    moves,
    stand_in_for,
    tokenizer_of,
)

_FAMILIES = (openai.layout, claude.layout, gemini.layout, mistral.layout)
# A closed model's tokenizer, named alone, is laid out as one of its models.
_TYPICAL = {
    "cl100k_base": "gpt-4",
    "o200k_base": "gpt-4o",
    "claude3": "claude-sonnet-4-5",
    "claude4_7": "claude-opus-4-8",
    "gemma4": "gemini-3.5-flash",
    "tekken": "mistral-large",
}
# The models that one of our tokenizers' templates was written for. Others have their own.
_OWN_TEMPLATE = {"qwen": r"qwen3-[\d.]+b(-a\d+b)?"}
# Programs count one request after another. A local file isn't kept, since it may be saved again.
_kept = functools.lru_cache(8)(Counters)
_MAX_NAME = 500


@dataclass(frozen=True)
class RequestModel:
    name: str
    count: Count
    layout: Layout
    prices: Prices | None

    @property
    def exact(self) -> bool:
        return self.layout.family == "template" and not self.layout.unchecked


def _family(name: str) -> Layout | None:
    return next(filter(None, (layout(name.lower()) for layout in _FAMILIES)), None)


def _layout_of(info: ModelInfo) -> Layout | None:
    billed_as = info.priced_as or ""
    # A snapshot may differ from the model's later ones.
    return _family(billed_as if billed_as.startswith(info.name) else info.name) or _family(
        billed_as
    )


class Models:
    """Loads each model once, and each tokenizer once for all of its models."""

    def __init__(
        self, config: Config, nearest: bool = False, only_configured: bool = False
    ) -> None:
        self.config = config
        self._nearest = nearest  # whether it may stand in for a tokenizer that isn't established
        self._only_configured = only_configured  # as in a run, which must record its tokenizers
        self._found: dict[str, RequestModel | str] = {}
        self._loaded: dict[str, Counters] = {}
        self._info = functools.lru_cache(1024)(lambda name: find_model(name, config))

    def info(self, name: str) -> ModelInfo | None:
        """What we know of a model, whether or not it can be counted."""
        return self._info(name) if len(name) <= _MAX_NAME else None

    def name_of(self, asked: str, answered: str = "") -> str:
        """The name to go by: the reply's, where the request's is unknown or moves."""
        if asked in self.config.models or asked in self.config.tokenizers:
            return asked
        if self.info(asked) and not moves(asked):
            return asked
        return answered if answered and (self.info(answered) or not asked) else asked

    def get(self, name: str) -> RequestModel:
        """A name that the user gave: a model, or whatever else `-t` takes."""
        if name not in self._found:
            try:
                self._found[name] = self._load(name)
            except UserError as error:
                self._found[name] = str(error)
        if isinstance(found := self._found[name], str):
            raise UserError(found)
        return found

    def logged(self, name: str) -> RequestModel:
        """A name from a request. It is data, so it never opens a file or a Hub repository."""
        if not name:
            raise UserError("the request names no model. Give one with -m")
        if name not in self.config.tokenizers and not self.info(name):
            raise UserError(
                f"the model '{name:.80}' is unknown. Count for another with -m, or give it a "
                "`tokenizer:` under `models:` in a config"
            )
        return self.get(name)

    def same(self, one: str, other: str) -> bool:
        """Whether two names spell one model, such as a snapshot and its alias."""
        first, second = self._info(one[:_MAX_NAME]), self._info(other)
        return one == other or bool(first and second and first.name == second.name)

    def has_tokenizer(self, name: str) -> bool:
        """Whether the config holds this model's tokenizer."""
        info = self.info(name)
        found = tokenizer_of(info, self.config.tokenizers) if info else None
        return found.in_config if found else name in self.config.tokenizers

    def _tokenizer(self, name: str, info: ModelInfo) -> ModelTokenizer:
        if found := tokenizer_of(info, self.config.tokenizers):
            return found
        stand_in = stand_in_for(info, self.config.tokenizers)
        if stand_in and self._nearest:
            return stand_in
        nearest = f", or add --nearest to count with {stand_in.name}" if stand_in else ""
        raise UserError(
            f"the tokenizer of {info.title} is not established. Choose one with `tokenizer:` "
            f"under models.{name} in a config{nearest}."
        )

    def _load(self, name: str) -> RequestModel:
        info = self.info(name)
        if info and "embedding" in info.name:
            raise UserError(f"{name} is billed for its text alone. Use `almanac count`.")
        if info:
            label, entry, in_config, _ = self._tokenizer(name, info)
        else:
            label, entry = name, find_entry(name, self.config)
            in_config = name in self.config.tokenizers
        if self._only_configured and not in_config:
            line = f"{our_name(entry) or name}: true"
            raise UserError(
                f"the run lacks the tokenizer of {name}. Add `{line}` to `tokenizers:`."
            )
        if entry.provider:
            raise UserError(
                f"{name} would ask its provider, and requests are counted offline. Name the model "
                f"alone, or use `almanac count --request FILE -t {name}`."
            )
        model = self._with(name, info, label, entry)
        if info and not info.tokenizer:
            doubt = f"its tokenizer is not established, and {label} stands in"
            return replace(model, layout=replace(model.layout, unchecked=doubt))
        return model

    def _with(
        self, name: str, info: ModelInfo | None, label: str, entry: TokenizerEntry
    ) -> RequestModel:
        prices = prices_of(info, self.config.prices_date) if info else None
        ours = our_name(entry) or ""
        if (key := entry.model_dump_json()) not in self._loaded:
            load = Counters if any(source.path for source in entry.candidates) else _kept
            self._loaded[key] = load(label, key, self.config.prices_date)
        loaded = self._loaded[key]
        layout = _layout_of(info) if info else None
        # A user's own copy of a Mistral model has its template, which is exact.
        if (not layout or not ours) and loaded.templated:
            count, layout = loaded.templated
            if info and not re.fullmatch(_OWN_TEMPLATE.get(ours, ".*"), info.name):
                layout = replace(layout, unchecked=f"it takes the chat template of {label}")
            return RequestModel(name, count, layout, prices)
        if not info and ours in _TYPICAL and (layout := _family(_TYPICAL[ours])):
            layout = replace(layout, unchecked=f"a tokenizer, laid out as for {_TYPICAL[ours]}")
        return RequestModel(name, loaded.plain, layout or generic.LAYOUT, prices)
