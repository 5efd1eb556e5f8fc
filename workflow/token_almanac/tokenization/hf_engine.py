"""One interface to Hugging Face's tokenizers library, whose versions 0.23 and 1.0 differ."""

import json
from collections.abc import Mapping
from typing import Any

import tokenizers

from token_almanac.core.errors import UserError
from token_almanac.tokenization.base import is_library_failure

_MAX_CAUSE = 1000  # characters; the library's message can quote any amount of the file


def _cause(error: BaseException) -> str:
    """Return the library's message. One that is absurdly long loses its middle."""
    message = str(error).rstrip(". \n")
    if len(message) <= _MAX_CAUSE:
        return message
    return f"{message[: _MAX_CAUSE // 2]} [...] {message[-_MAX_CAUSE // 2 :]}"


class Engine:
    """Runs a tokenizer.json on the text alone: no special tokens, padding or truncation."""

    def __init__(self, spec: Mapping[str, Any], name: str = "this tokenizer.json") -> None:
        self.json = json.dumps({**spec, "padding": None, "truncation": None})
        self._name = name
        try:
            loaded: Any = tokenizers.Tokenizer.from_str(self.json)
            self._is_compiled = hasattr(loaded, "compile")  # since 1.0
            self._engine: Any = loaded.compile() if self._is_compiled else loaded
        except BaseException as error:
            if not is_library_failure(error):
                raise
            version = tokenizers.__version__
            advice = "The file may be damaged: get it again."
            if not version.startswith("0."):
                advice = (
                    "Unless the file is damaged, version 0.23 may read it: "
                    "pip install 'tokenizers==0.23.*'"
                )
            raise UserError(
                f"tokenizers {version} can't run {name} ({_cause(error)}). {advice}"
            ) from None

    def encode(self, text: str, control: bool = False) -> list[int]:
        """Return the ids. With `control`, text that spells a special token is that token."""
        options = {"add_special_tokens": False}
        if self._is_compiled:
            options["encode_special_tokens"] = not control
        else:
            self._engine.encode_special_tokens = not control
        try:
            ids: list[int] = self._engine.encode(text, **options).ids
        except BaseException as error:  # as when its unknown token is not in its vocabulary
            if not is_library_failure(error):
                raise
            raise UserError(
                f"{self._name} can't encode this text ({_cause(error)}). Fix its file."
            ) from None
        return ids

    def decode(self, ids: list[int]) -> str:
        try:
            return str(self._engine.decode(ids, skip_special_tokens=False))
        except BaseException as error:
            if not is_library_failure(error):
                raise
            raise UserError(
                f"{self._name} can't decode its own tokens ({_cause(error)}). Fix its file."
            ) from None

    def size(self) -> int:
        """Return the number of tokens, including the added ones."""
        return int(self._engine.get_vocab_size())

    def token(self, number: int) -> str | None:
        text: str | None = self._engine.id_to_token(number)
        return text

    def id(self, token: str) -> int | None:
        number: int | None = self._engine.token_to_id(token)
        return number
