"""The parts that a request's input is divided into, and what the commands and pages call them."""

from typing import Literal, get_args

Part = Literal[
    "system",
    "tool_definitions",
    "output_schema",
    "user",
    "assistant",
    "tool_calls",
    "tool_results",
    "framing",  # roles, special tokens and what else the provider adds
    "images",
    "unsplit",  # a bill's input, where we have no count of our own
]
PARTS: tuple[Part, ...] = get_args(Part)
PART_NAMES: dict[str, str] = {
    **{part: part.replace("_", " ") for part in PARTS},
    "system": "system prompt",
    "user": "user messages",
    "assistant": "earlier replies",
    "framing": "message overhead",
    "unsplit": "not itemized",
}
