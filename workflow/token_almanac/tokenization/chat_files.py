"""Find the files that hold a tokenizer's chat templates, settings and special tokens."""

from pathlib import Path

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.download.fetch import fetch
from token_almanac.download.pins import pin
from token_almanac.download.selection import Files, from_folder
from token_almanac.tokenization.load import pin_tokenizer

_PATTERNS = (
    "chat_template.jinja",
    "additional_chat_templates/*.jinja",
    "chat_template.json",
    "tokenizer_config.json",
    "added_tokens.json",
    "special_tokens_map.json",
    "config.json",
    "tokenizer.json",
)


def chat_files(name: str, entry: TokenizerEntry) -> Files:
    """Return the files from the entry's `chat:`, or else from its Hub repository or its folder.

    They are keyed by their paths in the folder. Read them with settings_files.TokenizerSettings.
    """
    label = f"tokenizers.{name}.chat"
    if entry.chat:
        return fetch(label, pin(label, entry.chat).entry).files
    if entry.hub:
        revision = pin_tokenizer(name, entry).entry.revision
        wanted = TokenizerEntry(hub=entry.hub, revision=revision, files=list(_PATTERNS))
        try:
            return fetch(label, pin(label, wanted).entry).files
        except UserError as error:
            if "no file matches" not in str(error):
                raise
    if entry.path:
        path = Path(entry.path).expanduser()
        if path.is_dir():
            return from_folder(path, _PATTERNS, exclude=())
        # Beside a vocabulary with any other name, the files may belong to another tokenizer.
        if path.name.startswith(("tokenizer.", "vocab.", "merges.")):
            return from_folder(path.parent, _PATTERNS, exclude=())
    return {}
