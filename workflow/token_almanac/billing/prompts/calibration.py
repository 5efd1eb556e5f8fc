"""Constants fitted to recorded bills, and the errors that remain.

`benchmarks/request_accuracy.py FILE... --fit` prints these tables, and docs/requests.md
describes the recordings. Figures that providers publish are in each family's own module.
"""

from typing import NamedTuple


class Error(NamedTuple):
    """Our error as a share of the billed tokens, on projects that were held out of the fit."""

    median: float
    p90: float
    recordings: int

    def __str__(self) -> str:
        return (
            f"on {self.recordings} recordings the median error was {self.median:.1%}, "
            f"and 90% were within {self.p90:.1%}"
        )


# Tokens that no provider publishes. A negative one corrects a text that we write a little long.
FITTED = {
    "claude.argument": 14,  # the tags around each argument of a call
    "claude.call": 40,  # the tags around a call and its result
    "claude.exchange": 6,  # an assistant's turn, and the start of the user's next
    "claude.exchange_4_7": 1,  # more, from 4.7 on
    "claude.image": 3,  # around each image
    "claude.named": 5,  # a choice of one tool
    "claude.no_choice": -13,  # `tool_choice: none`, from 4.7 on
    "claude.output": 81,  # the instruction that comes with an output schema
    "claude.output_4_7": 39,  # more, from 4.7 on
    "claude.parallel": 25,  # several calls in one turn
    "claude.returned_image": 18,  # images in a tool's result
    "claude.serial": -25,  # the preamble is shorter where parallel calls are forbidden
    "claude.serial_4_5": -206,
    "claude.task_budget": 35,  # the instruction that comes with a task budget
    "claude.thinking": 29,  # and with a thinking budget
    "claude.tool": 6,  # around each definition
    "gemini.turn": 1,  # from 2.5 on
    "openai.bundle": 10,  # several calls in one turn of a chat request
    "openai.call": 5,  # addressing a call and its result
    "openai.call_bundled": 11,
    "openai.call_gpt5": 11,
    "openai.channel": 2,  # on the model's own messages, from GPT-5 on
    "openai.channel_json": 6,  # the same, under an output schema
    "openai.image": 1,  # beside an image's patches
    "openai.named": 8,  # a choice of one tool, before GPT-5
    "openai.output": 2,  # beside an output schema, before GPT-5
    "openai.reply_reasoning": -1,
    "openai.tool": -1,
    "openai.tools_added": 102,  # the instruction that comes with tools added in mid-conversation
    "openai.tools_gpt5": 81,  # the preamble for tools, by API and generation
    "openai.tools_gpt5_responses": 3,
    "openai.tools_responses": -2,
}
# By family and by kind of request (see `counting.kind_of`).
ERRORS = {
    ("claude", "images"): Error(0.006, 0.028, 54),
    ("claude", "schema"): Error(0.000, 0.150, 28),
    ("claude", "text"): Error(0.000, 0.059, 196),
    ("claude", "tools"): Error(0.003, 0.021, 177),
    ("gemini", "images"): Error(0.000, 0.010, 22),
    ("gemini", "schema"): Error(0.000, 0.010, 39),
    ("gemini", "text"): Error(0.000, 0.013, 137),
    ("gemini", "tools"): Error(0.000, 0.010, 80),
    ("mistral", "images"): Error(0.000, 0.010, 65),
    ("mistral", "schema"): Error(0.000, 0.010, 18),
    ("mistral", "text"): Error(0.000, 0.010, 130),
    ("mistral", "tools"): Error(0.000, 0.010, 79),
    ("openai", "images"): Error(0.000, 0.010, 72),
    ("openai", "schema"): Error(0.006, 0.073, 152),
    ("openai", "text"): Error(0.000, 0.010, 697),
    ("openai", "tools"): Error(0.000, 0.050, 397),
}
# The most tools, messages and tokens in any recording.
LARGEST = {
    "claude": (15, 20, 13173),
    "gemini": (3, 7, 2612),
    "mistral": (1, 3, 2297),
    "openai": (4, 26, 64273),
}
