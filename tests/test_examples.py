"""The example configs, run as far as they can be without the web."""

import shutil

import yaml

from support import project
from support.project import CLONE
from support.server import serving
from test_sources import tarball
from token_almanac import open_run

FEW = {"tokenizers": {"o200k_base": {"tiktoken": "o200k_base"}}, "defaults": False}


def test_tickets(tmp_path):
    shutil.copytree(CLONE / "config/examples", tmp_path / "config/examples")
    done = project.run(tmp_path, config="config/examples/tickets.yaml")
    rows = open_run(project.published(done, tmp_path)).rows("languages")
    assert {row["language"] for row in rows} == {"en", "de", "ja", "hi"} and len(rows) == 4 * 12


def test_flores_against_an_archive_of_its_layout(tmp_path, tokenizer):
    tokenizer("o200k_base")  # into the cache, so that the run needs no address but the local one
    lines = {"eng_Latn": b"One.\nTwo.\n", "deu_Latn": b"Eins.\nZwei.\n"}
    archive = tarball({f"./flores200_dataset/devtest/{k}.devtest": v for k, v in lines.items()})
    settings = yaml.safe_load((CLONE / "config/examples/flores200.yaml").read_text()) | FEW
    with serving(lambda request: request.reply(archive)) as server:
        settings["corpora"]["flores"]["url"] = server.url + "/flores200_dataset.tar.gz"
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
        done = project.run(tmp_path, env={"ALMANAC_SKIP_SOURCES": ""})
    rows = open_run(project.published(done, tmp_path)).rows("languages")
    assert [(row["iso639_3"], row["units"]) for row in rows] == [("deu", 2), ("eng", 2)]
    assert "corpora.flores" in (tmp_path / "almanac.lock").read_text()
