"""One run that can't be read is named and skipped, and stops nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from support.edited_run import FORMAT_1, rehash
from token_almanac.report import site
from token_almanac.report.browser import folder as vocabularies
from token_almanac.runs.run import Run

GOOD = FORMAT_1.name


def broken_table(name, edit):
    """Damage a table before its hash is taken, as if it had been published like that."""

    def damage(folder, monkeypatch):
        path = folder / "tables" / f"{name}.csv"
        path.write_bytes(edit(path.read_bytes()))
        return folder.rename(folder.with_name(Run(rehash(folder)).id))

    return damage


def replaced(file, text):
    def damage(folder, monkeypatch):
        (folder / file).write_text(text.replace("RUN", folder.name))
        return folder

    return damage


def manifest_with(**fields):
    def damage(folder, monkeypatch):
        (folder / "manifest.json").write_text(json.dumps(Run(folder).manifest | fields))
        return folder

    return damage


def forbidden(file):
    """Deny access to a file. Changing its mode would not stop root."""

    def damage(folder, monkeypatch):
        real_open = Path.open

        def guarded_open(path, *args, **options):
            if path.absolute() == folder / file:
                raise PermissionError(13, "Permission denied", str(path))
            return real_open(path, *args, **options)

        monkeypatch.setattr(Path, "open", guarded_open)
        return folder

    return damage


DAMAGE = {
    "manifest not JSON": replaced("manifest.json", "{"),
    "manifest a list": replaced("manifest.json", "[]"),
    "inputs of the wrong type": manifest_with(inputs=[1]),
    "sequence of the wrong type": manifest_with(sequence="x"),
    "newer format": manifest_with(format=99),
    "edited table": replaced("tables/formats.csv", "x"),
    "empty table": broken_table("tokenizers", lambda data: b""),
    "cut-off table": broken_table("languages", lambda data: data[:-30]),
    "word for a number": broken_table("languages", lambda data: data.replace(b",161,", b",x,")),
    "word for a flag": broken_table("content", lambda data: data.replace(b",true", b",yes")),
    "lost column": broken_table("content", lambda data: data.replace(b",tokens,", b",t,", 1)),
    "table not UTF-8": broken_table("samples", lambda data: data + b"\xff"),
    "errata entry": replaced("../errata.yaml", "- {run: RUN, notes: Off}"),
    "manifest forbidden": forbidden("manifest.json"),
    "table forbidden": forbidden("tables/formats.csv"),
}


@pytest.fixture
def newest(here):
    """Make a reports folder of two runs, and return the newer."""
    shutil.copytree(FORMAT_1, here / "reports" / GOOD)
    copy = rehash(shutil.copytree(FORMAT_1, here / "copy"), date="2027-01-01")
    return copy.rename(here / "reports" / Run(copy).id)


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_the_other_run_is_still_rendered_listed_and_cited(newest, almanac, monkeypatch, damage):
    monkeypatch.setattr("token_almanac.report.page.render.render", lambda run, stamp: stamp)
    bad = damage(newest, monkeypatch)

    done = almanac("render", "latest")
    assert done.status == 0 and GOOD in done.out and f"skipped {bad.name}" in done.err
    index = (bad.parent / "index.html").read_text()
    assert f'href="{GOOD}/' in index and f"<h3>{bad.name}</h3>" in index
    assert GOOD in almanac("cite", "latest").out
    for name in (bad, "latest"):
        done = almanac("verify", name)
        assert done.status != 0 and "intact" not in done.out


def test_tables_that_parse_but_do_not_fit_together_stop_no_index(newest, capsys):
    shutil.rmtree(newest.parent / GOOD)
    damage = broken_table("languages", lambda data: data.replace(b",en,", b",xx,", 1))
    bad = damage(newest, None)
    site.refresh(bad.parent)
    assert f"skipped {bad.name}" in capsys.readouterr().err
    assert f"<h3>{bad.name}</h3>" in (bad.parent / "index.html").read_text()


def test_share_skips_it_unless_it_is_named(newest, almanac, refusal, monkeypatch):
    monkeypatch.setattr(vocabularies, "_write_vocabulary", lambda *_: {"why": "not converted"})
    (newest / "manifest.json").write_text("{")
    done = almanac("share")
    assert done.status == 0 and f"skipped {newest.name}" in done.err
    assert (newest.parent / vocabularies.NAME / f"{GOOD}.js").exists()
    assert "manifest.json is damaged" in refusal("share", newest)


def test_a_broken_errata_file_does_not_make_an_older_run_the_latest(newest, almanac):
    (newest.parent / "errata.yaml").write_text("[")
    assert almanac("diff", "latest", newest).out.startswith(f"{newest.name} and {newest.name}")
