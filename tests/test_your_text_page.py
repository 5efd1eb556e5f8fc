"""The section "Your text", used as a reader would."""

import csv
import json
import random
import re
import shutil

import pytest

from support.browser import assert_sound, browser, download, go, records, title, visit  # noqa: F401
from support.your_text import RELEASED
from token_almanac import compare_formats
from token_almanac.report.browser import folder
from token_almanac.report.page.names import display_name
from token_almanac.report.page.render import render
from token_almanac.runs.run import Run

# ruff: noqa: F811

PRICES = [
    {"model": "tiered", "tokenizer": "cl100k_base", "context_window": 1000, "input_price": 2},
    {"model": "tiered", "tokenizer": "cl100k_base", "above_tokens": 100, "input_price": 4},
    {"model": "narrow", "tokenizer": "r50k_base", "context_window": 500, "input_limit": 50},
    {"model": "newer", "stand_in": "cl100k_base", "input_price": 10},
    {"model": "closed", "input_price": 3},
]
MODELS = "?models=tiered,narrow,newer,closed"
TEXT = '<img src=x onerror="window.ran=1"> Grüße, नमस्ते 世界 secret\n\n    =1+1 <|endoftext|>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    copy = shutil.copytree(RELEASED, tmp_path_factory.mktemp("reports") / RELEASED.name)
    path = copy / "tables" / "prices.csv"
    columns = [*path.read_text().splitlines()[0].split(","), "stand_in", "input_limit"]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        common = {"provider": "a", "above_tokens": 0, "date": "2026-12-25"}
        writer.writerows(common | row for row in PRICES)
    assert folder.write(Run(copy), {}) == []
    (copy / "index.html").write_text(render(Run(copy)), encoding="utf-8")
    return copy / "index.html"


def settle(page, figure="your-counts"):
    page.wait_for_selector(f"#{figure}[aria-busy=false] .title:not(:has-text('…'))")


def enter(page, text, figure="your-counts"):
    page.fill("#your-field textarea", text)
    settle(page, figure)


def saved(page, figure="your-counts", key="model"):
    return {row[key].lower(): row for row in records(download(page, figure, "csv"))}


def drop(page, files):
    page.evaluate(
        """(files) => {
          const dataTransfer = new DataTransfer();
          for (const [name, bytes] of files) {
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
          }
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [[name, list(data)] for name, data in files.items()],
    )


def test_a_text_gets_its_counts_prices_and_colours_and_stays_private(visit, report, tokenizer):
    page = visit(report, f"#your-counts{MODELS}", width=375)
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    enter(page, TEXT)
    new, old = (tokenizer(name).count(TEXT) for name in ("cl100k_base", "r50k_base"))
    assert (
        title(page, "your-counts")
        == f"Your text is {new} tokens on Tiered, and {old} tokens on Narrow"
    )
    rows = saved(page)
    assert [row["tokens"] for row in rows.values()] == [str(new), str(old), str(new), ""]
    assert float(rows["tiered"]["input_usd"]) == pytest.approx(new * 2e-6)
    assert float(rows["tiered"]["window_share"]) == pytest.approx(new / 1000)
    assert float(rows["narrow"]["window_share"]) == pytest.approx(old / 50)
    assert (rows["narrow"]["input_usd"], rows["newer"]["marks"]) == ("", "estimate; guess")
    shown = page.inner_text("#your-counts")
    assert f"≈{new}" in shown and "almanac count FILE -t closed" in shown
    assert "of 1,000" in shown and "of its input limit, 50" in shown
    assert page.text_content("#your-counts .pieces").replace("↵", "") == TEXT
    assert page.evaluate("window.ran") is None
    assert_sound(page)
    assert page.eval_on_selector("#your-counts .scroll", "e => e.scrollWidth <= e.clientWidth")

    page.select_option("#your-counts [data-key=coloured]", "r50k_base")
    assert page.inner_text("#your-counts h5").startswith(f"{old} tokens")
    kept = page.evaluate("JSON.stringify([history.state, localStorage, sessionStorage])")
    elsewhere = [
        page.url,
        kept,
        *loaded,
        *(download(page, "your-counts", k) for k in ("csv", "svg")),
    ]
    assert "coloured=r50k_base" in page.url and not any("secret" in each for each in elsewhere)
    notice = page.locator("#your-counts a", has_text="r50k_base").get_attribute("href")
    assert "OpenAI" in (report.parent / notice).read_text()

    enter(page, long := "word " * 2000)
    tokens = tokenizer("cl100k_base").count(long)
    assert float(saved(page)["tiered"]["input_usd"]) == pytest.approx(tokens * 4e-6)
    shown = page.inner_text("#your-counts")
    assert "doesn't fit" in shown and "first 1,500 tokens" in shown
    page.click("#your-field button")
    settle(page)
    assert title(page, "your-counts").startswith("Paste a text")


def test_a_vocabulary_is_loaded_when_it_is_asked_for(visit, report, tokenizer):
    page = visit(report, "#your-counts?models=narrow")
    loaded = []
    page.on("request", lambda request: loaded.append(request.url.rpartition("/")[2]))
    page.locator("#your-field textarea").press_sequentially("typed key by key", delay=30)
    settle(page)
    assert f"{tokenizer('r50k_base').count('typed key by key')} tokens" in title(
        page, "your-counts"
    )
    assert not any(name.startswith("cl100k") for name in loaded)
    go(page, "#your-counts?models=tiered")
    settle(page)
    assert title(page, "your-counts").endswith("on Tiered")
    assert sum(name.startswith(("cl100k", "r50k", "engine")) for name in loaded) == 3


def test_json_is_compared_as_the_command_compares_it(visit, report, tokenizer, tmp_path):
    text = '[{"10": 9007199254740993, "2": 1.10},\n {"10": 1e5, "2": "é"}]'
    (tmp_path / "a.json").write_text(text, "utf-8")
    expected = {c.format: c.tokens for c in compare_formats(tmp_path / "a.json", "r50k_base").costs}
    page = visit(report, "#your-counts?models=narrow")
    enter(page, text)
    page.click("text=Find its cheapest format")
    page.wait_for_selector("#your-json table")
    rows = saved(page, "your-json", "form")
    own_spelling = [rows.pop(name)["fidelity"] for name in ("yaml", "toml")]
    assert {form: int(row["tokens"]) for form, row in rows.items() if row["tokens"]} == {
        "your json": tokenizer("r50k_base").count(text),
        **{
            display_name(name).lower(): expected[name]
            for name in expected.keys() - {"yaml", "toml"}
        },
    }
    assert (rows["csv"]["marks"], own_spelling) == ("untyped", ["exact", "exact"])
    assert "format is TOON" in title(page, "your-json") and "#your-json" in page.url
    page.select_option("#your-json [data-key=form]", "csv")
    assert page.inner_text("#your-json h5") == f"CSV: {expected['csv']} tokens untyped"
    enter(page, f'```json\n{{"data": {text}}}\n```', "your-json")
    assert "a list of 2 records" in page.inner_text("#your-json .warnings")
    enter(page, '{"a": 1, "a": 2}', "your-json")
    assert "same key twice" in title(page, "your-json")
    enter(page, "prose", "your-json")
    assert title(page, "your-json").startswith("Paste JSON")


def test_print_leaves_out_a_figure_that_would_still_be_counting(visit, report):
    page = visit(report, "#your-counts?models=narrow")
    enter(page, '[{"a": 1}, {"a": 2}]')
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    shown = page.inner_text("#your_text")
    assert "tokens on Narrow" in shown and "cheapest for your JSON" not in shown


def payload(rng):
    """Records as an API or a tool gives them."""
    words = ["the", "order", "was", "sent", "to", "a", "depot", "in", "Köln,", "late", "again"]
    kinds = {
        "id": lambda: rng.randrange(10**4),
        "name": lambda: rng.choice(words),
        "status": lambda: rng.choice(["open", "closed"]),
        "note": lambda: " ".join(rng.sample(words, 7)),
        "labels": lambda: rng.sample(words, rng.randrange(4)),
        "owner": lambda: {"login": rng.choice(words), "admin": rng.random() < 0.5},
        "code": lambda: 'if a:\n    print("b")\n' * rng.randint(1, 9),
    }
    keys = rng.sample(list(kinds), rng.randint(2, 4))
    rows = [{key: kinds[key]() for key in keys} for _ in range(rng.choice([1, 3, 25]))]
    return json.dumps(rows[0] if len(rows) == 1 else rows, indent=2)


def test_the_cheapest_exact_format_is_within_a_few_tokens_of_the_commands(visit, report, almanac):
    page = visit(report, "#your-json?models=tiered")
    rng, winners = random.Random(1), set()
    for text in (payload(rng) for _ in range(30)):
        words = ("formats", "-", "--from", "json", "-t", "cl100k_base", "--json")
        costs = json.loads(almanac(*words, stdin=text.encode()).out)
        exact = [cost for cost in costs if cost["fidelity"] == "exact"]
        enter(page, text, "your-json")
        name, tokens = re.search(
            r"format is (.*): ([\d,]+) tokens", title(page, "your-json")
        ).groups()
        # The page's libraries spell YAML and TOML a little differently from the command.
        margin = 0.05 if {"yaml", "toml"} & {name.lower(), exact[0]["format"]} else 0
        assert int(tokens.replace(",", "")) == pytest.approx(exact[0]["tokens"], rel=margin), text
        winners.add(name)
    assert winners >= {"compact JSON", "columnar JSON", "TOON"} and winners & {"YAML", "TOML"}


def test_files_and_texts_past_the_limits(visit, report, almanac, here):
    page = visit(report, "#your-counts?models=narrow")

    def status(words):
        page.wait_for_selector(f'#your-status:has-text("{words}")')
        settle(page)
        return page.inner_text("#your-status")

    def commands_count(name):
        (row,) = json.loads(almanac("count", name, "-t", "r50k_base", "--json").out)
        return f"Your text is {row['tokens']:,} tokens on Narrow"

    (here / "a.txt").write_bytes("one\r\n\r\ntwo é\r\n".encode("utf-8-sig"))
    drop(page, {"<b>a.txt": (here / "a.txt").read_bytes()})
    assert status("a.txt") == "<b>a.txt" and title(page, "your-counts") == commands_count("a.txt")
    drop(page, {"old.txt": "café".encode("cp1252")})
    assert "--encoding" in status("old.txt") and title(page, "your-counts") == commands_count(
        "a.txt"
    )
    for name, start in {"b.pdf": b"%PDF-1.7 \xe2\xe3", "c.png": b"\x89PNG\r\n\0\0\0\r"}.items():
        (here / name).write_bytes(start * 200_000)
        page.set_input_files("#your-field input", here / name)
        said = status(name)
        assert f"{name} is a {'PDF' if 'pdf' in name else 'picture'}" in said
        assert "almanac" not in said and "still for <b>a.txt" in said
    assert page.input_value("#your-field textarea") == "one\n\ntwo é\n"
    drop(page, {"a": b"a", "b": b"b"})
    assert "almanac count" in status("one file at a time")

    (here / "long.txt").write_text("a line of words\n" * 15_000)
    page.set_input_files("#your-field input", here / "long.txt")
    status("too long to show")
    assert title(page, "your-counts") == commands_count("long.txt")
    (here / "huge.txt").write_text("x" * 1_000_001)
    page.set_input_files("#your-field input", here / "huge.txt")
    assert "almanac count" in status("huge.txt is over this page's limit of 1 MB")
    page.eval_on_selector(
        "#your-field textarea",
        """(box) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", "世".repeat(340000));
          box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
    )
    status("The text is over")


@pytest.mark.parametrize(
    ("lost", "said"), [("*.js", "almanac share"), ("r50k_base-*", "could not be loaded")]
)
def test_a_page_without_its_files_says_what_is_missing(browser, report, tmp_path, lost, said):
    copy = shutil.copytree(report.parent.parent, tmp_path / "copy")
    for path in (copy / folder.NAME).glob(lost):
        path.unlink()
    with browser.new_page() as page:
        page.goto((copy / RELEASED.name / report.name).as_uri() + "#your-counts?models=narrow")
        page.wait_for_selector("html.ready", state="attached")
        enter(page, "some text")
        shown = page.inner_text("#your_text")
    assert said in shown and "almanac count FILE -t r50k_base" in shown
