"""Update the files in a run's folder that are outside its digest, such as the citation."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from token_almanac.core import outputs
from token_almanac.core.errors import UserError, note


def update(
    files: Mapping[Path, str], recognise: outputs.Recogniser, remove: Iterable[Path] = ()
) -> bool:
    """Write and remove files as `outputs.write` does. Return whether that was allowed.

    If the user has edited one of them, all are kept as they are, with a note. The run's data is
    complete without the update, so that is no reason to fail.
    """
    try:
        outputs.write(files, remove=remove, recognise=recognise)
    except UserError as error:
        note(f"not updated: {error}")
        return False
    return True
