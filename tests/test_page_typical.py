"""The typical figure on the page of a small run, against that run's tables."""

import pytest

from support import project
from support.browser import (  # noqa: F401
    assert_sound,
    browser,
    download,
    every_view,
    go,
    records,
    title,
    visiting,
)
from support.page_runs import premium, table
from token_almanac import open_run

# ruff: noqa: F811
WORDS = {"en": "house", "de": "Gebäude", "fr": "maison", "it": "casa", "nl": "huis", "sv": "hus"}
WORDS |= {"pl": "dom", "am": "ቤት"}
CORPORA = ("law", "news", "chat")


def corpus(at):
    """Each language is a little longer from one corpus to the next, and German far longer in the
    last. Only the first has Tamil."""
    words = WORDS | ({} if at else {"ta": "வீடு"})
    more = {"en": 0, "de": 20 if at == 2 else at}
    return "unit,language,text\n" + "".join(
        f"{unit},{language},{' '.join([word] * (20 + unit + more.get(language, at)))}\n"
        for language, word in words.items()
        for unit in range(3)
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = project.lay_out(tmp_path_factory.mktemp("typical"))
    corpora = {}
    for at, name in enumerate(CORPORA):
        (folder / f"{name}.csv").write_text(corpus(at), "utf-8")
        corpora[name] = {"path": f"{name}.csv", "reference": "en", "typical": True}
        corpora[name] |= {"credit": f"The {name} desk", "samples": True}
    corpora["law"]["published"] = {
        "source": "A paper",
        "url": "https://example.org/paper",
        "tokens": {"r50k_base": {"en": 100, "am": 725, "de": 400}},
    }
    project.configure(
        folder,
        title="Our <b>texts</b>",
        description="What they cost.",
        studies=["languages"],
        tokenizers={"o200k_base": True, "r50k_base": True},
        baseline="o200k_base",
        corpora=corpora,
        models={"gpt-5": True, "gpt-6.3-astra": True},
        **project.BARE,
    )
    return open_run(project.published(project.run(folder), folder))


@pytest.fixture(scope="module")
def page(browser, run):
    with visiting(browser) as open_page:
        yield open_page(run.folder / "index.html", width=390)


def times(row, *columns):
    return [f"{float(row[column]):.2f}×" for column in columns]


def test_the_first_screen_leads_with_it_and_opens_each_corpus(page, run):
    go(page, "#answer?lang=de")
    (row,) = table(run, "typical", tag="de", tokenizer="o200k_base")
    usual, low, high = times(row, "premium", "premium_min", "premium_max")
    assert f"typically costs {usual}" in title(page, "answer")
    assert title(page, "answer").endswith(f"({low} to {high}, depending on the text)")
    (cost,) = table(run, "typical_costs", tag="de", model="gpt-5")
    shown = records(download(page, "answer", "csv"))[0]
    shown["input_usd"] = shown["input_usd_per_million_reference_words"]
    for column in ("input_usd", "input_usd_min", "input_usd_max"):
        assert float(shown[column]) == pytest.approx(float(cost[column]), abs=5e-4)
    listed = page.inner_text("#answer .kinds")
    assert all(f"${float(cost[f'input_usd{end}']):.2f} (" in listed for end in ("", "_min", "_max"))
    for name in CORPORA:
        page.click(f"#answer .kinds a:has-text('{name}')")
        page.wait_for_selector(f"#answer .kinds strong:has-text('{name}')")
        assert premium("de", corpus=name, run=run) in title(page, "answer")
        assert page.text_content("#answer .source").count("desk") == 1
    assert "§" in title(page, "answer") and "is an outlier" in page.inner_text("#answer .warnings")


def test_a_language_of_one_corpus_is_shown_with_its_error(page, run):
    (row,) = table(run, "typical", tag="ta", tokenizer="o200k_base")
    for figure in ("answer", "plan", "agreement"):
        go(page, f"#{figure}?lang=ta")
        said = page.inner_text(f"#{figure} .warnings")
        assert "on only one corpus" in said and f"{float(row['single_error']):.0%}" in said
        assert "typically" not in title(page, figure)
    for figure in ("answer", "cost-table", "plan", "premiums", "premium-table", "migration"):
        go(page, f"#{figure}?lang=ta")
        explained = page.inner_text(f"#{figure} .warnings") + page.inner_text(f"#{figure} .key")
        assert "◊" in title(page, figure) and "◊" in explained, figure


def test_a_heading_and_its_table_show_the_same_english(page):
    for corpus in ("typical", "law"):
        go(page, f"#cost-table?lang=ta&models=gpt-5&corpus={corpus}")
        english = title(page, "cost-table").partition(", and ")[2].removesuffix(" in English")
        assert page.inner_text("#cost-table tbody td small") == f"vs {english}"


def test_the_planner_prices_the_typical_figure_and_its_range(page, run):
    amounts = "input=1000&system=0&output=0&reasoning=0&requests=1000"  # a million words
    go(page, f"#plan?lang=de&{amounts}")
    (cost,) = table(run, "typical_costs", tag="de", model="gpt-5")
    total = records(download(page, "plan", "csv"))[-1]
    for end in ("", "_min", "_max"):
        assert float(total[f"usd{end}"]) == pytest.approx(float(cost[f"input_usd{end}"]), abs=2e-3)


def test_the_checks_and_the_languages_of_a_summary_are_shown(page, run):
    go(page, "#held-out")
    for row in table(run, "typical_checks", tokenizer="o200k_base"):
        shown = page.inner_text(f"#held-out tr:has-text('{row['corpus']}')")
        assert f"{float(row['median_error']):.1%}" in shown
    go(page, "#published?lang=am")
    assert "A paper put Amharic at 7.25×" in title(page, "published")
    assert premium("am", corpus="law", run=run) in title(page, "published")
    assert "https://example.org/paper" in page.text_content("#published .source")
    for coverage, has_tamil in (("3", False), ("1", True)):
        go(page, f"#summary?coverage={coverage}&open=summary.1")
        names = page.inner_text("#summary .detail")
        assert "German" in names and ("Tamil" in names) == has_tamil


def test_every_finding_and_every_view(page):
    go(page, "#costs")
    findings = page.locator(".findings a").evaluate_all(
        "links => links.map(a => [a.hash, a.firstChild.textContent, a.lastChild.textContent])"
    )
    assert len(findings) >= 4 and any("corpora" in each[2] for each in findings)
    for address, figure, _ in findings:
        go(page, address)
        shown = title(page, address[1:].partition("?")[0])
        assert all(part in shown for part in figure.split(" → ")), (figure, shown)
        assert_sound(page)
    assert every_view(page) > 100
    go(page, "#pieces?corpus=typical")  # which has no samples of its own
    assert page.inner_text("#pieces .warnings") == ""


def test_the_run_says_what_it_is_for(page, run):
    assert "Our <b>texts</b>. What they cost." in page.inner_text("header")
    index = (run.folder.parent / "index.html").read_text("utf-8")
    assert "Our &lt;b&gt;texts" in index and "What they cost." in index
    assert "What they cost" not in (run.folder / "config.yaml").read_text("utf-8")
