"""Moved to `training.extending.extension`."""

from token_almanac.training.extending.extension import Extension, base_of, extend

Extended = Extension
__all__ = ["Extended", "base_of", "extend"]
