"""Measure each claim in data/claims.yaml, give it a verdict, and write claims.csv."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from token_almanac.bundle import ROOT
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.parsers.yaml_text import read_yaml
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.claims import Claim
from token_almanac.studies.claims import measurements
from token_almanac.studies.claims.inputs import ClaimInputs, NotMeasured
from token_almanac.tokenization.load import load_entry
from token_almanac.tokenization.rank_file import openai_encoding

CLOSE = 0.10  # the relative error up to which a claim is called close
_NUMBER = r"[+-]?\d+(?:\.(\d+))?"


def judge(published: str, measured: Any) -> tuple[str, str]:
    """Return the measurement as text, and the verdict.

    `published` is a number, a range ("5 to 10"), an ordering ("a < b") or any other exact text.
    """
    if isinstance(measured, dict):
        first, second = (measured[name] for name in published.split(" < "))
        sign = "<" if first < second else "=" if first == second else ">"
        shown = f" {sign} ".join(f"{name} ({measured[name]})" for name in published.split(" < "))
        return shown, "reproduced" if first < second else "differs"
    if isinstance(measured, str):
        return measured, "reproduced" if measured == published else "differs"
    if " to " in published:
        low, high = map(float, published.split(" to "))
        return f"{measured:.1f}", "reproduced" if low <= measured <= high else "differs"
    match = re.fullmatch(_NUMBER, published)
    assert match, f"{published} is not a number"
    # Show the measurement as the claim is written: to as many decimals, with a sign if it has one.
    sign, decimals = "+" if published[0] in "+-" else "", len(match[1] or "")
    shown = f"{measured:{sign}.{decimals}f}"
    if float(shown) == float(published):
        return shown, "reproduced"
    return shown, "close" if abs(measured / float(published) - 1) <= CLOSE else "differs"


def _claims() -> Iterator[dict[str, Any]]:
    """Yield the claims. An entry with `each:` expands to several, one for each last argument."""
    listed = read_yaml(ROOT / "data" / "claims.yaml")
    for name, claim in listed["claims"].items():
        claim = claim | {"source": listed["sources"][name[0]]}
        if "each" not in claim:
            yield claim | {"id": name, "variant": []}
        for variant, published in claim.get("each", {}).items():
            yield claim | {
                "id": f"{name}.{re.sub(r'[^A-Za-z0-9]+', '_', str(variant))}",
                "claim": claim["claim"].format(claim.get("names", {}).get(variant, variant)),
                "published": published,
                "variant": [variant],
                "measure": [*claim["measure"], variant],
                "cause": claim.get("causes", {}).get(variant, claim.get("cause")),
            }


def _cause(claim: dict[str, Any], inputs: ClaimInputs) -> str:
    """Explain a difference. The cause is called a guess unless its `check` reproduces the claim."""
    cause = claim.get("cause")
    if cause and (check := claim.get("check")):
        measured = getattr(measurements, check[0])(inputs, *check[1:], *claim["variant"])
        shown, verdict = judge(claim["published"], measured)
        if verdict == "reproduced":
            return f"{cause} Measured that way, it is {shown}."
    return f"A guess, not measured: {cause}" if cause else ""


def _kind(claim: dict[str, Any]) -> str:
    relation = re.fullmatch(r"\S+ < \S+|same|different", claim["published"])
    return str(claim.get("kind", "ordering" if relation else "figure"))


def _row(claim: dict[str, Any], inputs: ClaimInputs) -> Claim:
    function, *arguments = claim["measure"]
    source = claim["source"]
    try:
        measured = getattr(measurements, function)(inputs, *arguments)
        shown, verdict = judge(claim["published"], measured)
        cause = "" if verdict == "reproduced" else _cause(claim, inputs)
    except NotMeasured as reason:
        shown, verdict, cause = "", "not measured", str(reason)
    return Claim(
        id=claim["id"],
        source=source["title"],
        claim=claim["claim"],
        published=claim["published"],
        measured=shown,
        verdict=verdict,
        method=claim.get("method", ""),
        cause=cause,
        kind=_kind(claim),
        source_author=source.get("author", ""),
        source_date=source.get("date", ""),
        source_url=source.get("url", ""),
    )


def tabulate(inputs: ClaimInputs) -> list[Claim]:
    return [_row(claim, inputs) for claim in _claims()]


def write(job: Job, tokenizers: list[Input[TokenizerEntry]], texts: list[str]) -> None:
    entries = [each.pinned() for each in tokenizers]
    loaders = {
        name: partial(load_entry, name, entry)
        for entry in entries
        if (name := openai_encoding(entry))
    }
    inputs = ClaimInputs(loaders, {label: job.texts(label) for label in texts})
    job.write(Claim, tabulate(inputs))
