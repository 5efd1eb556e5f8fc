"""The citation files, and the config keys that fill them."""

import shutil

import pytest
import yaml

from support.edited_run import FORMAT_1
from token_almanac import open_run
from token_almanac.config.load import load
from token_almanac.core import outputs
from token_almanac.core.errors import UserError
from token_almanac.runs import citation


def cited(folder, **settings):
    shutil.copytree(FORMAT_1, folder, dirs_exist_ok=True)
    keys = load({"citation": settings}).citation.model_dump()
    citation.write(folder, open_run(folder).manifest, keys)
    return [(folder / name).read_text() for name in citation.FILES]


def test_the_default_citation_is_as_released(tmp_path):
    assert cited(tmp_path) == [(FORMAT_1 / name).read_text() for name in citation.FILES]


def test_author_is_one_name_even_with_a_comma(tmp_path):
    cff, bibtex = cited(tmp_path, author="Acme, Inc.")
    assert yaml.safe_load(cff)["authors"] == [{"name": "Acme, Inc."}]
    assert "author = {{Acme, Inc.}}," in bibtex


def test_the_runs_title_follows_the_projects_unless_the_citation_has_its_own(tmp_path):
    cited(tmp_path)
    manifest, keys = open_run(tmp_path).manifest, {"author": "A", "base_url": None}
    citation.write(tmp_path, manifest, keys, "Our tickets")
    assert "by language and format. Our tickets. Run 2026" in citation.plain(tmp_path)
    assert "Our tickets}}" in (tmp_path / citation.BIBTEX).read_text()
    citation.write(tmp_path, manifest, keys | {"title": "A paper"}, "Our tickets")
    assert citation.plain(tmp_path).startswith("A (2026). A paper. Run 2026")


def test_several_authors_and_a_title(tmp_path):
    authors = ["Doe,  Jane", "Roe, Jr., Richard", "{Acme, Inc.}", "R&D Lab", "Salt and Oil, no"]
    cff, bibtex = cited(tmp_path, authors=authors, title="Is 5% {a lot?\n")
    assert yaml.safe_load(cff)["authors"] == [
        {"family-names": "Doe", "given-names": "Jane"},
        {"family-names": "Roe", "given-names": "Richard", "name-suffix": "Jr."},
        {"name": "Acme, Inc."},
        {"name": "R&D Lab"},
        {"family-names": "Salt and Oil", "given-names": "no"},
    ]
    names = (
        r"Doe, Jane and Roe, Jr., Richard and {Acme, Inc.} and {R\&D Lab} and Salt {and} Oil, no"
    )
    assert f"author = {{{names}}}," in bibtex
    assert r"title = {{Is 5\% \textbraceleft{}a lot?}}," in bibtex
    assert citation.plain(tmp_path).startswith(
        "Doe, Jane; Roe, Richard, Jr.; Acme, Inc.; R&D Lab; Salt and Oil, no (2026). "
        "Is 5% {a lot? Run 2026"
    )


@pytest.mark.parametrize("has_records", [True, False])
@pytest.mark.parametrize(
    ("file", "line"), [(citation.CFF, "doi: 10.1000/1\n"), (citation.BIBTEX, "% My note\n")]
)
def test_a_citation_that_the_user_edited_is_kept(tmp_path, capsys, has_records, file, line):
    cited(tmp_path, author="First")
    if not has_records:
        shutil.rmtree(tmp_path / outputs.RECORDS)
    edited = (tmp_path / file).read_text() + line
    (tmp_path / file).write_text(edited)
    citation.write(tmp_path, open_run(tmp_path).manifest, {"author": "Second", "base_url": None})
    assert (tmp_path / file).read_text() == edited and file in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"author": "A", "authors": ["B"]}, "not both"),
        ({"authors": ["Doe, Jane, Roe, Richard"]}, "one name"),
        ({"authors": ["Doe, Jane and Roe, Richard"]}, "one name"),
        ({"authors": "Doe, Jane; Roe, Richard"}, "one name"),
        ({"authors": ["Doe,"]}, "one name"),
        ({"authors": [" "]}, "one name"),
        ({"title": ""}, "a title"),
    ],
)
def test_a_doubtful_citation_is_refused(settings, said):
    with pytest.raises(UserError, match=said):
        load({"citation": settings})
