"""A progress bar on standard error, shown only once work has taken a while."""

import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm


def bar(label: str, total: int | None, unit: str, hidden: bool = False) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    live = sys.stderr.isatty()
    return tqdm(
        desc=label,
        total=total,
        unit=unit,
        unit_scale=True,
        leave=False,
        disable=hidden,
        delay=1 if live else 3,
        mininterval=0.2 if live else 3,  # a log keeps every update
    )
