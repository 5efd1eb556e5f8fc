"""The sections on formats, content, claims and vocabularies, on a released run."""

from statistics import median

import pytest

from support.browser import (  # noqa: F401
    browser,
    download,
    go,
    page_of,
    records,
    title,
    visiting,
)
from support.edited_run import edited_run
from support.page_runs import count, table
from support.project import CLONE
from token_almanac import open_run
from token_almanac.report.page.render import sections_of
from token_almanac.report.page.view import View

# ruff: noqa: F811
RUN = open_run(CLONE / "reports/2026-12-26-49929a5c1019")
RATIO = "ratio_to_compact_json"


@pytest.fixture(scope="module")
def page(browser, page_of):
    with visiting(browser) as open_page:
        yield open_page(page_of(RUN))


@pytest.fixture(scope="module")
def findings():
    sections = sections_of(View(RUN))
    return [*sections["formats"].findings, *sections["content"].findings]


def at_largest(form, tokenizer):
    rows = table(RUN, "formats", format=form, tokenizer=tokenizer)
    rows.sort(key=lambda row: int(row["records"]))
    return {row["dataset"]: float(row[RATIO]) for row in rows}


def len4(language, corpus, tokenizer):
    row = count(language, tokenizer, corpus, RUN)
    return f"{int(row['chars']) / 4 / int(row['tokens']) - 1:+.0%}".replace("-", "−")


def test_a_finding_on_a_format_has_its_range_and_its_reversals(findings):
    toon, yaml = (each for each in findings if each.anchor == "format-table")
    for finding, form in ((toon, "toon"), (yaml, "yaml")):
        ratios = at_largest(form, "o200k_base").values()
        assert finding.figure == f"{median(ratios):.2f}×"
        assert f"from {min(ratios):.2f}× (" in finding.sentence
        assert f"to {max(ratios):.2f}× (" in finding.sentence
    assert "beats compact JSON is the same on every current model's tokenizer" in toon.sentence
    penguins = at_largest("yaml", "claude4_7")["penguins"]
    assert "reversed on Claude 4.7" in yaml.sentence
    assert f"penguins (≈{penguins:.2f}×)" in yaml.sentence
    # Claude 2 reverses it too, but no priced model has that tokenizer.
    assert at_largest("yaml", "claude_legacy")["penguins"] < 1 and "Claude 2" not in yaml.sentence


def test_a_win_by_two_tokens_is_a_tie():
    lines, compact = (at_largest(form, "llama3")["webhooks"] for form in ("jsonl", "json_compact"))
    assert lines == pytest.approx(compact, abs=0.001)
    said = sections_of(View(RUN))["formats"].data["otherWinners"]["o200k_base"]["webhooks"]
    assert "or within 0.5% of it, on every" in said


def test_characters_over_four_has_its_range_over_the_corpora(findings, page):
    (finding,) = (each for each in findings if each.anchor == "len4")
    ours, claude = (
        (len4("en", "django", name), len4("eng", "udhr", name))
        for name in ("o200k_base", "claude4_7")
    )
    assert f"{finding.figure} ({' to '.join(ours)}) for English in 2 corpora" in finding.sentence
    assert "the other way on Claude 4.7–5 (≈{} to ≈{})".format(*claude) in finding.sentence
    go(page, "#len4?lang=jpn")
    japanese = len4("jpn", "udhr", "o200k_base"), len4("ja", "django", "o200k_base")
    assert "({} to {}) for Japanese".format(*japanese) in title(page, "len4")


def test_each_of_these_findings_is_the_heading_that_it_leads_to(findings, page):
    for finding in findings:
        go(page, finding.address)
        assert finding.figure in title(page, finding.anchor)


def test_the_finding_on_characters_keeps_the_readers_language(page):
    go(page, "#answer?lang=jpn")
    page.click(".findings a[href^='#len4']")
    page.wait_for_selector("#len4 .title:has-text('for Japanese')")


def test_a_finding_names_the_tokenizers_with_another_cheapest_format(tmp_path):
    def cheap_xml(name, row):
        if name == "formats" and (row["format"], row["tokenizer"]) == ("xml", "r50k_base"):
            row |= {"tokens": "1", RATIO: "0.01", "fidelity": "exact"}
        return None if name == "prices" else row

    view = View(open_run(edited_run(tmp_path / "run", cheap_xml)))
    said = sections_of(view)["formats"].data["otherWinners"]["cl100k_base"]
    assert list(said.values()) == [
        f"For {name}, the cheapest exact format is instead XML on GPT-3." for name in said
    ]
    assert len(said) == 1


def test_one_figure_has_every_tokenizers_count_in_every_format(page):
    go(page, "#format-ranking?dataset=earthquakes")
    page.wait_for_selector("#format-ranking .js-plotly-plot:not(.stale)")
    traces = page.evaluate("document.querySelector('#format-ranking .plot').data")
    counts = {}
    for row in table(RUN, "formats", dataset="earthquakes", records="200", valid="true"):
        if row["preserves_text"] != "false":
            counts.setdefault(row["tokenizer"], []).append(int(row["tokens"]))
    drawn = [sorted(trace["x"]) for trace in traces if trace["type"] == "scatter"]
    assert len(drawn) > 10 and sorted(drawn) == sorted(map(sorted, counts.values()))
    labels = page.locator("#format-ranking .ytick").all_text_contents()
    lossy = {label.split(":")[0] for label in labels if label.endswith("lossy")}
    assert lossy == {"CSV", "TSV", "Markdown", "TOML"}
    source = page.text_content("#format-ranking .source")
    assert "Geological Survey" in source and "Octokit" not in source


def test_the_content_figures_have_each_measure(page):
    go(page, "#content-table?rate=tokens_per_line")
    (python,) = table(RUN, "content", name="python", tokenizer="r50k_base")
    cell = page.locator("#content-table tr:has(th:text-is('Python')) td").first
    assert cell.inner_text() == f"{int(python['tokens']) / int(python['lines']):.1f}"
    go(page, "#identifiers?lines=spelling")
    (upper,) = table(RUN, "content", name="upper_after_space", tokenizer="o200k_base")
    assert f"{float(upper['tokens_per_item']):.1f} tokens in capitals" in title(page, "identifiers")


def test_every_script_is_named_on_every_tokenizer(page):
    scripts = {row["script"] for row in table(RUN, "scripts", corpus="udhr")}
    for name in ("o200k_base", "r50k_base", "mbert"):
        go(page, f"#vocabulary-scripts?on={name}")
        svg = download(page, "vocabulary-scripts", "svg")
        assert [script for script in scripts if f">{script} (" not in svg] == []


def test_the_identifiers_csv_has_their_examples(page):
    go(page, "#identifiers")
    examples = {row["example"] for row in records(download(page, "identifiers", "csv"))}
    (uuid,) = table(RUN, "samples", kind="identifier", name="uuid4")
    assert uuid["text"] in examples and "" not in examples


def test_a_claim_is_found_and_has_a_link_of_its_own(page):
    go(page, "#ledger?verdict=differs")
    page.fill("#ledger [data-key=claim-search]", "json 65,000")
    page.select_option("#ledger [data-key=verdict]", "")
    page.click("#ledger tbody a")
    page.wait_for_selector("#ledger .title:has-text('200 KB of JSON')")
    assert "claim=a19-json-200-kb" in page.url
    page.select_option("#ledger [data-key=claim]", "")
    assert page.input_value("#ledger [data-key=claim-search]") == "json 65,000"
    page.fill("#ledger [data-key=claim-search]", "zebra")
    assert title(page, "ledger") == "No claim here matches “zebra”"


def test_print_breaks_no_number_and_fits_the_paper(page):
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within its margins
    page.emulate_media(media="print")
    go(page, "#ledger?verdict=")
    broken = page.eval_on_selector_all(
        "#ledger td",
        """cells => cells.filter((cell) => {
          const range = new Range();
          range.selectNodeContents(cell);
          return /^[+-]?[\\d.]+$/.test(cell.textContent) && range.getClientRects().length > 1;
        }).map((cell) => cell.textContent)""",
    )
    assert broken == [] and "65000" in page.inner_text("#ledger")
    for figure in ("ledger", "premium-table", "format-table", "content-table", "prices"):
        go(page, f"#{figure}")
        assert page.locator(f"#{figure} table").first.bounding_box()["width"] <= 688, figure
    page.emulate_media(media="screen")
