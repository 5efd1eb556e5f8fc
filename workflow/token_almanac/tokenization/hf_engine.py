"""The tokenizers library behind one interface. Its 0.23 and 1.0 differ, and both are in use."""

import json
from collections.abc import Mapping
from typing import Any

import tokenizers

from token_almanac.core.errors import UserError


class Engine:
    """Runs a tokenizer.json on the text alone: no framing, padding or truncation."""

    def __init__(self, spec: Mapping[str, Any]) -> None:
        self.json = text = json.dumps({**spec, "padding": None, "truncation": None})
        try:
            loaded: Any = tokenizers.Tokenizer.from_str(text)
            self._is_compiled = hasattr(loaded, "compile")  # since 1.0
            self._engine: Any = loaded.compile() if self._is_compiled else loaded
        except Exception as error:  # 0.23 raises nothing narrower
            if "slim JSON reader" in str(error):
                raise UserError(
                    f"tokenizers {tokenizers.__version__} can't run this tokenizer.json "
                    f"({str(error).partition('. ')[0]}). Version 0.23 can: "
                    "pip install 'tokenizers==0.23.*'"
                ) from None
            raise ValueError(str(error)) from None

    def encode(self, text: str, control: bool = False) -> list[int]:
        """With `control`, text that spells a special token is that token, as in a chat template."""
        options = {"add_special_tokens": False}
        if self._is_compiled:
            options["encode_special_tokens"] = not control
        else:
            self._engine.encode_special_tokens = not control
        try:
            ids: list[int] = self._engine.encode(text, **options).ids
        except Exception as error:  # as when its unknown token is not in its vocabulary
            raise UserError(
                f"the tokenizer can't encode this text ({error!s:.80}). Mend its file."
            ) from None
        return ids

    def decode(self, ids: list[int]) -> str:
        return str(self._engine.decode(ids, skip_special_tokens=False))

    def size(self) -> int:
        """With the added tokens."""
        return int(self._engine.get_vocab_size())

    def token(self, number: int) -> str | None:
        text: str | None = self._engine.id_to_token(number)
        return text

    def id(self, token: str) -> int | None:
        number: int | None = self._engine.token_to_id(token)
        return number
