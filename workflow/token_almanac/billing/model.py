"""Find what counts a model's requests, by its name: a tokenizer, a prompt layout and prices."""

import functools
import re
from dataclasses import dataclass, replace

from token_almanac.billing.prices.hosts import MAX_NAME
from token_almanac.billing.prices.price_list import Prices, prices_of
from token_almanac.billing.prompts import claude, gemini, generic, mistral, openai
from token_almanac.billing.prompts.base import Layout
from token_almanac.billing.prompts.counters import Count, Counters, counters_for
from token_almanac.config.catalogue import built_in_name
from token_almanac.config.known_models import ModelInfo, is_moving_alias
from token_almanac.config.schema import Config
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.tokenization.find import find_entry
from token_almanac.tokenization.models import (
    ModelTokenizer,
    fallback_tokenizer_for,
    find_model,
    tokenizer_of,
)

_FAMILIES = (openai.layout, claude.layout, gemini.layout, mistral.layout)
# If the user names only a closed model's tokenizer, prompts are laid out as for this model.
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
    """Return the layout of the closed family that a name belongs to, if any."""
    return next(filter(None, (layout(name.lower()) for layout in _FAMILIES)), None)


def _undated(name: str) -> str:
    return re.sub(r"-\d{4}(-\d\d-\d\d)?", "", name)


def _layout_of(info: ModelInfo) -> Layout | None:
    billed_as = info.priced_as or ""
    # Prefer a dated name, since a snapshot's layout may differ from the model's later ones.
    name = billed_as if billed_as.startswith(info.name) else info.name
    return _family(name) or _family(billed_as)


class Models:
    """Loads each model once, and each tokenizer once for all of its models."""

    def __init__(
        self, config: Config, nearest: bool = False, only_configured: bool = False
    ) -> None:
        self.config = config
        self._nearest = nearest  # whether an unknown tokenizer may fall back on the nearest one
        self._only_configured = only_configured  # as in a run, which must record its tokenizers
        self._found: dict[str, RequestModel | str] = {}
        self._loaded: dict[str, Counters] = {}
        self._info = functools.lru_cache(1024)(lambda name: find_model(name, config))

    def info(self, name: str) -> ModelInfo | None:
        """Return what we know of a model, whether or not it can be counted."""
        return self._info(name) if len(name) <= MAX_NAME else None

    def name_of(self, asked: str, answered: str = "") -> str:
        """Choose a name: the reply's, if the request's is unknown, an alias or was rerouted."""
        if asked in self.config.models or asked in self.config.tokenizers:
            return asked
        wanted, served = self.info(asked), self.info(answered) if answered else None
        is_rerouted = wanted and served and _undated(wanted.name) != _undated(served.name)
        if wanted and not (is_moving_alias(asked) or is_rerouted):
            return asked
        return answered if answered and (served or not asked) else asked

    def get(self, name: str) -> RequestModel:
        """Load a name that the user gave: a model, or anything else that `-t` takes."""
        if name not in self._found:
            try:
                self._found[name] = self._load(name)
            except UserError as error:
                self._found[name] = str(error)
        if isinstance(found := self._found[name], str):
            raise UserError(found)
        return found

    def logged(self, name: str) -> RequestModel:
        """Load a name from a log. It is untrusted, so it never opens a file or a Hub repository."""
        if not name:
            raise UserError("the request names no model. Give one with -m")
        if name not in self.config.tokenizers and not self.info(name):
            raise UserError(
                f"the model '{name:.80}' is unknown. Count for another with -m, or give it a "
                "`tokenizer:` under `models:` in a config"
            )
        return self.get(name)

    def same(self, one: str, other: str) -> bool:
        """Tell whether two names spell one model, such as a snapshot and its alias."""
        first, second = self._info(one[:MAX_NAME]), self._info(other)
        return one == other or bool(first and second and first.name == second.name)

    def has_tokenizer(self, name: str) -> bool:
        """Tell whether the config holds this model's tokenizer."""
        info = self.info(name)
        found = tokenizer_of(info, self.config.tokenizers) if info else None
        return found.in_config if found else name in self.config.tokenizers

    def _tokenizer(self, name: str, info: ModelInfo) -> ModelTokenizer:
        if found := tokenizer_of(info, self.config.tokenizers):
            return found
        fallback = fallback_tokenizer_for(info, self.config.tokenizers)
        if fallback and self._nearest:
            return fallback
        nearest = f", or add --nearest to count with {fallback.name}" if fallback else ""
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
            line = f"{built_in_name(entry) or name}: true"
            raise UserError(
                f"the run lacks the tokenizer of {name}. Add `{line}` to `tokenizers:`."
            )
        if entry.provider:
            raise UserError(
                f"{name} would ask its provider, and requests are counted offline. Name the model "
                f"alone, or use `almanac count --request FILE -t {name}`."
            )
        model = self._assemble(name, info, label, entry)
        if info and not info.tokenizer:
            caveat = f"its tokenizer is not established, so {label} is used as a fallback"
            return replace(model, layout=replace(model.layout, unchecked=caveat))
        return model

    def _assemble(
        self, name: str, info: ModelInfo | None, label: str, entry: TokenizerEntry
    ) -> RequestModel:
        """Load the tokenizer, and choose a layout: the family's, a chat template's or a guess."""
        prices = prices_of(info, self.config.prices_date) if info else None
        ours = built_in_name(entry) or ""
        if (key := entry.model_dump_json()) not in self._loaded:
            self._loaded[key] = counters_for(label, entry, self.config.prices_date)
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
