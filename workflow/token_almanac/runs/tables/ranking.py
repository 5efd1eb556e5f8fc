"""Decide whether a token count may be ranked against others.

A tokenizer that loses text produces fewer tokens, and must never look cheaper for it. Nor may a
toy tokenizer on the text that it was trained on. The package, the page and the card all use this
one rule. report/page/ranking.py does the ranking.
"""


def may_rank(
    valid: bool,
    *,
    preserves_text: bool | None = None,
    reference_valid: bool | None = None,
    trained_on: bool | None = False,
) -> bool:
    """Check that a count may be named the cheapest. Pass None for a test that doesn't apply."""
    return valid and reference_valid is not False and preserves_text is not False and not trained_on
