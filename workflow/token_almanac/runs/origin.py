"""Which code to check out to reproduce a run."""

from typing import NamedTuple

from token_almanac.runs.run import Run

# Their manifests name no commit. Earlier code made the last two.
_RELEASED_WITH = {
    "2026-12-25-d9c71155be92": "31ef4f3",
    "2026-12-26-49929a5c1019": "ad246bc",
    "2026-12-26-7fac7a9a7b62": "ad246bc",
}


class Origin(NamedTuple):
    commit: str  # empty if it isn't known
    released_with: bool = False  # rather than made by
    modified: bool = False  # tracked files differed from the commit


def origin_of(run: Run) -> Origin:
    code = run.manifest["code"]
    if "commit" in code:
        return Origin(str(code["commit"]), modified=bool(code.get("modified")))
    return Origin(_RELEASED_WITH.get(run.id, ""), released_with=run.id in _RELEASED_WITH)
