"""Opening, finding, verifying and citing a published run."""

import json
import shutil

import jsonschema
import pytest
import yaml

from support.edited_run import FORMAT_1, edit_source, rehash  # noqa: F401
from support.project import CLONE
from token_almanac import open_run
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.fetch import fetch
from token_almanac.report.site import refresh
from token_almanac.runs import citation
from token_almanac.runs.errata import notes_for

# ruff: noqa: F811


@pytest.fixture
def folder(here):
    return shutil.copytree(FORMAT_1, here / "reports" / FORMAT_1.name)


def test_a_format_1_run_opens_whole(folder, almanac):
    run = open_run(folder)
    assert run.manifest["format"] == 1
    for name in run.tables:
        header = run.path(name).read_text().partition("\n")[0]
        assert ",".join(run.table(name).columns).startswith(header)
    assert run.table("languages").query("language == 'en'").premium.tolist() == [1, 1]
    assert [almanac(command, folder).status for command in ("verify", "cite", "render")] == [
        0,
        0,
        0,
    ]
    assert run.id in (folder / "index.html").read_text()


def test_a_run_is_found_by_prefix_or_latest(folder, almanac, refusal):
    digest = open_run(folder).digest
    for name in ("latest", digest[:4], digest, folder.name[:15]):
        assert almanac("verify", name).status == 0
    assert "no run" in refusal("verify", digest[:12] + "xx")
    assert "nothing differs" in almanac("diff", "latest", folder).out


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("tables/formats.csv", "x"),
        ("tables/formats.csv", None),
        ("tables/extra.csv", "x"),
        ("config.yaml", "x"),
        ("citation.bib", None),
        ("manifest.json", "{"),
        ("manifest.json", None),
    ],
)
def test_verify_names_a_changed_or_missing_file(folder, almanac, refusal, file, content):
    (folder / file).write_text(content) if content else (folder / file).unlink()
    done = almanac("verify", folder)
    assert done.status == 1 and file in done.out
    assert file in refusal("render", folder)


def test_an_edited_manifest_and_a_newer_format(folder, almanac, refusal):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["inputs"][0]["sha256"] = "0" * 64
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert "don't give its digest" in almanac("verify", folder).out
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))
    assert "Upgrade" in refusal("verify", folder)


def test_the_citation_is_valid_and_keeps_a_name_as_text(folder, almanac):
    run = open_run(folder)
    citation.write(folder, run.manifest, {"author": "R&D } \\x", "base_url": "https://example.org"})
    published = TokenizerEntry(
        pypi="cffconvert==2.0.0",
        files=["cffconvert/schemas/1.2.0/schema.json"],
        sha256="0b8d22140da702d766df318dcff3a91af2f39521298dcf36d76315fd99cc169b",
    )
    schema = json.loads(fetch("the CFF schema", published).files["schema.json"].read_bytes())
    jsonschema.validate(yaml.safe_load(almanac("cite", "latest", "--format", "cff").out), schema)
    assert r"author = {{R\&D \textbraceright{} \textbackslash{}x}}" in almanac("cite", "latest").out
    assert f"https://example.org/{run.id}/" in almanac("cite", "latest", "--format", "text").out


def test_an_erratum_shows_on_the_page_and_the_index(folder, almanac):
    refresh(folder.parent)
    (folder.parent / "errata.yaml").write_text(
        f"- {{run: {folder.name}, note: A <b>count</b> is off}}"
    )
    refresh(folder.parent)
    for page in (folder / "index.html", folder.parent / "index.html"):
        assert "A &lt;b&gt;count&lt;/b&gt; is off" in page.read_text()
    assert "is off" in almanac("cite", "latest").err


@pytest.mark.parametrize("file", citation.FILES)
@pytest.mark.parametrize("part", ["digest", "id"])
def test_a_citation_of_another_run_fails(folder, almanac, refusal, file, part):
    real = getattr(open_run(folder), part)
    (folder / file).write_text((folder / file).read_text().replace(real, real[:-1] + "x"))
    done = almanac("verify", folder)
    assert done.status == 1 and file in done.out and file in refusal("cite", folder)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('- {run: ID, note: "Off by 1,000, and a later run corrects it."}', None),
        ("- run: 9a8d\n  note: Off by 1,000, and a later run corrects it.", None),
        ('\ufeff- {note: "Wrong: all, of it", run: 2026-12-25-9A}\r\n', "Wrong: all, of it"),
    ],
)
def test_an_erratum_is_read_whole_under_any_prefix(folder, text, note):
    (folder.parent / "errata.yaml").write_text(text.replace("ID", folder.name))
    assert notes_for(open_run(folder)) == [note or "Off by 1,000, and a later run corrects it."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {run: 9a8d, note: Off, fixed: later}", "has the key 'fixed'"),
        ("- {run: 9a8d, notes: Off}", "has the key 'notes'"),
        ("- {run: 9a8d, note: Off by 1,000}", "a comma in quotes"),
        ("- run: 9a8d\n  note: Off\n  run: 9a8d\n  note: More", "line 1 repeats a key"),
        ("- {note: Off}", "entry 1, needs a `run`"),
        ("- {run: 9a8d, note: [", "not valid YAML"),
        ("- {run: 9a8d}", "needs a `run` and a `note`"),
        ("run: 9a8d", "must be a list"),
    ],
)
def test_a_faulty_erratum_is_an_error(folder, refusal, text, message):
    (folder.parent / "errata.yaml").write_text(text)
    assert message in refusal("cite", "latest")


def test_an_erratum_for_no_run_is_named_and_stops_nothing(folder, almanac):
    (folder.parent / "errata.yaml").write_text("- {run: 0123, note: Off}")
    done = almanac("cite", "latest")
    assert done.status == 0 and "'0123' names no run" in done.err


def test_a_page_is_rendered_again_after_an_edit_to_code_that_it_uses(folder, edit_source):
    def page_after_refresh():
        refresh(folder.parent)
        return (folder / "index.html").read_bytes()

    first = page_after_refresh()
    edit_source("cli/diff.py")
    assert page_after_refresh() == first
    edit_source("runs/tables/ranking.py")
    assert page_after_refresh() != first


def test_pages_that_the_user_edited_or_wrote_are_kept(folder, almanac, refusal):
    assert almanac("render", folder).status == almanac("render", folder).status == 0
    pages = [folder / "index.html", folder.parent / "index.html"]
    edited = [page.read_text() + "<p>Mine</p>" for page in pages]
    for page, text in zip(pages, edited, strict=True):
        page.write_text(text)
    (folder.parent / "errata.yaml").write_text("- {run: 9a8d, note: Off}")
    refresh(folder.parent)
    assert "has changed since almanac wrote it" in refusal("render", folder)
    assert [page.read_text() for page in pages] == edited


def test_pages_from_a_release_that_kept_no_records_are_replaced(folder):
    (folder / "index.html").write_text('<meta name="almanac-stamp" content="0">')
    (folder.parent / "index.html").write_text("<title>Token Almanac: runs</title>")
    refresh(folder.parent)
    assert all(folder.name in (at / "index.html").read_text() for at in (folder, folder.parent))


def test_diff_sees_a_changed_chat_template(here, almanac):
    def with_template(name, sha256):
        copy = shutil.copytree(FORMAT_1, here / name)
        inputs = open_run(copy).manifest["inputs"]
        next(item for item in inputs if item["name"] == "r50k_base")["chat_sha256"] = sha256
        return rehash(copy, inputs=inputs)

    old, new = with_template("old", "a" * 64), with_template("new", "b" * 64)
    assert "Inputs changed: tokenizers.r50k_base.chat\n" in almanac("diff", old, new).out
    assert "nothing differs" in almanac("diff", FORMAT_1, new).out  # it recorded no such hash


@pytest.mark.parametrize(
    "manifest", sorted(CLONE.glob("reports/**/manifest.json")), ids=lambda p: p.parent.name
)
def test_every_published_run_verifies(manifest, almanac):
    assert almanac("verify", manifest.parent).status == 0
