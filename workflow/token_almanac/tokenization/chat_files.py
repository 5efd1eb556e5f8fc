"""The files that hold a tokenizer's chat template and its control tokens."""

from pathlib import Path

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.errors import UserError
from token_almanac.download.fetch import fetch
from token_almanac.download.pins import pin
from token_almanac.download.selection import Files
from token_almanac.tokenization.load import pin_tokenizer

TOOL_TEMPLATE = "additional_chat_templates/tool_use.jinja"
_TEMPLATES = ("chat_template.jinja", TOOL_TEMPLATE, "chat_template.json", "tokenizer_config.json")
NAMES = (*_TEMPLATES, "added_tokens.json", "special_tokens_map.json", "tokenizer.json")


def chat_files(name: str, entry: TokenizerEntry) -> Files:
    """Those of NAMES that it has: from its `chat:`, its Hub repository or its folder."""
    label = f"tokenizers.{name}.chat"
    if entry.chat:
        return fetch(label, pin(label, entry.chat).entry).files
    if entry.hub:
        pinned = pin_tokenizer(name, entry).entry
        wanted = TokenizerEntry(hub=entry.hub, revision=pinned.revision, files=list(NAMES))
        try:
            return fetch(label, pin(label, wanted).entry).files
        except UserError as error:
            if "no file matches" not in str(error):
                raise
    if entry.path:
        path = Path(entry.path).expanduser()
        folder = path if path.is_dir() else path.parent
        # Beside a file of any other name, they may be another tokenizer's.
        if path.is_dir() or path.name.startswith(("tokenizer.", "vocab.", "merges.")):
            return {file: folder / file for file in NAMES if (folder / file).is_file()}
    return {}
