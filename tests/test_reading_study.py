"""The reading study on a loopback server, and the committed run on a real model."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections import Counter

import psutil
import pytest
import yaml

from support import project
from support.browser import browser, visit  # noqa: F401
from support.reader import error, knowing, model
from token_almanac import open_run
from token_almanac.config.load import load, load_files
from token_almanac.core.errors import UserError
from token_almanac.download import cache
from token_almanac.download.fetch import fetch
from token_almanac.pipeline.project import Project
from token_almanac.report.page.render import render
from token_almanac.studies.comprehension.questions import generate
from token_almanac.studies.registry import STUDIES

OPEN = [{"part": f"open{n}", "left": 500 + n} for n in range(20)]
QUIET = [{"part": f"quiet{n}", "left": 700 + n} for n in range(20)]
KEY = "sk-test-0123456789abcdef"


def settings(folder, url, **asking):
    allowed = {
        "open": (OPEN, {"send_to_providers": True, "samples": True}),
        "quiet": (QUIET, {"send_to_providers": True}),
        "secret": ([{"part": "hidden", "left": n} for n in range(9)], {}),
    }
    records = {}
    for name, (data, keys) in allowed.items():
        (folder / f"{name}.json").write_text(json.dumps(data))
        records[name] = {"path": str(folder / f"{name}.json"), **keys}
    entry = {"model": "gpt-4o-mini", "base_url": url, "count": 25, "formats": ["csv"]} | asking
    return {"defaults": False, "studies": ["reading"], "records": records, "reading": {"m": entry}}


def test_a_run_keeps_verdicts_and_only_the_replies_that_it_may(tmp_path):
    samples = [each for data in (OPEN, QUIET) for each in generate(data, 25, [5, 15, 40], 0, "")]
    answer, down = knowing(samples, ["json_compact"]), [error(402)]
    env = {"ALMANAC_CACHE": str(tmp_path / "cache"), "OPENAI_API_KEY": KEY}
    with model(lambda *a: down.pop() if down and len(server.seen) > 30 else answer(*a)) as server:
        (tmp_path / "config.yaml").write_text(
            yaml.safe_dump(settings(tmp_path, server.url, max_usd="inf"))
        )
        stopped = project.run(tmp_path, env=env, cores=1)
        assert stopped.returncode and "The replies so far are kept" in stopped.stderr
        assert f"sending 100 requests for gpt-4o-mini to {server.url}" in stopped.stderr
        run = open_run(project.published(project.run(tmp_path, env=env, cores=1), tmp_path))
    assert len(server.seen) == 101 and not any(b"hidden" in each.body for each in server.seen)
    assert not any("Authorization" in request.headers for request in server.seen)
    assert (
        yaml.safe_load((run.folder / "config.yaml").read_text())["reading"]["m"]["max_usd"] == "inf"
    )
    found = {
        (r["dataset"], r["format"]): (r["correct"], r["difference"]) for r in run.rows("reading")
    }
    assert found == {
        (dataset, name): expected
        for dataset in ("open", "quiet")
        for name, expected in [("json_compact", (25, 0)), ("csv", (0, -1))]
    }
    answers = run.rows("reading_answers")
    assert len(answers) == 100 and all(row["verdict"] for row in answers)
    assert {row["dataset"] for row in answers if row["reply"] or row["question"]} == {"open"}
    assert "quiet1" not in run.path("reading_answers").read_text()
    assert not any(KEY.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_costs_at_the_users_own_prices_say_so(tmp_path):
    prices = {"input": 1, "output": 1}
    with model(lambda *_: "7") as server:
        config = settings(tmp_path, server.url, records=["open"], max_usd="inf")
        config["models"] = {"gpt-4o-mini": {"prices": prices, "add_tokenizer": False}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        done = project.run(tmp_path, env={"ALMANAC_CACHE": str(tmp_path / "cache")}, cores=1)
    run = open_run(project.published(done, tmp_path))
    assert "The prices are your own" in run.rows("reading_advice")[0]["warning"]
    for row in run.rows("reading"):
        assert row["usd"] == pytest.approx((row["input_tokens"] + row["output_tokens"]) / 1e6)


def test_a_job_that_gets_ctrl_c_stops_sending_by_itself(tmp_path):
    """A second Ctrl-C can reach Snakemake before it has ended its jobs."""

    def answer(*_):
        if len(server.seen) == 3:
            for job in psutil.Process(process.pid).children(recursive=True):
                job.send_signal(signal.SIGINT)
            time.sleep(1)
        return "7"

    with model(answer) as server:
        config = settings(tmp_path, server.url, parallel=1)
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        env = os.environ | {"ALMANAC_CACHE": str(tmp_path / "cache")}
        process = subprocess.Popen(project.command(cores=1), cwd=tmp_path, env=env)
        assert process.wait() and len(server.seen) == 3


@pytest.mark.parametrize(
    ("asking", "cause"),
    [({"records": ["secret"]}, "send_to_providers"), ({"records": ["opne"]}, "not under records")],
)
def test_a_mistake_is_refused_before_any_job(tmp_path, asking, cause):
    with pytest.raises(UserError, match=cause):
        Project(load(settings(tmp_path, "http://127.0.0.1:8765/v1", **asking)), STUDIES)


def test_the_study_is_off_unless_named():
    assert "reading" not in load().studies + load({"defaults": False}).studies


@pytest.fixture(scope="module")
def committed():
    return open_run("latest", project.CLONE / "reports/reading")


def test_the_committed_run_is_reproduced_from_its_replies(committed, tmp_path, monkeypatch):
    """A request that the run can't answer would need the key, and so fail before it is sent."""
    config = yaml.safe_load((committed.folder / "config.yaml").read_text())
    assert load(config).reading == load_files([project.CLONE / "config/reading.yaml"]).reading
    copy = shutil.copytree(committed.folder, tmp_path / "given")
    config["reading"]["smollm2"]["key_from"] = "NO_SUCH_KEY"
    (copy / "config.yaml").write_text(yaml.safe_dump(config))
    files = fetch("records.airports", load(config).records["airports"]).files
    monkeypatch.setenv("ALMANAC_CACHE", str(tmp_path / "cache"))  # with the data, and no replies
    cache.store(files, config["records"]["airports"]["sha256"], "")
    done = project.run(tmp_path, config="given/config.yaml", cores=1)
    again = open_run(project.published(done, tmp_path))
    assert again.tables == committed.tables
    for name in committed.tables:  # a later version may add columns, and so give another digest
        columns = list(committed.stored_columns(name))
        assert again.table(name)[columns].equals(committed.table(name)[columns]), name
    assert "nothing is sent" in done.stderr


def test_the_figure_shows_the_tables_accuracy(committed, visit, tmp_path):  # noqa: F811
    (tmp_path / "page.html").write_text(render(committed), encoding="utf-8")
    page = visit(tmp_path / "page.html", "#reading-accuracy")
    assert "says nothing of how hosted models" in page.inner_text("#reading-accuracy .warnings")
    page.wait_for_selector("#reading-accuracy .plot .point")
    drawn = page.eval_on_selector("#reading-accuracy .plot", "p => p.data.map(t => t.y[0])")
    tally = Counter((row["format"], row["verdict"]) for row in committed.rows("reading_answers"))
    names = {name for name, _ in tally}
    shares = [tally[n, "correct"] / (tally[n, "correct"] + tally[n, "wrong"]) for n in names]
    assert sorted(drawn) == pytest.approx(sorted(100 * share for share in shares), abs=0.01)


def test_without_the_study_the_page_gives_the_command(default_run):
    html = render(default_run)
    assert "know whether a model reads" in html and "almanac formats FILE --ask MODEL" in html
