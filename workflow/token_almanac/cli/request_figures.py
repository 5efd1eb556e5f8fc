"""How `almanac request` writes its numbers."""

from collections.abc import Sequence

from token_almanac.billing.summary import Dollars
from token_almanac.cli.output import print_table


def money(usd: float) -> str:
    places = 2 if abs(usd) >= 10 or not usd else 4 if abs(usd) >= 0.01 else 6
    return f"{'-' if usd < 0 else ''}${abs(usd):,.{places}f}"


def dollars(spend: Dollars, marks: str = "") -> str:
    if spend.unpriced and spend.unpriced == spend.requests:
        return "no price"
    return marks + money(spend.usd)


def mark(floor: object = False, ceiling: object = False, estimate: object = False) -> str:
    """A sum of floors and ceilings is bounded on neither side."""
    if floor and ceiling:
        return "≈"
    bound = "≥" if floor else "≤" if ceiling else ""
    return f"{bound}≈" if estimate else bound


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else ""


def requests(count: int) -> str:
    return "1 request" if count == 1 else f"{count:,} requests"


def print_figures(header: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1) -> None:
    print_table(header, rows, "<" * left + ">" * (len(header) - left))
    print()
