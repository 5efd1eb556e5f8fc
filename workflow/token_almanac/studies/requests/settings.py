"""What the requests study takes from the config."""

from token_almanac.config.schema import Config
from token_almanac.core.files import sha256_files
from token_almanac.pipeline.inputs import pin_state
from token_almanac.pipeline.project import Study

STUDY = Study(
    reads=lambda config: [
        *(f"tools.{name}" for name in config.tools),
        *(f"requests.{name}" for name in config.requests),
    ]
)


def tokenizers(config: Config) -> list[str]:
    return [name for name, entry in config.tokenizers.items() if not entry.provider]


def templates(config: Config) -> dict[str, str]:
    """What tells one state of each chat template from another. A tokenizer's hash doesn't."""
    named = {model.tokenizer for model in config.models.values()}
    states = {}
    for name, entry in config.tokenizers.items():
        if (entry.chat or entry).path and (config.requests or name in named):
            from token_almanac.tokenization.chat_files import chat_files

            states[name] = sha256_files(chat_files(name, entry).values())
        elif entry.chat:
            states[name] = pin_state(f"tokenizers.{name}.chat", entry.chat)
    return states
