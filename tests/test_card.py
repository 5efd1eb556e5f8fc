"""The report card: its arithmetic on the released run, its line-up, and one whole card."""

import hashlib
import re

import pytest
from markdown_it import MarkdownIt

from support import project
from support.edited_run import FORMAT_1, edited_run
from support.markdown import tables_in
from token_almanac import open_run
from token_almanac.config.load import load
from token_almanac.core.errors import UserError
from token_almanac.report.card import comparisons, document, folder, plot
from token_almanac.report.card import run as build
from token_almanac.report.card import run as settings
from token_almanac.report.card.markdown import format_rank
from token_almanac.report.page.ranking import Comparison, TokenizerScore
from token_almanac.report.page.view import View
from token_almanac.tokenization.find import find_entry
from token_almanac.training import rank_files


@pytest.fixture
def card_of(tmp_path, monkeypatch):
    """cl100k_base's card from the format 1 run, where r50k_base is the baseline.

    de, en, hi and ja take 161, 105, 447 and 212 tokens, and on r50k_base hi takes 683.
    """
    monkeypatch.setattr(plot, "dot_plot", lambda *_: b"")

    def make(where=lambda row: True, **cells):
        def edit(table, row):
            chosen = row.get("tokenizer") == "cl100k_base" and where(row)
            return row | {k: v for k, v in cells.items() if k in row} if chosen else row

        run = open_run(edited_run(tmp_path / "run", edit))
        return document.files(View(run), "cl100k_base")[folder.CARD].decode()

    return make


def hindi(row):
    return row.get("language") == "hi" and "premium" in row


def test_places_ties_and_margins():
    values = {"a": (2, True), "b": (2, True), "c": (3, True), "lossy": (1, False)}
    comparison = Comparison(
        "", {name: TokenizerScore(v, ok, False, not ok) for name, (v, ok) in values.items()}
    )
    assert [comparison.place(name) for name in values] == [1, 1, 3, None]
    assert [comparison.margin(name) for name in values] == [0, 0, 0.5, -0.5]


def test_a_language_counts_once_in_the_median_and_only_over_covered_texts():
    def row(tokenizer, language, tokens, valid=True):
        cells = {"tokenizer": tokenizer, "language": language, "iso639_3": language[:3]}
        cells |= {"tokens": tokens, "baseline_tokens": 10, "ratio_to_baseline": tokens / 10}
        return cells | {"valid": valid, "ranked": valid, "estimate": False, "preserves_text": True}

    texts = {"aaa": 10, "bbb1": 20, "bbb2": 40, "ccc": 90}
    rows = [row(name, *text) for name in ("own", "whole") for text in texts.items()]
    rows += [row("own", "ddd", 1, valid=False), row("whole", "ddd", 1)]
    rows += [row("gappy", text, 1, valid=text != "aaa") for text in texts]
    assert comparisons.median_language("", rows, "own").values == {"own": 3, "whole": 3}


def test_the_card_ranks_by_tokens_and_not_by_premium(card_of):
    # Expensive English would give it the lowest premiums.
    text = card_of(lambda row: row.get("language") == "en" and "premium" in row, tokens=1000)
    assert "it wins 3 and loses 1" in text
    assert "Its largest loss is English" in text
    (line,) = (
        row for table in tables_in(text) for row in table if row[:2] == ["Hindi", "Devanagari"]
    )
    assert line[2:] == ["447", "r50k_base", "683", "−35%"]


def test_formats_are_summed_at_their_largest_size():
    run = open_run(FORMAT_1)
    tokens = {
        row["tokenizer"]: row["tokens"]
        for row in run.rows("formats")
        if (row["format"], row["records"]) == ("yaml", 12)
    }
    (found,) = (
        comparison for comparison in comparisons.formats(View(run)) if comparison.label == "YAML"
    )
    assert found.values == {
        "r50k_base": 1,
        "cl100k_base": tokens["cl100k_base"] / tokens["r50k_base"],
    }


def test_a_format_that_loses_values_is_no_comparison(tmp_path):
    def edit(table, row):
        return (
            row | {"fidelity": "lossy"} if table == "formats" and row["format"] == "yaml" else row
        )

    before, after = (
        {comparison.label for comparison in comparisons.formats(View(open_run(run)))}
        for run in (FORMAT_1, edited_run(tmp_path / "run", edit))
    )
    assert before - after == {"YAML"}


@pytest.mark.parametrize(
    ("cells", "sign"), [({"valid": "false"}, "✕"), ({"preserves_text": "false"}, "†")]
)
def test_lost_text_wins_nothing(card_of, cells, sign):
    text = card_of(hindi, tokens=5, **cells)
    assert "can't be ranked on 1" in text and "**It loses text.**" in text
    assert "win is Hindi" not in text and not re.search(r"\| Hindi \| \*\*", text)
    assert re.search(rf"\| Hindi \| [\d.×]*{sign} ", text)


def test_an_estimate_is_marked_wherever_it_goes(card_of):
    text = card_of(estimate="true")
    assert "The counts of cl100k_base are estimates" in text
    assert "**Languages (tickets): ≈1st of 2.** The median of 4 languages takes ≈" in text
    for header, *rows in tables_in(text):
        for at, name in enumerate(header):
            if name in ("cl100k_base ≈", "Its place", "Its tokens", "Difference"):
                assert all(row[at].startswith("≈") for row in rows), (name, rows)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("my model/tokenizer.json", "my_model"),
        ("my model/", "my_model"),
        ("my model/v2.1.json", "v2.1"),
        ("hub:acme/big-7b@main", "big-7b"),
        ("gpt-4o", "o200k_base"),
    ],
)
def test_the_name_comes_from_the_path(here, given, name):
    (here / "my model").mkdir()
    for file in ("tokenizer.json", "v2.1.json"):
        (here / "my model" / file).touch()
    assert settings.name_for(given, find_entry(given, load()), load()) == name


def test_a_built_in_tokenizer_is_compared_with_the_other_current_ones(here):
    config = load()
    entries = settings.tokenizers_to_compare(
        "o200k_base", config.tokenizers["o200k_base"], [], config
    )
    made = load(settings.workflow_config(entries, config, here))
    assert {"gemma4", "llama4", "qwen"} <= made.tokenizers.keys()
    assert not any(entry.estimate for entry in made.tokenizers.values())
    assert made.lead == "o200k_base" != made.baseline and made.corpora == config.corpora


def test_a_lead_that_is_no_tokenizer_is_refused():
    with pytest.raises(UserError, match="config: lead: 'qwn' is not under tokenizers"):
        load({"lead": "qwn"})


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("nothing.json --out c", "no tokenizer"),
        ("qwen --out c --against qwen", "the card has"),
        ("qwen --out c --name llama4", "--name"),
        ("qwen --out c --name a/b", "--name"),
        ("qwen --out c --pattern qwen", "for a vocabulary's file"),
        ("qwen --out mine/card.md", "is a file"),
        ("qwen --out mine", "no record of writing it"),
        ("qwen --out mine/card.md/below", "can't write"),
        ("qwen --out c --extends claude3", "is an estimate"),
        ("mine/card.md --out c", "not a vocabulary"),
    ],
)
def test_mistakes_are_refused_before_any_counting(refusal, here, monkeypatch, words, said):
    monkeypatch.setattr(build, "work_folder", lambda: here / "work")
    (here / "mine").mkdir()
    (here / "mine/card.md").write_text("My own words")
    assert said in refusal("card", *words.split())
    assert (here / "mine/card.md").read_text() == "My own words"
    assert not (here / "c").exists() and not (here / "work/results").exists()


def test_two_whole_cards_and_the_gate_between_them(almanac, here, monkeypatch):
    monkeypatch.setattr(build, "work_folder", lambda: here / "work")
    project.lay_out(here, records={}, documents={})
    letters = [bytes([n]) for n in range(256)]

    def card(version, *merged):
        rank_files.save(here / "mine.tiktoken", [*letters, *merged], "cl100k_base")
        words = "--against r50k_base --configfile config.yaml --cores 2"
        done = almanac("card", "mine.tiktoken", "--out", version, *words.split())
        assert (done.status, done.out) == (0, f"{version}/card.md\n")
        assert "doesn't use translations, mixes, evaluations" in done.err
        return (here / version / "card.md").read_text()

    text = card("v1", b"\xe0\xa4", b"\xe0\xa5", b"codename")
    run = open_run(folder.run_of(here / "v1"))
    assert View(run).lead == "mine" and run.id in text and run.digest in text
    assert hashlib.sha256((here / "mine.tiktoken").read_bytes()).hexdigest() in text
    assert "It splits numbers into single digits" in text
    images = re.findall(r'<img src="([^"]+)"', MarkdownIt().render(text))
    assert images and all((here / "v1" / name).read_bytes()[1:4] == b"PNG" for name in images)
    for path in (path for path in (here / "v1").rglob("*") if path.is_file()):
        assert not re.search(b"codename|" + re.escape(bytes(here)), path.read_bytes()), path
    kept = sorted(here.glob("work/results/*/r50k_base/**/*.json"))
    times = [path.stat().st_mtime_ns for path in kept]

    card("v2")
    assert len(kept) > 2 and times == [path.stat().st_mtime_ns for path in kept]
    failed = almanac("diff", "v1", "v2", "--fail-over", 5)
    assert failed.status == 1 and "Hindi" in failed.out and "German" not in failed.out
    assert almanac("diff", "v2", "v1", "--fail-over", 5).status == 0


def test_a_tie_is_called_a_tie():
    def comparison(**values):
        return Comparison(
            "", {name: TokenizerScore(v, True, False, False) for name, v in values.items()}
        )

    draw, shared, won = comparison(a=1, b=1), comparison(a=1, b=1, c=2), comparison(a=1, b=2)
    assert [format_rank(each, "a") for each in (draw, shared, won)] == [
        "tied",
        "joint 1st of 3",
        "1st of 2",
    ]
    assert document._standing("Code", [draw, draw], "a", "b") == "**Code: tied in all 2.**"
    assert "first in 1 of 3, and level with the best in 2" in document._standing(
        "Code", [draw, shared, won], "a"
    )


def test_a_difference_too_small_to_matter_is_a_tie(card_of):
    # Hindi takes 683 tokens on the other tokenizer, and 680 is 0.4% fewer.
    text = card_of(hindi, tokens=680)
    assert "it wins 2, ties 2 and loses 0" in text  # English is equal on both
    assert not any(row[0] == "Hindi" for table in tables_in(text) for row in table)


def test_the_card_is_short_before_its_details(default_run, monkeypatch):
    monkeypatch.setattr(plot, "dot_plot", lambda *_: b"")
    text = document.files(View(default_run), "gemma4")[folder.CARD].decode()
    top, _, details = text.partition("## Details")
    assert len(top.split()) < 500 and top.count("![") == 1 and not tables_in(top)
    assert re.search(r"all 4\d\d languages takes .* the \d\d languages in 3 or more corpora", top)
    assert "| Amharic ◊ |" in details and details.count("<details>") == details.count("</details>")
