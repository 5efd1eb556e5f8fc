"""Estimate Claude's token counts with ctok, Sander Land's unofficial reconstruction.

pip refuses to install ctok on Python 3.11, although it runs there. So its wheel is fetched like any
input, and imported from the cache. That executes its code, so no config can change the hash below.
"""

import functools
import importlib
import json
import re
import sys
import zipfile
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from token_almanac.config.base import Source
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.fetch import fetch
from token_almanac.tokenization.base import CountsOnly, Info
from token_almanac.tokenization.safe_splits import SafeSplit

SHA256 = "84442682eeb2013ecb86861f9477b4ad3e19cc174099df98e9b5016450013217"
# Built without validation: an entry in a config must select files, and this is the whole wheel.
WHEEL = TokenizerEntry.model_construct(
    sources=[Source.model_construct(pypi="ctok==1.3.0")], sha256=SHA256
)
_PACKAGE = "_almanac_ctok"  # never `ctok`, which may be installed in another version
_LOWER_SINCE_UNICODE_15 = frozenset("\u10fc\ua7f2\ua7f3\ua7f4\uab69")
_CACHE_SIZE = 1 << 17  # words
_LONGEST_CACHED_WORD = 64  # characters


@functools.cache
def _import(wheel: Path) -> SimpleNamespace:
    """Import ctok's modules from its wheel, with pinned Unicode tables and some caching."""
    import unicodedata2

    spec = ModuleSpec(_PACKAGE, None, is_package=True)
    spec.submodule_search_locations = [str(wheel / "ctok")]
    sys.modules[_PACKAGE] = module_from_spec(spec)
    names = ("constants", "engine", "main", "normalize")
    ctok = SimpleNamespace(
        **{name: importlib.import_module(f"{_PACKAGE}.{name}") for name in names}
    )
    rules = ctok.normalize
    # Each Python has its own version of Unicode, and the counts must not depend on that.
    rules.unicodedata = unicodedata2
    is_lower = rules._is_lower
    rules._is_lower = lambda letter: letter in _LOWER_SINCE_UNICODE_15 or is_lower(letter)
    by_letter = ("_is_lower", "_is_upper", "_hard_kind", "_marks_like_punct", "_stray_mark")
    for name in (*by_letter, "mark_case"):
        setattr(rules, name, functools.lru_cache(_CACHE_SIZE)(getattr(rules, name)))
    return ctok


class ClaudeEstimate(CountsOnly):
    """ctok's count without message overhead. Its token boundaries are not Anthropic's own."""

    # A space between two words belongs to neither word's tokens, and no token spans it.
    safe_split: SafeSplit | None = SafeSplit(re.compile("(?<=[A-Za-zА-я]) (?=[A-Za-zА-я])"))

    def __init__(self, name: str, version: str) -> None:
        self.name = name
        self.info = Info("closed, reconstructed by ctok", None, None, True, has_pieces=False)
        (wheel,) = fetch(f"tokenizers.{name}", WHEEL).files.values()
        self._ctok = ctok = _import(wheel)
        family = ctok.main.FAMILIES[ctok.main._family(version)]
        with zipfile.ZipFile(wheel) as archive:
            document = json.loads(archive.read(f"ctok/data/{family.pieces}"))
        document["meta"].update(family.meta)
        self._model: Any = ctok.main.TokenizerModel(document)
        self._cached_count_word = functools.lru_cache(_CACHE_SIZE)(self._count_word)

    def count(self, text: str) -> int:
        """Count as ctok's `tile` does, but without building the tokens, and caching by word."""
        if not text:
            return 0
        ctok, model = self._ctok, self._model
        plain = ctok.normalize.nfc(text, fold_quotes=model.fold_quotes)
        marked = ctok.normalize.stream_norm(plain, model, raw_head_space=text.startswith(" "))
        total = len(ctok.engine.frame_tail(len(plain) - len(plain.rstrip("\n")), model))
        # The end-of-word marker only ever ends a token, so each word can be counted alone.
        end = ctok.constants.EOW_G
        for word in re.findall(f"[^{end}]*{end}|[^{end}]+", marked):
            is_short = len(word) <= _LONGEST_CACHED_WORD
            total += self._cached_count_word(word) if is_short else self._count_word(word)
        return total

    def _count_word(self, word: str) -> int:
        """Return the fewest tokens that cover the word."""
        engine, model = self._ctok.engine, self._model
        tokens, _ = engine.min_vocab_tile(
            word, model.trie, lambda index: engine.char_cost(model, word[index])
        )
        return int(tokens)
