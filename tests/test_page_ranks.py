"""The findings, the page's scripts and the card name the same winners."""

import re

import pytest

from support.page_runs import table
from support.page_scripts import figure_texts
from support.project import CLONE
from token_almanac import open_run
from token_almanac.report.card import document, plot
from token_almanac.report.page import ranking
from token_almanac.report.page.render import sections_of
from token_almanac.report.page.view import View, where

RUN = open_run(CLONE / "reports/2026-12-29-f6676d24374d")


@pytest.fixture(scope="module")
def view():
    return View(RUN)


def card_winners(card, heading):
    """Map each row of the scoreboards in a section of the card to its bold tokenizers."""
    section = card.partition(f"<summary>{heading}")[2].partition("</details>")[0]
    winners, header = {}, []
    for line in section.splitlines():
        cells = [cell.strip().replace("\\", "") for cell in line.split("|")[1:-1]]
        if cells[-1:] == ["Its place"]:
            header = [name.removesuffix(" ≈") for name in cells]
        elif "**" in line and len(cells) == len(header):
            winners[cells[0].removesuffix(" ◊")] = {
                n for n, cell in zip(header, cells, strict=True) if "**" in cell
            }
    return winners


def test_the_page_and_the_card_agree(view, monkeypatch):
    monkeypatch.setattr(plot, "dot_plot", lambda *_: b"")
    card = document.files(view, "o200k_base")["card.md"].decode()
    headings = {"typical": "Languages, typically", "udhr": "Languages in "}
    requests = [
        ("languages", figure, {"corpus": corpus})
        for corpus in headings
        for figure in ("premium-table", "summary")
    ]
    shown = iter(figure_texts(view, sections_of(view), requests))
    tokenizer_of = {view.names.title(name): name for name in view.tokenizers}
    for heading in headings.values():
        by_language, summary = next(shown), next(shown)
        on_card = card_winners(card, heading)
        assert len(by_language["rows"]) >= 20
        for label, *_, fewest in by_language["rows"]:
            name = max((name for name in on_card if label.startswith(name)), key=len)
            on_page = {tokenizer_of[title.strip("≈ §")] for title in fewest.split(", ")}
            assert on_page <= on_card[name], label  # the card also has those within 0.5%
        (named,) = re.findall(r"\((\w+)\)", summary["title"].partition(". ")[2])
        label = "Median of the 57 languages in 3 or more corpora"
        assert named in on_card.get(label, on_card.get("Median language"))


def test_the_winner_has_the_fewest_tokens_of_those_that_keep_the_text(view):
    stored = table(RUN, "languages", corpus="udhr", language="kor", valid="true")
    kept = [row for row in stored if row["preserves_text"] != "false"]
    assert len(kept) < len(stored)
    expected = [row["tokenizer"] for row in sorted(kept, key=lambda row: int(row["tokens"]))]
    ranked = [r for r in where(view.rows("languages"), corpus="udhr", language="kor") if r["rank"]]
    assert [row["tokenizer"] for row in sorted(ranked, key=lambda row: row["rank"])] == expected


def test_a_typical_figure_that_lacks_a_corpus_wins_nowhere():
    """Its mean is over easier text."""
    shared = {"tag": "am", "estimate": False, "preserves_text": True}
    shared |= {"reference": "en", "baseline_tokens": None}
    rows = [
        shared
        | {"tokenizer": "partial", "corpora": 2, "complete": False, "ratio_to_baseline": 1.0},
        shared | {"tokenizer": "whole", "corpora": 3, "complete": True, "ratio_to_baseline": 2.0},
    ]
    ranking.add_ranks("typical", rows, read_table=None)
    assert [row["rank"] for row in rows] == [None, 1]
    assert ranking.compare_typical("", rows).ranks == {"whole": 1}


def test_compact_json_wins_a_tie_and_an_inexact_format_takes_no_part():
    tokens = {"toon": 10, "json_compact": 10, "yaml": 12, "csv": 5}
    shared = {"dataset": "d", "records": 1, "tokenizer": "t", "valid": True}
    rows = [
        shared | {"format": name, "tokens": n, "fidelity": "untyped" if name == "csv" else "exact"}
        for name, n in tokens.items()
    ]
    ranking.add_ranks("formats", rows, read_table=None)
    assert [row["rank"] for row in rows] == [2, 1, 3, None]
