"""The cache of replies from LLM APIs: one JSON file for each, named by its request's hash."""

import json
import os
from typing import Any

from token_almanac.core.files import write_text
from token_almanac.download import cache


class ReplyCache:
    """One folder of the per-user cache. It holds no API key, and no request except as a hash."""

    def __init__(self, folder: str) -> None:
        self._name = folder
        self._folder = cache.root() / folder

    def get(self, request_hash: str) -> Any:
        """Return the stored JSON value, or None if it is missing or damaged."""
        try:
            return json.loads((self._folder / f"{request_hash}.json").read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None

    def prepare(self) -> None:
        """Create the folder. Call this before sending, so that no paid reply is lost."""
        cache.writable_folder(self._name, mode=0o700)  # replies may quote the user's data

    def put(self, request_hash: str, reply: object) -> None:
        self.prepare()
        write_text(self._folder / f"{request_hash}.json", json.dumps(reply))

    def identity(self) -> str:
        """Return a random id that lasts until the folder is deleted."""
        path = self._folder / "id"
        if not path.exists() or not path.stat().st_size:
            self.prepare()
            # If two processes race, both append, and both then read the first one's line.
            with path.open("a", encoding="ascii") as file:
                file.write(os.urandom(8).hex() + "\n")
        return path.read_text("ascii", "replace").partition("\n")[0]
