"""What the overview needs from the config."""

from token_almanac.config.base import Entry
from token_almanac.config.schema import Config
from token_almanac.core.errors import UserError
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.project import Project, Study


def _check_patterns(config: Config) -> None:
    """Refuse a mix's bad pattern before any job. Any run can have mixes, for its toy tokenizers."""
    for name, mix in config.mixes.items():
        if "pattern" in mix.plain():
            from token_almanac.training.settings import Settings

            try:
                Settings(split=mix.pattern)
            except UserError as error:
                raise UserError(f"config: mixes.{name}.pattern: {error}") from None


STUDY = Study(check=_check_patterns)


def worded(project: Project) -> list[Input[Entry]]:
    """Return every tokenizer's whole entry, including the titles and notes that no count needs."""
    labels = [f"tokenizers.{name}" for name in project.config.tokenizers]
    return [Input(label, project.loadable(label)) for label in labels]
