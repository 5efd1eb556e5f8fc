"""A tokenizer's chat template, chosen and given its variables as transformers does."""

import datetime
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from token_almanac.billing.prompts import template_process
from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.core.parsers.json_text import loads
from token_almanac.tokenization.chat_files import TOOL_TEMPLATE

MAX_FILE_MB = 16
_SMALL_REQUEST = 100_000  # bytes


def settings_of(files: Mapping[str, Path]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name in ("special_tokens_map.json", "tokenizer_config.json", "chat_template.json"):
        if name in files:
            value = loads(read_text(files[name], limit_mb=MAX_FILE_MB), name)
            settings |= value if isinstance(value, dict) else {}
    # Templates in files of their own replace all of those in the settings.
    named = [
        {"name": name, "template": read_text(files[file], limit_mb=MAX_FILE_MB)}
        for name, file in (("default", "chat_template.jinja"), ("tool_use", TOOL_TEMPLATE))
        if file in files
    ]
    return settings | {"chat_template": named} if named else settings


class ChatTemplate:
    def __init__(self, name: str, settings: dict[str, Any], today: datetime.date) -> None:
        self.name, self._today = name, today
        self._runaway = ""  # what it did on a small request, and would do on each line of a log
        self._tokens = {
            key: value.get("content") if isinstance(value, dict) else value
            for key, value in settings.items()
            if key.endswith("_token") and isinstance(value, str | dict)
        }
        given = settings["chat_template"]
        try:
            named = [{"name": "default", "template": given}] if isinstance(given, str) else given
            sources = {each["name"]: each["template"] for each in named}
            self._plain = sources["default"]
            self._tools = sources.get("tool_use", self._plain)
        except (KeyError, TypeError) as error:
            raise UserError(f"the chat template of {name} is broken: {error!s:.200}") from None

    def _answer(self, source: str, variables: dict[str, Any]) -> dict[str, str]:
        if self._runaway:
            return {"error": self._runaway}
        job = pickle.dumps((source, self._today, variables))
        try:
            return template_process.render(job)
        except template_process.OverLimit as error:
            if len(job) - len(source) < _SMALL_REQUEST:
                self._runaway = str(error)
            return {"error": str(error)}

    def render(self, messages: list[Any], tools: list[Any], options: dict[str, Any]) -> str:
        given = {"messages": messages, "tools": tools or None, "documents": None}
        variables = self._tokens | {"add_generation_prompt": True} | options | given
        answer = self._answer(self._tools if tools else self._plain, variables)
        if "error" in answer:
            raise UserError(f"the chat template of {self.name} {answer['error']}")
        return answer["prompt"]
