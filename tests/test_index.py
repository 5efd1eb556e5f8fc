"""The index of runs: which run to cite, and what changed from one run to the next."""

import json
import shutil

from support.browser import browser, visit  # noqa: F401
from support.edited_run import FORMAT_1, edited_run, rehash
from token_almanac.report.changes import summarise
from token_almanac.report.site import refresh
from token_almanac.runs.run import Run

# ruff: noqa: F811
OLD = Run(FORMAT_1)


def german(**cells):
    """Edit German's row on cl100k_base, where it has 161 tokens."""

    def edit(table, row):
        place = (table, row.get("language"), row.get("tokenizer"))
        return row | cells if place == ("languages", "de", "cl100k_base") else row

    return edit


def test_a_reworded_label_is_no_change(tmp_path):
    changes = summarise(OLD, Run(edited_run(tmp_path / "new", german(name="Standard German"))))
    assert (changes.lists, changes.numbers) == ({}, [])


def test_the_largest_change_is_the_one_that_diff_finds(tmp_path, almanac):
    new = edited_run(tmp_path / "new", german(tokens=322, estimate="true"))
    (number,) = summarise(OLD, Run(new)).numbers
    assert (number.row, number.count) == ("German in tickets on GPT-4 (cl100k_base)", 1)
    assert (number.old, number.new, number.change) == ("161 tokens", "≈322 tokens", 1)
    assert json.loads(almanac("diff", FORMAT_1, new, "--json").out)["values"][0]["change"] == 1


def test_a_renamed_tokenizer_is_followed_and_a_new_input_is_named(tmp_path):
    def edit(table, row):
        row = german(tokens=322)(table, row)
        return {column: "v2" if cell == "cl100k_base" else cell for column, cell in row.items()}

    inputs = [
        item | {"name": "v2"} if item["name"] == "cl100k_base" else item
        for item in OLD.manifest["inputs"]
    ]
    inputs.append({"kind": "corpora", "name": "news", "sha256": "0" * 64})
    changes = summarise(OLD, Run(rehash(edited_run(tmp_path / "new", edit), inputs=inputs)))
    assert changes.lists == {"Added corpora": ["news"], "Renamed tokenizers": ["cl100k_base to v2"]}
    assert [number.row for number in changes.numbers] == ["German in tickets on v2"]


def test_the_index_on_a_phone(tmp_path, visit):
    shutil.copytree(FORMAT_1, tmp_path / OLD.id)
    draft = rehash(edited_run(tmp_path / "new", german(tokens=322)), date="2027-01-01")
    new = Run(draft.rename(tmp_path / Run(draft).id))
    note = "A count is off. " * 20
    (tmp_path / "errata.yaml").write_text(f"- {{run: {OLD.id}, note: {note}}}")
    refresh(tmp_path)
    page = visit(tmp_path / "index.html", width=390, height=700, java_script_enabled=False)

    assert page.inner_text("#citation").endswith(f"Run {new.id}.")
    assert page.locator("#citation").bounding_box()["y"] < 500
    assert "from 161 tokens to 322 tokens (+100.0%)" in page.inner_text(".numbers")

    erratum = page.locator(".erratum")
    assert erratum.bounding_box()["height"] < 40
    erratum.click()
    assert page.url == (tmp_path / "index.html").as_uri()
    assert erratum.bounding_box()["height"] > 100
    assert erratum.inner_text().endswith(f"For newer results, see run {new.id}.")
