"""Count the tokens of an image from its size, by each maker's rule."""

import re
from collections.abc import Callable, Iterator
from math import ceil, floor, sqrt

from token_almanac.billing.apis.conversation import Image, Message
from token_almanac.billing.prompts.base import Span

# From OpenAI's "Images and vision". The first pattern that matches holds.
_PATCH_FACTORS = {
    "gpt-4.1-mini": 1.62,
    "gpt-4.1-nano": 2.46,
    "o4-mini": 1.72,
    "gpt-5-nano": 1.5,
    r"gpt-5-mini|gpt-5\.1-codex-mini|gpt-5\.[2-9]|gpt-[6-9]": 1.2,
}
_TILE_COSTS = {  # for the image, and for each tile
    "gpt-4o-mini": (2833, 5667),
    "gpt-4": (85, 170),
    "gpt-5": (70, 140),
    r"o\d": (75, 150),
    "computer-use": (65, 129),
}
# From the Gemini API's "Media resolution".
_GEMINI_3 = {"low": 280, "medium": 560, "ultra_high": 2240}
_GEMINI_2 = {"low": 64, "medium": 256}
_GEMINI_TILE = 258
_UNSEEN = "no recording has an image of this size or detail on this generation"


def spans(rule: Callable[[Image], Span] | None, message: Message) -> Iterator[Span]:
    """Count a message's images by a rule. With no rule, report them as uncounted."""
    for image in message.images:
        span = rule(image) if rule else Span("images", dropped="image")
        yield span._replace(identity=image.identity)


def _grid(width: float, height: float, side: int) -> int:
    """Return how many squares of this side cover an image."""
    return ceil(width / side) * ceil(height / side)


def _within(image: Image, longest: int) -> tuple[int, int]:
    """Return an image's size, scaled down until neither side is longer than `longest`."""
    scale = min(1, longest / max(image.width, image.height))
    return max(round(image.width * scale), 1), max(round(image.height * scale), 1)


def _openai_patches(image: Image, longest: int, budget: int) -> int:
    """Count the 32 px patches of an image, after it is scaled down to fit the budget."""
    width, height = _within(image, longest)
    if _grid(width, height, 32) <= budget:
        return _grid(width, height, 32)
    across, down = sqrt(budget * width / height), sqrt(budget * height / width)
    scale = min(max(floor(side), 1) / side for side in (across, down))  # to whole patches
    return min(_grid(round(across * scale, 6), round(down * scale, 6), 1), budget)


def _openai_limits(model: str, detail: str) -> tuple[int, int]:
    """Return the longest side and the most patches that a model takes."""
    if not re.search(r"gpt-5\.[4-9]|gpt-[6-9]", model):
        return 2048, 1536
    if detail == "low":
        return 512, 256
    if detail == "high" or (detail != "original" and "gpt-5.4" in model):
        return 2048, 2500
    return (6000, 10_000) if re.search(r"gpt-5\.[45]", model) else (65_535, 30_000)


def openai(model: str, image: Image) -> Span:
    for pattern, factor in _PATCH_FACTORS.items():
        if re.search(pattern, model):
            patches = _openai_patches(image, *_openai_limits(model, image.detail))
            resized = patches != _grid(image.width, image.height, 32)
            doubt = _UNSEEN if resized or patches > 1536 else ""
            tokens = floor(round(patches * factor, 6))
            return Span("images", tokens=tokens, fitted="openai.image", doubt=doubt)
    for pattern, (base, tile) in _TILE_COSTS.items():
        if re.search(pattern, model):
            width, height = _within(image, 2048)
            scale = min(1, 768 / min(width, height))
            tiles = _grid(round(width * scale), round(height * scale), 512)
            return Span("images", tokens=base if image.detail == "low" else base + tile * tiles)
    return Span("images", dropped="image")


def claude(version: float, image: Image) -> Span:
    """Count 28 px patches, at the largest size within the limits of Anthropic's "Vision"."""
    longest, budget = (2576, 4784) if version >= 4.7 else (1568, 1568)
    while (patches := _grid(*_within(image, longest), 28)) > budget:
        longest -= 1
    return Span("images", tokens=patches, fitted="claude.image")


def gemini(version: float, image: Image) -> Span:
    width, height = image.width, image.height
    if version >= 3:  # the bills show the largest grid of the image's shape within the budget
        budget = _GEMINI_3.get(image.detail, 1120)
        across, down = floor(sqrt(budget * width / height)), floor(sqrt(budget * height / width))
        return Span("images", tokens=min(max(across, 1) * max(down, 1), budget))
    if image.detail in _GEMINI_2:
        return Span("images", tokens=_GEMINI_2[image.detail], doubt=_UNSEEN)
    if version < 2 or max(width, height) <= 384:
        return Span("images", tokens=_GEMINI_TILE)
    if version >= 2.5:  # Google documents tiles for these too, but the bills have none
        return Span(
            "images", tokens=_GEMINI_TILE, doubt=_UNSEEN if max(width, height) > 768 else ""
        )
    side = min(max(floor(min(width, height) / 1.5), 256), 768)
    tiles = _grid(*_within(image, 3072), side) + 1  # and the whole image, scaled down
    return Span("images", tokens=_GEMINI_TILE * tiles)


def mistral(is_pixtral: bool, image: Image) -> Span:
    """Count patches and a token at the end of each row, as mistral-common does."""
    patch, longest = (16, 1024) if is_pixtral else (28, 1540)
    width, height = _within(image, longest)
    return Span("images", tokens=(ceil(width / patch) + 1) * ceil(height / patch))
