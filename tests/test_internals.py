"""What pipeline/internals.py takes from Snakemake is still where it looks."""

import json
import re
import sys

from support import project
from support.project import CLONE

SNAKEFILE = """
import json, logging
from token_almanac.pipeline.internals import Internals

internals = Internals(workflow)


def say(*what):
    print(json.dumps(what), flush=True)


class Listener(logging.Filter):
    def filter(self, record):
        event, about = internals.event(record)
        if event:
            say(event, about, internals.is_dry_run, *map(internals.is_wanted, "ab"))
        return True


say(internals.configfiles, internals.prefix, internals.is_module, internals.hides_rules)
internals.listen(Listener())
assert not internals.is_running_jobs

onstart:
    assert workflow.scheduler.job_rate_limiter
    internals.lift_rate_limit()
    assert not workflow.scheduler.job_rate_limiter
    assert internals.is_running_jobs
    assert internals.jobs_behind({"a.txt"}) == [([{"key": 1}], [], ["a.txt"])]

rule a:
    output: touch("a.txt")
    params: lambda wildcards: {"key": 1}

rule b:
    output: touch("b.txt")
"""
HOST = 'module m:\n    snakefile: "Snakefile"\n    prefix: "inner"\n\nuse rule * from m\n'


def test_each_internal_answers_as_we_expect(tmp_path):
    def printed(*words):
        done = project.call([sys.executable, "-m", "snakemake", "-c1", *words], tmp_path)
        assert done.returncode == 0, done.stderr
        return [
            json.loads(line) for line in done.stdout.splitlines() if line.startswith(('["', "[["))
        ]

    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    (tmp_path / "host.smk").write_text(HOST)
    (tmp_path / "c.yaml").write_text("a: 1")
    assert printed("--configfile", "c.yaml", "--quiet", "rules") == [
        [[str(tmp_path / "c.yaml")], "", False, True],
        ["jobs by rule", {"a": 1, "total": 1}, False, True, False],
        ["job of rule", "a", False, True, False],
    ]
    assert printed("-n") == [[[], "", False, False], ["nothing to do", None, True, True, False]]
    assert printed("-s", "host.smk", "--list-rules") == [[[], "inner/", True, False]]


def test_no_other_file_reaches_into_snakemake():
    for path in (CLONE / "workflow").rglob("*"):
        if path.suffix in (".py", ".smk") or path.name == "Snakefile":
            found = re.findall(r"\bworkflow\.[a-z_]+\b|from snakemake\S*", path.read_text())
            documented = {"workflow.current_basedir", "from snakemake.utils"}
            documented |= {"from snakemake.shell", "from snakemake.cli"}
            assert path.name == "internals.py" or {*found} <= documented, path
