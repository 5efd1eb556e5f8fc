"""Which counts may be ranked. Lost text must never look cheap.

`ranked` is this flag and nothing else, on a row of the package, of the card or of the page.
"""


def may_rank(
    valid: bool, *, preserves_text: bool | None = None, reference_valid: bool | None = None
) -> bool:
    """Whether a count may be named the cheapest. None is for a test that doesn't apply to it."""
    return valid and reference_valid is not False and preserves_text is not False
