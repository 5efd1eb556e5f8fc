"""A progress bar on standard error, shown only once the work has taken a while."""

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm


def bar(label: str, total: int | None, unit: str, hidden: bool = False) -> "tqdm[NoReturn]":
    """Return a progress bar. It updates rarely if standard error is not a terminal."""
    from tqdm import tqdm

    is_terminal = sys.stderr.isatty()
    return tqdm(
        desc=label,
        total=total,
        unit=unit,
        unit_scale=True,
        leave=False,
        disable=hidden,
        delay=1 if is_terminal else 3,
        mininterval=0.2 if is_terminal else 3,  # a log file keeps every update
    )
