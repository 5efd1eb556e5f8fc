"""Tables for papers. `make latex` compiles what these tests only read."""

import csv
import re
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.edited_run import FORMAT_1, edited_run
from support.markdown import tables_in
from token_almanac.core.errors import UserError
from token_almanac.report.card import folder as card_folder
from token_almanac.report.export import latex, latex_text, markdown
from token_almanac.report.export.grid import Grid, visible


def cells(text):
    (table,) = tables_in(text, markup=())
    return table


def test_markdown_holds_the_whole_table_and_names_its_run(almanac):
    out = almanac("export", FORMAT_1, "languages", "--format", "md").out
    with (FORMAT_1 / "tables/languages.csv").open() as file:
        assert cells(out) == list(csv.reader(file))
    assert FORMAT_1.name in out


@given(st.text("\\`*_[]()<>|&~$#!:;@/.-aw1é \n", max_size=12))
def test_text_stays_text_in_markdown(text):
    assert cells(markdown.table(Grid(["a", "b"], [[text, "x"]], [False] * 2)))[1] == [
        visible(text),
        "x",
    ]


def test_what_typesetting_would_swallow_is_shown():
    assert visible(" a b  c\n\u202e") == "␣a b␣␣c\\n\\u202e"


def test_rows_and_columns_are_chosen_and_sorted(almanac, here):
    words = "--where tokenizer=cl100k_base --where language=de --where language=Hindi"
    more = "--columns name,premium --sort premium:desc --out paper/t.tex"
    assert almanac("export", FORMAT_1, "languages", *words.split(), *more.split()).status == 0
    assert (here / "paper/t.tex").read_text().splitlines()[1:] == [
        r"\noindent\begin{tabular}{lr}",
        r"\toprule",
        r"name & premium \\",
        r"\midrule",
        r"Hindi & 4.6082 \\",
        r"German & 1.5333 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_column_that_the_migration_added_is_labelled_as_such(almanac):
    words = "--where tag=hi --where tokenizer=cl100k_base --columns tag,ratio_to_baseline"
    out = almanac("export", FORMAT_1, "languages", *words.split()).out
    assert cells(out)[1][0] == "hi" and "Not in the published file: tag, ratio" in out


@pytest.mark.parametrize("file", ["tables/languages.csv", "tables/new.md", "manifest.json"])
def test_nothing_is_written_into_a_published_run(refusal, almanac, here, file):
    run = shutil.copytree(FORMAT_1, here / "reports" / FORMAT_1.name)
    assert "published run" in refusal("export", run, "scripts", "--out", run / file)
    assert "published run" in refusal("card", "qwen", "--out", run / "tables")
    assert almanac("verify", run).status == 0 and not (run / "tables/new.md").exists()


def test_a_named_file_is_replaced(almanac, here):
    (here / "t.md").write_text("Old")
    assert almanac("export", FORMAT_1, "scripts", "--out", "t.md").status == 0
    assert "Devanagari" in (here / "t.md").read_text()


def test_a_card_replaces_only_its_own_unchanged_files(here):
    for text in (b"first", b"second"):
        card_folder.check(here)
        card_folder.write(here, {"card.md": text, "figures/tokens-a.png": text})
    (here / "card.md").write_text("second, edited")
    with pytest.raises(UserError, match="has changed"):
        card_folder.check(here)


def test_an_estimate_keeps_its_mark(almanac, here):
    run = edited_run(
        here / "r", lambda t, row: row | {"estimate": "true"} if t == "content" else row
    )
    done = almanac("export", run, "content", "--columns", "name,tokens")
    assert cells(done.out)[0] == ["name", "tokens", "estimate"] and "estimate" in done.err


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (r"\input{x} 5%", r"\textbackslash{}input\{x\} 5\%"),
        ("[1pt]--", r"{[}1pt{]}-\mbox{}-"),
        ("Việt í", r"Vi\^{\d{e}}t \'{\i}"),
        ("aไทย", r"a\almanactext{U+0E44 U+0E17 U+0E22}{ไทย}"),
    ],
)
def test_text_stays_text_in_latex(text, written):
    assert latex_text.escape(text) == written


def test_a_long_table_is_set_page_by_page_and_loses_no_row():
    text = latex.table(Grid(["n"], [[str(n)] for n in range(100)], [True]))
    assert text.count(r"\begin{tabular}") == 3
    assert re.findall(r"^(\d+) \\\\$", text, re.M) == [str(n) for n in range(100)]


def test_a_wide_table_is_set_in_parts_that_each_name_the_rows():
    header = ["Language", *(f"T{n}" for n in range(20))]
    rows = [
        [name, *(f"{n}.{row}0×" for n in range(20))] for row, name in enumerate(["Hindi", "Thai"])
    ]
    text = latex.table(Grid(header, rows, [False] + [True] * 20), bold={(1, 3)})
    thai = re.findall(r"^Thai & (.*) \\\\$", text, re.M)
    expected = [rf"{n}.10$\times$" for n in range(20)]
    expected[2] = rf"\textbf{{{expected[2]}}}"
    assert " & ".join(thai).split(" & ") == expected
    assert len(thai) == text.count("Language &") > 1


@given(st.text("ab_/ W", max_size=120))
def test_a_wrapped_cell_keeps_its_text(text):
    written = (
        latex.table(Grid(["a"], [[text]], [False])).split("\\midrule\n")[1].split(" \\\\\n")[0]
    )
    inside = re.sub(r"^\\parbox.*?\\strut (.*)\\strut}$", r"\1", written)
    plain = inside.replace(r"\allowbreak{}", "").replace(r"\_", "_")
    assert re.sub(r"\\textvisiblespace{}", " ", plain) == text


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("language --format md", "Did you mean 'languages'"),
        ("languages --columns premum", "Did you mean 'premium'"),
        ("languages --sort x", "no column 'x'"),
        ("languages --where corpus", "COLUMN=VALUE"),
        ("languages --where corpus=ticket", "Did you mean 'tickets'"),
        ("languages --where language=de --where script=Japanese", "no row"),
        ("languages --out t.docx", "Give --format"),
        ("languages --format md --out t.tex", "Drop one"),
        ("languages --format png", "is a table"),
        ("languages --choose lang=hi", "takes no --choose"),
        ("premiums --where corpus=tickets", "takes no --where"),
        ("premiums --width 10", "320 to 4000"),
        ("languages --format csv", "tables/languages.csv"),
        ("--all", "Give a folder"),
        ("premiums --all --out f", "Drop it"),
        ("--all --out f --sort x", "no --sort"),
        ("--out f", "name a figure or a table"),
        ("premium --choices", "Did you mean 'premiums'"),
        ("premium --format svg", "Did you mean 'premiums'"),
    ],
)
def test_mistakes(refusal, words, said):
    assert said in refusal("export", FORMAT_1, *words.split())


def test_a_table_needs_no_browser_and_a_figure_says_that_it_does(almanac, refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert almanac("export", FORMAT_1, "scripts", "--format", "tex").status == 0
    assert "premium-table" in almanac("export", FORMAT_1).out
    assert "pip install playwright" in refusal("export", FORMAT_1, "migration", "--format", "svg")
