"""Token Almanac: what text costs in tokens, by language and format."""

import importlib
from typing import TYPE_CHECKING, Any

from token_almanac.bundle import VERSION as __version__
from token_almanac.core.errors import UserError

if TYPE_CHECKING:
    from token_almanac.api import (
        compare_formats,
        count_request,
        count_requests,
        extend,
        load_tokenizer,
        open_run,
        render_format,
        split_text,
        summarize_requests,
        train,
        train_parity,
    )
    from token_almanac.report.export.run import Run
    from token_almanac.tokenization.base import Piece, Tokenizer
    from token_almanac.tokenization.split import Part
    from token_almanac.training.settings import Settings

__all__ = [
    "Part",
    "Piece",
    "Run",
    "Settings",
    "Tokenizer",
    "UserError",
    "__version__",
    "compare_formats",
    "count_request",
    "count_requests",
    "extend",
    "load_tokenizer",
    "open_run",
    "render_format",
    "split_text",
    "summarize_requests",
    "train",
    "train_parity",
]
# Where each name is defined, if not in api.py.
_MODULES = {
    "Part": "tokenization.split",
    "Piece": "tokenization.base",
    "Tokenizer": "tokenization.base",
    "Run": "report.export.run",
    "Settings": "training.settings",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that commands and jobs start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'token_almanac' has no attribute {name!r}")
    return getattr(importlib.import_module(f"token_almanac.{_MODULES.get(name, 'api')}"), name)
