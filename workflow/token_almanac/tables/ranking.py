"""Which cells may be ranked. Lost text must never look cheap."""

from token_almanac.tables.schema import Row


def premium_is_ranked(row: Row) -> bool:
    """A premium over a reference text that was itself lost means nothing either."""
    return bool(row["valid"] and row["reference_valid"])


def is_ranked(row: Row) -> bool:
    """For formats and content, where whitespace and letter case matter."""
    return bool(row["valid"]) and row["preserves_text"] is not False
